//! Lets a game draw over the finished frame with its own OpenGL calls.

use std::fmt;
use std::sync::Arc;

use mangle_core::BoxError;
use mangle_core::prelude::*;

use super::Canvas;
use crate::gpu::Loader;

pub(crate) type PaintFn = Box<dyn FnMut(UVec2) -> Result<(), BoxError>>;
pub(crate) type PrepareFn = dyn Fn(&GlFunctions<'_>) -> Result<PaintFn, BoxError> + Send + Sync;

/// Code that draws over a finished frame with OpenGL, as a UI library does. Keep the painter, and pass
/// it to [`Canvas::paint_over`] in each frame. Clones count as the same painter.
///
/// ```
/// use glow::HasContext;
/// use mangle_core::prelude::*;
/// use mangle_render::{GlPainter, prelude::*};
///
/// #[system(stage = Render)]
/// fn flash(#[extra] flash: &Flash, #[extra] canvas: &mut Canvas) {
///     canvas.paint_over(&flash.0);
/// }
///
/// #[derive(Mangle)]
/// #[mangle(leaf, transient)]
/// struct Flash(GlPainter);
///
/// impl Default for Flash {
///     fn default() -> Self {
///         Self(GlPainter::new(|functions| {
///             // SAFETY: the context is current, and these are its functions.
///             let gl = unsafe { glow::Context::from_loader_function(|it| functions.address(it)) };
///             // SAFETY: the context is current while this is called.
///             Ok(move |_pixels| unsafe {
///                 gl.clear_color(1.0, 1.0, 1.0, 1.0);
///                 gl.clear(glow::COLOR_BUFFER_BIT);
///                 Ok(())
///             })
///         }))
///     }
/// }
/// # #[derive(Schema)] #[mangle(systems(flash), extra(Flash), plugins(RenderPlugin))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// # let mut runner = App::new("Flash").size(8, 8).headless().start(&mut registry)?;
/// # runner.next_frame()?;
/// # assert_eq!(runner.screenshot()?.pixel(0, 0), [255; 4]);
/// # Ok::<(), mangle_render::Error>(())
/// ```
#[derive(Clone)]
pub struct GlPainter(pub(crate) Arc<PrepareFn>);

impl GlPainter {
    /// `prepare` is called once for each context that the painter is used in, which has OpenGL 3.3
    /// core or OpenGL ES 3. It creates the GL objects that it needs, and returns the paint function.
    ///
    /// The paint function receives the bound framebuffer's size in pixels; the viewport covers that
    /// framebuffer. A screenshot calls the paint function again for the same frame. The function is
    /// dropped after the painter is dropped or when the app ends, and should then free its objects.
    ///
    /// The context is current during all these calls, and must be used at no other time. They can't
    /// open a window. An error from either function ends the frame with
    /// [`Error::OpenGl`](crate::Error::OpenGl).
    ///
    /// Afterwards the app resets the framebuffer, viewport, scissor, blending, colour mask, depth
    /// and stencil tests, culling, program, vertex array, pixel buffers, pixel alignment and row
    /// length, and texture units 0 and 1. All other state must be left as it was found.
    pub fn new<F, P>(prepare: F) -> Self
    where
        F: Fn(&GlFunctions<'_>) -> Result<P, BoxError> + Send + Sync + 'static,
        P: FnMut(UVec2) -> Result<(), BoxError> + 'static,
    {
        Self(Arc::new(move |functions| Ok(Box::new(prepare(functions)?))))
    }
}

impl fmt::Debug for GlPainter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("GlPainter").finish_non_exhaustive()
    }
}

/// The OpenGL functions of the context that a [`GlPainter`] is prepared in, for any bindings to load.
pub struct GlFunctions<'a>(pub(crate) &'a Loader);

impl GlFunctions<'_> {
    /// The address of a function such as `glClear`. It is null if the context has no such function.
    ///
    /// A browser has no such addresses. There, `webgl2()` gives the `WebGl2RenderingContext`.
    #[cfg(not(target_family = "wasm"))]
    pub fn address(&self, name: &str) -> *const std::ffi::c_void {
        if name.contains('\0') { std::ptr::null() } else { self.0(name) }
    }

    /// The page's context.
    #[cfg(target_family = "wasm")]
    pub fn webgl2(&self) -> web_sys::WebGl2RenderingContext {
        self.0.clone()
    }
}

impl fmt::Debug for GlFunctions<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("GlFunctions").finish_non_exhaustive()
    }
}

impl Canvas {
    /// Queues a painter to draw over this frame, after everything else and after the painters queued
    /// before. The painter may draw anywhere in the window.
    pub fn paint_over(&mut self, painter: &GlPainter) {
        self.renderer.painters.push(painter.clone());
    }
}
