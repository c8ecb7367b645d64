//! The 3D shaders, each compiled for just the features that a draw needs.

use std::ops::BitOr;

use rustc_hash::FxHashMap;

use super::uniforms::{MAX_LAMP_MAPS, MAX_SHADOW_LAYERS};
use crate::d3::frame::{Instance, MAX_DIRECTIONAL_LIGHTS, MAX_POINT_LIGHTS};
use crate::gpu::{Gl, GpuResult, Program, UniformBuffer, entry_or_create};

/// The width in texels of the textures that hold instances, indices and joints. Every driver allows
/// this width.
pub(super) const DATA_TEXTURE_WIDTH: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Shader {
    Standard,
    Water,
    Depth,
    Sky,
    BloomDown,
    BloomUp,
    ToneMap,
    Fxaa,
    CameraImage,
}

impl Shader {
    /// The vertex and fragment sources, with their includes expanded.
    fn sources(self) -> [String; 2] {
        let mesh = include_str!("shaders/mesh.vert");
        let fullscreen = include_str!("shaders/fullscreen.vert");
        let sources = match self {
            Self::Standard => [mesh, include_str!("shaders/standard.frag")],
            Self::Water => [mesh, include_str!("shaders/water.frag")],
            Self::Depth => [mesh, include_str!("shaders/depth.frag")],
            Self::Sky => [fullscreen, include_str!("shaders/sky.frag")],
            Self::BloomDown => [fullscreen, include_str!("shaders/bloom_down.frag")],
            Self::BloomUp => [fullscreen, include_str!("shaders/bloom_up.frag")],
            Self::ToneMap => [fullscreen, include_str!("shaders/tone_map.frag")],
            Self::Fxaa => [fullscreen, include_str!("shaders/fxaa.frag")],
            Self::CameraImage => [fullscreen, include_str!("shaders/camera_image.frag")],
        };
        sources.map(|source| expand_includes(source, &mut Vec::new()))
    }
}

/// The variant of the engine's mesh shader that a game's shader is joined to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct MeshVariant(pub(super) Shader, pub(super) Features);

impl MeshVariant {
    pub(crate) fn sources(self) -> [String; 2] {
        self.0.sources()
    }

    pub(crate) fn defines(self) -> impl Iterator<Item = (&'static str, usize)> {
        self.1.defines()
    }

    /// Variants that between them reach each place where a game's shader is called.
    #[cfg(test)]
    pub(crate) fn samples() -> [Self; 5] {
        use Features as F;
        let all_but = |unwanted: F| F(((1 << F::NAMES.len()) - 1) & !unwanted.0);
        [
            Self(Shader::Standard, F::NONE),
            Self(Shader::Standard, F::UNLIT | F::NORMALS | F::BLENDED),
            Self(Shader::Standard, all_but(F::UNLIT | F::LINES | F::BLENDED)),
            Self(Shader::Depth, F::NONE),
            Self(Shader::Depth, F::MASKED | F::NORMALS | F::COLOR_MAP | F::SKINNED),
        ]
    }
}

/// The files that a shader can `#include`.
const INCLUDES: &[(&str, &str)] = &[
    ("view.glsl", include_str!("shaders/view.glsl")),
    ("fog.glsl", include_str!("shaders/fog.glsl")),
    ("lighting.glsl", include_str!("shaders/lighting.glsl")),
    ("lights.glsl", include_str!("shaders/lights.glsl")),
    ("panorama.glsl", include_str!("shaders/panorama.glsl")),
    ("shadows.glsl", include_str!("shaders/shadows.glsl")),
    ("sky.glsl", include_str!("shaders/sky.glsl")),
    ("srgb.glsl", include_str!("shaders/srgb.glsl")),
    ("shaded.glsl", include_str!("shaders/shaded.glsl")),
    ("surface.glsl", include_str!("shaders/surface.glsl")),
    ("varyings.glsl", include_str!("shaders/varyings.glsl")),
];

/// A set of `#define`s, which selects a variant of a shader.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Features(u32);

macro_rules! features {
    ($($name:ident),+ $(,)?) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "spelt as in GLSL")]
        enum Bit { $($name),+ }

        impl Features {
            $(pub(super) const $name: Self = Self(1 << Bit::$name as u32);)+
            const NAMES: &[&str] = &[$(stringify!($name)),+];
        }
    };
}

features! {
    NORMALS, TANGENTS, COLORS, SKINNED, MORPHED, LINES, POINTS, MASKED, BLENDED, UNLIT,
    COLOR_MAP, METALLIC_ROUGHNESS_MAP, NORMAL_MAP, OCCLUSION_MAP, EMISSIVE_MAP,
    DIRECTIONAL_LIGHTS, POINT_LIGHTS, SHADOWS, LAMP_SHADOWS, SKY, PANORAMA, FOG,
    THRESHOLD, BLOOM, ACES, MULTISAMPLED, FLIPPED,
}

impl Features {
    pub(super) const NONE: Self = Self(0);

