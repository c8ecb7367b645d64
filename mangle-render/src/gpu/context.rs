//! An OpenGL context's functions and limits, and the proof that the context is current.

use glow::HasContext;
use mangle_core::prelude::IVec2;

use super::{GpuError, GpuResult};

/// What a game's own bindings need: a function that returns the address of an OpenGL function, or
/// null if there is none of that name.
#[cfg(not(target_family = "wasm"))]
pub(crate) type Loader = dyn Fn(&str) -> *const std::ffi::c_void;
/// What a game's own bindings need.
#[cfg(target_family = "wasm")]
pub(crate) type Loader = web_sys::WebGl2RenderingContext;

/// The functions of an OpenGL context. The platform owns the context itself.
pub(crate) struct Context {
    functions: glow::Context,
    loader: Box<Loader>,
}

#[cfg(not(target_family = "wasm"))]
impl Context {
    /// # Safety
    ///
    /// A new context of at least OpenGL 3.3 or OpenGL ES 3 is current, and `loader` finds that
    /// context's functions whenever it is current.
    pub(crate) unsafe fn new(loader: impl Fn(&str) -> *const std::ffi::c_void + 'static) -> Self {
        // SAFETY: the caller promises that a context is current, and that `loader` is its loader.
        let functions = unsafe { glow::Context::from_loader_function(&loader) };
        Self { functions, loader: Box::new(loader) }
    }

    /// # Safety
    ///
    /// The context that was current in [`new`](Self::new) is current whenever the result is used.
    pub(crate) unsafe fn assume_current(&self) -> Gl<'_> {
        Gl { raw: &self.functions, loader: &self.loader }
    }
}

#[cfg(target_family = "wasm")]
impl Context {
    /// The context must not be lost.
    pub(crate) fn new(webgl: Loader) -> Self {
        Self { functions: glow::Context::from_webgl2_context(webgl.clone()), loader: webgl.into() }
    }

    /// In WebGL each call names its context, so every context counts as current.
    pub(crate) fn current(&self) -> Gl<'_> {
        Gl { raw: &self.functions, loader: &self.loader }
    }
}

/// A context that is current. A GPU object must be used only with the context that created it.
#[derive(Clone, Copy)]
pub(crate) struct Gl<'a> {
    pub(super) raw: &'a glow::Context,
    pub(crate) loader: &'a Loader,
}

impl Gl<'_> {
    /// Returns the error that the driver has recorded since the last check, if any.
    pub(crate) fn check(self) -> GpuResult {
        // SAFETY: the call takes no pointer.
        match unsafe { self.raw.get_error() } {
            glow::NO_ERROR => Ok(()),
            glow::OUT_OF_MEMORY => Err(GpuError::OutOfMemory),
            code => Err(GpuError::Driver { code }),
        }
    }

    /// Sends the queued commands to the GPU.
    pub(crate) fn flush(self) {
        // SAFETY: the call takes no pointer.
        unsafe { self.raw.flush() }
    }

    /// Waits until the GPU has run the queued commands.
    pub(crate) fn finish(self) {
        // SAFETY: the call takes no pointer.
        unsafe { self.raw.finish() }
    }

    pub(crate) fn max_texture_side(self) -> u32 {
        // SAFETY: this parameter is one number.
        unsafe { self.raw.get_parameter_i32(glow::MAX_TEXTURE_SIZE) }.unsigned_abs()
    }

    pub(crate) fn max_viewport_size(self) -> IVec2 {
        let mut size = IVec2::ZERO;
        // SAFETY: this parameter is two numbers.
        unsafe { self.raw.get_parameter_i32_slice(glow::MAX_VIEWPORT_DIMS, size.as_mut()) };
        size
    }

    /// Whether a render target can hold half floats. OpenGL ES 3 needs an extension for that.
    pub(crate) fn supports_float_targets(self) -> bool {
        let extensions = ["GL_EXT_color_buffer_float", "GL_EXT_color_buffer_half_float"];
        !self.is_es() || self.supports_any(extensions)
    }

    /// WebGL's names lack the `GL_`. glow enables these extensions when it creates the context.
    pub(super) fn supports_any(self, extensions: [&str; 2]) -> bool {
        let prefix = if cfg!(target_family = "wasm") { "GL_".len() } else { 0 };
        extensions.into_iter().any(|name| self.raw.supported_extensions().contains(&name[prefix..]))
    }

    pub(super) fn is_es(self) -> bool {
        self.raw.version().is_embedded
    }
}
