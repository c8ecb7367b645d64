//! A linked program, and its uniforms by name.

use glow::{HasContext, UniformLocation};
use mangle_core::prelude::*;
use rustc_hash::FxHashMap;

use super::{Blocks, Unit, shader};
use crate::base::error::Error;
use crate::renderer::Gl;

pub(crate) struct Program {
    program: glow::Program,
    uniforms: FxHashMap<String, UniformLocation>,
}

impl Program {
    /// Its samplers are tied to the [`Unit`]s of their names, and its blocks to the [`Blocks`].
    pub(crate) fn link(
        gl: Gl<'_>,
        _: &Blocks,
        header: &str,
        [vertex, fragment]: [&str; 2],
    ) -> Result<Self, Error> {
        let program = shader::link(gl, header, vertex, fragment)?;
        // SAFETY: the context is current, and glow sizes the buffers that names are written to.
        let uniforms = unsafe {
            for (name, binding) in Blocks::NAMES.into_iter().zip(0..) {
                if let Some(block) = gl.get_uniform_block_index(program, name) {
                    gl.uniform_block_binding(program, block, binding);
                }
            }
            for block in 0..gl.get_program_parameter_i32(program, glow::ACTIVE_UNIFORM_BLOCKS) {
                let (block, size) = (block.unsigned_abs(), glow::UNIFORM_BLOCK_DATA_SIZE);
                if gl.get_active_uniform_block_parameter_i32(program, block, size) > Blocks::SIZE {
                    return Err(Error::open_gl("a shader's uniform block outgrew its buffer"));
                }
            }
            let uniform = |index| {
                let name = gl.get_active_uniform(program, index)?.name;
                gl.get_uniform_location(program, &name).map(|location| (name, location))
            };
            (0..gl.get_active_uniforms(program)).filter_map(uniform).collect()
        };
        let program = Self { program, uniforms };
        for &(unit, name) in Unit::NAMED {
            program.set(gl, name, unit as i32);
        }
        Ok(program)
    }

    pub(crate) fn activate(&self, gl: Gl<'_>) {
        // SAFETY: the context is current.
        unsafe { gl.use_program(Some(self.program)) }
    }

    /// Sets a uniform of the active program, unless this variant has no use for it.
    pub(crate) fn set(&self, gl: Gl<'_>, name: &str, value: impl Uniform) {
        if let Some(location) = self.uniforms.get(name) {
            value.send(gl, Some(location));
        }
    }
}

pub(crate) trait Uniform {
    fn send(self, gl: Gl<'_>, location: Option<&UniformLocation>);
}

macro_rules! uniforms {
    ($($type:ty: $value:pat => $call:ident($($argument:expr),+);)+) => {$(
        impl Uniform for $type {
            fn send(self, gl: Gl<'_>, location: Option<&UniformLocation>) {
                let $value = self;
                // SAFETY: the context is current, and each array holds whole values.
                unsafe { gl.$call(location, $($argument),+) }
            }
        }
    )+};
}

uniforms! {
    i32: it => uniform_1_i32(it);
    f32: it => uniform_1_f32(it);
    Vec2: it => uniform_2_f32(it.x, it.y);
    Vec3: it => uniform_3_f32(it.x, it.y, it.z);
    Vec4: it => uniform_4_f32(it.x, it.y, it.z, it.w);
    &[[f32; 4]]: it => uniform_4_f32_slice(it.as_flattened());
    Affine2: it => uniform_matrix_3x2_f32_slice(false, &it.to_cols_array());
    Mat4: it => uniform_matrix_4_f32_slice(false, &it.to_cols_array());
}
