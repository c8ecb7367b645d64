//! The platform with no window and no input, on EGL.
#![expect(unsafe_code, reason = "asserts that EGL's context is current")]

use super::Platform;
use super::egl::EglContext;
use crate::base::Error;
use crate::gpu::{self, Gl, GpuResult};
use crate::window::{RenderExtras, WindowSignal};

pub(super) struct Headless {
    gl: gpu::Context,
    egl: EglContext,
}

impl Headless {
    pub(super) fn new(egl: EglContext) -> Result<Self, Error> {
        // SAFETY: the new context is current and is OpenGL 3.3 or ES 3. EGL 1.5 finds its functions.
        let gl = egl.while_current(|| unsafe { gpu::Context::new(egl.loader()) })?;
        Ok(Self { gl, egl })
    }
}

impl Platform for Headless {
    fn with_gl(&mut self, draw: &mut dyn FnMut(Gl<'_>) -> GpuResult) -> Result<(), Error> {
        // SAFETY: the context is current until `draw` returns, and `draw` can't keep the `Gl`.
        Ok(self.egl.while_current(|| draw(unsafe { self.gl.assume_current() }))??)
    }

    fn poll(&mut self, game: &mut dyn RenderExtras, _is_new_game: bool) -> Result<(), Error> {
        let window = game.window();
        if let Some(points) = window.wanted_size.take() {
            let (size, pixels) = window.measure(points);
            WindowSignal::Resized { units: size, pixels, scale: window.scale() }.apply(game);
        }
        Ok(())
    }
}
