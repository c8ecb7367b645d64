//! An OpenGL context with no window, through EGL.
#![expect(unsafe_code, reason = "loading EGL and drawing through it")]

use std::mem::ManuallyDrop;
use std::ptr;

use khronos_egl as egl;

use super::Backend;
use super::gl::{Renderer, Target};
use crate::{Canvas, Error, Image, Keys};

const STEP: f32 = 1.0 / 60.0;

/// `EGL_PLATFORM_SURFACELESS_MESA`, which needs no display server.
const SURFACELESS: egl::Enum = 0x31DD;

pub(super) struct Headless {
    renderer: Renderer,
    context: EglContext,
}

impl Headless {
    pub(super) fn new() -> Result<Self, Error> {
        let context = EglContext::new()?;
        context.make_current()?;
        let load = |name: &str| context.egl.get_proc_address(name).map_or(ptr::null(), |f| f as _);
        // SAFETY: a new 3.3 context was just made current, and EGL 1.5 finds all its functions.
        let renderer = unsafe { Renderer::new(load) }?;
        Ok(Self { renderer, context })
    }
}

// The context is made current for each call, since a system may have run another app in between.
impl Backend for Headless {
    fn next_frame(&mut self, _keys: &mut Keys) -> Option<f32> {
        Some(STEP)
    }

    fn adopt(&mut self, canvas: &mut Canvas) -> Result<(), Error> {
        self.context.make_current()?;
        // SAFETY: the renderer's context was just made current.
        unsafe { self.renderer.adopt(canvas) };
        Ok(())
    }

    fn show(&mut self, canvas: &mut Canvas) -> Result<(), Error> {
        self.context.make_current()?;
        // SAFETY: the renderer's context was just made current.
        unsafe {
            self.renderer.draw(canvas, Target::Offscreen)?;
            // With no swap to wait for, frames could pile up.
            self.renderer.finish();
        }
        Ok(())
    }

    fn capture(&mut self, canvas: &mut Canvas) -> Result<Image, Error> {
        self.context.make_current()?;
        // SAFETY: the renderer's context was just made current.
        unsafe { self.renderer.capture(canvas) }
    }
}

/// The library is never unloaded and the display never terminated: the driver's threads, and
/// contexts on other threads, go on using both.
struct EglContext {
    egl: ManuallyDrop<egl::DynamicInstance<egl::EGL1_5>>,
    display: egl::Display,
    context: egl::Context,
}

impl EglContext {
    fn new() -> Result<Self, Error> {
        // SAFETY: the system's libEGL is trusted to implement EGL.
        let egl = unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }
            .map(ManuallyDrop::new)
            .map_err(|cause| missing_driver("EGL 1.5 didn't load", cause))?;
        // SAFETY: the surfaceless platform takes no native display, only the default one.
        let display = unsafe {
            egl.get_platform_display(SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE])
        }
        .and_then(|display| egl.initialize(display).map(|_| display))
        .map_err(|cause| missing_driver("EGL has no surfaceless display", cause))?;

        let too_old = |cause: egl::Error| {
            Error::open_gl(format!("the EGL driver has no 3.3 core context: {cause}"))
        };
        let wanted = [egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::SURFACE_TYPE, 0, egl::NONE];
        let version = [
            [egl::CONTEXT_MAJOR_VERSION, 3],
            [egl::CONTEXT_MINOR_VERSION, 3],
            [egl::CONTEXT_OPENGL_PROFILE_MASK, egl::CONTEXT_OPENGL_CORE_PROFILE_BIT],
            [egl::NONE, egl::NONE],
        ];
        egl.bind_api(egl::OPENGL_API).map_err(too_old)?;
        let context = egl
            .choose_first_config(display, &wanted)
            .and_then(|config| config.ok_or(egl::Error::BadConfig))
            .and_then(|config| egl.create_context(display, config, None, version.as_flattened()))
            .map_err(too_old)?;
        Ok(Self { egl, display, context })
    }

    fn make_current(&self) -> Result<(), Error> {
        self.egl
            .make_current(self.display, None, None, Some(self.context))
            .map_err(|cause| Error::open_gl(format!("EGL can't use its context: {cause}")))
    }
}

impl Drop for EglContext {
    fn drop(&mut self) {
        // A failure here would only leak the context.
        let _ = self.egl.make_current(self.display, None, None, None);
        let _ = self.egl.destroy_context(self.display, self.context);
    }
}

fn missing_driver(what: &str, cause: impl std::fmt::Display) -> Error {
    let packages = "libegl1, libegl-mesa0 and libgl1-mesa-dri";
    Error::open_gl(format!("{what} ({cause}); on Debian and Ubuntu, install {packages}"))
}