    pub(super) fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    pub(super) fn contains(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The features that an unlit surface needs of a view's lights: the fog, and what colours it.
    pub(super) fn of_fog(self) -> Self {
        Self(self.0 & (Self::FOG | Self::SKY | Self::PANORAMA).0).when(self.contains(Self::FOG))
    }

    fn defines(self) -> impl Iterator<Item = (&'static str, usize)> {
        let enabled = (0..).zip(Self::NAMES).filter(move |&(bit, _)| self.contains(Self(1 << bit)));
        enabled.map(|(_, &name)| (name, 1)).chain([
            ("DATA_TEXTURE_WIDTH", DATA_TEXTURE_WIDTH),
            ("TEXELS_PER_INSTANCE", size_of::<Instance>() / 16),
            ("MAX_DIRECTIONAL_LIGHTS", MAX_DIRECTIONAL_LIGHTS),
            ("MAX_POINT_LIGHTS", MAX_POINT_LIGHTS),
            ("MAX_SHADOW_LAYERS", MAX_SHADOW_LAYERS),
            ("MAX_LAMP_MAPS", MAX_LAMP_MAPS),
            ("BLUR_LAYERS", crate::d3::panorama::BLUR_LAYERS),
            ("WAVES", crate::d3::water::WAVES),
        ])
    }
}

impl BitOr for Features {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The shader variants that have been compiled, and the uniform buffers that they all read.
pub(super) struct Programs {
    variants: FxHashMap<(Shader, Features), Program>,
    pub(super) view_buffer: UniformBuffer,
    pub(super) lights_buffer: UniformBuffer,
}

impl Programs {
    pub(super) fn new(gl: Gl<'_>) -> GpuResult<Self> {
        let view_buffer = UniformBuffer::new(gl, "View", 0)?;
        let lights_buffer = UniformBuffer::new(gl, "Lights", 1)?;
        Ok(Self { variants: FxHashMap::default(), view_buffer, lights_buffer })
    }

    pub(super) fn buffers(&self) -> [&UniformBuffer; 2] {
        [&self.view_buffer, &self.lights_buffer]
    }

    /// Binds a variant of a shader, compiling it on first use.
    pub(super) fn bind(
        &mut self,
        gl: Gl<'_>,
        shader: Shader,
        features: Features,
    ) -> GpuResult<&Program> {
        let program = entry_or_create(self.variants.entry((shader, features)), || {
            let buffers = [&self.view_buffer, &self.lights_buffer];
            let [vertex, fragment] = shader.sources();
            Program::new(gl, [&vertex, &fragment], features.defines(), &buffers)
        })?;
        program.bind(gl);
        Ok(program)
    }
}

/// Replaces the first `#include` of each file with that file's source, and removes any repeat. An
/// unknown `#include` is left for the driver to report.
fn expand_includes(source: &str, included: &mut Vec<&'static str>) -> String {
    let mut text = String::new();
    for line in source.lines() {
        let wanted = line.strip_prefix("#include ").map(|name| name.trim_matches('"'));
        match INCLUDES.iter().find(|(name, _)| Some(*name) == wanted) {
            Some((name, _)) if included.contains(name) => {}
            Some((name, source)) => {
                included.push(name);
                text += &expand_includes(source, included);
            }
            None => text.extend([line, "\n"]),
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::validator::Validator;

    /// The features that a view's lights decide.
    fn lights() -> Features {
        use Features as F;
        F::DIRECTIONAL_LIGHTS
            | F::POINT_LIGHTS
            | F::SHADOWS
            | F::LAMP_SHADOWS
            | F::SKY
            | F::PANORAMA
            | F::FOG
    }

    /// Whether a variant is worth its time. The lights' code and the materials' code are in separate
    /// files, so every mix of lights is tried only with a plain material, and every material only
    /// with no lights and with all of `tested`'s lights.
    fn is_sampled(features: Features, tested: Features) -> bool {
        let (lights, material) = (features.0 & lights().0, features.0 & !lights().0);
        material & !Features::NORMALS.0 == 0 || lights == 0 || lights == tested.0 & self::lights().0
    }

    /// Whether a draw can ask for these features. `draw_context.rs` has the rules.
    fn can_occur(features: Features) -> bool {
        use Features as F;
        let has = |feature| features.contains(feature);
        let lit_maps = F::METALLIC_ROUGHNESS_MAP | F::NORMAL_MAP | F::OCCLUSION_MAP;
        !(has(F::MASKED) && has(F::BLENDED)
            || has(F::TANGENTS) && !has(F::NORMAL_MAP)
            || has(F::LINES) && has(F::NORMAL_MAP)
            || has(F::UNLIT) && has(lit_maps | F::NORMALS | F::LINES))
    }

    #[test]
    fn every_variant_is_valid_glsl() {
        use Shader::*;
        let mut validator = Validator::default();
        for shader in [Standard, Water, Depth, Sky, BloomDown, BloomUp, ToneMap, Fxaa, CameraImage]
        {
            let [vertex, fragment] = shader.sources();
            for stage in [&vertex, &fragment] {
                let is_tested = |name: &str| {
                    let tests = stage.lines().filter(|it| it.starts_with('#'));
                    tests.flat_map(|line| line.split([' ', '(', ')'])).any(|word| word == name)
                };
                // The water's shader always gets normals.
                let mut variants = vec![Features::NORMALS.when(shader == Water)];
                for (bit, _) in (0..).zip(Features::NAMES).filter(|(_, name)| is_tested(name)) {
                    variants.extend(variants.clone().into_iter().map(|it| it | Features(1 << bit)));
                }
                let tested = variants[variants.len() - 1];
                variants.retain(|&features| is_sampled(features, tested));
                // Only the fragment shader reads the map that tangents are for.
                let map = |it: Features| it | Features::NORMAL_MAP.when(*stage == vertex);
                for features in variants.into_iter().filter(|&it| can_occur(map(it))) {
                    validator.add([&vertex, &fragment], &features.defines().collect::<Vec<_>>());
                }
            }
        }
        assert_eq!(validator.run(), Ok(()));
    }
}
