//! What only some quads have: a flash, a clip, layers, multiply blending, a material, and their own lighting.
//!
//! Such a quad keeps an index into a table of states in place of its colour. So other quads stay
//! small, and all of them still share a draw call.

use bytemuck::{Pod, Zeroable};
use mangle_core::prelude::*;

use super::atlas::AtlasSlot;
use crate::d2::drawables::Layers;
use crate::shaders::frame::Shading;

/// The state of the quads that are being added.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct DrawState {
    /// A premultiplied colour, from `Color::pack`, whose alpha is how much of the quad's it replaces.
    pub(crate) flash: u32,
    pub(crate) layers: Layers,
    /// Maps the visible area to the square from -1 to 1.
    pub(crate) clip: Option<Affine2>,
    pub(crate) multiplies: bool,
    pub(crate) is_unlit: bool,
    /// From [`normal_map_bits`].
    pub(crate) normal_map: u32,
    pub(crate) shading: Shading,
}

impl DrawState {
    /// Whether a point of the quads' layer is inside the clip.
    pub(super) fn shows(&self, point: Vec2) -> bool {
        self.clip.is_none_or(|clip| clip.transform_point2(point).abs().max_element() <= 1.0)
    }
}

/// Laid out as `quad.vert` reads it: three texels of four 32-bit words.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct QuadState {
    /// Zero for a triangle, whose [`TriangleCorners`] are the table's next entry.
    color: u32,
    flash: u32,
    layers: u32,
    /// From the lowest bit: whether the quad multiplies, whether it is unlit, and its normal map.
    flags: u32,
    /// With no clip, all zeros, which put every point at the square's centre.
    clip: [f32; 6],
    pub(crate) shading: Shading,
}

impl QuadState {
    pub(crate) fn multiplies(&self) -> bool {
        self.flags & 1 != 0
    }
}

/// What a triangle has in place of one colour and a whole region. Laid out as `quad.vert` reads
/// it: a texel for each corner.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TriangleCorners([Corner; 3]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Corner {
    uv: [f32; 2],
    color: u32,
    /// Whether the triangle reaches outside its image. Repeating any other would bleed at the edges.
    repeats: u32,
}

impl TriangleCorners {
    /// The colours are from `Color::pack`.
    pub(crate) fn new(uvs: [Vec2; 3], colors: [u32; 3]) -> Self {
        /// Allows for rounding in computed coordinates.
        const REACH: f32 = 0.5 + 1e-4;
        let uvs = uvs.map(|uv| if uv.is_finite() { uv } else { Vec2::ZERO });
        let repeats = uvs.iter().any(|&uv| (uv - 0.5).abs().max_element() > REACH).into();
        Self([0, 1, 2].map(|it| Corner { uv: uvs[it].into(), color: colors[it], repeats }))
    }

    pub(super) fn are_invisible(&self) -> bool {
        self.0.iter().all(|corner| corner.color == 0)
    }
}

/// Where a normal map lies in the shared atlas, relative to its image. From the lowest bit: a one,
/// 12 bits each for the offsets in x and y plus 2,048, and the page.
pub(crate) fn normal_map_bits(image: &AtlasSlot, normals: &AtlasSlot) -> Option<u32> {
    let (from, to) = (image.region, normals.region);
    let fits = image.texture == 0 && normals.texture == 0 && from.size() == to.size();
    let offset = |from: u16, to: u16| 2048 + u32::from(to) - u32::from(from);
    fits.then(|| {
        1 | offset(from.x, to.x) << 1 | offset(from.y, to.y) << 13 | u32::from(normals.page) << 25
    })
}

#[derive(Default)]
pub(crate) struct QuadStates {
    pub(crate) table: Vec<QuadState>,
    /// Whether any state needs a draw call of its own.
    pub(crate) splits_batches: bool,
    pub(crate) has_triangles: bool,
}

impl QuadStates {
    /// Returns the index of the state. Consecutive quads often share one.
    pub(super) fn add(&mut self, state: &DrawState, color: u32) -> u32 {
        let entry = QuadState {
            color,
            flash: state.flash,
            layers: state.layers.bits(),
            flags: u32::from(state.multiplies)
                | u32::from(state.is_unlit) << 1
                | state.normal_map << 2,
            clip: state.clip.unwrap_or(Affine2::ZERO).to_cols_array(),
            shading: state.shading,
        };
        if self.table.last() != Some(&entry) {
            self.splits_batches |= state.multiplies || state.shading.kind != 0;
            self.table.push(entry);
        }
        self.table.len() as u32 - 1
    }

    /// Like `add`, for a triangle.
    pub(super) fn add_triangle(&mut self, state: &DrawState, corners: TriangleCorners) -> u32 {
        let index = self.add(state, 0);
        self.table.push(bytemuck::cast(corners));
        self.has_triangles = true;
        index
    }

    pub(super) fn clear(&mut self) {
        self.table.clear();
        (self.splits_batches, self.has_triangles) = (false, false);
    }
}
