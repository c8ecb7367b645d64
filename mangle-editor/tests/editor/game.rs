//! A game with a little of everything, and a folder of assets for it.

use std::collections::BTreeMap;
use std::fs;

pub(crate) use mangle_core::Value;
pub(crate) use mangle_core::prelude::*;
pub(crate) use mangle_editor::{Editor, EditorPlugin, Error, Mode, Origin, PlayStarted};
use mangle_physics::prelude::*;
pub(crate) use mangle_render::prelude::*;
use mangle_script::{Script, ScriptPlugin};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

#[derive(Alias, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Speed(f32);

#[derive(Mangle, Clone, Deserialize)]
pub(crate) struct Block {
    #[serde(default)]
    transform: Transform2d,
    shape: Rectangle,
    #[serde(default)]
    speed: Option<Speed>,
    #[serde(default)]
    target: AnyHandle,
    collider: Option<Collider2d>,
}

#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Gem {
    transform: Transform2d,
    carats: u8,
}

#[derive(Clone, Default, Serialize, Deserialize)]
enum Trap {
    #[default]
    Safe,
    Darts {
        count: u8,
    },
}

#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Chest {
    transform: Transform2d,
    is_locked: bool,
    motto: String,
    paint: Color,
    trap: Trap,
    gems: Vec<Gem>,
    prices: BTreeMap<String, u8>,
    key: Handle<Block>,
    #[serde(deserialize_with = "even")]
    coins: u32,
    picture: Option<Asset<Image>>,
}

fn even<'de, D: serde::Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    Some(u32::deserialize(from)?)
        .filter(|it| it % 2 == 0)
        .ok_or(serde::de::Error::custom("coins come in pairs"))
}

#[derive(Mangle, Clone, Deserialize)]
pub(crate) struct Walker {
    #[serde(default)]
    transform: Transform2d,
    sprite: Sprite,
    animation: Option<Animation>,
    script: Option<Script>,
    camera: Option<Camera2d>,
}

#[derive(Mangle, Clone, Deserialize)]
pub(crate) struct Ground {
    #[serde(default)]
    transform: Transform2d,
    tilemap: Tilemap,
}

#[derive(Mangle, Clone, Deserialize)]
pub(crate) struct Prop {
    #[serde(default)]
    transform: Transform3d,
    mesh: Option<Mesh>,
    material: Option<Material>,
    terrain: Option<Terrain>,
    model: Option<Model>,
    animator: Option<Animator>,
    sun: Option<DirectionalLight>,
    lamp: Option<PointLight>,
    collider: Option<Collider3d>,
}

#[derive(Mangle, Shader, Clone, Serialize, Deserialize)]
#[shader(file = "glow.glsl")]
pub(crate) struct Glow {
    glow: f32,
}

#[derive(Mangle, PostProcess, Clone, Serialize, Deserialize)]
#[shader(file = "wash.glsl")]
pub(crate) struct Wash {
    wash: Color,
}

#[derive(Mangle, Clone, Deserialize)]
pub(crate) struct Decor {
    #[serde(default)]
    transform: Transform2d,
    shape: Option<Rectangle>,
    sprite: Option<Sprite>,
    frame: Option<NineSlice>,
    text: Option<Text>,
    polygon: Option<Polygon>,
    material: Option<Glow>,
    layers: Option<Layers>,
    flash: Option<Flash>,
    clip: Option<ClipRect>,
    light: Option<Light2d>,
    ambient: Option<AmbientLight2d>,
    occluder: Option<Occluder>,
    normal_map: Option<NormalMap>,
    unlit: Option<Unlit>,
    camera: Option<Camera2d>,
    target: Option<CameraTarget>,
    pass: Option<Wash>,
    vignette: Option<mangle_render::effects::Vignette>,
    source: Option<Asset<mangle_render::ShaderFile>>,
}

#[derive(Mangle, Clone, Deserialize)]
pub(crate) struct Fountain {
    #[serde(default)]
    transform: Transform2d,
    emitter: Emitter2d,
}

#[derive(Mangle, Clone, Deserialize)]
pub(crate) struct Scenery {
    #[serde(default)]
    transform: Transform3d,
    environment: Option<Environment>,
    fog: Option<Fog>,
    mesh: Option<Mesh>,
    lod: Option<Lod>,
    layers: Option<Layers>,
    lamp: Option<PointLight>,
    camera: Option<Camera3d>,
    target: Option<CameraTarget>,
    emitter: Option<Emitter3d>,
}

#[derive(Mangle, Clone)]
pub(crate) struct Level(pub(crate) SceneInstance);

#[derive(Mangle, Clone)]
pub(crate) struct Spark;

#[derive(Mangle, Clone, Default)]
pub(crate) struct Tally {
    pub(crate) frames: u32,
    pub(crate) plays: u8,
    pub(crate) keys: usize,
}

