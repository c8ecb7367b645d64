//! Framebuffers to draw on.

use glow::{
    COLOR_ATTACHMENT0, DEPTH_ATTACHMENT, FRAMEBUFFER, HasContext, RENDERBUFFER, TEXTURE_2D,
    TEXTURE_2D_ARRAY,
};
use mangle_core::prelude::*;

use super::{Format, Texture, Unit, state};
use crate::base::error::Error;
use crate::renderer::Gl;

struct Framebuffer {
    name: glow::Framebuffer,
    size: UVec2,
}

impl Framebuffer {
    /// It is bound, and has nothing attached.
    fn new(gl: Gl<'_>, size: UVec2) -> Result<Self, Error> {
        // SAFETY: the context is current.
        let name = unsafe { gl.create_framebuffer() }.map_err(Error::open_gl)?;
        let framebuffer = Self { name, size };
        framebuffer.enter(gl);
        Ok(framebuffer)
    }

    fn enter(&self, gl: Gl<'_>) {
        state::enter(gl, Some(self.name), IVec2::ZERO, self.size);
    }

    /// Whether the bound one can be drawn on.
    fn check(gl: Gl<'_>) -> Result<(), Error> {
        gl.check()?;
        // SAFETY: the context is current.
        match unsafe { gl.check_framebuffer_status(FRAMEBUFFER) } {
            glow::FRAMEBUFFER_COMPLETE => Ok(()),
            code => Err(Error::open_gl(format!("the driver refused a target with {code:#06x}"))),
        }
    }

    fn copy_to(&self, gl: Gl<'_>, other: &Target) {
        let depth = if other.depth.is_some() { glow::DEPTH_BUFFER_BIT } else { 0 };
        let (IVec2 { x, y }, parts) = (self.size.as_ivec2(), glow::COLOR_BUFFER_BIT | depth);
        other.enter(gl);
        // SAFETY: the context is current, and no call takes a pointer.
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.name));
            gl.blit_framebuffer(0, 0, x, y, 0, 0, x, y, parts, glow::NEAREST);
        }
    }

    fn delete(self, gl: Gl<'_>) {
        // SAFETY: the context is current.
        unsafe { gl.delete_framebuffer(self.name) }
    }
}

/// Colour, and perhaps depth, that shaders can read afterwards.
pub(crate) struct Target {
    framebuffer: Framebuffer,
    pub(crate) color: Texture,
    pub(crate) depth: Option<Texture>,
}

impl Target {
    pub(crate) fn new(
        gl: Gl<'_>,
        size: UVec2,
        format: Format,
        has_depth: bool,
    ) -> Result<Self, Error> {
        let framebuffer = Framebuffer::new(gl, size)?;
        let attached = |place, format| {
            let texture = Texture::blank(gl, size, format)?;
            // SAFETY: the context is current.
            unsafe {
                gl.framebuffer_texture_2d(FRAMEBUFFER, place, TEXTURE_2D, Some(texture.0), 0)
            };
            Ok::<_, Error>(texture)
        };
        let color = attached(COLOR_ATTACHMENT0, format)?;
        let depth = has_depth.then(|| attached(DEPTH_ATTACHMENT, Format::Depth)).transpose()?;
        Framebuffer::check(gl).map(|()| Self { framebuffer, color, depth })
    }

    pub(crate) fn size(&self) -> UVec2 {
        self.framebuffer.size
    }

    /// Copies it to a target of its size and format, and enters that.
    pub(crate) fn copy_to(&self, gl: Gl<'_>, other: &Self) {
        self.framebuffer.copy_to(gl, other);
    }

    /// Draws on the whole of it from now on.
    pub(crate) fn enter(&self, gl: Gl<'_>) {
        self.framebuffer.enter(gl);
    }

    pub(crate) fn delete(self, gl: Gl<'_>) {
        self.framebuffer.delete(gl);
        self.depth.into_iter().chain([self.color]).for_each(|texture| texture.delete(gl));
    }
}

/// Colour and depth, with several samples in each pixel.
pub(crate) struct Multisampled {
    framebuffer: Framebuffer,
    buffers: [glow::Renderbuffer; 2],
}

impl Multisampled {
    const SAMPLES: i32 = 4;

