//! Materials and their texture maps.

use std::sync::Arc;

use mangle_assets::Asset;
use mangle_core::prelude::*;

use crate::base::{Color, Filter, Image};

/// How a [`Mesh`](crate::Mesh) responds to light, in glTF's metallic-roughness model.
///
/// Meshes that differ only in colour, emission, `metallic` and `roughness` are still batched.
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
    /// The base colour. Defaults to white.
    pub color: Color,
    /// 1 for bare metal, and 0 (the default) for anything else.
    pub metallic: f32,
    /// From 0 for a mirror to 1 for chalk. Defaults to 0.6.
    pub roughness: f32,
    /// The emitted colour, which doesn't light other surfaces. Defaults to black.
    pub emissive: Color,
    /// The factor that multiplies `emissive`. Defaults to 1.
    pub emissive_strength: f32,
    /// How alpha is interpreted.
    pub alpha_mode: AlphaMode,
    /// Whether back faces are drawn too.
    pub double_sided: bool,
    /// Whether the colour is shown as is, ignoring lights.
    pub unlit: bool,
    /// Whether only the edges of triangles are drawn.
    pub wireframe: bool,
    /// Whether the mesh casts shadows. Defaults to true.
    pub casts_shadow: bool,
    /// The texture maps. They are shared between clones, which keeps a material small.
    pub maps: Option<Arc<MaterialMaps>>,
}

/// The texture maps of a [`Material`]. Each map repeats, and multiplies the field of the same name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct MaterialMaps {
    /// Colour and alpha.
    pub color: Option<Asset<Image>>,
    /// Roughness in green, and metal in blue.
    pub metallic_roughness: Option<Asset<Image>>,
    /// A tangent-space normal map, with green pointing towards the image's top.
    pub normal: Option<Asset<Image>>,
    /// Ambient occlusion in red: how much ambient and sky light reaches the surface.
    pub occlusion: Option<Asset<Image>>,
    /// The emitted colour.
    pub emissive: Option<Asset<Image>>,
    /// The strength of the normal map. Defaults to 1.
    pub normal_scale: f32,
    /// How many times the maps repeat along u and v. Defaults to once.
    pub tiling: Vec2,
    /// The offset of the texture coordinates, in fractions of the image's size.
    pub offset: Vec2,
    /// The texture filter.
    pub filter: Filter,
}

/// How the alpha of a [`Material`] is interpreted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum AlphaMode {
    /// The alpha of maps and vertices is ignored. If the material's `color` has an alpha below 1,
    /// the whole surface is blended by that alpha.
    #[default]
    Opaque,
    /// Pixels whose alpha is below this cutoff are discarded, as for foliage.
    Mask(f32),
    /// The surface is blended over whatever is behind it.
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

    /// Sets the maps' [`tiling`](MaterialMaps::tiling).
    #[must_use]
    pub fn with_tiling(mut self, tiling: Vec2) -> Self {
        self.maps_mut().tiling = tiling;
        self
    }

    /// Sets the maps' [`filter`](MaterialMaps::filter).
    #[must_use]
    pub fn with_filter(mut self, filter: Filter) -> Self {
        self.maps_mut().filter = filter;
        self
    }

    /// The maps, for editing. They are copied on write, so other materials don't change.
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
