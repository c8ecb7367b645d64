//! The schema that joins drawing, input and assets to a game.

use mangle_core::prelude::*;

use crate::canvas::plugin::CanvasPlugin;
use crate::d2::animation::{AnimationSpeed, animate, show_cell};
use crate::d2::drawables::visibility::{sprites_are_plain, sprites_need_care};
use crate::d2::drawables::{Circle, Line, Rectangle, Sprite, draw_each, draw_sprites};
use crate::d2::text::TextPlugin;
use crate::d2::tilemap::TilemapPlugin;
use crate::input::InputPlugin;
use crate::overlay::OverlayPlugin;
#[cfg(feature = "sound")]
use crate::sound::SoundPlugin;

/// Draws a game's sprites, shapes, text and maps, and gives it input and assets: list it in
/// `plugins(..)`.
///
/// It only keeps data, and [`App`](crate::App) alone touches OpenGL. So a test can process the
/// registry by hand, with no driver.
// At one depth, what is listed later is drawn on top. The plugins with `Update` systems come first, so
// that the transforms' own are next to the game's and can share blocks with them.
#[derive(Schema)]
#[mangle(plugins(
    InputPlugin,
    OverlayPlugin,
    CanvasPlugin,
    TilemapPlugin,
    SpritePlugin,
    TextPlugin,
    SoundPlugin
))]
pub struct RenderPlugin;

#[cfg(not(feature = "sound"))]
#[derive(Schema)]
#[cfg_attr(feature = "scene", mangle(plugins(crate::sound_state::SavedMusicPlugin)))]
pub(crate) struct SoundPlugin;

#[derive(Schema)]
#[mangle(plugins(CanvasPlugin), extra(AnimationSpeed))]
#[mangle(systems(
    animate,
    show_cell,
    draw_each::<Rectangle>,
    draw_each::<Circle>,
    draw_each::<Line>,
    when(sprites_need_care => draw_each::<Sprite>),
    when(sprites_are_plain => draw_sprites)
))]
pub(crate) struct SpritePlugin;
