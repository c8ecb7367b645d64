//! Effects and sources that have a position.

use crate::listen::*;

#[data]
struct Fall(Transform2d, SoundSource);
#[data]
struct Eye(Transform2d, Camera2d);
#[data]
struct Hero(Transform2d, SoundListener);
#[data]
struct Fall3d(Transform3d, SoundSource);
#[data]
struct Eye3d(Transform3d, Camera3d);
#[data]
struct Hero3d(Transform3d, SoundListener);
#[data]
struct Hum(SoundSource);
#[data]
struct Engine(Transform2d, Vec<Hum>);

#[derive(Schema)]
#[mangle(types(Fall, Eye, Hero, Fall3d, Eye3d, Hero3d, Hum, Engine), plugins(Render3dPlugin))]
struct Valley;

fn valley() -> Studio<Valley> {
    Studio::of(Registry::default())
}

fn fall(x: f32) -> Fall {
    Fall(Transform2d::at(vec2(x, 0.0)), SoundSource::new("low"))
}

/// The gain and the pan of `low`, once any fade is over.
fn placed(studio: &mut Studio<Valley>) -> [f32; 2] {
    let [left, right] = studio.skip(0.1).hear(0.1).sides(LOW).map(|it| (it / 0.5).powi(2));
    let power = left + right;
    [(power / 2.0).sqrt(), if power > 1e-8 { (right - left) / power } else { 0.0 }]
}

#[test]
fn a_place_on_the_screen_sounds_alike_at_any_zoom() {
    for width in [320.0, 1280.0] {
        for (screens, heard) in [(0.0, [1.0, 0.0]), (-0.5, [0.5625, -0.8]), (1.0, [0.0, 0.0])] {
            let mut studio = valley();
            let camera = Camera2d::default().with_zoom(1280.0 / width);
            studio.registry.add(Eye(Transform2d::at(vec2(5000.0, 70.0)), camera));
            studio.send(PlaySound::new("low").at(vec2(5000.0 + screens * width, 70.0)));
            assert_near(placed(&mut studio), heard);
        }
    }
}

#[test]
fn an_effect_in_space_stays_in_its_place_as_the_camera_turns() {
    let mut studio = valley();
    let eye = studio.registry.add(Eye3d(Transform3d::IDENTITY, Camera3d::default()));
    assert_near(placed(studio.send(PlaySound::new("low").at(Vec3::X * 8.0))), [0.46, 0.8]);
    studio.registry.get_mut(eye).unwrap().0.look_at(Vec3::Z, Vec3::Y);
    assert_near(placed(&mut studio), [0.46, -0.8]);
}

#[test]
fn a_listener_gives_the_distance_and_the_camera_the_sides() {
    let mut studio = valley();
    studio.registry.add(Eye3d(Transform3d::at(Vec3::Z * 100.0), Camera3d::default()));
    studio.registry.add(Fall3d(Transform3d::at(Vec3::X * 2.0), SoundSource::new("low")));
    assert_near(placed(&mut studio), [0.0, 0.0]);
    let turned = Transform3d::IDENTITY.with_rotation(Quat::from_rotation_y(3.0));
    studio.registry.add(Hero3d(turned, SoundListener));
    assert_near(placed(&mut studio), [1.0, 0.8]);

    let mut studio = valley();
    studio.registry.add(fall(0.0));
    studio.registry.add(Hero(Transform2d::at(vec2(640.0, 0.0)), SoundListener));
    assert_near(placed(&mut studio), [0.5625, -0.8]);
}

#[test]
fn both_halves_of_a_split_screen_listen_and_a_minimap_does_not() {
    let mut studio = valley();
    for (x, min, max) in [(0.0, 0.0, 0.5), (5000.0, 0.5, 1.0), (9000.0, 0.9, 1.0)] {
        let camera = Camera2d::default().with_viewport(Rect::new(vec2(min, 0.0), vec2(max, 1.0)));
        studio.registry.add(Eye(Transform2d::at(vec2(x, 0.0)), camera));
    }
    let source = studio.registry.add(fall(0.0));
    for (x, gain) in [(0.0, 1.0), (5000.0, 1.0), (9000.0, 0.0), (f32::NAN, 0.0)] {
        studio.registry.get_mut(source).unwrap().0.position.x = x;
        assert_near(placed(&mut studio), [gain, 0.0]);
    }
}

