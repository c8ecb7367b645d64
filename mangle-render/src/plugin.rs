//! The public plugins, which add drawing, input, sound and assets to a game.

use mangle_core::prelude::*;

use crate::base::Viewport;
use crate::canvas::Canvas;
use crate::canvas::plugin::{CanvasPlugin, ClearPlugin};
use crate::d2::SpritePlugin;
use crate::d2::text::TextPlugin;
use crate::d2::tilemap::TilemapPlugin;
use crate::input::{Devices, InputPlugin};
use crate::overlay::OverlayPlugin;
use crate::particles::Particles2dPlugin;
use crate::sound::SoundPlugin;
use crate::window::{RenderExtras, Window, WindowPlugin};

/// Draws a game's sprites, shapes, text and maps, and provides input and assets. List it in
/// `plugins(..)`.
///
/// The plugin only records data; [`App`](crate::App) alone calls OpenGL. So a test can process the
/// registry by hand, without a driver.
// At equal depth, plugins listed later draw on top. The plugins with `Update` systems come first,
// so that the transform plugin's `Update` systems are adjacent to the game's and can run in the
// same pass over each block of rows.
#[derive(Schema)]
#[mangle(plugins(
    DeliverInputPlugin,
    OverlayPlugin,
    CanvasPlugin,
    TilemapPlugin,
    SpritePlugin,
    Particles2dPlugin,
    TextPlugin,
    SoundPlugin,
    RandomPlugin
))]
pub struct RenderPlugin;

/// Apart from `RenderPlugin`, whose own extra data would be public API.
#[derive(Schema)]
#[mangle(extra(SharedRandom))]
struct RandomPlugin;

/// The generator that `App` seeds. As a field, it can't collide in a save with a game's own struct
/// named `Random`, and a game may still list `Random` itself.
#[data]
#[derive(Default)]
struct SharedRandom {
    random: Random,
}

/// Seeds the engine's generator, and a `Random` that the game lists itself. A game that has been
/// loaded, or has run, goes on with the numbers that it has.
pub(crate) fn seed(registry: &mut AnyRegistry, seed: u64) {
    if mangle_core::tools::has_started(registry) {
        return;
    }
    if let Some(SharedRandom { random }) = registry.extra_of_mut() {
        *random = Random::new(seed);
    }
    if let Some(random) = registry.extra_of_mut() {
        *random = Random::new(seed);
    }
}

/// Draws a game's meshes, models, terrain and water. List it in `plugins(..)`.
///
/// It includes [`RenderPlugin`], whose 2D layers are drawn over the 3D scene.
#[cfg(feature = "3d")]
#[derive(Schema)]
#[mangle(plugins(RenderPlugin, crate::d3::Draw3dPlugin, crate::particles::Particles3dPlugin))]
pub struct Render3dPlugin;

/// Joins input to the canvas, whose cameras give the cursor's position in the world.
#[derive(Schema)]
#[mangle(plugins(ClearPlugin, WindowPlugin, InputPlugin), systems(deliver_input))]
struct DeliverInputPlugin;

#[system(stage = First)]
fn deliver_input(
    #[extra] devices: &mut Devices,
    #[extra] canvas: &Canvas,
    mut cx: Context<InputPlugin>,
) {
    // One copy of the search for a camera keeps the download small.
    devices.deliver(
        #[inline(never)]
        |point| canvas.screen_to_world(point),
        &mut cx,
    );
}

const LISTED: &str = "the schema lists RenderPlugin";

impl<R: Schema> RenderExtras for Registry<R> {
    fn window(&mut self) -> &mut Window {
        self.extra_of_mut().expect(LISTED)
    }

    fn devices(&mut self) -> &mut Devices {
        self.extra_of_mut().expect(LISTED)
    }

    fn viewport(&mut self) -> &mut Viewport {
        &mut canvas_of(self).viewport
    }
}

pub(crate) fn canvas_of<R: Schema>(registry: &mut Registry<R>) -> &mut Canvas {
    registry.extra_of_mut().expect(LISTED)
}
