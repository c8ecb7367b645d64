//! Framebuffers, and the textures and renderbuffers attached to them.

use glow::{COLOR_ATTACHMENT0, DEPTH_ATTACHMENT, FRAMEBUFFER, HasContext, RENDERBUFFER};
use mangle_core::prelude::*;

use super::{Format, Gl, GpuError, GpuResult, Texture, TextureUnit};
use crate::base::{Filter, Image};

/// Refers to the window's framebuffer, or to that of a [`RenderTarget`].
#[derive(Clone, Copy)]
pub(crate) struct Framebuffer {
    name: Option<glow::Framebuffer>,
    pub(crate) size: UVec2,
}

impl Framebuffer {
    pub(crate) fn window(size: UVec2) -> Self {
        Self { name: None, size }
    }

    /// Directs drawing to the whole framebuffer: sets the viewport, and turns the scissor off.
    pub(crate) fn bind(self, gl: Gl<'_>) {
        // SAFETY: the call takes no pointer.
        unsafe { gl.raw.bind_framebuffer(FRAMEBUFFER, self.name) };
        gl.set_scissor(None);
        gl.set_viewport(IVec2::ZERO, self.size.as_ivec2());
    }
}

/// An off-screen framebuffer that owns its attachments. Creating a target binds it.
pub(crate) struct RenderTarget {
    pub(crate) framebuffer: Framebuffer,
    color: Option<Texture>,
    pub(crate) depth: Option<Texture>,
    /// The attachments that shaders can't read.
    renderbuffers: Vec<glow::Renderbuffer>,
}

impl RenderTarget {
    /// A target whose colour and optional depth are textures.
    pub(crate) fn new(gl: Gl<'_>, size: UVec2, format: Format, has_depth: bool) -> GpuResult<Self> {
        let limit = gl.max_texture_side();
        if size.max_element() > limit {
            return Err(GpuError::TargetTooLarge { size, limit });
        }
        let mut target = Self::without_attachments(gl, size)?;
        let attach = |attachment, format, filter| {
            let texture = Texture::new(gl, size, None, format, filter)?;
            let name = Some(texture.name);
            // SAFETY: the call takes no pointer.
            unsafe {
                gl.raw.framebuffer_texture_2d(FRAMEBUFFER, attachment, glow::TEXTURE_2D, name, 0)
            };
            GpuResult::Ok(texture)
        };
        target.color = Some(attach(COLOR_ATTACHMENT0, format, Filter::Linear)?);
        if has_depth {
            // OpenGL ES can't filter depth.
            target.depth = Some(attach(DEPTH_ATTACHMENT, Format::DEPTH24, Filter::Nearest)?);
        }
        target.checked(gl)
    }

    /// A target with colour and depth, or `None` if the driver can't multisample `format`.
    pub(crate) fn multisampled(gl: Gl<'_>, size: UVec2, format: Format) -> GpuResult<Option<Self>> {
        const SAMPLES: i32 = 4;
        // An earlier error must not be mistaken for a lack of multisampling.
        gl.check()?;
        let mut target = Self::without_attachments(gl, size)?;
        let IVec2 { x, y } = size.as_ivec2();
        for (attachment, Format { internal, .. }) in
            [(COLOR_ATTACHMENT0, format), (DEPTH_ATTACHMENT, Format::DEPTH24)]
        {
            // SAFETY: no call takes a pointer.
            unsafe {
                let name = gl.raw.create_renderbuffer().map_err(GpuError::CreateObject)?;
                gl.raw.bind_renderbuffer(RENDERBUFFER, Some(name));
                gl.raw.renderbuffer_storage_multisample(RENDERBUFFER, SAMPLES, internal, x, y);
                gl.raw.framebuffer_renderbuffer(FRAMEBUFFER, attachment, RENDERBUFFER, Some(name));
                target.renderbuffers.push(name);
            }
        }
        let Ok(target) = target.checked(gl) else { return Ok(None) };
        // SAFETY: this parameter is one number.
        if unsafe { gl.raw.get_parameter_i32(glow::SAMPLES) } > 1 {
            return Ok(Some(target));
        }
        target.delete(gl);
        Ok(None)
    }

    /// A target with only square layers of depth, which shaders read as a `sampler2DArrayShadow`.
    pub(crate) fn depth_array(gl: Gl<'_>, side: u32, layers: u32) -> GpuResult<Self> {
        let size = UVec2::splat(side);
        let mut target = Self::without_attachments(gl, size)?;
        target.depth = Some(Texture::new(gl, size, Some(layers), Format::DEPTH24, Filter::Linear)?);
        // SAFETY: glow passes the list of buffers with its length.
        unsafe {
            let mode = glow::COMPARE_REF_TO_TEXTURE as i32;
            gl.raw.tex_parameter_i32(glow::TEXTURE_2D_ARRAY, glow::TEXTURE_COMPARE_MODE, mode);
            gl.raw.draw_buffers(&[glow::NONE]);
            gl.raw.read_buffer(glow::NONE);
        }
        target.bind_layer(gl, 0);
        target.checked(gl)
    }

