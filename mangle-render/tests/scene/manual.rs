//! The manual's examples of objects in scenes.

use mangle_core::Scene;

use crate::support::*;

#[derive(Mangle, serde::Deserialize)]
#[mangle(leaf)]
#[expect(dead_code, reason = "it is only read from text")]
struct Thing {
    transform: Option<Transform2d>,
    sprite: Option<Sprite>,
    animation: Option<Animation>,
    rectangle: Option<Rectangle>,
    circle: Option<Circle>,
    line: Option<Line>,
    camera: Option<Camera2d>,
    on_screen: Option<OnScreen>,
    hidden: Option<Hidden>,
    flash: Option<Flash>,
    clip: Option<ClipRect>,
    layers: Option<Layers>,
    target: Option<CameraTarget>,
    light: Option<Light2d>,
    ambient: Option<AmbientLight2d>,
    occluder: Option<Occluder>,
    normal_map: Option<NormalMap>,
    unlit: Option<Unlit>,
    text: Option<Text>,
    tilemap: Option<Tilemap>,
    key: Option<Key>,
    mouse_button: Option<MouseButton>,
    gamepad: Option<GamepadId>,
    button: Option<GamepadButton>,
    axis: Option<GamepadAxis>,
    #[cfg(feature = "sound")]
    on_hit: Option<PlaySound>,
    #[cfg(feature = "sound")]
    music: Option<PlayMusic>,
    #[cfg(feature = "sound")]
    source: Option<SoundSource>,
}

#[derive(Schema)]
#[mangle(types(Thing))]
struct Game;

fn load(name: &str, objects: &str) -> Result<usize, mangle_core::FileError> {
    let scene = Scene::parse(name, &format!("(version: 1, objects: [\n{objects}])"))?;
    Ok(Registry::<Game>::default().load_scene(&scene)?.rows().len())
}

#[test]
fn each_page_has_an_example_that_loads() {
    let sound = cfg!(feature = "sound").then_some("sound");
    for page in ["rendering", "lights-2d", "text", "tilemaps", "input"].into_iter().chain(sound) {
        let path = format!("{}/../docs/{page}.md", env!("CARGO_MANIFEST_DIR"));
        let text = std::fs::read_to_string(path).unwrap();
        assert!(text.contains("```ron"));
        for block in text.split("```ron").skip(1) {
            let (objects, _) = block.split_once("```").unwrap();
            assert_eq!(load(page, objects), Ok(objects.matches("Thing(").count()));
        }
    }
}

#[test]
fn a_bad_value_is_refused_at_its_line() {
    for (fields, cause) in [
        ("circle: (radius: 1,\n color: (255, 0, 0))", "from 0 to 1"),
        ("circle: (radius: 1,\n color: \"#12\")", "#rrggbb"),
        ("circle: (radius: 1,\n colour: \"#123456\")", "`color`"),
        ("\n on_screen: TopLft", "`TopLeft`"),
        ("\n tilemap: (map: ())", "cell_size"),
    ] {
        let error = load("a.ron", &format!("Thing({fields})")).unwrap_err();
        assert!(error.line() == Some(3) && error.message().contains(cause), "{error}");
    }
}
