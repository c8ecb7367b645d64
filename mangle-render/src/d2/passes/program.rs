//! The quad shader, compiled for each set of abilities that a frame needs.

use std::ops::Range;

use glow::HasContext;
use mangle_core::prelude::*;

use super::quads::{QUADS_IN_INSTANCE, QUADS_IN_ROW};
use crate::base::error::Error;
use crate::base::geometry::Rect;
use crate::canvas::quad::ShaderFeatures;
use crate::gpu::shader::link;
use crate::renderer::{Gl, PICTURE_UNIT, QUAD_UNIT};

const SHAPE: u8 = ShaderFeatures::BOX | ShaderFeatures::ELLIPSE;

#[derive(Default)]
pub(crate) struct Programs([Option<Program>; 8]);

pub(crate) struct Program {
    program: glow::Program,
    run: Option<glow::UniformLocation>,
    to_pixels: Option<glow::UniformLocation>,
    viewport: Option<glow::UniformLocation>,
    texel_size: Option<glow::UniformLocation>,
}

impl Programs {
    /// Makes the leanest program for these quads the current one.
    pub(crate) fn activate(
        &mut self,
        gl: Gl<'_>,
        ShaderFeatures(uses): ShaderFeatures,
    ) -> Result<&Program, Error> {
        let shapes = if uses & SHAPE == 0 { 0 } else { ShaderFeatures::BOX };
        let variant = uses & (ShaderFeatures::LINEAR | ShaderFeatures::NEAREST) | shapes;
        let program = match &mut self.0[usize::from(variant)] {
            Some(program) => program,
            empty => empty.insert(Program::compile(gl, variant)?),
        };
        // SAFETY: the context is current.
        unsafe { gl.use_program(Some(program.program)) };
        Ok(program)
    }
}

impl Program {
    fn compile(gl: Gl<'_>, uses: u8) -> Result<Self, Error> {
        let (linear, nearest, ellipse) =
            (ShaderFeatures::LINEAR, ShaderFeatures::NEAREST, ShaderFeatures::ELLIPSE);
        let header = format!(
            "#define USES {uses}\n#define LINEAR {linear}\n#define NEAREST {nearest}\n\
             #define SHAPE {SHAPE}\n#define ELLIPSE {ellipse}\n\
             #define QUADS_IN_ROW {QUADS_IN_ROW}\n\
             #define QUADS_IN_INSTANCE {QUADS_IN_INSTANCE}\n"
        );
        let program = link(gl, &header, include_str!("quad.vert"), include_str!("quad.frag"))?;
        // SAFETY: the context is current.
        unsafe {
            let uniform = |name| gl.get_uniform_location(program, name);
            gl.uniform_1_i32(uniform("quads").as_ref(), QUAD_UNIT as i32);
            gl.uniform_1_i32(uniform("pictures").as_ref(), PICTURE_UNIT as i32);
            Ok(Self {
                program,
                run: uniform("run"),
                to_pixels: uniform("to_pixels"),
                viewport: uniform("viewport"),
                texel_size: uniform("texel_size"),
            })
        }
    }

    pub(crate) fn set_view(&self, gl: Gl<'_>, to_pixels: Affine2, viewport: Rect) {
        let (center, half) = (viewport.center(), viewport.size() / 2.0);
        // SAFETY: the context is current, and the array is one whole matrix.
        unsafe {
            let matrix = to_pixels.to_cols_array();
            gl.uniform_matrix_3x2_f32_slice(self.to_pixels.as_ref(), false, &matrix);
            gl.uniform_4_f32(self.viewport.as_ref(), center.x, center.y, half.x, half.y);
        }
    }

    pub(crate) fn set_run(&self, gl: Gl<'_>, quads: &Range<usize>, texture_size: UVec2) {
        let Vec2 { x, y } = texture_size.as_vec2().recip();
        // SAFETY: the context is current.
        unsafe {
            gl.uniform_2_i32(self.run.as_ref(), quads.start as i32, quads.end as i32);
            gl.uniform_2_f32(self.texel_size.as_ref(), x, y);
        }
    }
}