    fn without_attachments(gl: Gl<'_>, size: UVec2) -> GpuResult<Self> {
        // SAFETY: the call takes no pointer.
        let name = unsafe { gl.raw.create_framebuffer() }.map_err(GpuError::CreateObject)?;
        let framebuffer = Framebuffer { name: Some(name), size };
        framebuffer.bind(gl);
        Ok(Self { framebuffer, color: None, depth: None, renderbuffers: Vec::new() })
    }

    /// Returns the bound target if it can be drawn on, and otherwise deletes it.
    fn checked(self, gl: Gl<'_>) -> GpuResult<Self> {
        // SAFETY: the call takes no pointer.
        let error = match (gl.check(), unsafe { gl.raw.check_framebuffer_status(FRAMEBUFFER) }) {
            (Ok(()), glow::FRAMEBUFFER_COMPLETE) => return Ok(self),
            (Ok(()), status) => GpuError::IncompleteFramebuffer { status },
            (Err(error), _) => error,
        };
        self.delete(gl);
        Err(error)
    }

    pub(crate) fn size(&self) -> UVec2 {
        self.framebuffer.size
    }

    /// See [`Framebuffer::bind`].
    pub(crate) fn bind(&self, gl: Gl<'_>) {
        self.framebuffer.bind(gl);
    }

    /// Directs drawing to one layer of a [depth array](Self::depth_array).
    pub(crate) fn bind_layer(&self, gl: Gl<'_>, layer: u32) {
        self.bind(gl);
        let (name, layer) = (self.depth.as_ref().map(|depth| depth.name), layer as i32);
        // SAFETY: the call takes no pointer.
        unsafe { gl.raw.framebuffer_texture_layer(FRAMEBUFFER, DEPTH_ATTACHMENT, name, 0, layer) }
    }

    /// Binds the colour texture, if there is one, for shaders to read.
    pub(crate) fn bind_color(&self, gl: Gl<'_>, unit: TextureUnit) {
        self.color.iter().for_each(|texture| texture.bind(gl, unit));
    }

    /// Copies to a target of the same size and format, averaging any samples, and binds `other`.
    pub(crate) fn blit_to(&self, gl: Gl<'_>, other: &Self) {
        let depth = if other.depth.is_some() { glow::DEPTH_BUFFER_BIT } else { 0 };
        let (IVec2 { x, y }, mask) = (self.size().as_ivec2(), glow::COLOR_BUFFER_BIT | depth);
        other.bind(gl);
        // SAFETY: neither call takes a pointer.
        unsafe {
            gl.raw.bind_framebuffer(glow::READ_FRAMEBUFFER, self.framebuffer.name);
            gl.raw.blit_framebuffer(0, 0, x, y, 0, 0, x, y, mask, glow::NEAREST);
        }
    }

    /// Fills this target with the part of `source` that starts at `corner`.
    pub(crate) fn copy_from(&self, gl: Gl<'_>, source: Framebuffer, corner: IVec2) {
        let (size, mask) = (self.size().as_ivec2(), glow::COLOR_BUFFER_BIT);
        let (IVec2 { x, y }, end) = (corner, corner + size);
        self.bind(gl);
        // SAFETY: neither call takes a pointer.
        unsafe {
            gl.raw.bind_framebuffer(glow::READ_FRAMEBUFFER, source.name);
            gl.raw.blit_framebuffer(x, y, end.x, end.y, 0, 0, size.x, size.y, mask, glow::NEAREST);
        }
    }

    pub(crate) fn generate_mipmaps(&self, gl: Gl<'_>) {
        self.color.iter().for_each(|texture| texture.generate_mipmaps(gl));
    }

    /// Reads the colour back as an opaque image.
    pub(crate) fn read(&self, gl: Gl<'_>) -> GpuResult<Image> {
        let (size, IVec2 { x, y }) = (self.size(), self.size().as_ivec2());
        let mut pixels = vec![[0_u8; 4]; size.x as usize * size.y as usize];
        let out = glow::PixelPackData::Slice(Some(pixels.as_flattened_mut()));
        self.bind(gl);
        // SAFETY: `out` has room for every pixel, and rows of four-byte pixels have no padding.
        unsafe { gl.raw.read_pixels(0, 0, x, y, glow::RGBA, glow::UNSIGNED_BYTE, out) };
        gl.check()?;
        let top_down = pixels.chunks_exact(size.x as usize).rev().flatten();
        let pixels = top_down.map(|&[r, g, b, _]| [r, g, b, u8::MAX]).collect();
        Ok(Image::from_pixels(size.x, size.y, pixels).expect("every row was read"))
    }

    pub(crate) fn delete(self, gl: Gl<'_>) {
        // SAFETY: neither call takes a pointer.
        unsafe {
            self.framebuffer.name.into_iter().for_each(|name| gl.raw.delete_framebuffer(name));
            self.renderbuffers.into_iter().for_each(|name| gl.raw.delete_renderbuffer(name));
        }
        self.color.into_iter().chain(self.depth).for_each(|texture| texture.delete(gl));
    }
}
