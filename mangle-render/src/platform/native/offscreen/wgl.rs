//! An OpenGL context on a hidden window of Windows. Unlike GLFW's windows, any thread may have one.
#![expect(unsafe_code, reason = "calling Windows and WGL")]

use std::ffi::{CStr, CString, c_void};
use std::{io, mem, ptr};

use windows_sys::Win32::Foundation::HWND;
use windows_sys::Win32::Graphics::Gdi::{GetDC, HDC};
use windows_sys::Win32::Graphics::OpenGL::*;
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};
use windows_sys::Win32::UI::WindowsAndMessaging::*;
use windows_sys::w;

use crate::base::Error;

/// Version 3.3 and the core profile, in the terms of `WGL_ARB_create_context`.
const ATTRIBUTES: [i32; 7] = [0x2091, 3, 0x2092, 3, 0x9126, 1, 0];

/// The raw handles keep this on the thread that made it, which alone may destroy the window.
pub(super) struct OffscreenContext {
    window: HWND,
    device: HDC,
    context: HGLRC,
}

impl OffscreenContext {
    pub(super) fn new() -> Result<Self, Error> {
        type CreateContext = unsafe extern "system" fn(HDC, HGLRC, *const i32) -> HGLRC;

        let window = create_window()?;
        // SAFETY: the window exists. Its class owns a device context, which needs no release.
        let mut this = Self { window, device: unsafe { GetDC(window) }, context: ptr::null_mut() };
        let format = PIXELFORMATDESCRIPTOR {
            nSize: size_of::<PIXELFORMATDESCRIPTOR>() as u16,
            nVersion: 1,
            dwFlags: PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER,
            cColorBits: 24,
            ..Default::default()
        };
        // SAFETY: `format` outlives the calls, and each fails harmlessly if the one before failed.
        this.context = unsafe {
            SetPixelFormat(this.device, ChoosePixelFormat(this.device, &format), &format);
            wglCreateContext(this.device)
        };
        if this.context.is_null() {
            return Err(last_error("Windows has no OpenGL context"));
        }
        // Only a current context of the old kind can find the function that creates a newer one.
        let previous = this.make_current()?;
        let create = address(c"wglCreateContextAttribsARB");
        // SAFETY: this is the function's signature, and the attributes end with a zero.
        let core = unsafe {
            let create = mem::transmute::<*const c_void, Option<CreateContext>>(create);
            create.map(|create| create(this.device, ptr::null_mut(), ATTRIBUTES.as_ptr()))
        };
        drop(previous);
        let core = core.filter(|context| !context.is_null()).ok_or_else(|| {
            Error::open_gl("the driver has no 3.3 core context; install the graphics card's driver")
        })?;
        // SAFETY: the old context is no longer current, and its handle is not used again.
        unsafe { wglDeleteContext(mem::replace(&mut this.context, core)) };
        Ok(this)
    }

    /// The context is current until the result is dropped.
    pub(super) fn make_current(&self) -> Result<impl Drop + use<>, Error> {
        // SAFETY: the handles are alive, and `message` outlives the calls.
        unsafe {
            // A program that broadcasts a message waits for every window to answer, hidden or not.
            let mut message = MSG::default();
            while PeekMessageW(&mut message, self.window, 0, 0, PM_REMOVE) != 0 {
                DispatchMessageW(&message);
            }
            let previous = PreviousContext(wglGetCurrentDC(), wglGetCurrentContext());
            match wglMakeCurrent(self.device, self.context) {
                0 => Err(last_error("Windows can't use its OpenGL context")),
                _ => Ok(previous),
            }
        }
    }

    pub(super) fn loader(&self) -> impl Fn(&str) -> *const c_void + use<> {
        |name| CString::new(name).map_or(ptr::null(), |name| address(&name))
    }
}

impl Drop for OffscreenContext {
    fn drop(&mut self) {
        // SAFETY: this value owns both handles, and the context is not current.
        unsafe {
            wglDeleteContext(self.context);
            DestroyWindow(self.window);
        }
    }
}

/// Makes the previous context current again when dropped.
struct PreviousContext(HDC, HGLRC);

impl Drop for PreviousContext {
    fn drop(&mut self) {
        // SAFETY: Windows checks both handles, and a null context releases the current one.
        unsafe { wglMakeCurrent(self.0, self.1) };
    }
}

fn create_window() -> Result<HWND, Error> {
    let (name, none) = (w!("MangleHeadless"), ptr::null_mut());
    // SAFETY: the name is static and ends with a zero, and the class's other pointers may be null.
    let window = unsafe {
        let module = GetModuleHandleW(ptr::null());
        // This fails harmlessly if an earlier app has registered the class.
        RegisterClassW(&WNDCLASSW {
            style: CS_OWNDC,
            lpfnWndProc: Some(DefWindowProcW),
            hInstance: module,
            lpszClassName: name,
            ..Default::default()
        });
        let style = WS_POPUP | WS_CLIPSIBLINGS | WS_CLIPCHILDREN;
        CreateWindowExW(0, name, name, style, 0, 0, 1, 1, none, none, module, ptr::null())
    };
    if window.is_null() {
        Err(last_error("Windows can't make a hidden window"))
    } else {
        Ok(window)
    }
}

/// The driver has the functions that came after OpenGL 1.1, and `opengl32.dll` has the others.
fn address(name: &CStr) -> *const c_void {
    let name = name.as_ptr().cast();
    // SAFETY: the name ends with a zero, and `opengl32.dll` is loaded, since this program links it.
    let function = unsafe {
        // Some drivers answer with a small number in place of null.
        let newer =
            wglGetProcAddress(name).filter(|&it| !(-1..=3).contains(&(it as usize as isize)));
        newer.or_else(|| GetProcAddress(GetModuleHandleW(w!("opengl32.dll")), name))
    };
    function.map_or(ptr::null(), |function| function as _)
}

fn last_error(what: &str) -> Error {
    Error::open_gl(format!("{what} ({})", io::Error::last_os_error()))
}
