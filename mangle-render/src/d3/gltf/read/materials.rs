//! Reads materials, with their textures and samplers.

use std::sync::Arc;

use gltf::json::material::AlphaMode as JsonAlpha;
use gltf::json::texture::{MagFilter, Texture, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Root};
use mangle_core::prelude::*;
use mangle_transform::Placement3d;

use super::{GltfError, Result, find, valid};
use crate::base::{Filter, Image};
use crate::d3::frame::{Instance, Surface, TextureMap};
use crate::d3::gltf::Material;
use crate::d3::material::AlphaMode;
use crate::gpu::Wrap;

type Images<'a> = Option<&'a [Option<Arc<Image>>]>;

/// If `images` is `None`, the material gets no texture maps.
pub(super) fn read(
    json: &json::Material,
    root: &Root,
    images: Images<'_>,
) -> Result<Arc<Material>> {
    let pbr = &json.pbr_metallic_roughness;
    let (normal, occlusion) = (json.normal_texture.as_ref(), json.occlusion_texture.as_ref());
    let infos = [&pbr.base_color_texture, &pbr.metallic_roughness_texture, &json.emissive_texture];
    let transforms =
        infos.map(|info| info.as_ref()?.extensions.as_ref()?.texture_transform.as_ref());
    let [color, metallic_roughness, emissive] = [0, 1, 2].map(|at| {
        let set = transforms[at].and_then(|transform| transform.tex_coord);
        infos[at].as_ref().map(|info| (info.index, set.unwrap_or(info.tex_coord)))
    });
    let slots = [
        color,
        metallic_roughness,
        normal.map(|it| (it.index, it.tex_coord)),
        occlusion.map(|it| (it.index, it.tex_coord)),
        emissive,
    ];
    // A geometry has two uv sets, which may come from any two of the file's sets.
    let sets = || slots.iter().flatten().map(|&(_, set)| set);
    let first = sets().min().unwrap_or(0);
    let uv_sets = [first, sets().find(|&set| set != first).unwrap_or(first)];
    let mut maps = [const { None }; 5];
    for (map, slot) in maps.iter_mut().zip(slots) {
        if let (Some((texture, set)), Some(images)) = (slot, images) {
            *map = read_map(texture, set != first, root, images)?;
        }
    }

    let alpha = match valid(&json.alpha_mode, "alphaMode")? {
        JsonAlpha::Opaque => AlphaMode::Opaque,
        JsonAlpha::Mask => AlphaMode::Mask(json.alpha_cutoff.unwrap_or_default().0),
        JsonAlpha::Blend => AlphaMode::Blend,
    };
    let extensions = json.extensions.as_ref();
    let strength = extensions.and_then(|it| it.emissive_strength.as_ref());
    let uv_transform = transforms.into_iter().flatten().next().map_or(Affine2::IDENTITY, |it| {
        Affine2::from_scale_angle_translation(it.scale.0.into(), -it.rotation.0, it.offset.0.into())
    });
    let surface = Surface {
        maps,
        normal_scale: normal.map_or(1.0, |it| it.scale),
        occlusion_strength: occlusion.map_or(1.0, |it| it.strength.0),
        uv_transform,
        alpha,
        double_sided: json.double_sided,
        unlit: extensions.is_some_and(|it| it.unlit.is_some()),
        ..Surface::default()
    };
    let color = Vec4::from(pbr.base_color_factor.0).clamp(Vec4::ZERO, Vec4::ONE);
    let glow =
        Vec3::from(json.emissive_factor.0) * strength.map_or(1.0, |it| it.emissive_strength.0);
    let scales = vec2(surface.normal_scale, surface.occlusion_strength);
    if !(glow.is_finite() && uv_transform.is_finite() && scales.is_finite()) {
        return Err(GltfError::NotFinite("one of its values"));
    }
    let instance = Instance {
        color: if alpha == AlphaMode::Opaque { color.with_w(1.0) } else { color }.to_array(),
        emissive: glow.to_array(),
        metallic: pbr.metallic_factor.0.clamp(0.0, 1.0),
        roughness: pbr.roughness_factor.0.clamp(0.0, 1.0),
        ..Instance::at(Placement3d::IDENTITY)
    };
    Ok(Arc::new(Material { surface, instance, uv_sets }))
}

/// Returns `None` for a texture with no source, as when only an extension supplies the image.
fn read_map(
    texture: Index<Texture>,
    uses_second_uvs: bool,
    root: &Root,
    images: &[Option<Arc<Image>>],
) -> Result<Option<TextureMap>> {
    /// The `gltf` crate's sentinel for a missing source.
    const NO_SOURCE: usize = u32::MAX as usize;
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
    Ok(image.map(|image| TextureMap { image, wrap, filter, uses_second_uvs }))
}
