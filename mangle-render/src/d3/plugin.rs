//! The 3D plugin, and the systems that read cameras and lights.

use mangle_core::Identity;
use mangle_core::prelude::*;
use mangle_transform::{PlacedRows, Transform3d};

use super::camera::Camera3d;
use super::controllers::ControllerPlugin;
use super::draw::{DrawSite, draw_each_3d, draw_meshes, warn_unplaced_3d};
use super::frame::View3d;
use super::lights::{AmbientLight, DirectionalLight, PointLight, Sky};
use super::mesh::Mesh;
use super::model::ModelPlugin;
use super::terrain::TerrainPlugin;
use super::text::TextPlugin;
use super::water::WaterPlugin;
use crate::canvas::Canvas;
use crate::d2::drawables::Hidden;

/// Draws a game's meshes, models, terrain and water. List it in `plugins(..)`.
///
/// It includes [`RenderPlugin`](crate::RenderPlugin), whose 2D layers are drawn over the 3D scene.
#[derive(Schema)]
#[mangle(plugins(ViewPlugin, MeshPlugin, ModelPlugin, TerrainPlugin, WaterPlugin, TextPlugin))]
pub struct Render3dPlugin;

/// Reads the cameras and lights before any mesh is drawn, and plans the passes after the last.
#[derive(Schema)]
#[mangle(plugins(ControllerPlugin))]
#[mangle(systems(
    clear_views,
    read_camera,
    sort_views,
    read_directional_light,
    draw_each_3d::<PointLight>,
    read_ambient_light,
    read_sky,
    plan_passes
))]
#[mangle(systems(
    mark_scene_lit::<DirectionalLight>,
    mark_scene_lit::<PointLight>,
    mark_scene_lit::<AmbientLight>,
    mark_scene_lit::<Sky>,
    warn_unplaced_3d::<Camera3d>,
    warn_unplaced_3d::<DirectionalLight>,
    warn_unplaced_3d::<PointLight>
))]
pub(crate) struct ViewPlugin;

#[derive(Schema)]
#[mangle(plugins(ViewPlugin), systems(draw_meshes, warn_unplaced_3d::<Mesh>))]
pub(crate) struct MeshPlugin;

#[system(stage = Render)]
fn clear_views(#[extra] canvas: &mut Canvas) {
    canvas.frame_3d.views.clear();
}

#[system(optional, stage = Render)]
fn read_camera(
    #[exhaustive] camera: &Camera3d,
    transform: &Transform3d,
    _: Without<Hidden>,
    #[owner] owner: Option<&Transform3d>,
    row: AnyHandle,
    #[extra] placed: &PlacedRows<Transform3d>,
    #[extra] canvas: &mut Canvas,
) {
    let view = View3d::of(camera, placed.world(transform, owner, row), row.rank(), canvas.screen());
    canvas.frame_3d.views.extend(view);
}

#[system(stage = Render)]
fn sort_views(#[extra] canvas: &mut Canvas, delta: Delta) {
    if let Some((camera, at)) = canvas.frame_3d.free_camera {
        canvas.frame_3d.views.clear();
        canvas.frame_3d.views.extend(View3d::of(&camera, at, 0, canvas.screen()));
    }
    canvas.frame_3d.views.sort_by_key(|view| (view.camera.order, view.rank));
    canvas.frame_3d.batch_cache.refresh(&canvas.assets);
    canvas.frame_3d.time += f64::from(delta.seconds());
}

/// Counts hidden lights too, so that hiding a game's last light doesn't turn on the default light.
#[system(optional, stage = Render)]
fn mark_scene_lit<L: Identity<Value = L>>(_: &L, #[extra] canvas: &mut Canvas) {
    canvas.frame_3d.lighting.is_lit = true;
}

/// Ignores a `Billboard` beside the light, which is meant to turn only a sun's disc.
#[system(optional, stage = Render)]
fn read_directional_light(
    #[exhaustive] light: &DirectionalLight,
    transform: &Transform3d,
    _: Without<Hidden>,
    #[owner] owner: Option<&Transform3d>,
    #[owner] owner_hidden: Option<&Hidden>,
    row: AnyHandle,
    #[extra] placed: &PlacedRows<Transform3d>,
    #[extra] canvas: &mut Canvas,
) {
    canvas.draw_field_3d(light, DrawSite { transform, owner, owner_hidden, row, placed }, None);
}

#[system(optional, stage = Render)]
fn read_ambient_light(
    #[exhaustive] light: &AmbientLight,
    _: Without<Hidden>,
    #[owner] owner_hidden: Option<&Hidden>,
    row: AnyHandle,
    #[extra] canvas: &mut Canvas,
) {
    if canvas.is_visible(row, owner_hidden) {
        canvas.frame_3d.lighting.add_ambient(light);
    }
}

#[system(optional, stage = Render)]
fn read_sky(
    sky: &Sky,
    _: Without<Hidden>,
    #[owner] owner_hidden: Option<&Hidden>,
    row: AnyHandle,
    #[extra] canvas: &mut Canvas,
) {
    if canvas.is_visible(row, owner_hidden) {
        canvas.frame_3d.lighting.set_sky(sky);
    }
}

/// The renderer would plan the passes anyway. Doing it in a system puts it in the system timings.
#[system(stage = Last)]
fn plan_passes(#[extra] canvas: &mut Canvas) {
    canvas.frame_3d.finish();
}
