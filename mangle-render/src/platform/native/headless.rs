//! The platform with no window and no input.
#![expect(unsafe_code, reason = "asserts that the context is current")]

use super::context_guard::{ContextGuard, Owner};
use super::offscreen::OffscreenContext;
use crate::base::Error;
use crate::gpu::{self, Gl, GpuResult};
use crate::platform::Platform;

pub(super) struct Headless {
    gl: gpu::Context,
    context: OffscreenContext,
}

impl Headless {
    pub(super) fn new(context: OffscreenContext) -> Result<Self, Error> {
        // SAFETY: the new context is current and is OpenGL 3.3 or ES 3, and this is its loader.
        let gl = while_current(&context, || unsafe { gpu::Context::new(context.loader()) })?;
        Ok(Self { gl, context })
    }
}

impl Platform for Headless {
    fn with_gl(&mut self, draw: &mut dyn FnMut(Gl<'_>) -> GpuResult) -> Result<(), Error> {
        // SAFETY: the context is current until `draw` returns, and `draw` can't keep the `Gl`.
        Ok(while_current(&self.context, || draw(unsafe { self.gl.assume_current() }))??)
    }
}

/// Makes the context current only while `job` runs. If it stayed current, a window on this thread
/// could not use its own context. The previous context is restored even during a panic, because a
/// painter may run a nested app, and needs its own context back afterwards.
fn while_current<T>(context: &OffscreenContext, job: impl FnOnce() -> T) -> Result<T, Error> {
    let _guard = ContextGuard::acquire(Owner::Headless).ok_or_else(|| {
        Error::open_gl("this thread has a window open; run a headless app on another thread")
    })?;
    let _previous = context.make_current()?;
    Ok(job())
}
