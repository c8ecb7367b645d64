//! The schema that joins 3D drawing to a game.

use mangle_core::Identity;
use mangle_core::prelude::*;
use mangle_transform::{PlacedRows, Transform3d};

use super::camera::Camera3d;
use super::controllers::ControllerPlugin;
use super::draw::{Site, draw_each_3d, draw_meshes, warn_unplaced_3d};
use super::frame::View3d;
use super::lights::{AmbientLight, DirectionalLight, PointLight, Sky};
use super::mesh::Mesh;
use super::model::ModelPlugin;
use super::terrain::TerrainPlugin;
use super::text::TextPlugin;
use super::water::WaterPlugin;
use crate::canvas::Canvas;
use crate::d2::drawables::Hidden;

/// Draws a game's meshes, models, terrain and water: list it in `plugins(..)`.
///
/// It brings [`RenderPlugin`](crate::RenderPlugin) along, whose 2D layers lie over the 3D picture.
#[derive(Schema)]
#[mangle(plugins(ViewPlugin, MeshPlugin, ModelPlugin, TerrainPlugin, WaterPlugin, TextPlugin))]
pub struct Render3dPlugin;

/// Reads the cameras and the lights before anything is collected, and plans the passes after.
#[derive(Schema)]
#[mangle(plugins(ControllerPlugin))]
#[mangle(systems(
    forget_cameras,
    read_camera,
    settle_cameras,
    read_directional_light,
    draw_each_3d::<PointLight>,
    read_ambient_light,
    read_sky,
    plan_passes
))]
#[mangle(systems(
    note_light::<DirectionalLight>,
    note_light::<PointLight>,
    note_light::<AmbientLight>,
    note_light::<Sky>,
    warn_unplaced_3d::<Camera3d>,
    warn_unplaced_3d::<DirectionalLight>,
    warn_unplaced_3d::<PointLight>
))]
pub(crate) struct ViewPlugin;

#[derive(Schema)]
#[mangle(plugins(ViewPlugin), systems(draw_meshes, warn_unplaced_3d::<Mesh>))]
pub(crate) struct MeshPlugin;

#[system(stage = Render)]
fn forget_cameras(#[extra] canvas: &mut Canvas) {
    canvas.space.views.clear();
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
    canvas.space.views.extend(view);
}

#[system(stage = Render)]
fn settle_cameras(#[extra] canvas: &mut Canvas, delta: Delta) {
    if let Some((camera, at)) = canvas.space.free_camera {
        canvas.space.views.clear();
        canvas.space.views.extend(View3d::of(&camera, at, 0, canvas.screen()));
    }
    canvas.space.views.sort_by_key(|view| (view.camera.order, view.rank));
    canvas.space.looks.refresh(&canvas.assets);
    canvas.space.time += f64::from(delta.seconds());
}

/// Hiding a game's last light must leave it dark.
#[system(optional, stage = Render)]
fn note_light<L: Identity<Value = L>>(_: &L, #[extra] canvas: &mut Canvas) {
    canvas.space.lighting.is_lit = true;
}

/// A `Billboard` beside the light is for a sun's disc, and mustn't turn the light.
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
    canvas.collect_3d(light, Site { transform, owner, owner_hidden, row, placed }, None);
}

#[system(optional, stage = Render)]
fn read_ambient_light(
    #[exhaustive] light: &AmbientLight,
    _: Without<Hidden>,
    #[owner] owner_hidden: Option<&Hidden>,
    row: AnyHandle,
    #[extra] canvas: &mut Canvas,
) {
    if canvas.shows(row, owner_hidden) {
        canvas.space.lighting.add_ambient(light);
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
    if canvas.shows(row, owner_hidden) {
        canvas.space.lighting.set_sky(sky);
    }
}

/// The renderer would plan them anyway. Here the time shows among the systems'.
#[system(stage = Last)]
fn plan_passes(#[extra] canvas: &mut Canvas) {
    canvas.space.finish();
}