#[derive(Serialize, Deserialize)]
struct Tick {
    frame: u32,
}

#[system]
fn slide(transform: &mut Transform2d, speed: &Speed) {
    transform.position.x += *speed;
}

#[system]
fn count(#[extra] tally: &mut Tally, #[extra] keys: &Keys, mut cx: Context<Game>) -> SystemResult {
    tally.frames += 1;
    cx.append_deferred(Spark);
    cx.post(Tick { frame: tally.frames });
    if keys.just_pressed(Key::Q) {
        cx.exit();
    }
    if keys.just_pressed(Key::X) { Err("the game has broken".into()) } else { Ok(()) }
}

#[system]
fn note_play(#[event] _: &PlayStarted, #[extra] tally: &mut Tally) {
    tally.plays += 1;
}

#[system]
fn note_key(#[event] _: &KeyPressed, #[extra] tally: &mut Tally) {
    tally.keys += 1;
}

#[state]
pub(crate) enum Screen {
    Roaming,
    #[state(pauses)]
    Resting,
}

#[derive(Schema)]
#[mangle(plugins(EditorPlugin, Render3dPlugin, ScriptPlugin), extra(Tally), events(Tick))]
#[mangle(states(Screen))]
#[mangle(
    types(Block, Chest, Walker, Ground, Prop, Decor, Fountain, Scenery, Level, Spark),
    systems(slide, count, note_play, note_key)
)]
pub(crate) struct Game;

pub(crate) const LEVEL: &str = r##"// A level.
(version: 1, objects: [
    (name: "wall", object: Block(transform: (position: (-200, 0)), shape: (size: (80, 80))), children: [
        (name: "knob", object: Block(transform: (position: (0, 100)), shape: (size: (30, 30)))),
    ]),
    // It moves.
    (name: "cart", object: Block(transform: (position: (200, 0)), shape: (size: (80, 40)), speed: 2, target: "wall")),
    (name: "fort", include: "parts/fort.ron"),
    (name: "chest", object: Chest(transform: (position: (0, 150)), gems: [(carats: 3)])),
])
"##;

const FORT: &str = r#"(version: 1, objects: [
    (name: "keep", object: Block(transform: (position: (0, -150)), shape: (size: (60, 60))), children: [
        (name: "gun", object: Block(transform: (position: (70, 0)), shape: (size: (40, 20)))),
    ]),
])"#;

pub(crate) fn scene(objects: &str) -> String {
    format!("(version: 1, objects: [\n    {objects}\n])\n")
}

pub(crate) struct Folder(pub(crate) TempDir);

impl Folder {
    pub(crate) fn new(level: &str) -> Self {
        let folder = Self(tempfile::Builder::new().prefix("my game").tempdir().unwrap());
        folder.write("level.ron", level);
        folder.write("parts/fort.ron", FORT);
        let cell = |x, y| [(x / 16 * 80) as u8, (y / 16 * 200) as u8, 160, 255];
        Image::from_fn(64, 32, cell).save(folder.0.path().join("sheet.png")).unwrap();
        folder
    }

    pub(crate) fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        mangle_core::file::replace(self.0.path().join(path), bytes.as_ref()).unwrap();
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.path().join(path)).unwrap()
    }

    /// A game that plays `level.ron`, and has had no frame.
    pub(crate) fn game(&self) -> Registry<Game> {
        let mut registry = Registry::<Game>::default();
        let assets = registry.extra_of::<Assets>().unwrap();
        assets.set_source(Source::folder(self.0.path()));
        assets.set_blocking(true);
        registry.add(Level(SceneInstance::new("level.ron")));
        registry
    }
}

/// A game in the editor, with no window.
pub(crate) fn opened(level: &str) -> (Folder, Registry<Game>) {
    let folder = Folder::new(level);
    let mut registry = folder.game();
    registry.process(0.0).unwrap();
    (folder, registry)
}

pub(crate) fn editor(registry: &mut AnyRegistry) -> Editor<'_> {
    Editor::of(registry).unwrap()
}

pub(crate) fn named(editor: &mut Editor, name: &str) -> AnyHandle {
    editor.object(name).unwrap_or_else(|| panic!("there is no {name} in {}", editor.text()))
}

pub(crate) fn move_to(editor: &mut Editor, name: &str, position: Vec2) {
    let row = named(editor, name);
    editor.change(row, |it: &mut Transform2d| it.position = position).unwrap();
    editor.commit_edit().unwrap();
}

pub(crate) fn place(registry: &mut Registry<Game>, name: &str) -> Vec2 {
    let row = named(&mut editor(registry), name);
    registry.peek::<&Transform2d>(row).unwrap().world_position()
}
