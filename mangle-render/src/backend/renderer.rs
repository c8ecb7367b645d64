//! The one place where draw commands become OpenGL calls.
#![expect(unsafe_code, reason = "every OpenGL call is unsafe")]

use std::ffi::c_void;
use std::mem::offset_of;

use glow::HasContext;
use mangle_core::prelude::{IVec2, UVec2};

use super::batch::{Batch, Instance};
use crate::picture::Picture;
use crate::{Canvas, Error};

/// What a frame is drawn on.
#[derive(Clone, Copy)]
pub(super) enum Target {
    /// The renderer's own framebuffer, which has the canvas's size.
    Offscreen,
    /// The context's default framebuffer, of this size in pixels.
    #[cfg(feature = "window")]
    Window(IVec2),
}

/// It has a context to itself, so what `new` binds stays bound. It deletes nothing: its objects
/// go with the context, and dropping it needs no current one.
pub(super) struct Renderer {
    gl: glow::Context,
    size: IVec2,
    offscreen: glow::Framebuffer,
    pixels_per_unit: Option<glow::UniformLocation>,
    batch: Batch,
}

impl Renderer {
    /// # Safety
    ///
    /// A new context of OpenGL 3.3 or later is current, and `load` finds its functions.
    pub(super) unsafe fn new(
        load: impl FnMut(&str) -> *const c_void,
        size: UVec2,
    ) -> Result<Self, Error> {
        // SAFETY: the caller's context is current, and no call takes a pointer.
        unsafe {
            let gl = glow::Context::from_loader_function(load);
            let offscreen = create_framebuffer(&gl, size)?;
            let program = use_quad_program(&gl).map_err(Error::open_gl)?;
            bind_instance_buffer(&gl).map_err(Error::open_gl)?;
            let canvas_size = gl.get_uniform_location(program, "canvas_size");
            gl.uniform_2_f32(canvas_size.as_ref(), size.x as f32, size.y as f32);
            let pixels_per_unit = gl.get_uniform_location(program, "pixels_per_unit");
            gl.enable(glow::BLEND);
            gl.blend_func(glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
            gl.disable(glow::DITHER);
            let size = size.as_ivec2();
            Ok(Self { gl, size, offscreen, pixels_per_unit, batch: Batch::default() })
        }
    }

    /// # Safety
    ///
    /// The context that was current in `new` is current.
    pub(super) unsafe fn draw(&mut self, canvas: &Canvas, target: Target) -> Result<(), Error> {
        let (framebuffer, pixels) = match target {
            Target::Offscreen => (Some(self.offscreen), self.size),
            #[cfg(feature = "window")]
            Target::Window(pixels) => (None, pixels),
        };
        let scale = (pixels.as_vec2() / self.size.as_vec2()).min_element();
        let view = (self.size.as_vec2() * scale).round().as_ivec2();
        let corner = (pixels - view) / 2;
        let background = canvas.background();
        let instances = self.batch.fill(canvas.quads());
        let count = i32::try_from(size_of_val(instances))
            .map(|_| instances.len() as i32)
            .map_err(|_| Error::open_gl(format!("{} quads are too many", instances.len())))?;

        let gl = &self.gl;
        // SAFETY: the context is current. The draw call reads `count` instances, and is reached
        // only if the buffer was given that many.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, framebuffer);
            if view != pixels {
                gl.disable(glow::SCISSOR_TEST);
                gl.clear_color(0.0, 0.0, 0.0, 1.0);
                gl.clear(glow::COLOR_BUFFER_BIT);
            }
            gl.enable(glow::SCISSOR_TEST);
            gl.scissor(corner.x, corner.y, view.x, view.y);
            gl.viewport(corner.x, corner.y, view.x, view.y);
            gl.clear_color(background.r, background.g, background.b, 1.0);
            gl.clear(glow::COLOR_BUFFER_BIT);

            gl.uniform_1_f32(self.pixels_per_unit.as_ref(), scale);
            let bytes = bytemuck::cast_slice(instances);
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytes, glow::STREAM_DRAW);
            check(gl)?;
            gl.draw_arrays_instanced(glow::TRIANGLE_STRIP, 0, 4, count);
            gl.flush();
            check(gl)
        }
    }

    /// # Safety
    ///
    /// The context that was current in `new` is current.
    pub(super) unsafe fn capture(&mut self, canvas: &Canvas) -> Result<Picture, Error> {
        let IVec2 { x: width, y: height } = self.size;
        let mut rgba = vec![[0_u8; 4]; width as usize * height as usize];
        let out = glow::PixelPackData::Slice(Some(rgba.as_flattened_mut()));
        // SAFETY: the context is current, and `out` holds every pixel: rows of four-byte pixels
        // need no padding.
        unsafe {
            self.draw(canvas, Target::Offscreen)?;
            self.gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, out);
            check(&self.gl)?;
        }
        let top_down = rgba.chunks_exact(width as usize).rev().flatten();
        let rgb = top_down.flat_map(|&[r, g, b, _]| [r, g, b]).collect();
        Ok(Picture { size: self.size.as_uvec2(), rgb })
    }
}

