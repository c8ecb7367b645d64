//! An OpenGL context on macOS. CGL needs no window, so any thread may have one.
#![expect(unsafe_code, reason = "calling CGL")]

use std::ffi::{CString, c_char, c_int, c_void};
use std::ptr;

use crate::base::Error;

type Object = *mut c_void;

#[link(name = "OpenGL", kind = "framework")]
unsafe extern "C" {
    fn CGLChoosePixelFormat(wanted: *const c_int, format: *mut Object, count: *mut c_int) -> c_int;
    fn CGLDestroyPixelFormat(format: Object) -> c_int;
    fn CGLCreateContext(format: Object, share: Object, context: *mut Object) -> c_int;
    fn CGLDestroyContext(context: Object) -> c_int;
    fn CGLGetCurrentContext() -> Object;
    fn CGLSetCurrentContext(context: Object) -> c_int;
}

unsafe extern "C" {
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
}

/// `kCGLPFAOpenGLProfile` with `kCGLOGLPVersion_3_2_Core`, which gives the newest core profile, and
/// `kCGLPFAAllowOfflineRenderers`, for a GPU with no display.
const ATTRIBUTES: [c_int; 4] = [99, 0x3200, 96, 0];
/// Makes `dlsym` search every loaded library.
const RTLD_DEFAULT: *mut c_void = ptr::without_provenance_mut(-2_isize as usize);

pub(super) struct OffscreenContext(Object);

impl OffscreenContext {
    pub(super) fn new() -> Result<Self, Error> {
        let (mut format, mut context, mut count) = (ptr::null_mut(), ptr::null_mut(), 0);
        // SAFETY: the attributes end with a zero, the outputs outlive the calls, and the format is
        // used only if there is one.
        unsafe {
            check(CGLChoosePixelFormat(ATTRIBUTES.as_ptr(), &mut format, &mut count))?;
            if format.is_null() {
                return Err(Error::open_gl("macOS has no renderer with a core profile"));
            }
            let code = CGLCreateContext(format, ptr::null_mut(), &mut context);
            CGLDestroyPixelFormat(format);
            check(code).map(|()| Self(context))
        }
    }

    /// The context is current until the result is dropped.
    pub(super) fn make_current(&self) -> Result<impl Drop, Error> {
        // SAFETY: the context is alive, and its raw pointer keeps it on this thread.
        unsafe {
            let previous = PreviousContext(CGLGetCurrentContext());
            check(CGLSetCurrentContext(self.0)).map(|()| previous)
        }
    }

    pub(super) fn loader(&self) -> impl Fn(&str) -> *const c_void + use<> {
        // SAFETY: the name ends with a zero.
        let find = |name: CString| unsafe { dlsym(RTLD_DEFAULT, name.as_ptr()) }.cast_const();
        move |name| CString::new(name).map_or(ptr::null(), find)
    }
}

impl Drop for OffscreenContext {
    fn drop(&mut self) {
        // SAFETY: this value owns the context, which is not current.
        unsafe { CGLDestroyContext(self.0) };
    }
}

/// Makes the previous context current again when dropped.
struct PreviousContext(Object);

impl Drop for PreviousContext {
    fn drop(&mut self) {
        // SAFETY: the context is null, or belongs to a caller further up this thread's stack.
        unsafe { CGLSetCurrentContext(self.0) };
    }
}

fn check(code: c_int) -> Result<(), Error> {
    if code == 0 { Ok(()) } else { Err(Error::open_gl(format!("CGL reported error {code}"))) }
}
