//! Model files, the models that show them and the animators that move them.

mod billboards;
mod blends;
mod bumps;
mod clips;
mod exports;
mod fades;
mod files;
mod flaws;
mod levels;
mod lights;
mod looks;
mod morphs;
mod mutation;
mod obj;
mod playing;
mod refused;
mod saved;
mod shapes;
mod skins;
mod writer;

use std::fs;

use mangle_core::prelude::*;
use mangle_render::assets::Source;
use mangle_render::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::writer::{Doc, png, square};

const FILE: Asset<Gltf> = Asset::new("model.glb");

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Actor {
    #[serde(default)]
    transform: Transform3d,
    model: Model,
    animator: Option<Animator>,
}

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Eye(Transform3d, Camera3d);

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Sun(Transform3d, DirectionalLight);

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Wall(Transform3d, Mesh, Material);

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Glow(AmbientLight);

#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
#[mangle(leaf)]
struct Heard(Vec<String>);

#[system]
fn listen(#[event] event: &ClipEvent, _: &Animator, #[extra] heard: &mut Heard) {
    heard.0.push(match event {
        ClipEvent::Looped(clip) => format!("looped:{clip}"),
        ClipEvent::Finished(clip) => format!("finished:{clip}"),
        _ => event.mark().unwrap().into(),
    });
}

#[derive(Schema)]
#[mangle(
    types(Actor, Eye, Sun, Wall, Glow),
    systems(listen),
    extra(Heard),
    plugins(Render3dPlugin)
)]
struct Game;

/// A folder of files for a game.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new(model: impl AsRef<[u8]>) -> Self {
        Self(tempfile::tempdir().unwrap()).with(FILE.path(), model)
    }

    fn with(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.save(name, bytes);
        self
    }

    fn save(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn serve(&self, assets: &Assets) {
        assets.set_hot_reload(false);
        assets.set_blocking(true);
        assets.set_source(Source::folder(self.0.path()));
    }

    fn load<T: assets::AssetKind>(&self) -> Result<std::sync::Arc<T>, String> {
        let (assets, asset) = (Assets::default(), Asset::new("model.glb"));
        self.serve(&assets);
        hush();
        assets.get(&asset).ok_or_else(|| assets.error(&asset).unwrap().to_string())
    }

    fn game(&self) -> Registry<Game> {
        let registry = Registry::<Game>::default();
        self.serve(registry.extra_of().unwrap());
        registry
    }
}

/// Keeps the errors of a thousand bad files out of the tests' output.
fn hush() {
    mangle_core::log::install_default_logger();
    log::set_max_level(log::LevelFilter::Off);
}

fn actor(animator: Option<Animator>) -> Actor {
    Actor { transform: Transform3d::IDENTITY, model: Model::new(FILE), animator }
}

/// One animated model, with no renderer.
struct Stage {
    registry: Registry<Game>,
    actor: Handle<Actor>,
    folder: Folder,
}

impl Stage {
    fn new(folder: Folder, animator: Animator) -> Self {
        let mut registry = folder.game();
        Self { actor: registry.add(actor(Some(animator))), registry, folder }
    }

    fn animator(&mut self) -> &mut Animator {
        self.registry.find::<&mut Animator>(self.actor).unwrap()
    }

    /// Runs a frame, and gives its events.
    fn run(&mut self, seconds: f32) -> String {
        self.registry.process(seconds).unwrap();
        std::mem::take(&mut self.registry.extra_mut().0).join(" ")
    }

    fn node(&self, name: &str) -> Placement3d {
        let (model, animator) = self.registry.peek::<(&Model, &Animator)>(self.actor).unwrap();
        model.node(name, Some(animator), self.registry.extra_of().unwrap()).unwrap()
    }

    /// Where the node of [`slides`] is after another frame.
    fn after(&mut self, seconds: f32) -> Vec3 {
        self.run(seconds);
        self.node("hand").position
    }
}

/// A node `hand`, which the clips `X`, `Y` and `Z` move along their axes for 2 s, at 1 m/s.
fn slides() -> Doc {
    let mut doc = Doc::new();
    let hand = doc.push("nodes", json!({"name": "hand"}));
    for (name, axis) in ["X", "Y", "Z"].into_iter().zip(Vec3::AXES) {
        doc.clip(
            name,
            hand,
            "translation",
            "LINEAR",
            &[0.0, 2.0],
            &[[0.0; 3], (axis * 2.0).into()],
        );
    }
    doc
}

/// Shows 4 m by 4 m of the plane z = 0, at 16 pixels a metre.
fn watch(registry: &mut Registry<Game>) -> Runner<'_, Game> {
    let camera = Camera3d::orthographic(4.0).with_far(20.0).with_background(Color::BLACK);
    let camera = camera.with_tone_mapping(ToneMapping::None).with_antialiasing(false);
    registry.add(Eye(Transform3d::at(Vec3::Z * 5.0), camera));
    App::new("Test").size(64, 64).headless().start(registry).unwrap()
}

fn picture(runner: &mut Runner<'_, Game>, seconds: f32) -> Image {
    runner.step(seconds).unwrap();
    runner.screenshot().unwrap()
}

/// The colour at a point of the plane that [`watch`] shows.
fn color_at(image: &Image, x: f32, y: f32) -> [u8; 3] {
    let [r, g, b, _] = image.pixel((32.0 + 16.0 * x) as u32, (32.0 - 16.0 * y) as u32);
    [r, g, b]
}

#[track_caller]
fn assert_close(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 1e-4), "found {found}, expected {expected}");
}
