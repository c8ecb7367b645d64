//! The systems that clear the canvas, read the cameras and sort the quads in each frame.

use mangle_assets::{AssetPlugin, Assets};
use mangle_core::Provided;
use mangle_core::prelude::*;
use mangle_transform::{PlacedRows, Transform2d, Transform2dPlugin};

use super::Canvas;
use super::draw_list::Layer;
use super::image_cache::LoadState;
use super::targets::{CameraTarget, claim_targets, warn_missing_camera};
use crate::d2::camera::Camera2d;
use crate::d2::drawables::clip_rect::place_clips;
use crate::d2::drawables::visibility::{
    any_parent_detached, detach_on_screen, follow_detached_owners, follow_on_screen,
    propagate_visibility,
};
use crate::d2::drawables::{Circle, Hidden, Line, Rectangle, Sprite, warn_unplaced};
use crate::d2::follow::Follow2d;
use crate::d2::follow::systems::{fade_shakes, follow_targets, place_followers_parts};
use crate::d2::lights::occluder::read_occluder;
use crate::d2::lights::{read_ambient_light, read_light};
use crate::d2::tilemap::Tilemap;
use crate::shaders::{PostProcess, WholeScreen};

/// Listed before all other plugins, so that what receivers draw in `First` isn't cleared.
#[derive(Schema)]
#[mangle(systems(clear_canvas), extra(Canvas))]
pub(crate) struct ClearPlugin;

/// Reads the cameras before any field is drawn.
#[derive(Schema)]
#[mangle(plugins(ClearPlugin, AssetPlugin, Transform2dPlugin))]
#[cfg_attr(feature = "3d", mangle(systems(claim_targets::<crate::d3::camera::Camera3d>)))]
#[mangle(systems(
    share_assets,
    share_assets_again,
    fade_shakes,
    follow_targets,
    place_followers_parts,
    propagate_visibility,
    when(any_parent_detached => follow_detached_owners),
    detach_on_screen,
    follow_on_screen,
    place_clips,
    claim_targets::<Camera2d>,
    read_camera,
    apply_cameras,
    read_ambient_light,
    read_light,
    read_occluder,
    sort_quads
))]
#[mangle(systems(warn_unplaced::<Sprite>, crate::d2::text::warn_unplaced_text, warn_unplaced::<Tilemap>, warn_unplaced::<Rectangle>, warn_unplaced::<Circle>, warn_unplaced::<Line>, warn_unplaced::<Camera2d>))]
#[mangle(systems(warn_missing_camera))]
pub(crate) struct CanvasPlugin;

#[system(stage = PreInit)]
fn share_assets(#[extra] canvas: &mut Canvas, #[extra] assets: &Assets) {
    canvas.assets = assets.clone();
}

/// Repeated in each frame, because the game may have replaced the canvas or the assets.
#[system(stage = First)]
fn share_assets_again(#[extra] canvas: &mut Canvas, #[extra] assets: &Assets) {
    share_assets(canvas, assets);
}

#[system(stage = First)]
pub(crate) fn clear_canvas(#[extra] canvas: &mut Canvas) {
    canvas.draw_list.begin_frame();
    canvas.renderer.painters.clear();
    canvas.picking.begin_frame();
    canvas.cameras.begin_frame();
    canvas.shaders.begin_frame();
    canvas.lighting.begin_frame();
    canvas.images.begin_frame(&canvas.assets);
    #[cfg(feature = "3d")]
    canvas.frame_3d.begin();
}

#[system(optional, stage = Render)]
fn read_camera(
    #[exhaustive] camera: &Camera2d,
    target: Option<&CameraTarget>,
    follow: Option<&Follow2d>,
    passes: Provided<dyn PostProcess>,
    whole_screen: Option<&WholeScreen>,
    transform: &Transform2d,
    _: Without<Hidden>,
    #[owner] owner: Option<&Transform2d>,
    row: AnyHandle,
    #[extra] placed: &PlacedRows<Transform2d>,
    #[extra] canvas: &mut Canvas,
) {
    let mut at = placed.world(transform, owner, row);
    if let Some(follow) = follow {
        at.position += at.vector(follow.shake_offset() / camera.zoom);
    }
    let passes = canvas.record_passes(passes, whole_screen);
    let Some(target) = target else {
        return canvas.cameras.add(camera, at, row.rank(), passes, canvas.screen());
    };
    if let LoadState::Ready(slot) = canvas.images.get(&target.image, &canvas.assets) {
        canvas.cameras.add_for_image(camera, at, row.rank(), passes, slot);
    }
}

/// Switches to this frame's cameras, and culls later quads against them.
#[system(stage = Render)]
fn apply_cameras(#[extra] canvas: &mut Canvas) {
    canvas.cameras.apply_pending(canvas.screen());
    canvas.cameras.target_images.release_unclaimed(&canvas.assets);
    canvas.images.refresh(&canvas.assets);
    canvas.cull_to_visible(Layer::World);
    canvas.cull_to_visible(Layer::Screen);
    canvas.draw_list.cull_screen_if_hidden();
}

/// The renderer would sort the quads anyway. Sorting in a system makes the cost show in the
/// systems' timings.
#[system(stage = Last)]
fn sort_quads(#[extra] canvas: &mut Canvas) {
    canvas.sort();
}
