//! Runs a game's [`GlPainter`]s over the finished frame.

use std::mem::ManuallyDrop;
use std::sync::{Arc, Weak};

use crate::canvas::Canvas;
use crate::canvas::painter::{GlFunctions, GlPainter, PaintFn, PrepareFn};
use crate::gpu::{Framebuffer, Gl, GpuError, GpuResult};

/// The paint function of each painter that has been prepared in this context. A function that
/// isn't freed is leaked, because dropping it may call OpenGL while no context is current.
#[derive(Default)]
pub(crate) struct Painters(ManuallyDrop<Vec<(Weak<PrepareFn>, PaintFn)>>);

impl Painters {
    pub(super) fn paint(&mut self, gl: Gl<'_>, canvas: &Canvas, output: Framebuffer) -> GpuResult {
        let painters = &canvas.renderer.painters;
        if self.0.is_empty() && painters.is_empty() {
            return Ok(());
        }
        self.0.retain(|(painter, _)| painter.strong_count() > 0);
        gl.reset_state(output);
        for GlPainter(prepare) in painters {
            let key = Arc::downgrade(prepare);
            let result = match self.0.iter_mut().find(|(prepared, _)| prepared.ptr_eq(&key)) {
                Some((_, paint)) => paint(output.size),
                None => prepare(&GlFunctions(gl.loader)).and_then(|paint| {
                    gl.reset_state(output);
                    self.0.push_mut((key, paint)).1(output.size)
                }),
            };
            gl.reset_state(output);
            result.map_err(GpuError::Painter)?;
        }
        Ok(())
    }

    /// Drops the paint functions while the context is current, so they can free their GL objects.
    pub(crate) fn free(&mut self, _: Gl<'_>) {
        *self.0 = Vec::new();
    }
}
