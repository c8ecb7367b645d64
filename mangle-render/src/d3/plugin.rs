//! The 3D plugin, and the systems that read cameras and lights.

use mangle_core::Identity;
use mangle_core::Provided;
use mangle_core::prelude::*;
use mangle_transform::{PlacedRows, Transform3d, Transform3dPlugin};

use super::animator::system::{MissingClips, play_clips, warn_missing_model};
use super::camera::Camera3d;
use super::controllers::follow::{follow_targets, has_followed, place_children, place_parts};
use super::controllers::orbit::orbit_cameras;
use super::controllers::third_person::{capture_cursor, place_third_persons, turn_third_persons};
use super::draw::{Draw3d, draw_each_3d, draw_meshes, warn_unplaced_3d};
use super::fog::read_fog;
use super::frame::View3d;
use super::lights::{AmbientLight, DirectionalLight, PointLight, Sky, SpotLight};
use super::lod::{draw_levels, measure_levels};
use super::mesh::Mesh;
use super::model::{Model, draw_models};
use super::panorama::{Environment, read_environment};
use super::terrain::{Terrain, draw_terrains, follow_heightmap, prepare_terrains};
use super::water::Water;
use crate::base::Rect;
use crate::canvas::Canvas;
use crate::canvas::image_cache::LoadState;
use crate::canvas::targets::CameraTarget;
use crate::d2::SpritePlugin;
use crate::d2::drawables::Hidden;
use crate::d2::text::Text;
use crate::input::InputPlugin;
use crate::shaders::{PostProcess, WholeScreen};
use crate::window::WindowPlugin;

/// All the 3D systems. The cameras move and are read before any mesh is drawn.
#[derive(Schema)]
#[mangle(plugins(WindowPlugin, InputPlugin, SpritePlugin, Transform3dPlugin), extra(MissingClips))]
#[mangle(systems(orbit_cameras, follow_targets))]
#[mangle(systems(turn_third_persons, place_third_persons, capture_cursor))]
#[mangle(systems(when(has_followed => place_children), when(has_followed => place_parts)))]
#[mangle(systems(
    clear_views,
    read_camera,
    list_camera_image,
    sort_views,
    read_aimed_light::<DirectionalLight>,
    read_aimed_light::<SpotLight>,
    draw_each_3d::<PointLight>,
    read_ambient_light,
    read_sky,
    read_environment,
    read_fog,
    plan_passes
))]
#[mangle(systems(
    mark_scene_lit::<DirectionalLight>,
    mark_scene_lit::<PointLight>,
    mark_scene_lit::<SpotLight>,
    mark_scene_lit::<AmbientLight>,
    mark_scene_lit::<Sky>,
    mark_scene_lit::<Environment>,
    warn_unplaced_3d::<Camera3d>,
    warn_unplaced_3d::<DirectionalLight>,
    warn_unplaced_3d::<PointLight>,
    warn_unplaced_3d::<SpotLight>
))]
#[mangle(systems(draw_meshes, warn_unplaced_3d::<Mesh>))]
#[mangle(systems(play_clips, warn_missing_model, draw_models, warn_unplaced_3d::<Model>))]
#[mangle(systems(measure_levels, draw_levels))]
#[mangle(systems(follow_heightmap, prepare_terrains, draw_terrains, warn_unplaced_3d::<Terrain>))]
#[cfg_attr(feature = "scene", mangle(systems(super::terrain::resume_terrain)))]
#[mangle(systems(draw_each_3d::<Water>, warn_unplaced_3d::<Water>, draw_each_3d::<Text>))]
pub(crate) struct Draw3dPlugin;

#[system(stage = Render)]
fn clear_views(#[extra] canvas: &mut Canvas) {
    canvas.frame_3d.views.clear();
    canvas.frame_3d.image_views.clear();
    canvas.frame_3d.camera_images.clear();
}

#[system(optional, stage = Render)]
fn read_camera(
    #[exhaustive] camera: &Camera3d,
    target: Option<&CameraTarget>,
    passes: Provided<dyn PostProcess>,
    whole_screen: Option<&WholeScreen>,
    transform: &Transform3d,
    _: Without<Hidden>,
    #[owner] owner: Option<&Transform3d>,
    row: AnyHandle,
    #[extra] placed: &PlacedRows<Transform3d>,
    #[extra] canvas: &mut Canvas,
) {
    let at = placed.world(transform, owner, row);
    let passes = canvas.record_passes(passes, whole_screen);
    let view = |screen, image| {
        View3d::of(camera, at, row.rank(), screen).map(|view| View3d { passes, image, ..view })
    };
    let Some(target) = target else {
        return canvas.frame_3d.views.extend(view(canvas.screen(), None));
    };
    if let LoadState::Ready(slot) = canvas.images.get(&target.image, &canvas.assets) {
        let whole = Rect::new(Vec2::ZERO, slot.region.size());
        canvas.frame_3d.image_views.extend(view(whole, Some(slot)));
    }
}

/// Includes the images of 2D cameras and of hidden cameras, since a material may show any of them.
#[system(optional, stage = Render)]
fn list_camera_image(target: &CameraTarget, #[extra] canvas: &mut Canvas) {
    let Canvas { assets, images, frame_3d, .. } = canvas;
    if assets.is_inserted(&target.image)
        && let LoadState::Ready(slot) = images.get(&target.image, assets)
    {
        frame_3d.camera_images.extend(assets.get(&target.image).map(|image| (image, slot)));
    }
}

#[system(stage = Render)]
fn sort_views(#[extra] canvas: &mut Canvas, delta: Delta) {
    if let Some((camera, at)) = canvas.frame_3d.free_camera {
        canvas.frame_3d.views.clear();
        canvas.frame_3d.views.extend(View3d::of(&camera, at, 0, canvas.screen()));
    }
    canvas.frame_3d.views.sort_by_key(|view| (view.camera.order, view.rank));
    canvas.frame_3d.image_views.sort_by_key(|view| (view.camera.order, view.rank));
    canvas.frame_3d.batch_cache.refresh(&canvas.assets);
    canvas.frame_3d.time += f64::from(delta.seconds());
}

/// Counts hidden lights too, so that hiding a game's last light doesn't turn on the default light.
#[system(optional, stage = Render)]
fn mark_scene_lit<L: Identity<Value = L>>(_: &L, #[extra] canvas: &mut Canvas) {
    canvas.frame_3d.lighting.is_lit = true;
}

/// Ignores a `Billboard` beside the light, which is meant to turn only a sun's disc or a glow.
#[system(optional, stage = Render)]
fn read_aimed_light<L: Draw3d + Identity<Value = L>>(
    #[exhaustive] light: &L,
    transform: &Transform3d,
    _: Without<Hidden>,
    #[owner] owner: Option<&Transform3d>,
    #[owner] owner_hidden: Option<&Hidden>,
    row: AnyHandle,
    #[extra] placed: &PlacedRows<Transform3d>,
    #[extra] canvas: &mut Canvas,
) {
    canvas.draw_field_3d(light, placed.world(transform, owner, row), row, owner_hidden, None);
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
