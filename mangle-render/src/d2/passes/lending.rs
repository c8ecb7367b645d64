//! What the 3D passes borrow from the 2D passes: the game's shaders, and the way into the atlas.

use mangle_core::prelude::*;

use super::Passes2d;
use crate::canvas::Canvas;
use crate::canvas::atlas::AtlasSlot;
use crate::gpu::{Framebuffer, Gl, GpuResult};
use crate::shaders::frame::Shading;
use crate::shaders::gpu::{Picture, ShaderPrograms};

impl Passes2d {
    /// `None` until the game has used a shader.
    pub(crate) fn shader_programs(&mut self) -> Option<&mut Box<dyn ShaderPrograms>> {
        self.quads.shaders.as_mut()
    }

    /// Returns a transparent target of an image's size, to draw on upside down.
    pub(crate) fn begin_image(&mut self, gl: Gl<'_>, slot: &AtlasSlot) -> GpuResult<Framebuffer> {
        Ok(self.scratch.bind_cleared(gl, slot.region.size().as_uvec2(), None)?.framebuffer)
    }

    /// Runs a camera's passes over its area of that target, and copies the area into the image.
    /// Returns the number of draw calls.
    pub(crate) fn finish_image(
        &mut self,
        gl: Gl<'_>,
        canvas: &Canvas,
        passes: &[Shading],
        target: Framebuffer,
        area @ (_, size): (IVec2, IVec2),
        slot: &AtlasSlot,
    ) -> GpuResult<usize> {
        let picture = Picture { target, area, units: size.as_vec2(), is_image: true };
        self.store_image(gl, canvas, passes, &picture, slot)
    }
}
