//! Draws the shadow maps.

use mangle_core::prelude::*;

use super::draw_context::{DrawContext, Pass};
use super::uniforms::ViewBlock;
use crate::d3::frame::{Frame3d, ShadowPass, View3d};
use crate::gpu::{Gl, GpuResult, RenderTarget, TextureUnit};

/// A depth array with a layer for each cascade of each light. Each camera redraws the layers.
#[derive(Default)]
pub(super) struct ShadowMaps(Option<RenderTarget>);

impl ShadowMaps {
    /// Gives the array exactly the size that this frame needs, or frees it if there are no shadows.
    pub(super) fn resize(&mut self, gl: Gl<'_>, frame: &Frame3d) -> GpuResult {
        let side = frame.shadow_passes.iter().map(|pass| pass.resolution).max();
        let layers = frame.views.iter().map(|view| view.shadows.len() as u32).max();
        let needed = side.map(|side| side.min(gl.max_texture_side())).zip(layers);
        if let Some(old) = self.0.take_if(|old| Some((old.size().x, old.layers())) != needed) {
            old.delete(gl);
        }
        if let (None, Some((side, layers))) = (&self.0, needed) {
            let target = self.0.insert(RenderTarget::depth_array(gl, side, layers)?);
            target.bind_depth(gl, TextureUnit::ShadowMaps);
        }
        Ok(())
    }

    /// The side of a layer, in texels.
    pub(super) fn side(&self) -> u32 {
        self.0.as_ref().map_or(1, |target| target.size().x)
    }

    pub(super) fn draw(
        &self,
        gl: Gl<'_>,
        context: &mut DrawContext,
        frame: &Frame3d,
        view: &View3d,
    ) -> GpuResult {
        let Some(target) = &self.0 else { return Ok(()) };
        for (layer, pass) in (0..).zip(passes_of(frame, view)) {
            target.bind_layer(gl, layer);
            // A light of lower resolution uses only a corner of its layers.
            gl.set_viewport(IVec2::ZERO, IVec2::splat(pass.resolution.min(self.side()) as i32));
            gl.clear_color_and_depth();
            context.programs.view_buffer.write(gl, &ViewBlock::depth_only(pass.world_to_clip));
            context.draw_range(gl, frame, pass.draw_calls.clone(), Pass::Shadow)?;
        }
        Ok(())
    }
}

pub(super) fn passes_of<'a>(frame: &'a Frame3d, view: &View3d) -> &'a [ShadowPass] {
    &frame.shadow_passes[view.shadows.start as usize..view.shadows.end as usize]
}
