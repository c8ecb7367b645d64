//! Scenes, saves, snapshots and access by name.

use crate::support::*;

const SCENE: &str = "(version: 1, objects: [Thing(
    slide: (steps: [By((64, 0), 2), Wait(0.5)], ease: SineInOut, repeat: PingPong),
    warm: (steps: [From(1), To(5, 0.5), Ease(QuadIn), By(1, 0.5)], repeat: Times(2), tag: 7),
    timer: (seconds: 0.3, repeats: true),
    timers: [(seconds: 1.2, tag: 4)],
)])";

fn loaded() -> Registry<Game> {
    let mut registry = Registry::<Game>::default();
    registry.load_scene(&Scene::parse("level.ron", SCENE).unwrap()).unwrap();
    registry
}

#[test]
fn a_scene_writes_only_what_it_needs() {
    let mut registry = loaded();
    run(&mut registry, 15);
    assert_near(heat(&registry), 2.0);
    run(&mut registry, 105);
    assert_eq!(registry.iter::<&Transform2d>().next().unwrap().position, vec2(64.0, 0.0));
    let count = |event| registry.extra().events.iter().filter(|it| **it == event).count();
    assert_eq!([('h', 7), ('t', 0), ('t', 4)].map(count), [1, 6, 1]);
}

#[test]
fn a_misspelt_field_is_refused() {
    for (good, bad) in [("ease:", "eas:"), ("repeats:", "repeat:")] {
        let scene = Scene::parse("level.ron", &SCENE.replace(good, bad)).unwrap();
        let error = Registry::<Game>::default().load_scene(&scene).unwrap_err().to_string();
        assert!(error.starts_with("level.ron:") && error.contains("did you mean"), "{error}");
    }
}

#[test]
fn a_save_and_a_snapshot_continue_bit_for_bit() {
    let play = |registry: &mut Registry<Game>, frames| {
        (0..frames).for_each(|_| registry.process(0.007).unwrap());
        registry.save().unwrap()
    };
    let mut original = loaded();
    let (save, snapshot) = (play(&mut original, 43), original.snapshot().unwrap());
    let expected = [1, 300].map(|frames| play(&mut original, frames));

    let mut other = Registry::<Game>::default();
    other.load(&save).unwrap();
    assert!([1, 300].map(|frames| play(&mut other, frames)) == expected);
    original.restore(&snapshot).unwrap();
    assert!([1, 300].map(|frames| play(&mut original, frames)) == expected);
}
