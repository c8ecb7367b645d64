//! Lights and shadows in 2D.
//!
//! For each camera, the lights are added up in a light map, which the quad shader multiplies its
//! colours by. So lit and unlit quads still share a draw call.

pub(crate) mod gpu;
pub(crate) mod occluder;
mod shadows;

use std::f32::consts::TAU;

use mangle_assets::Asset;
use mangle_core::prelude::*;
use mangle_transform::{PlacedRows, Transform2d};

use self::gpu::{LightData, LightPass, new_pass};
use self::shadows::Edge;
use crate::base::{Color, Image, Rect};
use crate::canvas::Canvas;
use crate::canvas::cameras::View;
use crate::canvas::image_cache::LoadState;
use crate::canvas::quad_state::normal_map_bits;
use crate::d2::drawables::{Hidden, OnScreen};

/// Lights the world around the `Transform2d` beside it: all round, or in a cone along the
/// transform's x axis. The light adds to the [`AmbientLight2d`], and [`Occluder`](crate::Occluder)s
/// block it.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[derive(Mangle)]
/// struct Torch(Transform2d, Light2d);
/// #[derive(Mangle)]
/// struct Cave(AmbientLight2d);
///
/// let torch = Torch(Transform2d::IDENTITY, Light2d::new(200.0, Color::hex(0xffc080)).with_cone(1.0));
/// let cave = Cave(AmbientLight2d(Color::hex(0x181828)));
/// ```
#[derive(Mangle, Clone, Copy, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Light2d {
    /// The distance at which the light has faded to nothing. Defaults to 200.
    pub radius: f32,
    /// The colour at the centre; white by default.
    pub color: Color,
    /// Multiplies the colour. All lights together make a thing at most three times as bright.
    pub intensity: f32,
    /// The whole angle of the cone, in radians. Its outer third fades. Defaults to a full turn.
    #[cfg_attr(feature = "scene", serde(with = "crate::base::serialization::angle"))]
    pub cone: f32,
    /// The radius of the lamp itself. A larger lamp casts softer shadows. Defaults to 4.
    pub softness: f32,
    /// Whether occluders block the light, as they do by default.
    pub shadows: bool,
}

impl Default for Light2d {
    fn default() -> Self {
        Self::new(200.0, Color::WHITE)
    }
}

impl Light2d {
    /// A light that shines all round.
    pub const fn new(radius: f32, color: Color) -> Self {
        Self { radius, color, intensity: 1.0, cone: TAU, softness: 4.0, shadows: true }
    }

    setters! {
        with_intensity => intensity: f32,
        with_cone => cone: f32,
        with_softness => softness: f32,
        with_shadows => shadows: bool,
    }
}

/// The light that reaches all of the 2D world, shadows included. It needs no transform. Several
/// multiply, and with none the world has its own colours.
#[derive(Mangle, Clone, Copy, Debug, Default, PartialEq)]
#[mangle(leaf)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(transparent))]
pub struct AmbientLight2d(pub Color);

/// A marker that keeps 2D light and darkness off the struct, its parts and a row's descendants. The
/// screen layer, and whatever is added or multiplied, are always unlit.
#[derive(Mangle, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unlit;

#[cfg(feature = "scene")]
crate::base::serialization::as_variant!(Unlit);

/// Gives relief to the `Sprite` beside it, under each [`Light2d`].
///
/// The image has the size and the layout of the sprite's own, at most 2,048 pixels a side. Red is
/// how far the surface faces right, and green how far it faces up.
#[derive(Mangle, Clone, Debug, PartialEq)]
#[mangle(leaf)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(transparent))]
pub struct NormalMap(pub Asset<Image>);

/// Returns the bits of a quad's state for an image and its normal map.
type FindNormalMap = fn(&mut Canvas, &Asset<Image>, &NormalMap) -> Option<u32>;

/// This frame's lights, and the edges that block them.
#[derive(Default)]
pub(crate) struct Lighting {
    lights: Vec<LightData>,
    pub(crate) ambient: Option<Color>,
    edges: Vec<Edge>,
    /// The bounds of the lights that cast shadows.
    shadowed: Option<Rect>,
    pub(crate) has_normal_maps: bool,
    /// Lights set these two, so that only a game that has a light links their code.
    pub(crate) new_pass: Option<fn() -> Box<dyn LightPass>>,
    pub(crate) find_normal_map: Option<FindNormalMap>,
}

impl Lighting {
    pub(crate) fn begin_frame(&mut self) {
        self.lights.clear();
        self.edges.clear();
        (self.ambient, self.shadowed, self.has_normal_maps, self.new_pass) = Default::default();
    }
}

fn find_normal_map(
    canvas: &mut Canvas,
    image: &Asset<Image>,
    NormalMap(normals): &NormalMap,
) -> Option<u32> {
    let slots = [image, normals].map(|it| canvas.images.get(it, &canvas.assets));
    let [LoadState::Ready(image_slot), LoadState::Ready(normals_slot)] = slots else {
        return None;
    };
    let bits = normal_map_bits(&image_slot, &normals_slot);
    canvas.lighting.has_normal_maps |= bits.is_some();
    if bits.is_none() {
        let (image, normals) = (image.path(), normals.path());
        canvas.warnings.once(format_args!(
            "the normal map {normals} needs the size of {image}, at most 2048 a side"
        ));
    }
    bits
}

#[system(optional, stage = Render)]
pub(crate) fn read_ambient_light(
    light: &AmbientLight2d,
    _: Without<Hidden>,
    #[owner] owner_hidden: Option<&Hidden>,
    row: AnyHandle,
    #[extra] canvas: &mut Canvas,
) {
    if !canvas.is_visible(row, owner_hidden) {
        return;
    }
    let lighting = &mut canvas.lighting;
    lighting.ambient = Some(lighting.ambient.unwrap_or(Color::WHITE) * light.0);
    lighting.new_pass = Some(new_pass);
}

#[system(optional, stage = Render)]
pub(crate) fn read_light(
    #[exhaustive] light: &Light2d,
    transform: &Transform2d,
    _: Without<Hidden>,
    _: Without<OnScreen>,
    #[owner] owner: Option<&Transform2d>,
    #[owner] owner_hidden: Option<&Hidden>,
    #[owner] owner_on_screen: Option<&OnScreen>,
    row: AnyHandle,
    #[extra] placed: &PlacedRows<Transform2d>,
    #[extra] canvas: &mut Canvas,
) {
    canvas.lighting.find_normal_map = Some(find_normal_map);
    if !canvas.is_in_world(row, owner_hidden, owner_on_screen) {
        return;
    }
    let Some(data) = LightData::new(light, placed.world(transform, owner, row)) else { return };
    let (position, radius) = data.position_and_radius();
    let bounds = Rect::around(position, Vec2::splat(2.0 * radius));
    let shows = |(view, area): (&View, Rect)| view.is_lit && area.overlaps(bounds);
    if canvas.cameras.all_views().zip(canvas.visible_each()).any(shows) {
        let lighting = &mut canvas.lighting;
        lighting.lights.push(data);
        lighting.new_pass = Some(new_pass);
        if light.shadows {
            lighting.shadowed = Some(lighting.shadowed.map_or(bounds, |it| it.union(bounds)));
        }
    }
}
