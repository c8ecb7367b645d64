//! Buses, and the fields that change them.

use crate::listen::*;

#[data]
struct Duck(BusVolume);
#[data]
struct Water(Muffle);
#[data]
struct Cave(Reverb);

#[derive(Schema)]
#[mangle(types(Duck, Water, Cave), plugins(RenderPlugin))]
struct Desk;

fn desk() -> Studio<Desk> {
    Studio::of(Registry::default())
}

/// Runs frames of 10 ms, and returns the next tenth of a second's tones.
fn after(studio: &mut Studio<Desk>, seconds: f32) -> [f32; 2] {
    (0..(seconds * 100.0) as usize).for_each(|_| _ = studio.skip(0.01));
    studio.hear(0.1).tones()
}

#[test]
fn a_bus_is_scaled_by_its_own_volume_and_its_ancestors() {
    let expected = [
        ("voices", [0.25, 0.5]),
        ("effects", [0.25, 0.5]),
        ("music", [0.5, 0.25]),
        ("game", [0.25, 0.25]),
        ("ambience", [0.5, 0.5]),
    ];
    for (bus, tones) in expected {
        let mut studio = desk();
        studio.registry.add(Duck(BusVolume::new(bus, 0.5)));
        studio.send(PlaySound::new("low").with_bus("voices"));
        studio.send(PlayMusic::new("high").with_fade(0.0));
        assert_near(after(&mut studio, 0.0), tones);
        studio.audio().effects_volume = 0.5;
        assert_near(after(&mut studio, 0.05), [tones[0] / 2.0, tones[1]]);
    }
}

#[test]
fn a_volume_fades_also_in_a_pause_and_returns_when_its_row_goes() {
    let mut studio = desk();
    studio.assets.insert("level", Sound::from_fn(1.0, |_| 0.5));
    studio.audio().music_ignores_pause = true;
    studio.send(PlayMusic::new("level").with_fade(0.0)).skip(0.1).registry.set_paused(true);
    let duck = studio.registry.add(Duck(BusVolume::new("music", 0.2).with_fade(1.0)));
    let level =
        |studio: &mut Studio<Desk>, frames| (0..frames).fold(0.0, |_, _| studio.hear(0.02).last());
    assert_near([level(&mut studio, 25), level(&mut studio, 25)], [0.25, 0.1]);
    assert_eq!(studio.audio().music_volume, 1.0);
    studio.registry.remove(duck);
    assert_near([level(&mut studio, 20), level(&mut studio, 25)], [0.3, 0.5]);
}

#[test]
fn music_ducks_while_a_voice_plays() {
    let mut studio = desk();
    studio.registry.add(Duck(BusVolume::new("music", 0.2).during("voices")));
    assert_near(after(studio.send(PlayMusic::new("high").with_fade(0.0)), 0.1), [0.0, 0.5]);
    assert_near(after(studio.send(PlaySound::new("low").with_bus("voices")), 0.3), [0.5, 0.1]);
    assert_near(after(&mut studio, 1.0), [0.0, 0.5]);
}

#[test]
fn a_muffle_takes_the_treble_but_not_from_menus_and_a_load_undoes_it() {
    let [mut studio, mut plain] = [(); 2].map(|()| desk());
    for studio in [&mut studio, &mut plain] {
        studio.send(PlayMusic::new("high").with_fade(0.0)).send(PlaySound::new("low")).skip(0.1);
    }
    let dry = studio.registry.save().unwrap();
    studio.registry.add(Water(Muffle::new(1.0)));
    assert_near(after(&mut studio, 0.3), [0.42, 0.121]);
    let wet = studio.registry.save().unwrap();
    studio.registry.load(&dry).unwrap();
    after(&mut studio, 0.3);
    for _ in 0..2 {
        after(&mut plain, 0.3);
    }
    assert!(studio.hear(0.1).0 == plain.hear(0.1).0);

    let mut fresh = desk();
    fresh.registry.load(&wet).unwrap();
    assert_near(
        after(fresh.send(PlaySound::new("low").with_ignores_pause(true)), 0.6),
        [0.5, 0.121],
    );
}

#[test]
fn a_reverb_rings_on_and_keeps_nothing_for_the_next_cave() {
    let loudest =
        |heard: Heard| heard.0.as_flattened().iter().fold(0.0, |a: f32, b| a.max(b.abs()));
    let mut studio = desk();
    studio.assets.insert("clap", Sound::from_mono(RATE, &tone(HIGH, RATE, 0.05)).unwrap());
    assert!(studio.send(PlaySound::new("clap")).skip(0.1).hear(0.1).is_silent());
    let cave = studio.registry.add(Cave(Reverb::new(1.0).with_fade(0.0)));
    studio.send(PlaySound::new("clap").with_bus("steps")).skip(0.2);
    let [early, late] = [(); 2].map(|()| loudest(studio.hear(0.3)));
    assert!(early > 0.01 && late > 0.001 && late < early, "{early} {late}");
    studio.registry.remove(cave);
    assert!(studio.skip(0.05).hear(0.05).is_silent());
    studio.registry.add(Cave(Reverb::new(1.0).with_fade(0.0)));
    assert!(loudest(studio.hear(0.1)) < 1e-9);
}

#[test]
fn a_sound_plays_however_many_buses_the_game_has_named() {
    let mut studio = desk();
    for index in 0..40 {
        let quiet = PlaySound::new("low").with_volume(0.02).with_bus(format!("bus {index}"));
        studio.send(quiet).skip(1.0 / LOW);
    }
    assert_near(after(&mut studio, 0.0), [0.4, 0.0]);
}
