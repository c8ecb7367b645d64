//! A WebGL2 context, which the browser may take away and give back. Alone, it is the headless
//! platform.

use web_sys::WebGl2RenderingContext;

use super::page::Surface;
use crate::base::Error;
use crate::gpu::{self, Gl, GpuResult};
use crate::platform::Platform;

pub(super) struct WebGl {
    surface: Surface,
    raw: WebGl2RenderingContext,
    gl: gpu::Context,
    is_headless: bool,
}

impl WebGl {
    pub(super) fn new(is_headless: bool) -> Result<Self, Error> {
        let surface = Surface::new(is_headless);
        let raw = surface.gl().filter(|raw| !raw.is_context_lost()).ok_or_else(|| {
            Error::open_gl(
                "this browser has no WebGL2; turn on its graphics acceleration, or try another browser",
            )
        })?;
        Ok(Self { surface, gl: gpu::Context::new(raw.clone()), raw, is_headless })
    }
}

impl Platform for WebGl {
    fn with_gl(&mut self, draw: &mut dyn FnMut(Gl<'_>) -> GpuResult) -> Result<(), Error> {
        let result = draw(self.gl.current());
        match (self.raw.is_context_lost(), self.is_headless) {
            (false, _) => Ok(result?),
            // The loop waits for a new context, and what failed meanwhile is drawn again.
            (true, false) => Ok(()),
            (true, true) => Err(Error::open_gl("the browser took the WebGL2 context away")),
        }
    }

    fn has_new_context(&mut self) -> bool {
        let is_restored = self.surface.take_restored();
        if is_restored {
            // A restored context has no extensions enabled.
            self.gl = gpu::Context::new(self.raw.clone());
        }
        is_restored
    }
}
