//! A mountain lake at dusk. These files say what things are made of and what they do, and
//! `assets/showcase/lake.ron` has the things. Edit it while this runs.

mod buoy;
mod forest;
mod sculpting;
#[cfg(test)]
#[path = "../../soak.rs"]
mod soak;
#[cfg(test)]
mod tests;
mod toy;

mod prelude {
    pub(crate) use mangle_core::prelude::*;
    pub(crate) use mangle_physics::prelude::*;
    pub(crate) use mangle_render::prelude::*;
    pub(crate) use serde::{Deserialize, Serialize};
}

use std::process::ExitCode;

use crate::prelude::*;

const ABOUT: &str = "\
Showcase: terrain, water, lights, shadows and bodies in 3D.

  left button    orbit, or with Shift raise     wheel   zoom
  right button   pan, or with Shift lower       R       start again
  middle button  with Shift, smooth             Escape  quit";

#[derive(Mangle, Clone)]
struct Level(SceneInstance);

#[derive(Mangle, Clone, Deserialize)]
struct Eye {
    #[serde(default)]
    transform: Transform3d,
    camera: Camera3d,
    orbit: OrbitCamera,
}

#[derive(Mangle, Clone, Deserialize)]
struct Air {
    sky: Sky,
}

#[derive(Mangle, Clone, Deserialize)]
struct Sun {
    transform: Transform3d,
    light: DirectionalLight,
}

#[derive(Mangle, Clone, Deserialize)]
struct Land {
    transform: Transform3d,
    terrain: Terrain,
    material: Option<Material>,
    forest: Option<forest::Forest>,
    body: Option<Body3d>,
    collider: Option<Collider3d>,
}

#[derive(Mangle, Clone, Deserialize)]
struct Lake {
    transform: Transform3d,
    water: Water,
}

#[derive(Mangle, Clone, Deserialize)]
struct Prop {
    #[serde(default)]
    transform: Transform3d,
    mesh: Mesh,
    material: Material,
    light: Option<PointLight>,
    body: Option<Body3d>,
    collider: Option<Collider3d>,
}

#[derive(Mangle, Clone, Deserialize)]
struct Label {
    transform: Transform3d,
    text: Text,
    billboard: Option<Billboard>,
}

#[derive(Schema)]
#[mangle(plugins(Physics3dPlugin, Render3dPlugin))]
#[mangle(types(Level, Eye, Air, Sun, Land, Lake, Prop, Label, buoy::Buoy, toy::Toy))]
#[mangle(systems(restart, quit, buoy::bob, toy::fall_again, forest::make_pine, forest::draw))]
#[mangle(systems(sculpting::hold_camera, sculpting::sculpt, sculpting::explain))]
#[cfg_attr(all(feature = "editor", not(test)), mangle(plugins(mangle_editor::EditorPlugin)))]
struct Showcase;

#[system]
fn restart(level: &mut SceneInstance, #[extra] keys: &Keys) {
    if keys.just_pressed(Key::R) {
        level.restart();
    }
}

#[system]
fn quit(#[extra] keys: &Keys, mut cx: Context<Showcase>) {
    if keys.just_pressed(Key::Escape) {
        cx.exit();
    }
}

fn game() -> Registry<Showcase> {
    let mut registry = Registry::<Showcase>::default();
    let built_in =
        embed!("assets", ["showcase/lake.ron", "showcase/buoy.ron", "showcase/valley.png"]);
    let assets = registry.extra_of::<Assets>().expect("the plugins bring it");
    assets.set_source(Source::default().or(built_in));
    registry.add(Level(SceneInstance::new("showcase/lake.ron")));
    registry
}

fn main() -> ExitCode {
    let (mut registry, mut edits) = (game(), false);
    let options =
        CommandLine::new(ABOUT).flag("edit", "Open the world in the editor", &mut edits).parse();
    mangle_examples::set_editing(&mut registry, edits);
    let result =
        App::new("Mangle Showcase").options(options).skip_unseen_frames().run(&mut registry);
    result
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
