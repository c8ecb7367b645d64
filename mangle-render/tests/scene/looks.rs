//! Materials, passes, lights and the other modifiers of a picture, in scenes, saves and snapshots.

use mangle_render::assets::{SceneInstance, Source};
use mangle_render::effects::{Bloom, Crt};
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Mangle, Shader, Clone, Serialize, Deserialize)]
#[shader(glsl = "uniform vec4 paint; vec4 shade(Pixel pixel) { return paint; }")]
struct Painted {
    paint: Color,
}

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Level(SceneInstance);

#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Thing {
    transform: Transform2d,
    rectangle: Option<Rectangle>,
    sprite: Option<Sprite>,
    painted: Option<Painted>,
    flash: Option<Flash>,
    clip: Option<ClipRect>,
    layers: Option<Layers>,
    light: Option<Light2d>,
    ambient: Option<AmbientLight2d>,
    occluder: Option<Occluder>,
    normal_map: Option<NormalMap>,
    unlit: Option<Unlit>,
    camera: Option<Camera2d>,
    target: Option<CameraTarget>,
    bloom: Option<Bloom>,
    crt: Option<Crt>,
    whole_screen: Option<WholeScreen>,
}

#[derive(Schema)]
#[mangle(types(Level, Thing), plugins(RenderPlugin))]
struct Game;

const LEVEL: &str = r##"(version: 1, objects: [
    Thing(transform: (depth: -1), sprite: (image: "grey", size: (64, 64)), normal_map: "grey", ambient: "#202020"),
    Thing(transform: (position: (-20, 0)), light: (radius: 90, cone: Radians(2), softness: 1), bloom: (), whole_screen: WholeScreen),
    Thing(occluder: Circle(3), crt: (lines: 16)),
    Thing(
        transform: (position: (20, 20)),
        rectangle: (size: (20, 20)),
        painted: (paint: "#0000ff"),
        flash: (color: "#ff0000", amount: 1, fade: 1),
        clip: (size: (8, 8)),
        unlit: Unlit,
    ),
    Thing(transform: (position: (500, 0)), camera: (layers: [3], lit: false), target: (image: "far", size: (8, 8))),
    Thing(transform: (position: (500, 0)), rectangle: (size: (4, 4), color: "#00ff00"), layers: [1, 3]),
    Thing(transform: (position: (20, -20)), sprite: (image: "far", filter: Mipmapped), unlit: Unlit),
])"##;

fn game(level: &'static [(&str, &[u8])]) -> Registry<Game> {
    let registry = Registry::default();
    assets(&registry).set_source(Source::embedded(level));
    assets(&registry).insert("grey", image(&[[[128, 128, 255, 255]]]));
    registry
}

#[test]
fn a_loaded_or_restored_game_looks_the_same() {
    let files = const { &[("level.ron", LEVEL.as_bytes())] };
    let (mut first, mut second) = (game(files), game(files));
    first.add(Level(SceneInstance::new("level.ron")));
    let (mut straight, mut loaded) = (start(&mut first), start(&mut second));
    (0..29).for_each(|_| straight.step(STEP).unwrap());
    let (save, snapshot) =
        (straight.registry_mut().save().unwrap(), straight.registry_mut().snapshot().unwrap());

    let picture = frame(&mut straight);
    let [red, _, blue, _] = picture.at(20.0, 20.0);
    assert!((120..150).contains(&red) && (110..140).contains(&blue), "half a flash: {red}, {blue}");
    assert_eq!(picture.at(20.0, -20.0)[1], 255);
    assert!(picture.at(10.0, 0.0)[0] + 20 < picture.at(10.0, 10.0)[0], "a shadow");

    loaded.registry_mut().load(&ron::from_str(&ron::to_string(&save).unwrap()).unwrap()).unwrap();
    assert_eq!(frame(&mut loaded), picture);
    frame(&mut straight);
    straight.registry_mut().restore(&snapshot).unwrap();
    assert_eq!(frame(&mut straight), picture);
}

#[test]
fn a_layer_past_the_last_is_named() {
    let error = ron::from_str::<Layers>("[0, 32]").unwrap_err().to_string();
    assert!(error.contains("there is no layer 32"), "{error}");
}
