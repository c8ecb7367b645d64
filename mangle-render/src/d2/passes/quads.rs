//! Turns a layer's quads into draw calls.

use mangle_core::prelude::*;
use rustc_hash::FxHashMap;

use super::textures::AtlasTextures;
use crate::base::Color;
use crate::canvas::Canvas;
use crate::canvas::cameras::View;
use crate::canvas::draw_list::Layer;
use crate::canvas::quad::{Quad, ShaderFeatures};
use crate::canvas::quad_state::{QuadState, QuadStates};
use crate::d2::drawables::Layers;
use crate::d2::lights::gpu::LightPass;
use crate::gpu::{
    DataTexture, Gl, GpuResult, Primitive, Program, RasterState, TextureUnit, VertexArray,
    entry_or_create,
};
use crate::shaders::gpu::ShaderPrograms;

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
pub(crate) const SOURCES: [&str; 2] = [include_str!("quad.vert"), include_str!("quad.frag")];
const SHAPE: u8 = ShaderFeatures::BOX | ShaderFeatures::ELLIPSE;

/// How a layer is seen on the bound framebuffer.
pub(super) struct QuadView {
    /// The framebuffer's size.
    pub(super) size: UVec2,
    pub(super) to_pixels: Affine2,
    pub(super) layers: Layers,
    /// Whether each pixel is one of pixel art.
    pub(super) is_low_resolution: bool,
    pub(super) is_lit: bool,
}

impl QuadView {
    pub(super) fn new(canvas: &Canvas, view: &View, size: UVec2, to_pixels: Affine2) -> Self {
        let is_lit = view.is_lit && canvas.lighting.new_pass.is_some();
        Self { size, to_pixels, layers: view.layers, is_low_resolution: false, is_lit }
    }
}

/// Selects the smallest shader that can draw a list.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    features: u8,
    is_shaded: bool,
    is_lit: bool,
    has_triangles: bool,
    is_sharp: bool,
    is_low_resolution: bool,
}

pub(super) struct Quads {
    programs: FxHashMap<Variant, Program>,
    /// One for each [`Layer`], so that each is written once in a frame.
    quads: [DataTexture<Quad>; 2],
    /// The layer and the chunk of it that the shader now reads.
    uploaded: Option<(Layer, usize)>,
    states: DataTexture<QuadState>,
    /// The indices of one instance. The vertices have no attributes.
    pub(super) vertex_array: VertexArray,
    max_viewport_size: IVec2,
    /// Created by the first frame that has a shader of the game's.
    pub(super) shaders: Option<Box<dyn ShaderPrograms>>,
    /// Created by the first frame that has a light.
    lights: Option<Box<dyn LightPass>>,
}

impl Quads {
    pub(super) fn new(gl: Gl<'_>) -> GpuResult<Self> {
        const { assert!(size_of::<QuadState>() == size_of::<Quad>()) };
        let indices: [_; QUADS_PER_INSTANCE] =
            std::array::from_fn(|quad| QUAD_INDICES.map(|corner| quad as u16 * 4 + corner));
        let mut vertex_array = VertexArray::new(gl, &[])?;
        vertex_array.set_indices(gl, Primitive::Triangles, &indices)?;
        let width = QUADS_PER_ROW * size_of::<Quad>() / size_of::<UVec4>();
        Ok(Self {
            programs: FxHashMap::default(),
            quads: std::array::from_fn(|_| DataTexture::new(TextureUnit::Quads, width)),
            uploaded: None,
            states: DataTexture::new(TextureUnit::QuadStates, width),
            vertex_array,
            max_viewport_size: gl.max_viewport_size(),
            shaders: None,
            lights: None,
        })
    }

    pub(super) fn begin_frame(
        &mut self,
        gl: Gl<'_>,
        canvas: &Canvas,
        textures: &AtlasTextures,
    ) -> GpuResult {
        self.uploaded = None;
        if let Some(create) = canvas.shaders.new_programs {
            self.shaders.get_or_insert_with(create).begin_frame(gl, canvas)?;
            textures.by_key.get(&0).inspect(|(atlas, _)| atlas.bind(gl, TextureUnit::SharedAtlas));
        }
        if let Some(create) = canvas.lighting.new_pass {
            self.lights.get_or_insert_with(create).begin_frame(gl, &canvas.lighting)?;
        }
        let states = &canvas.draw_list.states.table;
        if states.is_empty() { Ok(()) } else { self.states.write(gl, states) }
    }

