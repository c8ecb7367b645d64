//! Keeps a renderer with the context that its objects belong to.

use crate::base::Error;
use crate::gpu::{Gl, GpuResult};
use crate::platform::Platform;
use crate::renderer::Renderer;

/// A platform, and the renderer whose objects live in that platform's context.
pub(super) struct Display {
    pub(super) renderer: Renderer,
    pub(super) platform: Box<dyn Platform>,
}

impl Display {
    pub(super) fn new(platform: Box<dyn Platform>) -> Self {
        Self { renderer: Renderer::default(), platform }
    }

    /// Calls `draw` while the context is current. Returns `None` if `draw` failed only because a
    /// browser has taken the context away.
    pub(super) fn with_renderer<T>(
        &mut self,
        mut draw: impl FnMut(&mut Renderer, Gl<'_>) -> GpuResult<T>,
    ) -> Result<Option<T>, Error> {
        let Self { renderer, platform } = self;
        let (is_new, mut result) = (platform.has_new_context(), None);
        platform.with_gl(&mut |gl| {
            if is_new {
                // A new renderer uploads again whatever the frame needs.
                std::mem::take(renderer).painters.free(gl);
                // A painter's objects went with the old context, so deleting them is an error.
                _ = gl.check();
            }
            draw(renderer, gl).map(|it| result = Some(it))
        })?;
        Ok(result)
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