#[test]
fn a_source_loops_follows_its_row_and_stops_with_it() {
    let mut studio = valley();
    let row = studio.registry.add(fall(0.0));
    assert_near(placed(studio.skip(1.1)), [1.0, 0.0]);
    studio.registry.get_mut(row).unwrap().0.position.x = 320.0;
    studio.registry.get_mut(row).unwrap().1.range = 640.0;
    assert_near(placed(&mut studio), [0.5625, 0.4]);
    studio.registry.get_mut(row).unwrap().1.pitch = HIGH / LOW;
    assert!(matches!(studio.skip(0.1).hear(0.1).tones(), [..0.01, 0.2..0.5]));
    studio.registry.remove(row);
    assert!(studio.skip(0.1).hear(0.1).is_silent());
}

#[test]
fn a_source_with_no_transform_is_at_its_owner_or_everywhere() {
    let mut studio = valley();
    studio.registry.add(Eye(Transform2d::at(vec2(5000.0, 0.0)), Camera2d::default()));
    studio.registry.add(Engine(Transform2d::IDENTITY, vec![Hum(SoundSource::new("low"))]));
    studio.registry.add(Hum(SoundSource::new("high")));
    studio.registry.add(Hum(SoundSource::default()));
    assert_near(studio.skip(0.1).hear(0.1).tones(), [0.0, 0.5]);
}

#[test]
fn a_source_holds_in_a_pause_and_one_dropped_there_is_never_heard_again() {
    for stop in [Registry::<Valley>::set_paused, Registry::set_frozen] {
        let mut studio = valley();
        let row = studio.registry.add(fall(0.0));
        stop(&mut studio.registry, true);
        assert!(studio.hear(0.1).is_silent());
        stop(&mut studio.registry, false);
        assert_near(placed(&mut studio), [1.0, 0.0]);
        stop(&mut studio.registry, true);
        assert!(studio.skip(SETTLE).hear(0.1).is_silent());
        studio.registry.remove(row);
        stop(&mut studio.skip(0.1).registry, false);
        assert!(studio.hear(0.1).is_silent());
    }
}

#[test]
fn a_load_brings_a_source_back_and_does_not_break_one_that_plays() {
    let [mut loaded, mut straight, mut fresh] = [(); 3].map(|()| valley());
    for studio in [&mut loaded, &mut straight] {
        studio.registry.add(fall(0.0));
        studio.skip(0.123);
    }
    let save = loaded.registry.save().unwrap();
    loaded.registry.load(&save).unwrap();
    assert!(loaded.hear(0.2).0 == straight.hear(0.2).0);
    fresh.registry.load(&save).unwrap();
    assert_near(placed(&mut fresh), [1.0, 0.0]);
}

#[test]
fn a_source_follows_a_reloaded_sound_and_a_new_output() {
    let mut studio = valley();
    studio.registry.add(fall(0.0));
    studio.skip(0.1).assets.insert("low", Sound::from_mono(RATE, &tone(HIGH, RATE, 1.0)).unwrap());
    assert_near(studio.skip(0.1).hear(0.1).tones(), [0.0, 0.5]);
    studio.audio().output = AudioOutput::None;
    studio.skip(0.1).audio().output = AudioOutput::Offline;
    assert_near(studio.skip(0.1).hear(0.1).tones(), [0.0, 0.5]);
}

#[test]
fn far_sounds_take_no_voice_from_near_ones() {
    let mut studio = valley();
    studio.skip(0.1);
    for _ in 0..500 {
        studio.registry.add(fall(5000.0));
        studio.send(PlaySound::new("high").at(vec2(5000.0, 0.0)));
    }
    studio.registry.add(fall(0.0));
    studio.send(PlaySound::new("high").at(Vec2::ZERO));
    assert_near(studio.skip(0.1).hear(0.1).tones(), [0.5, 0.5]);
}

#[test]
fn only_the_four_loudest_sources_of_a_sound_play() {
    let mut studio = valley();
    for volume in [0.01, 0.2, 0.02, 0.1, 0.1, 0.03, 0.1] {
        studio.registry.add(Hum(SoundSource::new("low").with_volume(volume)));
    }
    assert_near(placed(&mut studio), [0.5, 0.0]);
}

#[test]
fn a_file_needs_only_the_sound() {
    let read = |text| ron::from_str::<SoundSource>(text);
    assert_eq!(read(r#"(sound: "a.wav")"#).unwrap(), SoundSource::new("a.wav"));
    assert_eq!(read(r#"(sound: "a.wav", range: 9)"#).unwrap().range, 9.0);
    assert!(read("(range: 9)").is_err());
}
