//! Reads materials, with their textures and samplers.

use std::sync::Arc;

use gltf::json::extensions::material::PbrSpecularGlossiness;
use gltf::json::extensions::texture::TextureTransform;
use gltf::json::material::{
    AlphaMode as JsonAlpha, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor,
};
use gltf::json::texture::{Info, MagFilter, Texture, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Root};
use mangle_core::prelude::*;
use mangle_transform::Placement3d;

use super::images::NO_SOURCE;
use super::{ModelError, Result, find, valid};
use crate::base::{Filter, Image};
use crate::d3::frame::{Instance, Surface, TextureMap};
use crate::d3::material::AlphaMode;
use crate::d3::model_file::parts::Material;
use crate::gpu::Wrap;

type Images<'a> = Option<&'a [Option<Arc<Image>>]>;

/// How much of a fully transmitting surface still shows. No light is refracted.
const GLASS_ALPHA: f32 = 0.2;

pub(super) struct MappedMaterial {
    pub(super) material: Arc<Material>,
    /// The `TEXCOORD_n` sets to load as a geometry's `uvs` and `second_uvs`.
    pub(super) uv_sets: [u32; 2],
}

/// A material's use of a texture.
#[derive(Clone, Copy)]
struct Slot {
    texture: Index<Texture>,
    uv_set: u32,
    uv_transform: Affine2,
}

impl Slot {
    fn new(texture: Index<Texture>, uv_set: u32, transform: Option<&TextureTransform>) -> Self {
        let uv_transform = transform.map_or(Affine2::IDENTITY, |it| {
            Affine2::from_scale_angle_translation(
                it.scale.0.into(),
                -it.rotation.0,
                it.offset.0.into(),
            )
        });
        Self {
            texture,
            uv_set: transform.and_then(|it| it.tex_coord).unwrap_or(uv_set),
            uv_transform,
        }
    }

    fn of(info: &Info) -> Self {
        let transform = info.extensions.as_ref().and_then(|it| it.texture_transform.as_ref());
        Self::new(info.index, info.tex_coord, transform)
    }

    /// The `gltf` crate leaves the transform of a normal or an occlusion map as JSON.
    fn with_json(texture: Index<Texture>, uv_set: u32, transform: Option<&json::Value>) -> Self {
        let transform = transform.and_then(|it| json::deserialize::from_value(it.clone()).ok());
        Self::new(texture, uv_set, transform.as_ref())
    }
}

/// Puts specular-glossiness values in the places that `Surface::specular` describes.
fn converted(from: &PbrSpecularGlossiness) -> PbrMetallicRoughness {
    PbrMetallicRoughness {
        base_color_factor: PbrBaseColorFactor(from.diffuse_factor.0),
        base_color_texture: from.diffuse_texture.clone(),
        metallic_factor: StrengthFactor(0.0),
        roughness_factor: StrengthFactor(1.0 - from.glossiness_factor.0),
        metallic_roughness_texture: from.specular_glossiness_texture.clone(),
        ..PbrMetallicRoughness::default()
    }
}

