//! Keeps a renderer with the context that its objects belong to.

use crate::base::Error;
use crate::gpu::{Gl, GpuResult};
use crate::platform::Platform;
use crate::renderer::Renderer;

/// A platform, and the renderer whose objects live in that platform's context.
pub(super) struct Display {
    renderer: Renderer,
    pub(super) platform: Box<dyn Platform>,
}

impl Display {
    pub(super) fn new(platform: Box<dyn Platform>) -> Self {
        Self { renderer: Renderer::default(), platform }
    }

    /// Calls `draw` while the context is current.
    pub(super) fn with_renderer<T>(
        &mut self,
        mut draw: impl FnMut(&mut Renderer, Gl<'_>) -> GpuResult<T>,
    ) -> Result<T, Error> {
        let mut result = None;
        self.platform
            .with_gl(&mut |gl| draw(&mut self.renderer, gl).map(|it| result = Some(it)))?;
        Ok(result.expect("`with_gl` calls its closure unless it fails"))
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        // If the context can't be made current, the painters are leaked.
        let _ = self.with_renderer(|renderer, gl| {
            renderer.painters.free(gl);
            Ok(())
        });
    }
}
