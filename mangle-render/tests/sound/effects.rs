use crate::listen::*;

#[test]
fn an_effect_plays_once_sample_for_sample() {
    let mut studio = Studio::new();
    assert!(studio.hear(0.1).is_silent());
    let heard = studio.send(PlaySound::new("low")).hear(1.0);
    assert!(heard.0.iter().zip(tone(LOW, RATE, 1.0)).all(|(a, b)| (a[0] - b).abs() < 1e-4));
    assert!(studio.hear(0.1).is_silent());
}

#[test]
fn effects_mix_at_their_own_volumes() {
    let mut studio = Studio::new();
    studio.send(PlaySound::new("low").with_volume(0.5));
    studio.send(PlaySound::new("high").with_volume(0.1));
    assert_near(studio.hear(0.1).tones(), [0.25, 0.05]);
}

#[test]
fn pitch_changes_tone_and_length() {
    let mut studio = Studio::new();
    assert_near(studio.send(PlaySound::new("low").with_pitch(2.5)).hear(0.4).tones(), [0.0, 0.5]);
    assert!(studio.skip(0.001).hear(0.1).is_silent());
}

#[test]
fn pan_moves_it_and_keeps_its_power() {
    for (pan, sides) in [(-1.0, [0.707, 0.0]), (0.0, [0.5, 0.5]), (0.5, [0.354, 0.612])] {
        let heard = Studio::new().send(PlaySound::new("low").with_pan(pan)).hear(0.1);
        assert_near(heard.sides(LOW), sides);
    }
}

#[test]
fn wild_numbers_are_clamped() {
    let (low, nan, huge) = (|| PlaySound::new("low"), f32::NAN, f32::INFINITY);
    for (wild, tame) in [
        (low().with_volume(nan), low().with_volume(0.0)),
        (low().with_volume(-1.0), low().with_volume(0.0)),
        (low().with_volume(huge), low()),
        (low().with_pitch(nan), low()),
        (low().with_pitch(0.0), low().with_pitch(1.0 / 16.0)),
        (low().with_pitch(-huge), low().with_pitch(1.0 / 16.0)),
        (low().with_pitch(huge), low().with_pitch(16.0)),
        (low().with_pan(nan), low()),
        (low().with_pan(-huge), low().with_pan(-1.0)),
    ] {
        let [a, b] = [&wild, &tame].map(|event| Studio::new().send(event.clone()).hear(0.02));
        assert!(a.0 == b.0, "{wild:?}");
        assert_eq!(b.is_silent(), tame.volume == 0.0);
    }
}

#[test]
fn of_thousands_of_copies_the_four_loudest_play_and_others_are_still_heard() {
    let mut studio = Studio::new();
    for index in 0..5000 {
        studio.send(PlaySound::new("low").with_volume(if index % 1250 == 9 { 0.2 } else { 0.1 }));
    }
    assert_near(studio.send(PlaySound::new("high")).hear(0.1).tones(), [0.4, 0.5]);
}

#[test]
fn at_most_128_sound_at_once_and_room_comes_back() {
    let mut studio = Studio::new();
    let sound = Sound::from_fn(0.05, |_| 0.005);
    let insert = |index| studio.assets.insert(format!("{index}"), sound.clone());
    let names: Vec<_> = (0..1000).map(insert).collect();
    for _ in 0..2 {
        for _ in 0..2 {
            names.iter().for_each(|name| _ = studio.send(PlaySound::new(name)));
            assert!((studio.hear(0.01).last() / 0.005 - 128.0).abs() < 0.1);
        }
        assert!(studio.skip(0.05).hear(0.01).is_silent());
    }
}

#[system]
fn ask_every_frame(mut cx: Context<Noisy>) {
    cx.post(PlayMusic::new("a/path/much/too/long/to/be/kept/inline.ogg"));
    for _ in 0..100 {
        cx.post(PlaySound::new("a/path/much/too/long/to/be/kept/inline.ogg").with_volume(0.5));
    }
}

#[derive(Schema)]
#[mangle(systems(ask_every_frame), plugins(RenderPlugin))]
struct Noisy;

#[test]
fn posting_allocates_nothing_and_nor_does_a_frame_that_starts_nothing() {
    // Offline nothing ends unless it is mixed, so the voices soon run out.
    for output in [AudioOutput::None, AudioOutput::Offline] {
        let mut registry = Registry::<Noisy>::default();
        registry.extra_of_mut::<Audio>().unwrap().output = output;
        let assets = registry.extra_of::<Assets>().unwrap();
        assets.insert("a/path/much/too/long/to/be/kept/inline.ogg", ramp());
        let mut play = || (0..40).for_each(|_| registry.process(0.01).unwrap());
        play();
        assert_eq!(allocation_counter::measure(play).count_total, 0);
    }
}
