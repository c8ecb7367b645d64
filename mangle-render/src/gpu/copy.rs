//! Fills a texture from what the GPU already has: a framebuffer, or its own first level.

use glow::{HasContext, TEXTURE_2D_ARRAY};
use mangle_core::prelude::*;

use super::{Gl, Texture, TextureUnit};

impl Texture {
    /// Copies a rectangle of the bound framebuffer to `offset` in an array, whose `z` is the layer.
    pub(crate) fn copy_from_framebuffer(
        &self,
        gl: Gl<'_>,
        corner: IVec2,
        size: IVec2,
        offset: IVec3,
    ) {
        self.bind(gl, TextureUnit::Scratch);
        let (IVec3 { x, y, z }, IVec2 { x: width, y: height }) = (offset, size);
        // SAFETY: the call takes no pointer, and the driver checks both rectangles.
        unsafe {
            gl.raw.copy_tex_sub_image_3d(
                TEXTURE_2D_ARRAY,
                0,
                x,
                y,
                z,
                corner.x,
                corner.y,
                width,
                height,
            )
        }
    }

    /// Makes or refreshes the mipmaps, and has shaders blend between their levels.
    pub(crate) fn generate_mipmaps(&self, gl: Gl<'_>) {
        self.bind(gl, TextureUnit::Scratch);
        let filter = glow::LINEAR_MIPMAP_LINEAR as i32;
        // SAFETY: neither call takes a pointer.
        unsafe {
            gl.raw.generate_mipmap(self.target());
            gl.raw.tex_parameter_i32(self.target(), glow::TEXTURE_MIN_FILTER, filter);
        }
    }
}
