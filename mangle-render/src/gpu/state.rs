//! Fixed-function state: viewport, scissor, depth test, culling and blending; and clearing.

use glow::HasContext;
use mangle_core::prelude::*;

use super::{Framebuffer, Gl};
use crate::base::Color;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    Ignore,
    Test,
    TestAndWrite,
}

/// Which sides of triangles are drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Faces {
    Both,
    Front,
    Back,
}

#[derive(Clone, Copy)]
pub(crate) struct RasterState {
    pub(crate) depth: Depth,
    pub(crate) faces: Faces,
    /// Whether front faces wind clockwise.
    pub(crate) is_mirrored: bool,
    /// Whether to blend, with premultiplied alpha.
    pub(crate) blends: bool,
}

impl RasterState {
    /// Every fragment replaces the target's pixel.
    pub(crate) const OVERWRITE: Self =
        Self { depth: Depth::Ignore, faces: Faces::Both, is_mirrored: false, blends: false };
    /// Every fragment is blended over the target's pixel.
    pub(crate) const BLEND: Self = Self { blends: true, ..Self::OVERWRITE };

    pub(crate) fn apply(self, gl: Gl<'_>) {
        gl.set_enabled(glow::DEPTH_TEST, self.depth != Depth::Ignore);
        gl.set_enabled(glow::CULL_FACE, self.faces != Faces::Both);
        gl.set_enabled(glow::BLEND, self.blends);
        // SAFETY: no call takes a pointer.
        unsafe {
            gl.raw.blend_func(glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
            gl.raw.depth_mask(self.depth != Depth::Test);
            gl.raw.depth_func(glow::LEQUAL);
            gl.raw.cull_face(if self.faces == Faces::Back { glow::FRONT } else { glow::BACK });
            gl.raw.front_face(if self.is_mirrored { glow::CW } else { glow::CCW });
        }
    }
}

impl Gl<'_> {
    /// After [`RasterState::BLEND`], makes fragments multiply the target's pixels, or cover them again.
    pub(crate) fn set_multiplying(self, multiplies: bool) {
        let source = if multiplies { glow::DST_COLOR } else { glow::ONE };
        // SAFETY: the call takes no pointer.
        unsafe { self.raw.blend_func(source, glow::ONE_MINUS_SRC_ALPHA) }
    }

    /// Whether linear light is encoded as it is written to an sRGB target. OpenGL ES always encodes.
    pub(crate) fn set_srgb_encoding(self, is_enabled: bool) {
        if !self.is_es() {
            self.set_enabled(glow::FRAMEBUFFER_SRGB, is_enabled);
        }
    }

    fn set_enabled(self, capability: u32, is_enabled: bool) {
        // SAFETY: neither call takes a pointer.
        unsafe {
            if is_enabled { self.raw.enable(capability) } else { self.raw.disable(capability) }
        }
    }

    /// `corner` is the viewport's bottom left, in pixels from the framebuffer's bottom left.
    pub(crate) fn set_viewport(self, corner: IVec2, size: IVec2) {
        // SAFETY: the call takes no pointer.
        unsafe { self.raw.viewport(corner.x, corner.y, size.x, size.y) }
    }

    /// Confines drawing and clearing to a rectangle, given as its bottom left corner and its size.
    pub(crate) fn set_scissor(self, rectangle: Option<(IVec2, IVec2)>) {
        self.set_enabled(glow::SCISSOR_TEST, rectangle.is_some());
        if let Some((corner, size)) = rectangle {
            // SAFETY: the call takes no pointer.
            unsafe { self.raw.scissor(corner.x, corner.y, size.x, size.y) }
        }
    }

    /// Clears the bound framebuffer's colour. The alpha of `color` is ignored.
    pub(crate) fn clear_to(self, color: Color) {
        // SAFETY: neither call takes a pointer.
        unsafe {
            self.raw.clear_color(color.r, color.g, color.b, 1.0);
            self.raw.clear(glow::COLOR_BUFFER_BIT);
        }
    }

    /// Clears the bound framebuffer to transparent black, at the far plane.
    pub(crate) fn clear_color_and_depth(self) {
        // SAFETY: no call takes a pointer.
        unsafe {
            self.raw.depth_mask(true);
            self.raw.clear_color(0.0, 0.0, 0.0, 0.0);
            self.raw.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
        }
    }

    /// Binds `framebuffer`, and resets all the state that a game's own OpenGL code may change.
    /// [`GlPainter::new`](crate::GlPainter::new) lists that state for users.
    pub(crate) fn reset_state(self, framebuffer: Framebuffer) {
        framebuffer.bind(self);
        RasterState::OVERWRITE.apply(self);
        self.set_enabled(glow::DITHER, false);
        self.set_enabled(glow::STENCIL_TEST, false);
        // SAFETY: no call takes a pointer.
        unsafe {
            self.raw.blend_equation(glow::FUNC_ADD);
            self.raw.color_mask(true, true, true, true);
            self.raw.use_program(None);
            self.raw.bind_vertex_array(None);
            for (buffer, alignment, row_length) in [
                (glow::PIXEL_PACK_BUFFER, glow::PACK_ALIGNMENT, glow::PACK_ROW_LENGTH),
                (glow::PIXEL_UNPACK_BUFFER, glow::UNPACK_ALIGNMENT, glow::UNPACK_ROW_LENGTH),
            ] {
                self.raw.bind_buffer(buffer, None);
                self.raw.pixel_store_i32(alignment, 4);
                self.raw.pixel_store_i32(row_length, 0);
            }
            for unit in 0..super::texture::SAMPLER_NAMES.len() as u32 {
                self.raw.bind_sampler(unit, None);
            }
            self.raw.active_texture(glow::TEXTURE0);
        }
    }
}
