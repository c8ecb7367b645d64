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
#[cfg(feature = "3d")]
use crate::d3::passes::MeshVariant;
use crate::gpu::{
    DataTexture, Framebuffer, Gl, GpuError, GpuResult, Program, RasterState, TextureUnit,
    UniformBuffer, VertexArray, entry_or_create,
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

    /// Binds the program of a material on meshes, which reads the uniform blocks in `buffers`.
    #[cfg(feature = "3d")]
    fn bind_mesh(
        &mut self,
        gl: Gl<'_>,
        canvas: &Canvas,
        kind: u32,
        variant: MeshVariant,
        buffers: &[&UniformBuffer],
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
    /// The latest version that has been reported for lacking the function of a usage.
    unsuited: Option<Arc<ShaderFile>>,
    /// Made from `good`, or without one from a stand-in.
    programs: FxHashMap<Usage, Program>,
}

impl Compiled {
    fn program(
        &mut self,
        gl: Gl<'_>,
        kind: &Kind,
        usage: Usage,
        buffers: &[&UniformBuffer],
    ) -> GpuResult<&Program> {
        let build = |file: &ShaderFile| {
            let [vertex, fragment] = usage.sources(file, kind.info);
            Program::new(gl, [&vertex, &fragment], usage.defines(), buffers)
        };
        // Reports the game's mistakes, and then gives `None`.
        let compile = |file: &ShaderFile| match build(file) {
            Ok(program) => Ok(Some(program)),
            Err(GpuError::Shader { log }) => {
                let lines: Vec<_> =
                    mistakes(&log, file).into_iter().map(|it| kind.locate(it)).collect();
                kind.fail_in_use(lines.join("\n"));
                Ok(None)
            }
            Err(other) => Err(other),
        };
        if let Some(file) = &kind.file {
            let is_new = |last: &mut Option<Arc<ShaderFile>>| {
                last.replace(file.clone()).is_none_or(|old| !Arc::ptr_eq(&old, file))
            };
            if !usage.suits(file) {
                if is_new(&mut self.unsuited) {
                    let cause = format!(
                        "`{}` is used in 2D or as a pass, which needs the function `vec4 shade(Pixel pixel)`",
                        kind.info.name
                    );
                    kind.fail_in_use(kind.locate((1, cause)));
                }
            } else if is_new(&mut self.tried)
                && let Some(program) = compile(file)?
            {
                // A usage that the new version doesn't suit keeps its last good program.
                let outdated = self.programs.extract_if(|usage, _| usage.suits(file));
                outdated.for_each(|(_, old)| old.delete(gl));
                self.programs.insert(usage, program);
                self.good = Some(file.clone());
            }
        }
        let stand_in = || {
            let color = match usage {
                Usage::Pass { .. } => "pixel.color",
                _ => "vec4(1.0, 0.0, 1.0, pixel.color.a)",
            };
            let code = format!("vec4 shade(Pixel pixel) {{ return {color}; }}");
            build(&ShaderFile::parse(&code).expect("the stand-in has `shade`"))
        };
        // A version that is good for one usage may still fail for another.
        let create = || {
            let good = self.good.as_deref().filter(|file| usage.suits(file));
            good.map_or(Ok(None), compile)?.map_or_else(stand_in, Ok)
        };
        entry_or_create(self.programs.entry(usage), create).map(|program| &*program)
    }
}

fn bind<'a>(
    by_struct: &'a mut FxHashMap<*const ShaderInfo, Compiled>,
    gl: Gl<'_>,
    canvas: &Canvas,
    kind: &Kind,
    usage: Usage,
    buffers: &[&UniformBuffer],
) -> GpuResult<&'a Program> {
    let program = by_struct.entry(kind.info).or_default().program(gl, kind, usage, buffers)?;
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
        bind(&mut self.by_struct, gl, canvas, canvas.shaders.kind(kind), Usage::Quads(variant), &[])
    }

    #[cfg(feature = "3d")]
    fn bind_mesh(
        &mut self,
        gl: Gl<'_>,
        canvas: &Canvas,
        kind: u32,
        variant: MeshVariant,
        buffers: &[&UniformBuffer],
    ) -> GpuResult<&Program> {
        let usage = Usage::Mesh { variant, is_sharp: canvas.viewport.is_sharp };
        bind(&mut self.by_struct, gl, canvas, canvas.shaders.kind(kind), usage, buffers)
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
            let program =
                bind(&mut self.by_struct, gl, canvas, kind, Usage::Pass { is_sharp }, &[])?;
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
