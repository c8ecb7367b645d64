//! Compiles a game's shaders, and runs its passes.

use std::sync::Arc;

use mangle_core::prelude::*;
use rustc_hash::FxHashMap;

use super::file::ShaderFile;
use super::frame::{Kind, ShaderInfo, Shading};
use super::source::{Usage, mistakes};
use crate::canvas::Canvas;
use crate::d2::passes::quads::Variant;
use crate::d2::passes::scratch::ScratchTargets;
use crate::gpu::{
    DataTexture, Framebuffer, Gl, GpuError, GpuResult, Program, RasterState, TextureUnit,
    VertexArray, entry_or_create,
};

/// As in `inputs.glsl`.
const VALUES_PER_ROW: usize = 2048;

/// The part of a framebuffer that passes run over.
pub(crate) struct Picture {
    pub(crate) target: Framebuffer,
    /// The bottom left corner and the size, in pixels.
    pub(crate) area: (IVec2, IVec2),
    /// The size in units of the screen.
    pub(crate) units: Vec2,
    /// Whether the picture is upside down and may be transparent, as a camera's image is.
    pub(crate) is_image: bool,
}

/// A trait, so that only a game that has a shader links the implementation.
pub(crate) trait ShaderPrograms {
    fn begin_frame(&mut self, gl: Gl<'_>, canvas: &Canvas) -> GpuResult;

    /// Binds the program of a material.
    fn bind_material(
        &mut self,
        gl: Gl<'_>,
        canvas: &Canvas,
        kind: u32,
        variant: Variant,
    ) -> GpuResult<&Program>;

    /// Returns the number of draw calls.
    fn run_passes(
        &mut self,
        gl: Gl<'_>,
        canvas: &Canvas,
        passes: &[Shading],
        picture: &Picture,
        quad: &VertexArray,
    ) -> GpuResult<usize>;
}

pub(super) fn new_programs() -> Box<dyn ShaderPrograms> {
    let values = DataTexture::new(TextureUnit::ShaderValues, VALUES_PER_ROW);
    Box::new(Programs {
        by_struct: FxHashMap::default(),
        values,
        copies: ScratchTargets::default(),
        blurs: ScratchTargets::default(),
    })
}

struct Programs {
    by_struct: FxHashMap<*const ShaderInfo, Compiled>,
    values: DataTexture<[u32; 4]>,
    /// A pass reads a copy of the picture that it draws over.
    copies: ScratchTargets,
    blurs: ScratchTargets,
}

#[derive(Default)]
struct Compiled {
    /// The latest version that has been given to the driver.
    tried: Option<Arc<ShaderFile>>,
    /// The latest version that the driver has accepted.
    good: Option<Arc<ShaderFile>>,
    /// Made from `good`, or without one from a stand-in.
    programs: FxHashMap<Usage, Program>,
}

impl Compiled {
    fn program(&mut self, gl: Gl<'_>, kind: &Kind, usage: Usage) -> GpuResult<&Program> {
        let compile = |file: &ShaderFile| {
            let [vertex, fragment] = usage.sources(file, kind.info);
            Program::new(gl, [&vertex, &fragment], usage.defines(), &[])
        };
        if let Some(file) = &kind.file
            && self.tried.replace(file.clone()).is_none_or(|old| !Arc::ptr_eq(&old, file))
        {
            match compile(file) {
                Ok(program) => {
                    self.programs.drain().for_each(|(_, old)| old.delete(gl));
                    self.programs.insert(usage, program);
                    self.good = Some(file.clone());
                }
                Err(GpuError::Shader { log }) => {
                    let lines: Vec<_> =
                        mistakes(&log, file).into_iter().map(|it| kind.locate(it)).collect();
                    kind.fail(lines.join("\n"));
                }
                Err(other) => return Err(other),
            }
        }
        let stand_in = || {
            let color = match usage {
                Usage::Quads(_) => "vec4(1.0, 0.0, 1.0, pixel.color.a)",
                Usage::Pass { .. } => "pixel.color",
            };
            let code = format!("vec4 shade(Pixel pixel) {{ return {color}; }}");
            compile(&ShaderFile { code, uniforms: Vec::new() })
        };
        let create = || self.good.as_deref().map_or_else(stand_in, compile);
        entry_or_create(self.programs.entry(usage), create).map(|program| &*program)
    }
}

fn bind<'a>(
    by_struct: &'a mut FxHashMap<*const ShaderInfo, Compiled>,
    gl: Gl<'_>,
    canvas: &Canvas,
    kind: &Kind,
    usage: Usage,
) -> GpuResult<&'a Program> {
    let program = by_struct.entry(kind.info).or_default().program(gl, kind, usage)?;
    program.bind(gl);
    program.set(gl, "mangle_time", canvas.shaders.time as f32);
    Ok(program)
}

impl ShaderPrograms for Programs {
    fn begin_frame(&mut self, gl: Gl<'_>, canvas: &Canvas) -> GpuResult {
        self.copies.free_unused(gl);
        self.blurs.free_unused(gl);
        self.values.write(gl, &canvas.shaders.values)
    }

    fn bind_material(
        &mut self,
        gl: Gl<'_>,
        canvas: &Canvas,
        kind: u32,
        variant: Variant,
    ) -> GpuResult<&Program> {
        bind(&mut self.by_struct, gl, canvas, canvas.shaders.kind(kind), Usage::Quads(variant))
    }

    fn run_passes(
        &mut self,
        gl: Gl<'_>,
        canvas: &Canvas,
        passes: &[Shading],
        picture: &Picture,
        quad: &VertexArray,
    ) -> GpuResult<usize> {
        let Picture { target, area: (corner, size), units, is_image } = *picture;
        if size.min_element() <= 0 {
            return Ok(0);
        }
        let mut draw_calls = passes.len();
        for pass in passes {
            let (kind, is_sharp) = (canvas.shaders.kind(pass.kind), canvas.viewport.is_sharp);
            let program = bind(&mut self.by_struct, gl, canvas, kind, Usage::Pass { is_sharp })?;
            let copy = self.copies.bind_cleared(gl, size.as_uvec2(), None)?;
            copy.copy_from(gl, target, corner);
            copy.bind_color(gl, TextureUnit::Source);
            RasterState::OVERWRITE.apply(gl);
            program.set(gl, "mangle_units", units);
            program.set(gl, "mangle_is_image", i32::from(is_image));
            program.set(gl, "mangle_first_value", pass.first_value.cast_signed());
            if program.has("bloom_map") {
                // WebGL refuses a draw call that could read its own target.
                copy.bind_color(gl, TextureUnit::BloomMap);
                let blurred = self.blurs.bind_cleared(gl, size.as_uvec2(), None)?;
                program.set(gl, "mangle_corner", Vec2::ZERO);
                program.set(gl, "mangle_is_before_blur", 1);
                quad.draw_quad(gl);
                blurred.generate_mipmaps(gl);
                blurred.bind_color(gl, TextureUnit::BloomMap);
                draw_calls += 1;
            }
            target.bind(gl);
            gl.set_scissor(Some((corner, size)));
            program.set(gl, "mangle_corner", corner.as_vec2());
            program.set(gl, "mangle_is_before_blur", 0);
            quad.draw_quad(gl);
        }
        Ok(draw_calls)
    }
}
