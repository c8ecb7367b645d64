//! Compiles shader programs, and sets their uniforms by name.

use std::fmt::Write;

use glow::{HasContext, UniformLocation};
use mangle_core::prelude::*;
use rustc_hash::FxHashMap;

use super::texture::SAMPLER_NAMES;
use super::{Gl, GpuError, GpuResult, UniformBuffer};

pub(crate) struct Program {
    name: glow::Program,
    uniforms: FxHashMap<String, UniformLocation>,
}

impl Program {
    /// Builds a program from a vertex and a fragment source, which have no `#version` line.
    ///
    /// Each sampler reads the texture unit of its name, and each uniform block reads the buffer
    /// of its name in `buffers`.
    pub(crate) fn new(
        gl: Gl<'_>,
        sources: [&str; 2],
        defines: impl IntoIterator<Item = (&'static str, usize)>,
        buffers: &[&UniformBuffer],
    ) -> GpuResult<Self> {
        let header = header(gl.is_es(), defines);
        let name = link(gl, &header, sources)?;
        connect_blocks(gl, name, buffers)?;
        // SAFETY: glow sizes the buffer that each uniform's name is written to.
        let uniforms = unsafe {
            let uniform = |index| {
                let uniform = gl.raw.get_active_uniform(name, index)?.name;
                gl.raw.get_uniform_location(name, &uniform).map(|location| (uniform, location))
            };
            (0..gl.raw.get_active_uniforms(name)).filter_map(uniform).collect()
        };
        let program = Self { name, uniforms };
        program.bind(gl);
        for (unit, sampler) in (0_i32..).zip(SAMPLER_NAMES) {
            program.set(gl, sampler, unit);
        }
        Ok(program)
    }

    pub(crate) fn bind(&self, gl: Gl<'_>) {
        // SAFETY: the call takes no pointer.
        unsafe { gl.raw.use_program(Some(self.name)) }
    }

    pub(crate) fn delete(self, gl: Gl<'_>) {
        // SAFETY: the call takes no pointer.
        unsafe { gl.raw.delete_program(self.name) }
    }

    /// Whether the compiler has found a uniform in use.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.uniforms.contains_key(name)
    }

    /// Sets a uniform, unless the compiler removed it as unused. The program must be bound.
    pub(crate) fn set(&self, gl: Gl<'_>, name: &str, value: impl Uniform) {
        if let Some(location) = self.uniforms.get(name) {
            value.upload(gl, location);
        }
    }
}

/// The lines before a shader's source. Only OpenGL ES gets precisions: GLSL 3.30 allows none on a
/// sampler, so no source may name one.
pub(super) fn header(
    is_es: bool,
    defines: impl IntoIterator<Item = (&'static str, usize)>,
) -> String {
    let mut header = format!("#version {}\n", if is_es { "300 es" } else { "330 core" });
    let types =
        ["float", "int", "sampler2D", "usampler2D", "sampler2DArray", "sampler2DArrayShadow"];
    for name in types.into_iter().filter(|_| is_es) {
        let _ = writeln!(header, "precision highp {name};");
    }
    for (name, value) in defines {
        let _ = writeln!(header, "#define {name} {value}");
    }
    header
}

fn link(gl: Gl<'_>, header: &str, sources: [&str; 2]) -> GpuResult<glow::Program> {
    // SAFETY: glow passes each source with its length.
    unsafe {
        let program = gl.raw.create_program().map_err(GpuError::CreateObject)?;
        let refuse = |log| {
            gl.raw.delete_program(program);
            Err(GpuError::Shader { log })
        };
        for (stage, source) in [glow::VERTEX_SHADER, glow::FRAGMENT_SHADER].into_iter().zip(sources)
        {
            let shader = gl.raw.create_shader(stage).map_err(GpuError::CreateObject)?;
            gl.raw.shader_source(shader, &format!("{header}#line 1\n{source}"));
            gl.raw.compile_shader(shader);
            let is_compiled = gl.raw.get_shader_compile_status(shader);
            let log = (!is_compiled).then(|| gl.raw.get_shader_info_log(shader));
            gl.raw.attach_shader(program, shader);
            gl.raw.delete_shader(shader);
            if let Some(log) = log {
                return refuse(log);
            }
        }
        gl.raw.link_program(program);
        if !gl.raw.get_program_link_status(program) {
            return refuse(gl.raw.get_program_info_log(program));
        }
        Ok(program)
    }
}

/// Points each uniform block at its buffer. A block without a large enough buffer is an error,
/// because drawing with it is undefined behaviour.
fn connect_blocks(gl: Gl<'_>, program: glow::Program, buffers: &[&UniformBuffer]) -> GpuResult {
    // SAFETY: each parameter is one number, and glow adds the terminating zero to each name.
    unsafe {
        for index in 0..gl.raw.get_program_parameter_i32(program, glow::ACTIVE_UNIFORM_BLOCKS) {
            let (index, parameter) = (index.unsigned_abs(), glow::UNIFORM_BLOCK_DATA_SIZE);
            let size = gl.raw.get_active_uniform_block_parameter_i32(program, index, parameter);
            let buffer = buffers.iter().find(|buffer| {
                gl.raw.get_uniform_block_index(program, buffer.block) == Some(index)
                    && size <= UniformBuffer::SIZE
            });
            let binding = buffer.ok_or(GpuError::UniformBlock { index })?.binding;
            gl.raw.uniform_block_binding(program, index, binding);
        }
    }
    Ok(())
}

/// A Rust type that a uniform can be set to.
pub(crate) trait Uniform {
    fn upload(self, gl: Gl<'_>, location: &UniformLocation);
}

macro_rules! uniforms {
    ($($type:ty: $value:pat => $call:ident($($argument:expr),+);)+) => {$(
        impl Uniform for $type {
            fn upload(self, gl: Gl<'_>, location: &UniformLocation) {
                let $value = self;
                // SAFETY: each slice holds a whole number of vectors or matrices.
                unsafe { gl.raw.$call(Some(location), $($argument),+) }
            }
        }
    )+};
}

uniforms! {
    i32: it => uniform_1_i32(it);
    IVec2: it => uniform_2_i32(it.x, it.y);
    f32: it => uniform_1_f32(it);
    Vec2: it => uniform_2_f32(it.x, it.y);
    Vec3: it => uniform_3_f32(it.x, it.y, it.z);
    Vec4: it => uniform_4_f32(it.x, it.y, it.z, it.w);
    &[[f32; 4]]: it => uniform_4_f32_slice(it.as_flattened());
    Affine2: it => uniform_matrix_3x2_f32_slice(false, &it.to_cols_array());
}
