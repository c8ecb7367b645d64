//! The effects as they are written in scenes.

use mangle_core::{FileError, Scene};

use crate::support::*;

#[derive(Mangle, serde::Deserialize)]
#[mangle(leaf)]
#[expect(dead_code, reason = "it is only read from text")]
struct Thing {
    emitter: Option<Emitter2d>,
    emitter_3d: Option<Emitter3d>,
    nine_slice: Option<NineSlice>,
    polygon: Option<Polygon>,
    mesh: Option<Mesh2d>,
}

#[derive(Schema)]
#[mangle(types(Thing))]
struct Game;

fn load(objects: &str) -> Result<usize, FileError> {
    let scene = Scene::parse("a.ron", &format!("(version: 1, objects: [{objects}])"))?;
    Ok(Registry::<Game>::default().load_scene(&scene)?.rows().len())
}

#[test]
fn the_manual_has_examples_that_load() {
    for (page, objects) in [
        (include_str!("../../../docs/particles.md"), 2),
        (include_str!("../../../docs/shapes.md"), 1),
    ] {
        let (example, _) = page.split_once("```ron").unwrap().1.split_once("```").unwrap();
        assert_eq!(load(example), Ok(objects));
    }
}

#[test]
fn a_range_is_one_number_or_two() {
    let read: Emitter2d = ron::from_str("(speed: (1, 2.5), size: 3, spin: -0.5)").unwrap();
    assert_eq!(read, Emitter2d::default().with_speed(1.0..2.5).with_size(3.0).with_spin(-0.5));
    for bad in ["(1, 2, 3)", "[1]", "\"fast\""] {
        let error = load(&format!("Thing(emitter: (\nspeed: {bad}))")).unwrap_err();
        assert_eq!(error.line(), Some(2), "{error}");
    }
}
