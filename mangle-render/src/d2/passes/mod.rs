//! Turns the 2D draw lists into draw calls.

mod textures;

use mangle_core::prelude::*;

use self::textures::AtlasTextures;
use crate::canvas::Canvas;
use crate::canvas::cameras::View;
use crate::canvas::draw_list::Layer;
use crate::canvas::quad::{Quad, ShaderFeatures};
use crate::gpu::{
    DataTexture, Gl, GpuResult, Primitive, Program, RasterState, TextureUnit, VertexArray,
    get_or_create,
};

/// How many pixels the GL viewport extends past each edge of the framebuffer. The scissor cuts
/// quads off instead, because software rasterisers are much slower when they must clip triangles.
const GUARD_BAND: i32 = 256;
const QUADS_PER_ROW: usize = 512;
/// How many quads fit in a data texture of a size that every driver supports.
const MAX_QUADS: usize = QUADS_PER_ROW * 2048;
/// How many quads one GL instance draws. With one, most of a GPU's lanes would be idle. Above 170,
/// Mesa's software rasteriser splits the index list in the middle of a quad, and loses its fast
/// path for rectangles.
const QUADS_PER_INSTANCE: usize = 128;
/// A quad's two triangles.
const QUAD_INDICES: [u16; 6] = [0, 1, 2, 2, 1, 3];
const SOURCES: [&str; 2] = [include_str!("quad.vert"), include_str!("quad.frag")];
const SHAPE: u8 = ShaderFeatures::BOX | ShaderFeatures::ELLIPSE;

pub(crate) struct QuadPass {
    pub(crate) textures: AtlasTextures,
    /// The shader variants that have been compiled, indexed by their feature bits.
    programs: [Option<Program>; 8],
    /// One for each [`Layer`], so that each is written once in a frame.
    quads: [DataTexture<Quad>; 2],
    /// The indices of one instance. The vertices have no attributes.
    vertex_array: VertexArray,
    max_viewport_size: IVec2,
}

impl QuadPass {
    pub(crate) fn new(gl: Gl<'_>) -> GpuResult<Self> {
        let indices: [_; QUADS_PER_INSTANCE] =
            std::array::from_fn(|quad| QUAD_INDICES.map(|corner| quad as u16 * 4 + corner));
        let mut vertex_array = VertexArray::new(gl, &[])?;
        vertex_array.set_indices(gl, Primitive::Triangles, &indices)?;
        let width = QUADS_PER_ROW * size_of::<Quad>() / size_of::<UVec4>();
        Ok(Self {
            textures: AtlasTextures::default(),
            programs: Default::default(),
            quads: std::array::from_fn(|_| DataTexture::new(TextureUnit::Quads, width)),
            vertex_array,
            max_viewport_size: gl.max_viewport_size(),
        })
    }

    /// Draws a sorted layer on the bound framebuffer. Returns the number of draw calls.
    pub(crate) fn draw(&mut self, gl: Gl<'_>, canvas: &Canvas, layer: Layer) -> GpuResult<usize> {
        let (viewport, list) = (canvas.viewport, canvas.draw_list.list(layer));
        let views = match layer {
            Layer::World => canvas.cameras.views(),
            Layer::Screen => &[View::identity(viewport.screen())],
        };
        let pixels = viewport.framebuffer_size.as_ivec2();
        let guard = ((self.max_viewport_size - pixels).min_element() / 2).clamp(0, GUARD_BAND);
        gl.set_viewport(IVec2::splat(-guard), pixels + 2 * guard);
        RasterState::BLEND.apply(gl);
        let center = pixels.as_vec2() / 2.0;
        let gl_viewport = Vec4::from((center, center + guard as f32));

        let variant = shader_variant(list.features());
        let (mut draw_calls, mut uploaded_chunk) = (0, None);
        for view in views {
            gl.set_scissor(Some(viewport.pixel_rect(view.area)));
            view.background.inspect(|&color| gl.clear_to(color));
            for (chunk, quads) in list.sorted().chunks(MAX_QUADS).enumerate() {
                if uploaded_chunk.replace(chunk) != Some(chunk) {
                    self.quads[layer as usize].write(gl, quads)?;
                }
                let program = get_or_create(&mut self.programs[variant], || compile(gl, variant))?;
                program.bind(gl);
                program.set(gl, "to_pixels", viewport.to_pixels() * view.to_screen);
                program.set(gl, "viewport", gl_viewport);
                let mut start = 0;
                while start < quads.len() {
                    let (texture, len) = first_batch(&quads[start..], list.features());
                    if let Some((texture, _)) = self.textures.by_key.get(&texture) {
                        texture.bind(gl, TextureUnit::Atlas);
                        program.set(gl, "quad_range", ivec2(start as i32, (start + len) as i32));
                        program.set(gl, "texel_size", texture.size.as_vec2().recip());
                        let indices = len * QUAD_INDICES.len();
                        let instances = len.div_ceil(QUADS_PER_INSTANCE);
                        self.vertex_array.draw(gl, Primitive::Triangles, indices, instances);
                    }
                    (start, draw_calls) = (start + len, draw_calls + 1);
                }
            }
        }
        Ok(draw_calls)
    }
}

/// The feature bits of the smallest shader that can draw a list. One variant draws both shapes.
fn shader_variant(ShaderFeatures(features): ShaderFeatures) -> usize {
    let shapes = if features & SHAPE == 0 { 0 } else { ShaderFeatures::BOX };
    usize::from(features & (ShaderFeatures::LINEAR | ShaderFeatures::NEAREST) | shapes)
}

fn compile(gl: Gl<'_>, variant: usize) -> GpuResult<Program> {
    Program::new(gl, SOURCES, defines(variant), &[])
}

fn defines(variant: usize) -> [(&'static str, usize); 7] {
    [
        ("FEATURES", variant),
        ("LINEAR", ShaderFeatures::LINEAR.into()),
        ("NEAREST", ShaderFeatures::NEAREST.into()),
        ("ELLIPSE", ShaderFeatures::ELLIPSE.into()),
        ("SHAPE", SHAPE.into()),
        ("QUADS_PER_ROW", QUADS_PER_ROW),
        ("QUADS_PER_INSTANCE", QUADS_PER_INSTANCE),
    ]
}

/// Finds the leading quads that can share a draw call, and returns their texture and their number.
/// Shapes read no texture, so they join any batch.
fn first_batch(quads: &[Quad], features: ShaderFeatures) -> (u16, usize) {
    if features.0 & ShaderFeatures::OWN_TEXTURE == 0 {
        return (0, quads.len());
    }
    let first = quads.iter().find_map(|quad| quad.paint.texture()).unwrap_or(0);
    let differs = |quad: &Quad| quad.paint.texture().is_some_and(|texture| texture != first);
    (first, quads.iter().position(differs).unwrap_or(quads.len()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::validator::Validator;

    #[test]
    fn every_variant_is_valid_glsl() {
        let mut validator = Validator::default();
        for features in 0..=u8::MAX {
            validator.add(SOURCES, &defines(shader_variant(ShaderFeatures(features))));
        }
        assert_eq!(validator.run(), Ok(()));
    }
}
