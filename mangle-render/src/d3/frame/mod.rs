//! What a frame shows in 3D. Systems collect it, `finish` plans the passes, and the backend replays
//! those.

mod culling;
mod lighting;
mod mesh_list;
mod plan;
mod shadows;
mod surface;
mod view;

use std::ops::Range;
use std::sync::Arc;

use mangle_core::prelude::*;

pub(crate) use self::culling::Extent;
pub(crate) use self::lighting::{Lighting, MAX_DIRECTIONAL_LIGHTS, MAX_POINT_LIGHTS, light_of};
pub(crate) use self::mesh_list::{BatchId, MeshList};
pub(crate) use self::shadows::{MAX_CASCADES, ShadowPass};
pub(crate) use self::surface::{
    Batch, Instance, MatrixRows, Shading, Surface, TextureMap, Wrap, from_rows, to_rows,
};
pub(crate) use self::view::View3d;
use super::bounds::Bounds3d;
use super::camera::Camera3d;
use super::draw::Looks;
use super::geometry::Geometry;
use super::model::ModelScratch;
use mangle_transform::Placement3d;

/// One instanced draw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DrawCall {
    pub(crate) batch: u32,
    /// Of [`Frame3d::indices`]. It is never empty.
    pub(crate) indices: Range<u32>,
}

#[derive(Default)]
pub(crate) struct Frame3d {
    /// The batches, instances and joints.
    pub(crate) mesh_list: MeshList,
    /// Of instances.
    pub(crate) indices: Vec<u32>,
    pub(crate) draw_calls: Vec<DrawCall>,
    pub(crate) shadow_passes: Vec<ShadowPass>,
    /// Back to front. They are read as `Render` begins, and stay until it begins again.
    pub(crate) views: Vec<View3d>,
    pub(crate) free_camera: Option<(Camera3d, Placement3d)>,
    pub(crate) reflections: Vec<super::water::Reflection>,
    pub(crate) lighting: Lighting,
    /// Seconds of game time.
    pub(crate) time: f64,
    /// Whose field is being drawn.
    pub(crate) row: Option<AnyHandle>,
    pub(crate) looks: Looks,
    pub(crate) models: ModelScratch,
    /// Whether a `FollowCamera` has moved in this frame.
    pub(crate) has_followed: bool,
    /// The last frame's, for picking while this one is incomplete.
    previous: MeshList,
    is_finished: bool,
    is_planned: bool,
    /// Empty, and kept for its memory.
    panes: Vec<plan::Pane>,
}

impl Frame3d {
    /// Equal ones are shared. The id is good for this frame.
    pub(crate) fn batch(&mut self, geometry: &Arc<Geometry>, surface: &Surface) -> BatchId {
        self.mesh_list.batch(geometry, surface)
    }

    /// Adds an instance for the row that is being drawn, unless it isn't finite or has no volume.
    /// The bounds are in its own space, after skinning.
    #[inline]
    pub(crate) fn push(&mut self, batch: BatchId, instance: Instance, bounds: Bounds3d) {
        self.mesh_list.push(batch, from_rows(&instance.rows), &instance, bounds.into(), self.row);
    }

    /// Takes maps from bind space to an instance's own, and gives the index of the first.
    pub(crate) fn add_joints(&mut self, joints: impl Iterator<Item = Affine3A>) -> u32 {
        let first = self.mesh_list.joints.len() as u32;
        self.mesh_list.joints.extend(joints.map(to_rows));
        first
    }

    /// What the player is looking at.
    pub(crate) fn shown(&self) -> &MeshList {
        if self.is_finished { &self.mesh_list } else { &self.previous }
    }

    /// How many meshes the cameras see, and how many triangles those have.
    pub(crate) fn count_visible(&self) -> (usize, usize) {
        let draw_calls =
            self.views.iter().flat_map(|view| view.opaque.clone().chain(view.transparent.clone()));
        draw_calls.map(|call| &self.draw_calls[call as usize]).fold(
            (0, 0),
            |(meshes, triangles), call| {
                let each = self.mesh_list.batches[call.batch as usize].geometry.triangles.len();
                (meshes + call.indices.len(), triangles + call.indices.len() * each)
            },
        )
    }

    pub(crate) fn begin(&mut self) {
        if std::mem::take(&mut self.is_finished) {
            std::mem::swap(&mut self.mesh_list, &mut self.previous);
        }
        self.mesh_list.clear();
        self.lighting.clear();
        self.looks.forget_batches();
        self.forget_passes();
        (self.row, self.is_planned, self.has_followed) = (None, false, false);
    }

    /// For what is added after [`finish`](Self::finish).
    #[inline]
    pub(crate) fn forget_plan(&mut self) {
        self.is_planned = false;
    }

    fn forget_passes(&mut self) {
        self.indices.clear();
        self.draw_calls.clear();
        self.lighting.points.clear();
        self.shadow_passes.clear();
        self.reflections.clear();
        self.views.iter_mut().for_each(View3d::forget_passes);
    }
}
