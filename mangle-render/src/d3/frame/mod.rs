//! The 3D contents of a frame. Systems add meshes and lights, `finish` plans the draw calls, and
//! `d3::passes` executes them.

mod culling;
mod lamp_shadows;
mod lighting;
mod mesh_list;
mod plan;
mod shadows;
mod surface;
mod view;

use std::ops::Range;
use std::sync::Arc;

use mangle_core::prelude::*;
use mangle_transform::Placement3d;

pub(crate) use self::culling::Aabb;
pub(crate) use self::lamp_shadows::{CUBE_FACES, LampPass, MAX_SHADOWED_LAMPS};
pub(crate) use self::lighting::{
    Cone, Lighting, MAX_DIRECTIONAL_LIGHTS, MAX_POINT_LIGHTS, Point, radiance_of,
};
pub(crate) use self::mesh_list::{Batch, BatchId, MeshList, Style};
pub(crate) use self::shadows::{MAX_CASCADES, ShadowPass};
pub(crate) use self::surface::{Instance, MatrixRows, Surface, TextureMap, from_rows, to_rows};
pub(crate) use self::view::View3d;
use super::bounds::Bounds3d;
use super::camera::Camera3d;
use super::draw::BatchCache;
use super::geometry::Geometry;
use super::model::ModelScratch;
use crate::base::Image;
use crate::canvas::atlas::AtlasSlot;

/// One instanced draw call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DrawCall {
    pub(crate) batch: u32,
    /// A non-empty range of [`Frame3d::indices`].
    pub(crate) indices: Range<u32>,
}

#[derive(Default)]
pub(crate) struct Frame3d {
    /// The batches, instances and joints.
    pub(crate) mesh_list: MeshList,
    /// The indices of the visible instances of every draw call.
    pub(crate) indices: Vec<u32>,
    pub(crate) draw_calls: Vec<DrawCall>,
    pub(crate) shadow_passes: Vec<ShadowPass>,
    pub(crate) lamp_passes: Vec<LampPass>,
    /// One view per camera, lowest first. They are rebuilt at the start of each `Render` stage.
    pub(crate) views: Vec<View3d>,
    /// The views of the cameras that draw into images, which `views` leaves out.
    pub(crate) image_views: Vec<View3d>,
    /// The images that any cameras draw into, with the slots that hold their pixels.
    pub(crate) camera_images: Vec<(Arc<Image>, AtlasSlot)>,
    pub(crate) free_camera: Option<(Camera3d, Placement3d)>,
    pub(crate) reflections: Vec<super::water::Reflection>,
    pub(crate) lighting: Lighting,
    /// Seconds of game time.
    pub(crate) time: f64,
    /// The row whose field is being drawn.
    pub(crate) row: Option<AnyHandle>,
    pub(crate) batch_cache: BatchCache,
    pub(crate) models: ModelScratch,
    /// Whether a `FollowCamera` has moved in this frame, so its children and parts must follow.
    pub(crate) has_followed: bool,
    /// Whether a camera asks for the cursor in this frame, and whether one has captured it.
    pub(crate) wants_cursor: bool,
    pub(crate) has_cursor: bool,
    /// Whether anything additive was drawn, which gives light and next to no coverage.
    pub(crate) adds_light: bool,
    /// The previous frame's meshes, for picking while this frame is incomplete.
    previous: MeshList,
    /// Whether `finish` has run since `begin`, so that `mesh_list` holds a whole frame.
    is_finished: bool,
    /// Whether the draw calls are up to date. `Canvas::draw_3d` clears this, so `finish` plans
    /// again.
    pub(crate) is_planned: bool,
    /// Scratch space for sorting transparent instances.
    transparents: Vec<plan::TransparentInstance>,
}

impl Frame3d {
    /// Adds an instance for the row being drawn, unless its transform is singular or not finite.
    /// `bounds` is in the instance's local space, after skinning.
    #[inline]
    pub(crate) fn push(
        &mut self,
        geometry: &Arc<Geometry>,
        surface: &Surface,
        instance: Instance,
        bounds: Bounds3d,
    ) {
        let batch = self.mesh_list.batch(geometry, surface);
        self.mesh_list.push(batch, from_rows(&instance.rows), &instance, bounds.into(), self.row);
    }

    /// The views of the screen, and then those of images.
    pub(crate) fn all_views(&self) -> impl Iterator<Item = &View3d> {
        self.views.iter().chain(&self.image_views)
    }

    /// The meshes of the last finished frame, which is the frame on screen.
    pub(crate) fn displayed(&self) -> &MeshList {
        if self.is_finished { &self.mesh_list } else { &self.previous }
    }

    /// The number of meshes that the cameras see, and their total number of triangles.
    pub(crate) fn count_visible(&self) -> (usize, usize) {
        let (mut meshes, mut triangles) = (0, 0);
        let calls = |view: &View3d| view.opaque.clone().chain(view.transparent.clone());
        for call in self.all_views().flat_map(calls) {
            let DrawCall { batch, indices } = &self.draw_calls[call as usize];
            let each = self.mesh_list.batches[*batch as usize].geometry.triangles.len();
            meshes += indices.len();
            triangles += indices.len() * each;
        }
        (meshes, triangles)
    }

    pub(crate) fn begin(&mut self) {
        if std::mem::take(&mut self.is_finished) {
            std::mem::swap(&mut self.mesh_list, &mut self.previous);
        }
        self.mesh_list.clear();
        self.lighting.clear();
        self.batch_cache.clear_batches();
        self.clear_passes();
        (self.row, self.is_planned, self.has_followed) = (None, false, false);
        self.adds_light = false;
    }

    fn clear_passes(&mut self) {
        self.indices.clear();
        self.draw_calls.clear();
        self.lighting.points.clear();
        self.shadow_passes.clear();
        self.lamp_passes.clear();
        self.reflections.clear();
        for view in self.views.iter_mut().chain(&mut self.image_views) {
            (view.opaque, view.transparent, view.reflection) = (0..0, 0..0, None);
            (view.shadows, view.lamp_shadows, view.point_lights) = (0..0, 0..0, 0..0);
        }
    }
}
