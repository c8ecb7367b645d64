//! Files of format 1 with all the engine's types. Every release must open them, so they never change.

use mangle_core::Value;
use mangle_core::prelude::*;
use mangle_render::prelude::*;
use mangle_script::{Script, ScriptPlugin};
use serde::{Deserialize, Serialize};

const SAVE: &str = "tests/examples/format_1/save.ron";
const COUNT: &[u8] = b"
    fn start() { state.count = 0; }
    fn update() { state.count += state.step; }
";

#[derive(Mangle, Serialize, Deserialize)]
struct Level(SceneInstance);

#[derive(Mangle, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Flat {
    transform: Transform2d,
    sprite: Option<Sprite>,
    animation: Option<Animation>,
    rectangle: Option<Rectangle>,
    circle: Option<Circle>,
    line: Option<Line>,
    text: Option<Text>,
    tilemap: Option<Tilemap>,
    camera: Option<Camera2d>,
    on_screen: Option<OnScreen>,
    hidden: Option<Hidden>,
    script: Option<Script>,
    parts: Vec<Flat>,
}

#[derive(Mangle, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Solid {
    transform: Transform3d,
    mesh: Option<Mesh>,
    material: Option<Material>,
    billboard: Option<Billboard>,
    model: Option<Model>,
    animator: Option<Animator>,
    terrain: Option<Terrain>,
    water: Option<Water>,
    camera: Option<Camera3d>,
    orbit: Option<OrbitCamera>,
    follow: Option<FollowCamera>,
    sun: Option<DirectionalLight>,
    lamp: Option<PointLight>,
    ambient: Option<AmbientLight>,
    sky: Option<Sky>,
}

#[derive(Schema)]
#[mangle(types(Level, Flat, Solid), plugins(Render3dPlugin, ScriptPlugin))]
struct Game;

fn game() -> Registry<Game> {
    let registry = Registry::<Game>::default();
    let assets = registry.extra_of::<Assets>().unwrap();
    assets.set_blocking(true);
    assets.set_source(Source::default().or(Source::embedded(&[
        ("scene.ron", include_bytes!("format_1/scene.ron")),
        ("count.rhai", COUNT),
    ])));
    registry
}

/// A later release may have added fields, and may round differently.
fn holds(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (_, Value::Struct(fields)) => {
            fields.iter().all(|(name, old)| new.get(name).is_some_and(|new| holds(new, old)))
        }
        (Value::List(new), Value::List(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| holds(new, old))
        }
        (Value::Option(Some(new)), Value::Option(Some(old))) => holds(new, old),
        (Value::Variant(name, Some(new)), Value::Variant(old_name, Some(old))) => {
            name == old_name && holds(new, old)
        }
        (Value::F32(new), Value::F32(old)) => (new - old).abs() < 1e-4,
        _ => new == old,
    }
}

fn assert_is_as_saved(registry: &mut Registry<Game>) {
    let (new, old) = (registry.save().unwrap(), Save::read(SAVE).unwrap());
    for (name, count) in [("Level", 1), ("Flat", 7), ("Solid", 8)] {
        assert_eq!([new.rows(name).count(), old.rows(name).count()], [count; 2]);
        for (new, old) in new.rows(name).zip(old.rows(name)) {
            assert!(holds(new, old), "{old}\nhas become\n{new}");
        }
    }
}

#[test]
fn the_scene_still_plays_to_where_it_was_saved() {
    let mut registry = game();
    registry.add(Level(SceneInstance::new("scene.ron")));
    (0..3).for_each(|_| registry.process(0.125).unwrap());
    assert_eq!(registry.iter::<&SceneInstance>().next().unwrap().error(), None);
    assert_is_as_saved(&mut registry);
}

#[test]
fn the_save_still_opens_whole_and_plays_on() {
    let mut registry = game();
    registry.load(&Save::read(SAVE).unwrap()).unwrap();
    assert_is_as_saved(&mut registry);
    registry.process(0.125).unwrap();
    assert_eq!(registry.iter::<&Script>().next().unwrap().get::<i64>("count"), Some(8));
    assert_eq!(registry.len::<Flat>(), 7, "the scene wasn't loaded a second time");
}