    /// Draws the light maps of a view, which leaves another framebuffer bound. Returns the number of
    /// draw calls.
    pub(super) fn draw_lights(
        &mut self,
        gl: Gl<'_>,
        canvas: &Canvas,
        view: &QuadView,
    ) -> GpuResult<usize> {
        let Some(lights) = self.lights.as_mut().filter(|_| view.is_lit) else { return Ok(0) };
        lights.draw(gl, &canvas.lighting, view.size, view.to_pixels, &self.vertex_array)
    }

    /// Draws a sorted layer within the scissor. Returns the number of draw calls.
    pub(super) fn draw(
        &mut self,
        gl: Gl<'_>,
        canvas: &Canvas,
        layer: Layer,
        view: &QuadView,
        textures: &AtlasTextures,
    ) -> GpuResult<usize> {
        let (list, states) = (canvas.draw_list.list(layer), &canvas.draw_list.states);
        let has_states = list.features().0 & ShaderFeatures::STATE != 0;
        if list.sorted().is_empty() || !has_states && !view.layers.contains(0) {
            return Ok(0);
        }
        let pixels = view.size.as_ivec2();
        let guard = ((self.max_viewport_size - pixels).min_element() / 2).clamp(0, GUARD_BAND);
        gl.set_viewport(IVec2::splat(-guard), pixels + 2 * guard);
        RasterState::BLEND.apply(gl);

        let (is_sharp, is_small) = (canvas.viewport.is_sharp, view.is_low_resolution);
        let lit = |variant| Variant { is_lit: view.is_lit, ..variant };
        let has_triangles = has_states && states.has_triangles;
        let variant =
            lit(Variant { has_triangles, ..Variant::new(list.features(), is_sharp, is_small) });
        let compile = || {
            let fragment = [SOURCES[1], self.lights.as_ref().map_or("", |it| it.quad_source())];
            Program::new(gl, [SOURCES[0], &fragment.concat()], variant.defines(), &[])
        };
        let plain = &*entry_or_create(self.programs.entry(variant), compile)?;
        let center = pixels.as_vec2() / 2.0;

        let mut draw_calls = 0;
        for (chunk, quads) in list.sorted().chunks(MAX_QUADS).enumerate() {
            if self.uploaded.replace((layer, chunk)) != Some((layer, chunk)) {
                self.quads[layer as usize].write(gl, quads)?;
            }
            let mut start = 0;
            while start < quads.len() {
                let Batch { texture, multiplies, material, len } =
                    Batch::first(&quads[start..], list.features(), states);
                if let Some((texture, _)) = textures.by_key.get(&texture) {
                    let program = match self.shaders.as_mut().filter(|_| material != 0) {
                        Some(shaders) => shaders.bind_material(
                            gl,
                            canvas,
                            material,
                            lit(Variant::shaded(is_sharp, is_small)),
                        )?,
                        None => plain,
                    };
                    program.bind(gl);
                    texture.bind(gl, TextureUnit::Atlas);
                    if states.splits_batches {
                        gl.set_multiplying(multiplies);
                    }
                    program.set(gl, "to_pixels", view.to_pixels);
                    program.set(gl, "viewport", Vec4::from((center, center + guard as f32)));
                    program.set(
                        gl,
                        "mangle_ambient",
                        canvas.lighting.ambient.map_or(Vec4::ONE, Color::to_vec4),
                    );
                    program.set(gl, "camera_layers", view.layers.bits().cast_signed());
                    program.set(gl, "quad_range", ivec2(start as i32, (start + len) as i32));
                    program.set(gl, "texel_size", texture.size.as_vec2().recip());
                    let indices = len * QUAD_INDICES.len();
                    let instances = len.div_ceil(QUADS_PER_INSTANCE);
                    self.vertex_array.draw(gl, Primitive::Triangles, indices, instances);
                }
                (start, draw_calls) = (start + len, draw_calls + 1);
            }
        }
        Ok(draw_calls)
    }
}

