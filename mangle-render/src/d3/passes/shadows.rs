//! Draws the shadow maps.

use mangle_core::prelude::*;

use super::draw_context::DrawContext;
use super::uniforms::ViewBlock;
use crate::d3::frame::{Frame3d, ShadowPass, View3d};
use crate::gpu::{Gl, GpuResult, RenderTarget, TextureUnit};

/// A depth array with a layer for each cascade of each light. Each camera redraws the layers.
#[derive(Default)]
pub(super) struct ShadowMaps {
    array: Option<RenderTarget>,
    /// The side of a layer, in texels.
    pub(super) side: u32,
    layers: u32,
}

impl ShadowMaps {
    /// Gives the array exactly the size that this frame needs, or frees it if there are no shadows.
    pub(super) fn resize(&mut self, gl: Gl<'_>, frame: &Frame3d) -> GpuResult {
        let side = frame.shadow_passes.iter().map(|pass| pass.resolution).max();
        let side = side.map_or(0, |side| side.min(gl.max_texture_side()));
        let layers = frame.views.iter().map(|view| view.shadows.len() as u32).max().unwrap_or(0);
        if let Some(old) = self.array.take_if(|_| (self.side, self.layers) != (side, layers)) {
            old.delete(gl);
        }
        (self.side, self.layers) = (side, layers);
        if self.array.is_none() && !frame.shadow_passes.is_empty() {
            let array = self.array.insert(RenderTarget::depth_array(gl, side, layers)?);
            array.depth.iter().for_each(|depth| depth.bind(gl, TextureUnit::ShadowMaps));
        }
        Ok(())
    }

    pub(super) fn draw(&self, context: &mut DrawContext<'_>, view: &View3d) -> GpuResult {
        let (Some(array), gl) = (&self.array, context.gl) else { return Ok(()) };
        for (layer, pass) in (0..).zip(passes_of(context.frame, view)) {
            array.bind_layer(gl, layer);
            // A light of lower resolution uses only a corner of its layers.
            gl.set_viewport(IVec2::ZERO, IVec2::splat(pass.resolution.min(self.side) as i32));
            gl.clear_color_and_depth();
            context.programs.view_buffer.write(gl, &ViewBlock::depth_only(pass.world_to_clip));
            context.meshes(&pass.draw_calls).try_for_each(|meshes| context.draw_depth(meshes))?;
        }
        Ok(())
    }
}

pub(super) fn passes_of<'a>(frame: &'a Frame3d, view: &View3d) -> &'a [ShadowPass] {
    &frame.shadow_passes[view.shadows.start as usize..view.shadows.end as usize]
}
