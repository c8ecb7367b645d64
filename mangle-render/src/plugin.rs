//! The schema that joins drawing, input and assets to a game.

use mangle_assets::{AssetPlugin, Assets};
use mangle_core::prelude::*;
use mangle_transform::{PlacedRows, Transform2d, Transform2dPlugin};

use crate::animation::{animate, show_cell};
use crate::drawables::inherited::{
    cut_loose, follow_heirs, follow_on_screen, heirs_have_moved, pass_down, sprites_are_plain,
    sprites_need_care,
};
use crate::drawables::{draw_sprites, warn_unplaced};
use crate::input::InputPlugin;
use crate::overlay::OverlayPlugin;
#[cfg(feature = "sound")]
use crate::sound::SoundPlugin;
use crate::text::TextPlugin;
use crate::tilemap::TilemapPlugin;
use crate::{
    AnimationSpeed, Camera2d, Canvas, Circle, Hidden, Line, Rectangle, Sprite, Tilemap, draw_each,
};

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
pub(crate) struct SoundPlugin;

/// Goes before all else, so that what receivers draw in `First` is kept.
#[derive(Schema)]
#[mangle(systems(clear_canvas), extra(Canvas))]
pub(crate) struct ClearPlugin;

/// Reads the cameras before anything is collected.
#[derive(Schema)]
#[mangle(plugins(ClearPlugin, AssetPlugin, Transform2dPlugin))]
#[mangle(systems(
    share_assets,
    share_assets_again,
    pass_down,
    when(heirs_have_moved => follow_heirs),
    cut_loose,
    follow_on_screen,
    read_camera,
    settle_cameras,
    sort_quads
))]
#[mangle(systems(warn_unplaced::<Sprite>, crate::text::warn_unplaced_text, warn_unplaced::<Tilemap>, warn_unplaced::<Rectangle>, warn_unplaced::<Circle>, warn_unplaced::<Line>, warn_unplaced::<Camera2d>))]
pub(crate) struct CanvasPlugin;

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

#[system(stage = PreInit)]
fn share_assets(#[extra] canvas: &mut Canvas, #[extra] assets: &Assets) {
    canvas.assets = assets.clone();
}

/// The game may have replaced either.
#[system(stage = First)]
fn share_assets_again(#[extra] canvas: &mut Canvas, #[extra] assets: &Assets) {
    share_assets(canvas, assets);
}

#[system(stage = First)]
fn clear_canvas(#[extra] canvas: &mut Canvas) {
    canvas.begin_frame();
}

#[system(optional, stage = Render)]
fn read_camera(
    camera: &Camera2d,
    transform: &Transform2d,
    _: Without<Hidden>,
    #[owner] owner: Option<&Transform2d>,
    row: AnyHandle,
    #[extra] placed: &PlacedRows<Transform2d>,
    #[extra] canvas: &mut Canvas,
) {
    canvas.add_camera(camera, placed.world(transform, owner, row), row);
}

#[system(stage = Render)]
fn settle_cameras(#[extra] canvas: &mut Canvas) {
    canvas.settle_cameras();
}

/// The renderer would sort them anyway. Here the time shows among the systems'.
#[system(stage = Last)]
fn sort_quads(#[extra] canvas: &mut Canvas) {
    canvas.sort();
}
