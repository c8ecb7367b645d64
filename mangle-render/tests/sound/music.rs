use crate::listen::*;

fn at_once(name: &'static str) -> PlayMusic {
    PlayMusic::new(name).with_fade(0.0)
}

#[test]
fn it_loops_without_a_gap_at_any_rate() {
    for rate in [RATE, 44_100] {
        let mut studio = Studio::new();
        studio.assets.insert("short", Sound::from_mono(rate, &tone(LOW, rate, 0.05)).unwrap());
        let heard = studio.send(at_once("short")).hear(0.5);
        let pairs = heard.0.iter().zip(tone(LOW, RATE, 0.5));
        assert!(pairs.skip(2).all(|(a, b)| (a[0] - b).abs() < 1e-3), "{rate}");
    }
}

#[test]
fn a_crossfade_keeps_the_loudness_level() {
    let mut studio = Studio::new();
    assert_near(studio.send(at_once("low")).hear(0.1).tones(), [0.5, 0.0]);
    studio.send(PlayMusic::new("high").with_fade(1.0));
    let steps: Vec<_> = (0..25).map(|_| studio.hear(0.04).tones()).collect();
    assert!(steps.is_sorted_by(|a, b| a[0] > b[0] - 0.005 && a[1] < b[1] + 0.005), "{steps:?}");
    assert!(steps.iter().all(|[low, high]| (low.hypot(*high) - 0.5).abs() < 0.03), "{steps:?}");
    assert_near(steps[12], [0.354, 0.354]);
    assert_near(studio.hear(0.1).tones(), [0.0, 0.5]);
}

#[test]
fn asking_again_leaves_it_playing_but_a_stop_between_restarts_it() {
    let mut studio = Studio::new();
    studio.assets.insert("ramp", ramp());
    for tenth in 1..5 {
        assert_near([studio.send(at_once("ramp")).hear(0.1).last()], [tenth as f32 / 10.0]);
    }
    assert_near([studio.send(at_once("ramp").with_volume(0.5)).hear(0.1).last()], [0.25]);
    studio.send(StopMusic::new().with_fade(0.0)).send(at_once("ramp"));
    assert_near([studio.hear(0.1).last()], [0.1]);
}

#[test]
fn a_stop_fades_it_out_and_leaves_the_effects() {
    let mut studio = Studio::new();
    studio.send(at_once("low")).send(PlaySound::new("high")).skip(0.1);
    assert_eq!(studio.audio().music(), Some(&"low".into()));
    studio.send(StopMusic::new()).skip(0.24);
    assert_near(studio.hear(0.02).tones(), [0.354, 0.5]);
    assert_near(studio.skip(0.24).hear(0.1).tones(), [0.0, 0.5]);
    assert_eq!(studio.audio().music(), None);
}

#[test]
fn a_stop_also_cuts_short_a_long_crossfade() {
    let mut studio = Studio::new();
    studio.send(at_once("low")).skip(0.1).send(PlayMusic::new("high").with_fade(60.0)).skip(0.1);
    assert!(studio.send(StopMusic::new().with_fade(0.1)).skip(0.11).hear(0.1).is_silent());
}

#[test]
fn wild_fades_are_clamped() {
    for (fade, after) in [(f32::NAN, [0.0, 0.5]), (-1.0, [0.0, 0.5]), (f32::INFINITY, [0.5, 0.0])] {
        let mut studio = Studio::new();
        studio.send(at_once("low")).skip(0.1).send(PlayMusic::new("high").with_fade(fade));
        assert_near(studio.skip(SETTLE).hear(0.1).tones(), after);
    }
}

#[test]
fn after_any_orders_only_the_last_music_is_heard() {
    for seed in 0..20 {
        let (mut dice, mut studio) = (fastrand::Rng::with_seed(seed), Studio::new());
        let mut expected = [0.0; 2];
        for _ in 0..80 {
            let (fade, volume) = (dice.f32() * 0.2, dice.f32());
            match dice.usize(..8) {
                side @ 0..4 => {
                    let name = ["low", "high"][side % 2];
                    studio.send(PlayMusic::new(name).with_fade(fade).with_volume(volume));
                    expected = [0.0; 2];
                    expected[side % 2] = 0.5 * volume;
                }
                4 => {
                    studio.send(StopMusic::new().with_fade(fade));
                    expected = [0.0; 2];
                }
                5 => studio.audio().paused = dice.u8(..4) == 0,
                _ => {}
            }
            // Many frames can pass between two of a device's buffers.
            studio.skip(dice.choice([0.0, 0.0, 0.005]).unwrap());
        }
        studio.audio().paused = false;
        (0..15).for_each(|_| _ = studio.skip(0.02));
        assert_near(studio.hear(0.05).tones(), expected);
    }
}
