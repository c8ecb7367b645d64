//! [`RenderPlugin`], which adds drawing, input, sound and assets to a game.

use mangle_core::prelude::*;

use crate::base::viewport::Viewport;
use crate::canvas::Canvas;
use crate::canvas::plugin::{CanvasPlugin, ClearPlugin};
use crate::d2::animation::{AnimationSpeed, animate, show_cell};
use crate::d2::drawables::visibility::{sprites_can_use_fast_path, sprites_need_full_path};
use crate::d2::drawables::{Circle, Line, Rectangle, Sprite, draw_each, draw_sprites};
use crate::d2::text::TextPlugin;
use crate::d2::tilemap::TilemapPlugin;
use crate::input::{Devices, InputPlugin};
use crate::overlay::OverlayPlugin;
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
    TextPlugin,
    SoundPlugin
))]
pub struct RenderPlugin;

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
    devices.deliver(|point| canvas.screen_to_world(point), &mut cx);
}

#[derive(Schema)]
#[mangle(plugins(CanvasPlugin), extra(AnimationSpeed))]
#[mangle(systems(
    animate,
    show_cell,
    draw_each::<Rectangle>,
    draw_each::<Circle>,
    draw_each::<Line>,
    when(sprites_need_full_path => draw_each::<Sprite>),
    when(sprites_can_use_fast_path => draw_sprites)
))]
pub(crate) struct SpritePlugin;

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