    /// Gives `None` if the driver has no multisampling in this format.
    pub(crate) fn new(gl: Gl<'_>, size: UVec2, format: Format) -> Result<Option<Self>, Error> {
        gl.check()?;
        let (framebuffer, IVec2 { x, y }) = (Framebuffer::new(gl, size)?, size.as_ivec2());
        // SAFETY: the context is current, and no call takes a pointer.
        let attached = |place, format: Format| unsafe {
            let buffer = gl.create_renderbuffer().map_err(Error::open_gl)?;
            let [stored, ..] = format.codes();
            gl.bind_renderbuffer(RENDERBUFFER, Some(buffer));
            gl.renderbuffer_storage_multisample(RENDERBUFFER, Self::SAMPLES, stored, x, y);
            gl.framebuffer_renderbuffer(FRAMEBUFFER, place, RENDERBUFFER, Some(buffer));
            Ok::<_, Error>(buffer)
        };
        let color = attached(COLOR_ATTACHMENT0, format)?;
        let target =
            Self { framebuffer, buffers: [color, attached(DEPTH_ATTACHMENT, Format::Depth)?] };
        // SAFETY: the context is current, and this parameter is one number.
        if Framebuffer::check(gl).is_ok() && unsafe { gl.get_parameter_i32(glow::SAMPLES) } > 1 {
            return Ok(Some(target));
        }
        target.delete(gl);
        Ok(None)
    }

    pub(crate) fn enter(&self, gl: Gl<'_>) {
        self.framebuffer.enter(gl);
    }

    /// Averages its samples into a target of its size and format, and enters that.
    pub(crate) fn copy_to(&self, gl: Gl<'_>, other: &Target) {
        self.framebuffer.copy_to(gl, other);
    }

    pub(crate) fn delete(self, gl: Gl<'_>) {
        self.framebuffer.delete(gl);
        for buffer in self.buffers {
            // SAFETY: the context is current.
            unsafe { gl.delete_renderbuffer(buffer) };
        }
    }
}

/// Square layers of depth, which shaders read by comparing.
pub(crate) struct DepthLayers {
    framebuffer: Framebuffer,
    texture: Texture,
    layers: u32,
}

impl DepthLayers {
    /// They are bound as the shadow maps.
    pub(crate) fn new(gl: Gl<'_>, side: u32, layers: u32) -> Result<Self, Error> {
        const ARRAY: u32 = TEXTURE_2D_ARRAY;
        let framebuffer = Framebuffer::new(gl, UVec2::splat(side))?;
        let texture = Texture(gl.new_texture(Unit::ShadowMaps as u32, ARRAY, glow::LINEAR)?);
        let ([stored, parts, kind], nothing) =
            (Format::Depth.codes(), glow::PixelUnpackData::Slice(None));
        let (side, count) = (side as i32, layers as i32);
        // SAFETY: the context is current, no data is passed, and glow passes a list's length.
        unsafe {
            gl.tex_image_3d(ARRAY, 0, stored as i32, side, side, count, 0, parts, kind, nothing);
            let compares = glow::COMPARE_REF_TO_TEXTURE as i32;
            gl.tex_parameter_i32(ARRAY, glow::TEXTURE_COMPARE_MODE, compares);
            gl.draw_buffers(&[glow::NONE]);
            gl.read_buffer(glow::NONE);
        }
        let made = Self { framebuffer, texture, layers };
        made.enter(gl, 0, made.side());
        Framebuffer::check(gl).map(|()| made)
    }

    pub(crate) fn side(&self) -> u32 {
        self.framebuffer.size.x
    }

    pub(crate) fn layers(&self) -> u32 {
        self.layers
    }

    /// Draws on a square in the corner of one layer from now on.
    pub(crate) fn enter(&self, gl: Gl<'_>, layer: u32, side: u32) {
        state::enter(gl, Some(self.framebuffer.name), IVec2::ZERO, UVec2::splat(side));
        let (texture, layer) = (Some(self.texture.0), layer as i32);
        // SAFETY: the context is current, and no call takes a pointer.
        unsafe { gl.framebuffer_texture_layer(FRAMEBUFFER, DEPTH_ATTACHMENT, texture, 0, layer) }
    }

    pub(crate) fn delete(self, gl: Gl<'_>) {
        self.framebuffer.delete(gl);
        self.texture.delete(gl);
    }
}
