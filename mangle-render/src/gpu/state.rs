//! Where drawing goes, and how it meets what is there.

use glow::{FRAMEBUFFER, HasContext};
use mangle_core::prelude::*;

use crate::renderer::Gl;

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
pub(crate) struct Raster {
    pub(crate) depth: Depth,
    pub(crate) faces: Faces,
    /// Whether fronts go round clockwise.
    pub(crate) is_mirrored: bool,
    /// With premultiplied alpha.
    pub(crate) blends: bool,
}

impl Raster {
    /// Replaces what is there.
    pub(crate) const PLAIN: Self =
        Self { depth: Depth::Ignore, faces: Faces::Both, is_mirrored: false, blends: false };

    pub(crate) fn apply(self, gl: Gl<'_>) {
        // SAFETY: the context is current, and no call takes a pointer.
        unsafe {
            for (switch, is_on) in [
                (glow::DEPTH_TEST, self.depth != Depth::Ignore),
                (glow::CULL_FACE, self.faces != Faces::Both),
                (glow::BLEND, self.blends),
            ] {
                if is_on { gl.enable(switch) } else { gl.disable(switch) }
            }
            gl.depth_mask(self.depth != Depth::Test);
            gl.depth_func(glow::LEQUAL);
            gl.cull_face(if self.faces == Faces::Back { glow::FRONT } else { glow::BACK });
            gl.front_face(if self.is_mirrored { glow::CW } else { glow::CCW });
            gl.blend_func(glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
        }
    }
}

/// The framebuffer that the whole frame is drawn on.
#[derive(Clone, Copy)]
pub(crate) struct Screen(Option<glow::Framebuffer>);

impl Screen {
    /// The one that is bound now.
    pub(crate) fn bound(gl: Gl<'_>) -> Self {
        // SAFETY: the context is current, and this parameter is one name.
        Self(unsafe { gl.get_parameter_framebuffer(glow::DRAW_FRAMEBUFFER_BINDING) })
    }

    /// Draws on these of its pixels, counted from the bottom left.
    pub(crate) fn enter(self, gl: Gl<'_>, corner: IVec2, size: UVec2) {
        enter(gl, self.0, corner, size);
    }
}

pub(crate) fn enter(
    gl: Gl<'_>,
    framebuffer: Option<glow::Framebuffer>,
    corner: IVec2,
    size: UVec2,
) {
    // SAFETY: the context is current, and no call takes a pointer.
    unsafe {
        gl.bind_framebuffer(FRAMEBUFFER, framebuffer);
        gl.disable(glow::SCISSOR_TEST);
        gl.viewport(corner.x, corner.y, size.x as i32, size.y as i32);
    }
}

impl Gl<'_> {
    /// Empties the target: no colour, no cover, and the greatest depth.
    pub(crate) fn wipe(self) {
        // SAFETY: the context is current, and no call takes a pointer.
        unsafe {
            self.depth_mask(true);
            self.clear_color(0.0, 0.0, 0.0, 0.0);
            self.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
        }
    }

    /// The longest side of a texture.
    pub(crate) fn longest_side(self) -> u32 {
        // SAFETY: the context is current, and this parameter is one number.
        unsafe { self.get_parameter_i32(glow::MAX_TEXTURE_SIZE) }.unsigned_abs()
    }

    /// Whether a target can hold half floats, which OpenGL ES 3 leaves to extensions.
    pub(crate) fn draws_floats(self) -> bool {
        let extensions = ["GL_EXT_color_buffer_float", "GL_EXT_color_buffer_half_float"];
        !self.version().is_embedded || self.has_any(extensions)
    }

    pub(crate) fn has_any(self, extensions: [&str; 2]) -> bool {
        extensions.into_iter().any(|name| self.supported_extensions().contains(name))
    }
}
