//! Drawing with no window.
#![expect(unsafe_code, reason = "drawing in EGL's context")]

use super::Backend;
use super::egl::EglContext;
use crate::base::error::Error;
use crate::base::image::Image;
use crate::canvas::Canvas;
use crate::renderer::{Renderer, Target};
use crate::window::{Extras, WindowSignal};

pub(super) struct Headless {
    renderer: Renderer,
    context: EglContext,
}

impl Headless {
    pub(super) fn new() -> Result<Self, Error> {
        let context = EglContext::new()?;
        // SAFETY: a new context of a fit version is current, and EGL 1.5 finds all its functions.
        let renderer = context.enter(|| unsafe { Renderer::new(context.loader()) })?;
        Ok(Self { renderer, context })
    }
}

impl Drop for Headless {
    fn drop(&mut self) {
        let _ = self.context.enter(|| {
            // SAFETY: the renderer's context is current.
            unsafe { self.renderer.free_painters() };
            Ok(())
        });
    }
}

impl Backend for Headless {
    fn adopt(&mut self, canvas: &mut Canvas) -> Result<(), Error> {
        self.context.enter(|| {
            // SAFETY: the renderer's context is current.
            unsafe { self.renderer.adopt(canvas) };
            Ok(())
        })
    }

    fn poll(&mut self, game: &mut dyn Extras) -> Result<(), Error> {
        let window = game.window();
        if let Some(points) = window.wanted_size.take() {
            let (size, pixels) = window.measure(points);
            WindowSignal::Resized { units: size, pixels, scale: window.scale() }.apply(game);
        }
        Ok(())
    }

    fn show(&mut self, canvas: &mut Canvas) -> Result<(), Error> {
        // SAFETY: the renderer's context is current.
        self.context.enter(|| unsafe {
            self.renderer.draw(canvas, Target::Offscreen)?;
            // With no swap to wait for, frames could pile up.
            self.renderer.finish();
            Ok(())
        })
    }

    fn capture(&mut self, canvas: &mut Canvas) -> Result<Image, Error> {
        // SAFETY: the renderer's context is current.
        self.context.enter(|| unsafe { self.renderer.capture(canvas) })
    }
}
