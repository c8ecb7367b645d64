//! Files that come late, never, or again.

use crate::listen::*;

const FILE: Asset<Sound> = Asset::new("my sound.wav");

/// One whose file loads in the background. It can't arrive before the frame after the first.
fn with_slow_file() -> Studio {
    let studio = Studio::new();
    studio.write(FILE.path(), &tone_wav(HIGH));
    studio.assets.set_blocking(false);
    studio
}

/// Lets time pass for the sounds, without the `First` stage, which takes in what has loaded.
fn stall(studio: &mut Studio, seconds: f32) {
    studio.registry.run(Stage::Last, seconds).unwrap();
    assert_eq!(studio.assets.state(&FILE), AssetState::Loading);
}

fn arrive(studio: &Studio) {
    wait_until(|| {
        studio.assets.update();
        studio.assets.peek(&FILE).is_some()
    });
}

#[test]
fn an_effect_plays_when_its_file_arrives_and_if_that_is_late_the_frame_waits() {
    for is_late in [false, true] {
        let mut studio = with_slow_file();
        // The time before it was asked for doesn't count.
        stall(studio.send(PlaySound::new(FILE)), 5.0);
        stall(&mut studio, 0.1);
        if is_late {
            studio.registry.run(Stage::Last, 0.2).unwrap();
            assert_eq!(studio.assets.state(&FILE), AssetState::Loaded);
        } else {
            arrive(&studio);
        }
        assert_near(studio.hear(0.05).tones(), [0.0, 0.5]);
    }
}

#[test]
fn an_effect_that_arrives_in_a_pause_is_not_heard_in_it() {
    let mut studio = with_slow_file();
    stall(studio.send(PlaySound::new(FILE)), 0.0);
    studio.audio().paused = true;
    arrive(&studio);
    assert!(studio.hear(0.05).is_silent());
}

#[test]
fn music_waits_for_its_file_while_the_old_plays_on_and_a_stop_calls_it_off() {
    for is_stopped in [false, true] {
        let mut studio = with_slow_file();
        studio.send(PlayMusic::new("low").with_fade(0.0)).skip(0.1);
        studio.send(PlayMusic::new(FILE).with_fade(0.0));
        (0..3).for_each(|_| stall(&mut studio, 100.0));
        let mut heard = Heard(vec![[0.0; 2]; 4800]);
        studio.audio().mix(&mut heard.0);
        assert_near(heard.tones(), [0.5, 0.0]);
        if is_stopped {
            studio.send(StopMusic::new().with_fade(0.0));
        }
        arrive(&studio);
        let level = if is_stopped { 0.0 } else { 0.5 };
        assert_near(studio.skip(SETTLE).hear(0.1).tones(), [0.0, level]);
    }
}

#[test]
fn missing_music_is_silence_until_its_file_is_there() {
    let mut studio = Studio::new();
    studio.send(PlayMusic::new("low")).skip(0.1);
    studio.send(PlayMusic::new(FILE).with_fade(0.0)).send(PlaySound::new(FILE));
    assert!(studio.skip(SETTLE).hear(0.05).is_silent());
    assert!(studio.assets.error(&FILE).unwrap().to_string().contains("my sound.wav"));
    studio.write(FILE.path(), &tone_wav(HIGH));
    studio.assets.reload(&FILE);
    assert_near(studio.hear(0.1).tones(), [0.0, 0.5]);
}

#[test]
fn a_reload_changes_the_music_and_later_effects_unless_it_fails() {
    let mut studio = Studio::new();
    studio.write(FILE.path(), &tone_wav(LOW));
    studio.send(PlayMusic::new(FILE).with_fade(0.0)).send(PlaySound::new(FILE).with_volume(0.2));
    assert_near(studio.hear(0.05).tones(), [0.6, 0.0]);

    studio.write(FILE.path(), &tone_wav(HIGH));
    studio.assets.reload(&FILE);
    studio.send(PlaySound::new(FILE).with_volume(0.4));
    assert_near(studio.skip(SETTLE).hear(0.05).tones(), [0.1, 0.7]);

    studio.write(FILE.path(), b"RIFF");
    studio.assets.reload(&FILE);
    assert_near(studio.skip(0.5).hear(0.05).tones(), [0.0, 0.5]);
    studio.assets.unload(&FILE);
    assert_near(studio.skip(SETTLE).hear(0.05).tones(), [0.0, 0.5]);
}

#[test]
#[cfg(feature = "hot-reload")]
fn saving_the_file_changes_the_music() {
    let mut studio = Studio::new();
    studio.assets.set_hot_reload(true);
    studio.write(FILE.path(), &tone_wav(LOW));
    assert_near(studio.send(PlayMusic::new(FILE).with_fade(0.0)).hear(0.05).tones(), [0.5, 0.0]);
    studio.write(FILE.path(), &tone_wav(HIGH));
    wait_until(|| studio.hear(0.01).tones()[1] > 0.4);
    assert_near(studio.hear(0.05).tones(), [0.0, 0.5]);
}
