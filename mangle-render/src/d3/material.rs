//! What a surface is made of.

use std::sync::Arc;

use mangle_assets::Asset;
use mangle_core::prelude::*;

use crate::base::color::Color;
use crate::base::image::{Filter, Image};

/// How a [`Mesh`](crate::Mesh) meets light, in glTF's metallic-roughness terms.
///
/// Meshes that differ only in colour, glow, `metallic` and `roughness` are still drawn together.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// let gold = Material::new(Color::hex(0xffc356)).with_metallic(1.0).with_roughness(0.2);
/// let glass = Material::new(Color::hex(0xa0e0ff).with_alpha(0.3));
/// let lamp = Material::new(Color::BLACK).with_emissive(Color::YELLOW).with_emissive_strength(8.0);
///
/// let mut belt = Material::default().with_color_map("belt.png").with_tiling(vec2(8.0, 1.0));
/// belt.maps_mut().offset.x += 0.1;
/// ```
#[derive(Mangle, Clone, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Material {
    /// Its own colour; white at first.
    pub color: Color,
    /// 1 for bare metal, and 0, as at first, for all else.
    pub metallic: f32,
    /// From 0 for a mirror to 1 for chalk; 0.6 at first.
    pub roughness: f32,
    /// The colour it glows in; black at first. It lights nothing else.
    pub emissive: Color,
    /// What the glow is multiplied by; 1 at first.
    pub emissive_strength: f32,
    /// What its alpha does.
    pub alpha_mode: AlphaMode,
    /// Whether the backs of its triangles are drawn too.
    pub double_sided: bool,
    /// Whether it shows its colour whatever the light.
    pub unlit: bool,
    /// Whether only the edges of its triangles are drawn.
    pub wireframe: bool,
    /// Whether it casts shadows, as it does at first.
    pub casts_shadow: bool,
    /// Its images. Clones share them, which keeps a material small.
    pub maps: Option<Arc<MaterialMaps>>,
}

/// The images of a [`Material`]. Each multiplies the field that it is named for, and repeats.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct MaterialMaps {
    /// Colour and alpha.
    pub color: Option<Asset<Image>>,
    /// Roughness in green, and metal in blue.
    pub metallic_roughness: Option<Asset<Image>>,
    /// Bumps, with green towards the image's top.
    pub normal: Option<Asset<Image>>,
    /// In red, how much ambient and sky light arrives.
    pub occlusion: Option<Asset<Image>>,
    /// The glow.
    pub emissive: Option<Asset<Image>>,
    /// How steep the bumps are; 1 at first.
    pub normal_scale: f32,
    /// How often the images fit across and down; once at first.
    pub tiling: Vec2,
    /// How far into the images it starts, in fractions of their size.
    pub offset: Vec2,
    /// How they are read between their pixels.
    pub filter: Filter,
}

/// What the alpha of a [`Material`] does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum AlphaMode {
    /// That of maps and vertices is ignored. If the material's own colour has an alpha below 1,
    /// this acts as [`Blend`](Self::Blend).
    #[default]
    Opaque,
    /// There are holes wherever it is below this, as between leaves.
    Mask(f32),
    /// What is behind shows through.
    Blend,
}

macro_rules! map_setters {
    ($($method:ident => $field:ident),* $(,)?) => {$(
        #[doc = concat!("Sets the [`", stringify!($field), "`](MaterialMaps::", stringify!($field), ") map.")]
        #[must_use]
        pub fn $method(mut self, image: impl Into<Asset<Image>>) -> Self {
            self.maps_mut().$field = Some(image.into());
            self
        }
    )*};
}

impl Material {
    /// A plain, slightly glossy surface.
    pub const fn new(color: Color) -> Self {
        Self {
            color,
            metallic: 0.0,
            roughness: 0.6,
            emissive: Color::BLACK,
            emissive_strength: 1.0,
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
            wireframe: false,
            casts_shadow: true,
            maps: None,
        }
    }

    setters! {
        with_color => color: Color,
        with_metallic => metallic: f32,
        with_roughness => roughness: f32,
        with_emissive => emissive: Color,
        with_emissive_strength => emissive_strength: f32,
        with_alpha_mode => alpha_mode: AlphaMode,
        with_double_sided => double_sided: bool,
        with_unlit => unlit: bool,
        with_wireframe => wireframe: bool,
        with_casts_shadow => casts_shadow: bool,
    }

    map_setters! {
        with_color_map => color,
        with_metallic_roughness_map => metallic_roughness,
        with_normal_map => normal,
        with_occlusion_map => occlusion,
        with_emissive_map => emissive,
    }

    /// Sets its maps' [`tiling`](MaterialMaps::tiling).
    #[must_use]
    pub fn with_tiling(mut self, tiling: Vec2) -> Self {
        self.maps_mut().tiling = tiling;
        self
    }

    /// Sets its maps' [`filter`](MaterialMaps::filter).
    #[must_use]
    pub fn with_filter(mut self, filter: Filter) -> Self {
        self.maps_mut().filter = filter;
        self
    }

    /// Its maps, to change for this material alone.
    pub fn maps_mut(&mut self) -> &mut MaterialMaps {
        Arc::make_mut(self.maps.get_or_insert_default())
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::new(Color::WHITE)
    }
}

impl From<Color> for Material {
    fn from(color: Color) -> Self {
        Self::new(color)
    }
}

impl Default for MaterialMaps {
    fn default() -> Self {
        Self {
            color: None,
            metallic_roughness: None,
            normal: None,
            occlusion: None,
            emissive: None,
            normal_scale: 1.0,
            tiling: Vec2::ONE,
            offset: Vec2::ZERO,
            filter: Filter::Linear,
        }
    }
}
