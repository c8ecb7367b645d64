//! Turns the materials of FBX and MTL into the nearest metallic-roughness ones.

use std::rc::Rc;
use std::sync::Arc;

use mangle_assets::Loader;
use mangle_core::prelude::*;
use mangle_transform::Placement3d;
use rustc_hash::FxHashMap;
use ufbx::{MaterialMap, ShaderType, Texture, WrapMode};

use super::affine;
use super::images::{Images, Packing};
use crate::base::{Filter, Image};
use crate::d3::frame::{Instance, Surface, TextureMap};
use crate::d3::material::AlphaMode;
use crate::d3::model_file::error::Result;
use crate::d3::model_file::parts::Material;
use crate::gpu::Wrap;

pub(super) struct MappedMaterial {
    pub(super) material: Arc<Material>,
    /// The names of the sets to load as a geometry's `uvs` and `second_uvs`.
    pub(super) uv_sets: [Option<String>; 2],
}

pub(super) struct Materials<'a> {
    /// If `None`, materials get no texture maps.
    images: Option<Images<'a>>,
    known: FxHashMap<Option<u32>, Rc<MappedMaterial>>,
}

/// A texture, and its image.
type Slot<'t> = Option<(&'t Texture, Arc<Image>)>;

impl<'a> Materials<'a> {
    pub(super) fn new(loader: Option<&'a mut Loader>) -> Self {
        Self { images: loader.map(Images::new), known: FxHashMap::default() }
    }

    pub(super) fn get(&mut self, source: Option<&ufbx::Material>) -> Result<Rc<MappedMaterial>> {
        let key = source.map(|it| it.element.typed_id);
        if !self.known.contains_key(&key) {
            // Neither format has a flag for this, and their editors show both sides.
            let surface = Surface { double_sided: true, ..Surface::default() };
            let instance = Instance {
                color: [GREY, GREY, GREY, 1.0],
                roughness: 0.5,
                ..Instance::at(Placement3d::IDENTITY)
            };
            let mut material = Material { surface, instance };
            let uv_sets = match source {
                Some(source) => self.read(source, &mut material)?,
                None => [Some(String::new()), None],
            };
            self.known
                .insert(key, Rc::new(MappedMaterial { material: Arc::new(material), uv_sets }));
        }
        Ok(Rc::clone(&self.known[&key]))
    }

    /// Fills in `material`, and returns the names of its uv sets.
    fn read(
        &mut self,
        source: &ufbx::Material,
        Material { surface, instance }: &mut Material,
    ) -> Result<[Option<String>; 2]> {
        let (pbr, fbx) = (&source.pbr, &source.fbx);
        let opacity =
            self.slot(&[&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor])?;
        let (color, is_cut_out) =
            (self.slot(&[&pbr.base_color, &fbx.diffuse_color])?, opacity.is_some());
        // In a Phong material, the map in the place of roughness holds shininess.
        let is_phong =
            !source.features.pbr.enabled && source.shader_type != ShaderType::BlenderPhong;
        let (roughness, packing) = match self.slot(&[&pbr.roughness])? {
            Some(slot) if !is_phong => (Some(slot), Packing::RoughnessAndMetalness),
            roughness => match roughness.or(self.slot(&[&pbr.glossiness])?) {
                Some(slot) => (Some(slot), Packing::GlossinessAndMetalness),
                None => (None, Packing::RoughnessAndMetalness),
            },
        };
        let metalness = self.slot(&[&pbr.metalness])?;
        // The same key may name a grey height map, which isn't read.
        let normal = self
            .slot(&[&pbr.normal_map, &fbx.normal_map, &fbx.bump])?
            .filter(|(_, image)| !is_grey(image));
        let emission = self.slot(&[&pbr.emission_color])?;

        // A texture replaces the value that it is connected to.
        let value = |slot: &Slot<'_>, map, default| {
            if slot.is_some() { Vec3::ONE } else { rgb(map, default) }
        };
        let alpha = if is_cut_out { 1.0 } else { alpha_of(source) };
        instance.color = value(&color, &pbr.base_color, GREY).min(Vec3::ONE).extend(alpha).into();
        instance.roughness = value(&roughness, &pbr.roughness, 0.5).x.min(1.0);
        instance.metallic = value(&metalness, &pbr.metalness, 0.0).x.min(1.0);
        instance.emissive =
            (value(&emission, &pbr.emission_color, 0.0) * rgb(&pbr.emission_factor, 1.0).x).into();

        let color =
            if is_cut_out { self.pack(Packing::ColorAndOpacity, [color, opacity])? } else { color };
        let is_see_through =
            |slot: &(_, Arc<Image>)| slot.1.pixels().iter().any(|it| it[3] < u8::MAX);
        surface.has_solid_parts = is_cut_out && color.as_ref().is_some_and(is_see_through);
        surface.ignores_map_alpha = !surface.has_solid_parts;
        if surface.has_solid_parts || alpha < 1.0 {
            surface.alpha = AlphaMode::Blend;
        }

