use crate::listen::*;

/// With `low` as the music and `high` as an effect.
fn playing() -> Studio {
    let mut studio = Studio::new();
    studio.send(PlayMusic::new("low").with_fade(0.0)).send(PlaySound::new("high"));
    studio
}

#[test]
fn volumes_multiply_and_reach_what_is_playing() {
    let mut studio = playing();
    studio.skip(0.1);
    for (volumes, tones) in [
        ([0.5, 1.0, 1.0], [0.25, 0.25]),
        ([0.5, 0.2, 0.8], [0.05, 0.2]),
        ([0.0, 1.0, 1.0], [0.0, 0.0]),
        ([9.0, f32::NAN, 0.5], [0.0, 0.25]),
        ([-1.0, -1.0, -1.0], [0.0, 0.0]),
        ([1.0, 1.0, 1.0], [0.5, 0.5]),
    ] {
        let audio = studio.audio();
        [audio.master_volume, audio.music_volume, audio.effects_volume] = volumes;
        assert_near(studio.skip(SETTLE).hear(0.05).tones(), tones);
    }
}

#[test]
fn a_game_that_starts_muted_never_makes_a_sound() {
    let mut studio = playing();
    studio.audio().master_volume = 0.0;
    assert!(studio.hear(0.1).is_silent());
}

#[test]
fn a_pause_holds_both_where_they_are() {
    let mut studio = Studio::new();
    studio.assets.insert("ramp", ramp());
    studio.send(PlayMusic::new("ramp").with_fade(0.0)).send(PlaySound::new("ramp")).skip(0.2);
    studio.audio().paused = true;
    assert!(studio.skip(SETTLE).hear(2.0).is_silent());
    studio.audio().paused = false;
    assert_near([studio.hear(0.1).last()], [2.0 * 0.31]);
}

#[test]
fn pausing_the_game_pauses_all_but_the_sounds_that_ignore_it() {
    let mut studio = Studio::new();
    studio.send(PlayMusic::new("low").with_fade(0.0)).skip(0.1).registry.set_paused(true);
    studio.skip(SETTLE).send(PlaySound::new("high").with_ignores_pause(true));
    assert_near(studio.hear(0.1).tones(), [0.0, 0.5]);
    studio.audio().music_ignores_pause = true;
    assert_near(studio.skip(SETTLE).hear(0.1).tones(), [0.5, 0.5]);
    studio.audio().music_ignores_pause = false;
    studio.skip(SETTLE).registry.set_paused(false);
    assert_near(studio.skip(SETTLE).hear(0.1).tones(), [0.5, 0.5]);
}

#[test]
fn in_a_pause_effects_are_dropped_unless_they_ignore_it_and_music_waits() {
    let mut studio = Studio::new();
    studio.audio().paused = true;
    studio.audio().effects_volume = 0.5;
    studio.send(PlaySound::new("low")).send(PlayMusic::new("low").with_fade(0.0).with_volume(0.2));
    assert!(studio.hear(0.1).is_silent());
    assert_near(
        studio.send(PlaySound::new("high").with_ignores_pause(true)).hear(0.1).tones(),
        [0.0, 0.25],
    );
    studio.audio().paused = false;
    assert_near(studio.skip(SETTLE).hear(0.1).tones(), [0.1, 0.25]);
}

#[test]
fn the_last_of_several_quick_pauses_counts() {
    let mut studio = playing();
    for paused in [true, false, true, false] {
        for now in [paused, !paused, paused] {
            studio.audio().paused = now;
            studio.skip(0.0);
        }
        assert_eq!(studio.skip(SETTLE).skip(SETTLE).hear(0.05).is_silent(), paused);
    }
}

#[test]
fn a_new_output_ends_the_effects_and_takes_up_the_music() {
    let mut studio = playing();
    studio.audio().avoid_device();
    assert_near(studio.hear(0.1).tones(), [0.5, 0.5]);
    studio.audio().output = AudioOutput::None;
    assert!(studio.send(PlaySound::new("high")).hear(0.1).is_silent());
    studio.audio().output = AudioOutput::Offline;
    assert_near(studio.hear(0.1).tones(), [0.5, 0.0]);
}
