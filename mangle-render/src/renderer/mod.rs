//! The one place where draw commands become OpenGL calls. It uses what OpenGL 3.3 core and
//! OpenGL ES 3 share.
#![expect(unsafe_code, reason = "every OpenGL call is unsafe")]

mod painters;

use std::ffi::c_void;
use std::ops::Deref;

use glow::HasContext;

use self::painters::Painters;
use crate::base::error::Error;
use crate::base::image::Image;
use crate::canvas::painter::GlFunctions;
use crate::canvas::{Canvas, FrameStats};
use crate::d2::passes::Replay;
use crate::gpu::offscreen::Offscreen;
use crate::gpu::timer::Stopwatch;

pub(crate) const QUAD_UNIT: u32 = 0;
pub(crate) const PICTURE_UNIT: u32 = 1;

/// What a frame is drawn on. Either has the size of the canvas's framebuffer.
#[derive(Clone, Copy)]
pub(crate) enum Target {
    Offscreen,
    #[cfg(feature = "window")]
    Window,
}

/// It has a context to itself. What it still holds at the
/// end goes with the context, so dropping it needs no current one.
pub(crate) struct Renderer {
    gl: glow::Context,
    load: Box<dyn Fn(&str) -> *const c_void>,
    offscreen: Offscreen,
    replay: Replay,
    stopwatch: Stopwatch,
    painters: Painters,
}

impl Renderer {
    /// # Safety
    ///
    /// A new context of OpenGL 3.3 or OpenGL ES 3, or later, is current, and whenever it is,
    /// `load` finds its functions.
    pub(crate) unsafe fn new(
        load: impl Fn(&str) -> *const c_void + 'static,
    ) -> Result<Self, Error> {
        // SAFETY: promised by the caller.
        let gl = unsafe { glow::Context::from_loader_function(&load) };
        let (offscreen, replay) = (Offscreen::new(Gl(&gl))?, Replay::new(Gl(&gl))?);
        let (stopwatch, painters) = Default::default();
        Ok(Self { gl, load: Box::new(load), offscreen, replay, stopwatch, painters })
    }

    /// Tells a canvas the driver's limits. This comes before anything is drawn on it.
    ///
    /// # Safety
    ///
    /// The context that was current in `new` is current.
    pub(crate) unsafe fn adopt(&self, canvas: &mut Canvas) {
        // SAFETY: promised by the caller.
        let side = unsafe { self.gl.get_parameter_i32(glow::MAX_TEXTURE_SIZE) };
        canvas.images.atlas_mut().max_side = side.unsigned_abs().min(Image::MAX_SIDE);
    }

    /// # Safety
    ///
    /// As for [`adopt`](Self::adopt).
    pub(crate) unsafe fn draw(&mut self, canvas: &mut Canvas, target: Target) -> Result<(), Error> {
        let gl = Gl(&self.gl);
        match target {
            Target::Offscreen => self.offscreen.bind(gl, canvas.viewport.framebuffer_size())?,
            #[cfg(feature = "window")]
            // SAFETY: promised by the caller.
            Target::Window => unsafe { gl.bind_framebuffer(glow::FRAMEBUFFER, None) },
        }
        canvas.sort();
        #[cfg(feature = "3d")]
        canvas.space.finish();
        let mut replay = || self.replay.frame(gl, canvas);
        let draw_calls =
            if canvas.renderer.times_gpu { self.stopwatch.time(gl, replay) } else { replay() }?;
        canvas.renderer.stats = FrameStats {
            quads: canvas.quad_count(),
            draw_calls,
            textures: self.replay.textures.len(),
            gpu_time: self.stopwatch.last().filter(|_| canvas.renderer.times_gpu),
            ..FrameStats::default()
        };
        #[cfg(feature = "3d")]
        self.replay.space.report(canvas);
        self.painters.paint(gl, &GlFunctions(&self.load), canvas)?;
        // SAFETY: promised by the caller.
        unsafe { gl.flush() };
        gl.check()
    }

    /// Draws off screen, and reads that back.
    ///
    /// # Safety
    ///
    /// As for [`adopt`](Self::adopt).
    pub(crate) unsafe fn capture(&mut self, canvas: &mut Canvas) -> Result<Image, Error> {
        // SAFETY: promised by the caller.
        unsafe { self.draw(canvas, Target::Offscreen) }?;
        self.offscreen.read(Gl(&self.gl))
    }

    /// Lets the painters free what they have made. Without this, they are leaked.
    ///
    /// # Safety
    ///
    /// As for [`adopt`](Self::adopt).
    pub(crate) unsafe fn free_painters(&mut self) {
        self.painters.free(Gl(&self.gl));
    }

    /// Waits until the GPU has drawn all that it was given.
    ///
    /// # Safety
    ///
    /// As for [`adopt`](Self::adopt).
    pub(crate) unsafe fn finish(&self) {
        // SAFETY: promised by the caller.
        unsafe { self.gl.finish() }
    }
}

/// A context that is current. Only the methods of [`Renderer`] make one.
#[derive(Clone, Copy)]
pub(crate) struct Gl<'a>(&'a glow::Context);

impl Deref for Gl<'_> {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        self.0
    }
}

impl Gl<'_> {
    pub(crate) fn check(self) -> Result<(), Error> {
        // SAFETY: the context is current.
        match unsafe { self.get_error() } {
            glow::NO_ERROR => Ok(()),
            glow::OUT_OF_MEMORY => Err(Error::open_gl("the driver is out of memory")),
            code => Err(Error::open_gl(format!("the driver reported error {code:#06x}"))),
        }
    }

    pub(crate) fn bind(self, unit: u32, kind: u32, texture: glow::Texture) {
        // SAFETY: the context is current.
        unsafe {
            self.active_texture(glow::TEXTURE0 + unit);
            self.bind_texture(kind, Some(texture));
        }
    }

    /// A bound texture with no mipmaps, and no storage yet.
    pub(crate) fn new_texture(
        self,
        unit: u32,
        kind: u32,
        filter: u32,
    ) -> Result<glow::Texture, Error> {
        // SAFETY: the context is current, and no call takes a pointer.
        unsafe {
            let texture = self.create_texture().map_err(Error::open_gl)?;
            self.bind(unit, kind, texture);
            for (name, value) in [
                (glow::TEXTURE_MIN_FILTER, filter),
                (glow::TEXTURE_MAG_FILTER, filter),
                (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
                (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
            ] {
                self.tex_parameter_i32(kind, name, value as i32);
            }
            Ok(texture)
        }
    }
}