/// If `images` is `None`, the material gets no texture maps.
pub(super) fn read(
    json: &json::Material,
    root: &Root,
    images: Images<'_>,
) -> Result<MappedMaterial> {
    const TRANSFORM: &str = "KHR_texture_transform";
    let extensions = json.extensions.as_ref();
    let unlit = extensions.is_some_and(|it| it.unlit.is_some());
    let glossy = extensions.and_then(|it| it.pbr_specular_glossiness.as_ref());
    let converted = glossy.map(converted);
    let pbr = converted.as_ref().unwrap_or(&json.pbr_metallic_roughness);
    let (normal, occlusion) = (json.normal_texture.as_ref(), json.occlusion_texture.as_ref());
    let slots = [
        pbr.base_color_texture.as_ref().map(Slot::of),
        pbr.metallic_roughness_texture.as_ref().map(Slot::of),
        normal.map(|it| {
            let transform = it.extensions.as_ref().and_then(|it| it.others.get(TRANSFORM));
            Slot::with_json(it.index, it.tex_coord, transform)
        }),
        occlusion.map(|it| {
            let transform = it.extensions.as_ref().and_then(|it| it.others.get(TRANSFORM));
            Slot::with_json(it.index, it.tex_coord, transform)
        }),
        json.emissive_texture.as_ref().map(Slot::of),
    ];
    // A geometry has two uv sets, which may come from any two of the file's sets.
    let sets = || slots.iter().flatten().map(|slot| slot.uv_set);
    let first = sets().min().unwrap_or(0);
    let uv_sets = [first, sets().find(|&set| set != first).unwrap_or(first)];
    let mut maps = [const { None }; 5];
    for (map, slot) in maps.iter_mut().zip(slots) {
        if let (Some(slot), Some(images)) = (slot, images) {
            *map = read_map(slot, slot.uv_set != first, root, images)?;
        }
    }

    let mut color = Vec4::from(pbr.base_color_factor.0).clamp(Vec4::ZERO, Vec4::ONE);
    let mut alpha =
        match (valid(&json.alpha_mode, "alphaMode")?, json.alpha_cutoff.unwrap_or_default().0) {
            (JsonAlpha::Opaque, _) | (JsonAlpha::Mask, ..=0.0) => AlphaMode::Opaque,
            (JsonAlpha::Mask, cutoff) => AlphaMode::Mask(cutoff),
            (JsonAlpha::Blend, _) => AlphaMode::Blend,
        };
    let ignores_map_alpha = alpha == AlphaMode::Opaque;
    color.w = if ignores_map_alpha { 1.0 } else { color.w };
    let transmission = extensions.and_then(|it| it.transmission.as_ref()).map_or(0.0, |it| {
        // Metal transmits nothing, but with a map only some of the surface may be metal.
        let metallic = if slots[1].is_some() { 0.0 } else { pbr.metallic_factor.0 };
        (it.transmission_factor.0 * (1.0 - metallic)).clamp(0.0, 1.0)
    });
    if transmission > 0.0 {
        (alpha, color.w) = (AlphaMode::Blend, color.w * (1.0 - (1.0 - GLASS_ALPHA) * transmission));
    }
    let surface = Surface {
        maps,
        specular: glossy.map(|it| Vec3::from(it.specular_factor.0).clamp(Vec3::ZERO, Vec3::ONE)),
        normal_scale: normal.map_or(1.0, |it| it.scale),
        occlusion_strength: occlusion.map_or(1.0, |it| it.strength.0),
        alpha,
        ignores_map_alpha,
        has_solid_parts: alpha == AlphaMode::Blend && color.w == 1.0,
        double_sided: json.double_sided,
        unlit,
        ..Surface::default()
    };
    let strength = extensions.and_then(|it| it.emissive_strength.as_ref());
    let strength = if unlit { 0.0 } else { strength.map_or(1.0, |it| it.emissive_strength.0) };
    let glow = Vec3::from(json.emissive_factor.0) * strength;
    let scales = vec2(surface.normal_scale, surface.occlusion_strength);
    let are_uvs_finite = slots.iter().flatten().all(|slot| slot.uv_transform.is_finite());
    if !(glow.is_finite() && color.is_finite() && scales.is_finite() && are_uvs_finite) {
        return Err(ModelError::NotFinite("one of its values"));
    }
    let instance = Instance {
        color: color.to_array(),
        emissive: glow.to_array(),
        metallic: pbr.metallic_factor.0.clamp(0.0, 1.0),
        roughness: pbr.roughness_factor.0.clamp(0.0, 1.0),
        ..Instance::at(Placement3d::IDENTITY)
    };
    Ok(MappedMaterial { material: Arc::new(Material { surface, instance }), uv_sets })
}

/// Returns `None` for a texture with no source, as when an unknown extension supplies the image.
fn read_map(
    Slot { texture, uv_transform, .. }: Slot,
    uses_second_uvs: bool,
    root: &Root,
    images: &[Option<Arc<Image>>],
) -> Result<Option<TextureMap>> {
    let texture = find(&root.textures, texture, "texture")?;
    if texture.source.value() == NO_SOURCE {
        return Ok(None);
    }
    let sampler = texture.sampler.map(|it| find(&root.samplers, it, "sampler")).transpose()?;
    let wrap = |mode| match mode {
        Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let wrap = sampler.map_or([Wrap::Repeat; 2], |it| [it.wrap_s, it.wrap_t].map(wrap));
    let filter = match sampler.and_then(|it| it.mag_filter) {
        Some(Checked::Valid(MagFilter::Nearest)) => Filter::Nearest,
        _ => Filter::Linear,
    };
    let image = find(images, texture.source, "image")?.clone();
    Ok(image.map(|image| TextureMap { image, wrap, filter, uses_second_uvs, uv_transform }))
}
