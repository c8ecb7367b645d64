//! Shows each scene that a test stores as `/scene.ron`, and logs when it has been drawn.

mod materials;
mod pictures;
mod things;

use mangle_core::prelude::*;
use mangle_core::{BoxError, Scene, file, log};
use mangle_render::prelude::*;

use crate::things::{Screen, Solid, Thing};

const SCENE_FILE: &str = "/scene.ron";
/// Time for a camera's image to reach its users, and for the browser to show the frame.
const FRAMES_TO_SETTLE: u32 = 3;

#[derive(Mangle, Default)]
#[mangle(leaf)]
struct Countdown {
    frames: u32,
}

#[derive(Schema)]
#[mangle(types(Thing, Solid, Screen), extra(Countdown), plugins(Render3dPlugin))]
#[mangle(systems(take_scene, apply_scaling))]
struct Stage;

#[system]
fn take_scene(#[extra] countdown: &mut Countdown, mut cx: Context<Stage>) {
    if countdown.frames == 1 {
        log::info!("= drawn");
    }
    countdown.frames = countdown.frames.saturating_sub(1);
    let Ok(bytes) = file::read(SCENE_FILE) else { return };
    countdown.frames = FRAMES_TO_SETTLE;
    cx.after_frame(move |game| {
        if let Err(error) = replace_scene(game, &bytes) {
            log::error!("{error}");
        }
        Ok(())
    });
}

fn replace_scene(game: &mut AnyRegistry, bytes: &[u8]) -> Result<(), BoxError> {
    file::remove(SCENE_FILE)?;
    let scene = Scene::parse(SCENE_FILE, str::from_utf8(bytes)?)?;
    game.clear();
    game.load_scene(&scene)?;
    Ok(())
}

#[system]
fn apply_scaling(screen: &Screen, #[extra] window: &mut Window) {
    window.set_scaling(screen.scaling);
}

fn main() -> Result<(), BoxError> {
    let mut game = Registry::<Stage>::default();
    let assets = game.extra_of::<Assets>().ok_or("no assets")?;
    let shaders = embed!(
        "stage/shaders",
        ["paint.glsl", "mismatched.glsl", "misspelt.glsl", "unportable.glsl"]
    );
    assets.set_source(shaders.or(pictures::panorama()));
    assets.set_blocking(true);
    pictures::insert_images(assets);
    Ok(App::new("Stage").size(64, 64).run(&mut game)?)
}
