//! An OpenGL context with no window and no display server.
#![expect(unsafe_code, reason = "loading EGL and calling it")]

use std::ffi::c_void;
use std::fmt::Display;
use std::mem::{self, ManuallyDrop};
use std::rc::Rc;
use std::{iter, ptr};

use khronos_egl as egl;
use mangle_core::log;

use crate::base::Error;

type Egl = egl::DynamicInstance<egl::EGL1_5>;

/// `EGL_PLATFORM_SURFACELESS_MESA`.
const SURFACELESS: egl::Enum = 0x31DD;
/// `EGL_PLATFORM_DEVICE_EXT`, for drivers that have no surfaceless platform.
const DEVICE: egl::Enum = 0x313F;

/// The library is never unloaded and the display never terminated: the driver's threads, and
/// contexts on other threads, go on using both.
pub(super) struct OffscreenContext {
    egl: Rc<ManuallyDrop<Egl>>,
    display: egl::Display,
    context: egl::Context,
}

impl OffscreenContext {
    /// Creates an OpenGL 3.3 core context, or else an ES 3 one, on the first display that has either.
    pub(super) fn new() -> Result<Self, Error> {
        let egl = load()?;
        // SAFETY: this platform takes no native display, only the default one.
        let surfaceless = unsafe { open(&egl, SURFACELESS, egl::DEFAULT_DISPLAY) };
        let mut failure = None;
        let found = iter::once(surfaceless).chain(devices(&egl)).find_map(|display| {
            let display = display.map_err(|cause| missing_driver("EGL has no display", cause));
            let found = display.and_then(|display| Ok((display, create_context(&egl, display)?)));
            found.map_err(|error| _ = failure.get_or_insert(error)).ok()
        });
        let (display, context) = found.ok_or_else(|| failure.expect("one display was tried"))?;
        Ok(Self { egl, display, context })
    }

    /// The context is current until the result is dropped.
    pub(super) fn make_current(&self) -> Result<impl Drop, Error> {
        let previous = PreviousContext {
            egl: &self.egl,
            display: self.egl.get_current_display().unwrap_or(self.display),
            surfaces: [egl::DRAW, egl::READ].map(|which| self.egl.get_current_surface(which)),
            context: self.egl.get_current_context(),
        };
        let result = self.egl.make_current(self.display, None, None, Some(self.context));
        result.map_err(|cause| Error::open_gl(format!("EGL can't use its context: {cause}")))?;
        Ok(previous)
    }

    pub(super) fn loader(&self) -> impl Fn(&str) -> *const c_void + use<> {
        let egl = Rc::clone(&self.egl);
        move |name| egl.get_proc_address(name).map_or(ptr::null(), |function| function as _)
    }
}

impl Drop for OffscreenContext {
    fn drop(&mut self) {
        // A failure here would only leak the context.
        let _ = self.egl.destroy_context(self.display, self.context);
    }
}

/// Makes the previous context current again when dropped.
struct PreviousContext<'a> {
    egl: &'a Egl,
    display: egl::Display,
    surfaces: [Option<egl::Surface>; 2],
    context: Option<egl::Context>,
}

impl Drop for PreviousContext<'_> {
    fn drop(&mut self) {
        let [draw, read] = self.surfaces;
        let _ = self.egl.make_current(self.display, draw, read, self.context);
    }
}

fn load() -> Result<Rc<ManuallyDrop<Egl>>, Error> {
    // SAFETY: the system's libEGL is trusted to implement EGL.
    let egl = unsafe { Egl::load_required() };
    egl.map(|egl| Rc::new(ManuallyDrop::new(egl)))
        .map_err(|cause| missing_driver("EGL 1.5 didn't load", cause))
}

/// The display of each GPU. The GPUs are listed only when the iterator is first advanced.
fn devices(egl: &Egl) -> impl Iterator<Item = Result<egl::Display, egl::Error>> {
    let listed = iter::once_with(|| list_devices(egl)).flatten();
    // SAFETY: this platform takes a device that EGL has listed.
    listed.map(|device| unsafe { open(egl, DEVICE, device) })
}