impl Variant {
    /// One variant draws both shapes.
    fn new(
        ShaderFeatures(features): ShaderFeatures,
        is_sharp: bool,
        is_low_resolution: bool,
    ) -> Self {
        let shapes = if features & SHAPE == 0 { 0 } else { ShaderFeatures::BOX };
        let features =
            features & !(SHAPE | ShaderFeatures::OWN_TEXTURE | ShaderFeatures::LONE) | shapes;
        Self {
            features,
            is_shaded: false,
            is_lit: false,
            has_triangles: false,
            is_sharp,
            is_low_resolution,
        }
    }

    /// A material has all features, so that it needn't be compiled again when other quads change.
    pub(crate) fn shaded(is_sharp: bool, is_low_resolution: bool) -> Self {
        Self {
            is_shaded: true,
            has_triangles: true,
            ..Self::new(ShaderFeatures(u8::MAX), is_sharp, is_low_resolution)
        }
    }

    pub(crate) fn defines(self) -> [(&'static str, usize); 15] {
        [
            ("LIT", self.is_lit.into()),
            ("SHADED", self.is_shaded.into()),
            ("TRIANGLES", self.has_triangles.into()),
            ("FEATURES", self.features.into()),
            ("SHARP", self.is_sharp.into()),
            ("LOW_RESOLUTION", self.is_low_resolution.into()),
            ("LINEAR", ShaderFeatures::LINEAR.into()),
            ("NEAREST", ShaderFeatures::NEAREST.into()),
            ("ELLIPSE", ShaderFeatures::ELLIPSE.into()),
            ("SHAPE", SHAPE.into()),
            ("STATE", ShaderFeatures::STATE.into()),
            ("LONE", ShaderFeatures::LONE.into()),
            ("MIPMAPPED", ShaderFeatures::MIPMAPPED.into()),
            ("QUADS_PER_ROW", QUADS_PER_ROW),
            ("QUADS_PER_INSTANCE", QUADS_PER_INSTANCE),
        ]
    }
}

/// Consecutive quads that can share a draw call.
struct Batch {
    texture: u16,
    multiplies: bool,
    /// See `Shading::kind`.
    material: u32,
    len: usize,
}

impl Batch {
    /// The batch that starts `quads`, which isn't empty. Shapes read no texture, so they go with any.
    fn first(quads: &[Quad], features: ShaderFeatures, states: &QuadStates) -> Self {
        if features.0 & ShaderFeatures::OWN_TEXTURE == 0 && !states.splits_batches {
            return Self { texture: 0, multiplies: false, material: 0, len: quads.len() };
        }
        let mode = |quad: &Quad| {
            let state = quad.paint.state().map(|index| &states.table[index]);
            state.map_or((false, 0), |it| (it.multiplies(), it.shading.kind))
        };
        let ((multiplies, material), mut texture) = (mode(&quads[0]), None);
        let ends_batch = |quad: &Quad| {
            mode(quad) != (multiplies, material)
                || quad.paint.texture().is_some_and(|own| own != *texture.get_or_insert(own))
        };
        let len = quads.iter().position(ends_batch).unwrap_or(quads.len());
        Self { texture: texture.unwrap_or(0), multiplies, material, len }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::validator::Validator;

    #[test]
    fn every_variant_is_valid_glsl() {
        let mut validator = Validator::default();
        let fragment = [SOURCES[1], crate::d2::lights::gpu::LIT_QUAD].concat();
        for features in (0..=u8::MAX).map(ShaderFeatures) {
            for (is_sharp, is_small) in [(false, false), (true, false), (true, true)] {
                let variant = Variant::new(features, is_sharp, is_small);
                for is_lit in [false, true] {
                    // With and without triangles, but not in every combination, which would be slow.
                    let has_triangles =
                        features.0 & ShaderFeatures::STATE != 0 && is_lit == is_sharp;
                    let variant = Variant { is_lit, has_triangles, ..variant };
                    validator.add([SOURCES[0], &fragment], &variant.defines());
                }
            }
        }
        assert_eq!(validator.run(), Ok(()));
    }
}
