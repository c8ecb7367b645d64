//! Draws frames on a platform. This is the same for every platform.

use crate::base::error::Error;
use crate::base::image::Image;
use crate::canvas::Canvas;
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

    /// The longest side of an image that the driver can draw.
    pub(super) fn max_image_side(&mut self) -> Result<u32, Error> {
        self.with_renderer(|_, gl| Ok(gl.max_texture_side().min(Image::MAX_SIDE)))
    }

    pub(super) fn show(&mut self, canvas: &mut Canvas) -> Result<(), Error> {
        if self.platform.has_window() {
            self.with_renderer(|renderer, gl| renderer.draw_to_window(gl, canvas))?;
            self.platform.present();
            return Ok(());
        }
        // With no buffer swap to wait for, frames would pile up in the driver without `finish`.
        self.with_renderer(|renderer, gl| renderer.draw_offscreen(gl, canvas).map(|()| gl.finish()))
    }

    /// Draws off screen and reads the pixels back, which works even while the window is hidden.
    pub(super) fn capture(&mut self, canvas: &mut Canvas) -> Result<Image, Error> {
        self.with_renderer(|renderer, gl| renderer.capture(gl, canvas))
    }

    fn with_renderer<T>(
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
