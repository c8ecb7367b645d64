//! What only some quads have: a flash, a clip, layers, multiply blending and a material.
//!
//! Such a quad keeps an index into a table of states in place of its colour. So other quads stay
//! small, and all of them still share a draw call.

use bytemuck::{Pod, Zeroable};
use mangle_core::prelude::*;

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
    color: u32,
    flash: u32,
    layers: u32,
    pub(crate) multiplies: u32,
    /// With no clip, all zeros, which put every point at the square's centre.
    clip: [f32; 6],
    pub(crate) shading: Shading,
}

#[derive(Default)]
pub(crate) struct QuadStates {
    pub(crate) table: Vec<QuadState>,
    /// Whether any state needs a draw call of its own.
    pub(crate) splits_batches: bool,
}

impl QuadStates {
    /// Returns the index of the state. Consecutive quads often share one.
    pub(super) fn add(&mut self, state: &DrawState, color: u32) -> u32 {
        let entry = QuadState {
            color,
            flash: state.flash,
            layers: state.layers.bits(),
            multiplies: state.multiplies.into(),
            clip: state.clip.unwrap_or(Affine2::ZERO).to_cols_array(),
            shading: state.shading,
        };
        if self.table.last() != Some(&entry) {
            self.splits_batches |= state.multiplies || state.shading.kind != 0;
            self.table.push(entry);
        }
        self.table.len() as u32 - 1
    }

    pub(super) fn clear(&mut self) {
        self.table.clear();
        self.splits_batches = false;
    }
}