/// # Safety
///
/// `gl`'s context is current.
unsafe fn check(gl: &glow::Context) -> Result<(), Error> {
    // SAFETY: the context is current.
    match unsafe { gl.get_error() } {
        glow::NO_ERROR => Ok(()),
        glow::OUT_OF_MEMORY => Err(Error::open_gl("the driver is out of memory")),
        code => Err(Error::open_gl(format!("the driver reported error {code:#06x}"))),
    }
}

/// # Safety
///
/// `gl`'s context is current.
unsafe fn create_framebuffer(gl: &glow::Context, size: UVec2) -> Result<glow::Framebuffer, Error> {
    use glow::{COLOR_ATTACHMENT0, FRAMEBUFFER, RENDERBUFFER};
    // SAFETY: the context is current, and no call takes a pointer.
    unsafe {
        let limit = gl.get_parameter_i32(glow::MAX_RENDERBUFFER_SIZE).unsigned_abs();
        if size.max_element() > limit {
            return Err(Error::BadSize { width: size.x, height: size.y, limit });
        }
        let pixels = gl.create_renderbuffer().map_err(Error::open_gl)?;
        gl.bind_renderbuffer(RENDERBUFFER, Some(pixels));
        gl.renderbuffer_storage(RENDERBUFFER, glow::RGBA8, size.x as i32, size.y as i32);
        let framebuffer = gl.create_framebuffer().map_err(Error::open_gl)?;
        gl.bind_framebuffer(FRAMEBUFFER, Some(framebuffer));
        gl.framebuffer_renderbuffer(FRAMEBUFFER, COLOR_ATTACHMENT0, RENDERBUFFER, Some(pixels));
        check(gl).map(|()| framebuffer)
    }
}

/// # Safety
///
/// `gl`'s context is current.
unsafe fn use_quad_program(gl: &glow::Context) -> Result<glow::Program, String> {
    let stages = [
        (glow::VERTEX_SHADER, include_str!("quad.vert")),
        (glow::FRAGMENT_SHADER, include_str!("quad.frag")),
    ];
    // SAFETY: the context is current, and glow passes each source with its length.
    unsafe {
        let program = gl.create_program()?;
        for (stage, source) in stages {
            let shader = gl.create_shader(stage)?;
            gl.shader_source(shader, source);
            gl.compile_shader(shader);
            if !gl.get_shader_compile_status(shader) {
                return Err(gl.get_shader_info_log(shader));
            }
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        if !gl.get_program_link_status(program) {
            return Err(gl.get_program_info_log(program));
        }
        gl.use_program(Some(program));
        Ok(program)
    }
}

/// # Safety
///
/// `gl`'s context is current.
unsafe fn bind_instance_buffer(gl: &glow::Context) -> Result<(), String> {
    // In the order of the locations in `quad.vert`.
    let attributes = [
        (2, glow::FLOAT, offset_of!(Instance, position)),
        (2, glow::FLOAT, offset_of!(Instance, size)),
        (1, glow::FLOAT, offset_of!(Instance, rotation)),
        (4, glow::UNSIGNED_BYTE, offset_of!(Instance, color)),
    ];
    let stride = size_of::<Instance>() as i32;
    // SAFETY: the context is current. A buffer is bound, so each offset is into it and not an
    // address, and each attribute lies within one `Instance`.
    unsafe {
        gl.bind_vertex_array(Some(gl.create_vertex_array()?));
        gl.bind_buffer(glow::ARRAY_BUFFER, Some(gl.create_buffer()?));
        for (location, (parts, kind, offset)) in (0..).zip(attributes) {
            let normalised = kind == glow::UNSIGNED_BYTE;
            gl.enable_vertex_attrib_array(location);
            gl.vertex_attrib_pointer_f32(location, parts, kind, normalised, stride, offset as i32);
            gl.vertex_attrib_divisor(location, 1);
        }
    }
    Ok(())
}