        let slots = [
            color,
            self.pack(packing, [roughness, metalness])?,
            normal,
            self.slot(&[&pbr.ambient_occlusion])?,
            emission,
        ];
        let sets = || slots.iter().flatten().map(|(texture, _)| &*texture.uv_set);
        let first = sets().next().unwrap_or_default();
        surface.maps =
            slots.each_ref().map(|slot| slot.as_ref().map(|it| map(it, it.0.uv_set != first)));
        Ok([Some(first), sets().find(|&set| set != first)].map(|set| set.map(Into::into)))
    }

    /// The first image that one of `maps` has.
    fn slot<'t>(&mut self, maps: &[&'t MaterialMap]) -> Result<Slot<'t>> {
        let Some(images) = &mut self.images else { return Ok(None) };
        // A layered or procedural texture is stood in for by its first file.
        let mut files = maps.iter().flat_map(|map| &map.texture).flat_map(|it| &it.file_textures);
        let Some(texture) = files.find(|it| it.has_file) else { return Ok(None) };
        Ok(images.get(texture)?.map(|image| (texture, image)))
    }

    fn pack<'t>(&mut self, packing: Packing, slots: [Slot<'t>; 2]) -> Result<Slot<'t>> {
        let Some(((texture, _), images)) = slots.iter().flatten().next().zip(self.images.as_mut())
        else {
            return Ok(None);
        };
        let pair = slots.each_ref().map(|slot| slot.as_ref().map(|it| Arc::clone(&it.1)));
        Ok(Some((
            texture,
            match &pair {
                // One image for both is already packed.
                [Some(a), Some(b)]
                    if Arc::ptr_eq(a, b) && packing != Packing::GlossinessAndMetalness =>
                {
                    Arc::clone(a)
                }
                _ => images.pack(packing, &pair)?,
            },
        )))
    }
}

/// The colour that editors give a mesh with no material.
const GREY: f32 = 0.8;

/// A map's constant value, which is never negative.
fn rgb(map: &MaterialMap, default: f32) -> Vec3 {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    let value = if map.value_components == 1 {
        Vec3::splat(x as f32)
    } else {
        vec3(x as f32, y as f32, z as f32)
    };
    if map.has_value && value.is_finite() { value.max(Vec3::ZERO) } else { Vec3::splat(default) }
}

fn alpha_of(ufbx::Material { element, pbr, fbx, .. }: &ufbx::Material) -> f32 {
    let opacity = ufbx::find_prop(&element.props, "Opacity").map(|it| it.value_vec4.x as f32);
    // Exporters disagree on the two transparency values, so a stated opacity comes first.
    let alpha = match opacity.filter(|it| it.is_finite()) {
        _ if pbr.opacity.has_value => rgb(&pbr.opacity, 1.0).x,
        Some(opacity) => opacity,
        None => {
            1.0 - rgb(&fbx.transparency_factor, 0.0).x
                * rgb(&fbx.transparency_color, 1.0).max_element()
        }
    };
    // Some exporters write an opaque material as wholly transparent.
    if alpha > 0.0 { alpha.min(1.0) } else { 1.0 }
}

fn is_grey(image: &Image) -> bool {
    let step = image.pixels().len() / 1024 + 1;
    image.pixels().iter().step_by(step).all(|&[r, _, b, _]| r.abs_diff(b) < 16)
}

fn map((texture, image): &(&Texture, Arc<Image>), uses_second_uvs: bool) -> TextureMap {
    let wrap = |mode| if mode == WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat };
    let Affine3A { matrix3, translation } = affine(&texture.texture_to_uv);
    let mut stored = Affine2::from_cols(matrix3.x_axis.xy(), matrix3.y_axis.xy(), translation.xy());
    // MTL has options for the scale and the offset.
    let option = |name| {
        ufbx::find_prop(&texture.element.props, name)
            .map(|it| vec2(it.value_vec4.x as f32, it.value_vec4.y as f32))
    };
    stored *= Affine2::from_scale_angle_translation(
        option("s").unwrap_or(Vec2::ONE),
        0.0,
        option("o").unwrap_or_default(),
    );
    // The geometry's v is flipped.
    let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
    TextureMap {
        wrap: [texture.wrap_u, texture.wrap_v].map(wrap),
        uses_second_uvs,
        uv_transform: if stored.is_finite() { flip * stored * flip } else { Affine2::IDENTITY },
        ..TextureMap::new(Arc::clone(image), Filter::Linear)
    }
}