fn list_devices(egl: &Egl) -> Vec<*mut c_void> {
    type Query = unsafe extern "system" fn(egl::Int, *mut *mut c_void, *mut egl::Int) -> u32;
    const MAX_DEVICES: egl::Int = 32;

    let extensions = egl.query_string(None, egl::EXTENSIONS).unwrap_or_default().to_string_lossy();
    let supported = extensions.split(' ').any(|name| name == "EGL_EXT_platform_device");
    let Some(query) = egl.get_proc_address("eglQueryDevicesEXT").filter(|_| supported) else {
        return Vec::new();
    };
    let (mut devices, mut count) = (vec![ptr::null_mut(); MAX_DEVICES as usize], 0);
    // SAFETY: `Query` is the function's signature, and it writes at most `MAX_DEVICES` entries.
    unsafe {
        let query = mem::transmute::<extern "system" fn(), Query>(query);
        query(MAX_DEVICES, devices.as_mut_ptr(), &mut count);
    }
    devices.truncate(usize::try_from(count).unwrap_or(0));
    devices
}

/// # Safety
///
/// `native` is a valid native display for `platform`.
unsafe fn open(
    egl: &Egl,
    platform: egl::Enum,
    native: *mut c_void,
) -> Result<egl::Display, egl::Error> {
    // SAFETY: the caller promises that `native` is a valid display for `platform`.
    let display = unsafe { egl.get_platform_display(platform, native, &[egl::ATTRIB_NONE]) }?;
    egl.initialize(display).map(|_| display)
}

fn create_context(egl: &Egl, display: egl::Display) -> Result<egl::Context, Error> {
    let create = |api, kind, version: &[[egl::Int; 2]]| {
        egl.bind_api(api)?;
        let attributes = [egl::RENDERABLE_TYPE, kind, egl::SURFACE_TYPE, 0, egl::NONE];
        let config = egl.choose_first_config(display, &attributes)?.ok_or(egl::Error::BadConfig)?;
        egl.create_context(display, config, None, &[version.as_flattened(), &[egl::NONE]].concat())
    };
    let (major, minor) = ([egl::CONTEXT_MAJOR_VERSION, 3], [egl::CONTEXT_MINOR_VERSION, 3]);
    let core = [egl::CONTEXT_OPENGL_PROFILE_MASK, egl::CONTEXT_OPENGL_CORE_PROFILE_BIT];
    create(egl::OPENGL_API, egl::OPENGL_BIT, &[major, minor, core])
        .or_else(|_| {
            log::info!("there is no OpenGL 3.3 core context; trying OpenGL ES 3");
            create(egl::OPENGL_ES_API, egl::OPENGL_ES3_BIT, &[major])
        })
        .map_err(|cause: egl::Error| {
            let problem = "the EGL driver has no 3.3 core context and no ES 3 context";
            Error::open_gl(format!("{problem} ({cause})"))
        })
}

fn missing_driver(what: &str, cause: impl Display) -> Error {
    let packages = "libegl1, libegl-mesa0 and libgl1-mesa-dri";
    Error::open_gl(format!("{what} ({cause}); on Debian and Ubuntu, install {packages}"))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use crate::base::Color;
    use crate::canvas::Canvas;
    use crate::platform::Platform;
    use crate::platform::native::headless::Headless;
    use crate::renderer::Renderer;

    /// Mesa always has the surfaceless platform, so on Mesa no app falls back to a device's display.
    #[test]
    fn a_device_draws_too() {
        let egl = load().unwrap();
        let display = devices(&egl).find_map(Result::ok).expect("EGL lists no usable device");
        let context =
            OffscreenContext { context: create_context(&egl, display).unwrap(), egl, display };
        let mut canvas = Canvas::default();
        canvas.set_background(Color::hex(0x00ff00));
        let mut pixel = None;
        let result = Headless::new(context).unwrap().with_gl(&mut |gl| {
            pixel = Some(Renderer::default().capture(gl, &mut canvas)?.pixel(0, 0));
            Ok(())
        });
        result.unwrap();
        assert_eq!(pixel, Some([0, 255, 0, 255]));
    }
}
