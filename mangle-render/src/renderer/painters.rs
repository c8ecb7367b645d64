//! Runs the painters that a game has laid over its frame.

use std::sync::{Arc, Weak};

use glow::HasContext;
use mangle_core::prelude::*;

use super::{Gl, PICTURE_UNIT, QUAD_UNIT};
use crate::base::error::Error;
use crate::canvas::Canvas;
use crate::canvas::painter::{GlFunctions, Paint, Prepare};

/// What each painter has made in this context.
#[derive(Default)]
pub(crate) struct Painters(Vec<(Weak<Prepare>, Paint)>);

impl Painters {
    /// Paints on the bound framebuffer.
    pub(crate) fn paint(
        &mut self,
        gl: Gl<'_>,
        functions: &GlFunctions<'_>,
        canvas: &Canvas,
    ) -> Result<(), Error> {
        if self.0.is_empty() && canvas.renderer.painters.is_empty() {
            return Ok(());
        }
        // SAFETY: the context is current, and this parameter is one name.
        let target = unsafe { gl.get_parameter_framebuffer(glow::DRAW_FRAMEBUFFER_BINDING) };
        let pixels = canvas.viewport.framebuffer_size();
        self.0.retain(|(painter, _)| painter.strong_count() > 0);
        reset(gl, target, pixels);
        for painter in &canvas.renderer.painters {
            let wanted = Arc::downgrade(&painter.0);
            let painted = match self.0.iter_mut().find(|(held, _)| held.ptr_eq(&wanted)) {
                Some((_, paint)) => paint(pixels),
                None => painter.0(functions).and_then(|paint| {
                    reset(gl, target, pixels);
                    self.0.push_mut((wanted, paint)).1(pixels)
                }),
            };
            reset(gl, target, pixels);
            painted.map_err(|cause| Error::open_gl(format!("a painter failed: {cause}")))?;
        }
        Ok(())
    }

    pub(crate) fn free(&mut self, _: Gl<'_>) {
        self.0.clear();
    }
}

/// A painter's own `Drop` may call OpenGL, so without a current context it must not run.
impl Drop for Painters {
    fn drop(&mut self) {
        self.0.drain(..).for_each(std::mem::forget);
    }
}

/// To the state that a painter finds, and that a frame expects.
fn reset(gl: Gl<'_>, target: Option<glow::Framebuffer>, pixels: UVec2) {
    use glow::{BLEND, CULL_FACE, DEPTH_TEST, SCISSOR_TEST, STENCIL_TEST};
    // SAFETY: the context is current, and no call takes a pointer.
    unsafe {
        gl.bind_framebuffer(glow::FRAMEBUFFER, target);
        gl.viewport(0, 0, pixels.x as i32, pixels.y as i32);
        for switch in [BLEND, CULL_FACE, DEPTH_TEST, SCISSOR_TEST, STENCIL_TEST] {
            gl.disable(switch);
        }
        gl.blend_equation(glow::FUNC_ADD);
        gl.color_mask(true, true, true, true);
        gl.use_program(None);
        gl.bind_vertex_array(None);
        for (buffer, alignment, row_length) in [
            (glow::PIXEL_PACK_BUFFER, glow::PACK_ALIGNMENT, glow::PACK_ROW_LENGTH),
            (glow::PIXEL_UNPACK_BUFFER, glow::UNPACK_ALIGNMENT, glow::UNPACK_ROW_LENGTH),
        ] {
            gl.bind_buffer(buffer, None);
            gl.pixel_store_i32(alignment, 4);
            gl.pixel_store_i32(row_length, 0);
        }
        for unit in [QUAD_UNIT, PICTURE_UNIT] {
            gl.bind_sampler(unit, None);
        }
        gl.active_texture(glow::TEXTURE0);
    }
}
