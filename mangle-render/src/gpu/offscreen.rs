//! A framebuffer that can be read back.

use glow::{COLOR_ATTACHMENT0, FRAMEBUFFER, HasContext, RENDERBUFFER};
use mangle_core::prelude::*;

use crate::base::error::Error;
use crate::base::image::Image;
use crate::renderer::Gl;

pub(crate) struct Offscreen {
    framebuffer: glow::Framebuffer,
    pixels: glow::Renderbuffer,
    size: UVec2,
}

impl Offscreen {
    pub(crate) fn new(gl: Gl<'_>) -> Result<Self, Error> {
        // SAFETY: the context is current.
        let (framebuffer, pixels) = unsafe { (gl.create_framebuffer(), gl.create_renderbuffer()) };
        let framebuffer = framebuffer.map_err(Error::open_gl)?;
        Ok(Self { framebuffer, pixels: pixels.map_err(Error::open_gl)?, size: UVec2::ZERO })
    }

    /// Makes it the target, at this size.
    pub(crate) fn bind(&mut self, gl: Gl<'_>, size: UVec2) -> Result<(), Error> {
        // SAFETY: the context is current, and no call takes a pointer.
        unsafe {
            gl.bind_framebuffer(FRAMEBUFFER, Some(self.framebuffer));
            if size == self.size {
                return Ok(());
            }
            let limit = gl.get_parameter_i32(glow::MAX_RENDERBUFFER_SIZE).unsigned_abs();
            if size.max_element() > limit {
                return Err(Error::BadSize { width: size.x, height: size.y, limit });
            }
            let pixels = Some(self.pixels);
            gl.bind_renderbuffer(RENDERBUFFER, pixels);
            gl.renderbuffer_storage(RENDERBUFFER, glow::RGBA8, size.x as i32, size.y as i32);
            gl.framebuffer_renderbuffer(FRAMEBUFFER, COLOR_ATTACHMENT0, RENDERBUFFER, pixels);
        }
        self.size = UVec2::ZERO;
        gl.check().map(|()| self.size = size)
    }

    pub(crate) fn read(&self, gl: Gl<'_>) -> Result<Image, Error> {
        let UVec2 { x: width, y: height } = self.size;
        let mut pixels = vec![[0_u8; 4]; width as usize * height as usize];
        let out = glow::PixelPackData::Slice(Some(pixels.as_flattened_mut()));
        // SAFETY: the context is current, and `out` holds every pixel: rows of four-byte pixels
        // need no padding.
        unsafe {
            gl.bind_framebuffer(FRAMEBUFFER, Some(self.framebuffer));
            gl.read_pixels(0, 0, width as i32, height as i32, glow::RGBA, glow::UNSIGNED_BYTE, out);
        }
        gl.check()?;
        let top_down = pixels.chunks_exact(width as usize).rev().flatten();
        let pixels = top_down.map(|&[r, g, b, _]| [r, g, b, u8::MAX]).collect();
        Ok(Image::from_pixels(width, height, pixels).expect("every row was read"))
    }
}
