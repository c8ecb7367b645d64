//! Turns a frame's quads into the vertex data of one draw call.

use bytemuck::{Pod, Zeroable};
use mangle_core::prelude::Vec4;

use crate::Quad;

/// One quad, as `quad.vert` reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    pub(super) position: [f32; 2],
    pub(super) size: [f32; 2],
    pub(super) rotation: f32,
    /// Premultiplied. An alpha of zero then adds light, so both blends share one draw call.
    pub(super) color: [u8; 4],
}

/// Keeps its buffers between frames, so that a steady frame allocates nothing.
#[derive(Default)]
pub(super) struct Batch {
    order: Vec<(i32, usize)>,
    instances: Vec<Instance>,
}

impl Batch {
    /// The drawable quads, back to front.
    pub(super) fn fill(&mut self, quads: &[Quad]) -> &[Instance] {
        self.order.clear();
        self.order.extend(quads.iter().enumerate().map(|(index, quad)| (quad.layer, index)));
        // The index makes the order stable without the buffer that a stable sort allocates.
        self.order.sort_unstable();
        self.instances.clear();
        self.instances.extend(self.order.iter().filter_map(|&(_, index)| instance(&quads[index])));
        &self.instances
    }
}

fn instance(quad: &Quad) -> Option<Instance> {
    let Quad { position, size, rotation, .. } = *quad;
    let color = quad.color.to_vec4();
    if !(position.is_finite() && size.is_finite() && rotation.is_finite() && color.is_finite()) {
        return None;
    }
    let color = color.clamp(Vec4::ZERO, Vec4::ONE);
    let cover = if quad.additive { 0.0 } else { color.w };
    let bytes = (color.truncate() * color.w).extend(cover) * 255.0 + 0.5;
    Some(Instance {
        position: position.into(),
        size: size.abs().into(),
        // A shader's sine is accurate only for small angles.
        rotation: rotation % std::f32::consts::TAU,
        color: bytes.to_array().map(|part| part as u8),
    })
}
