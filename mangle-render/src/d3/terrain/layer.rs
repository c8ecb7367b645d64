//! Terrain colours, chosen by height and slope.

use mangle_core::prelude::*;

use super::Terrain;
use super::splat_map::FULL;
use crate::base::Color;

/// A colour for the areas of a [`Terrain`] that are within all of the layer's height and slope
/// limits. Each layer is blended over the earlier layers, and the first over white.
///
/// ```
/// use mangle_render::prelude::*;
///
/// let snow = TerrainLayer::new(Color::WHITE).with_above(40.0).with_flatter_than(1.0).with_fade(3.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct TerrainLayer {
    /// The colour. With an alpha below 1, the earlier layers show through.
    pub color: Color,
    /// The minimum height.
    pub above: Option<f32>,
    /// The maximum height.
    pub below: Option<f32>,
    /// The minimum slope, as rise over run: 1 is 45°.
    pub steeper_than: Option<f32>,
    /// The maximum slope.
    pub flatter_than: Option<f32>,
    /// The range of heights over which the layer fades in and out. Defaults to 1.
    pub fade: f32,
    /// From 0 to 1: how much noise varies the colour and the edges. Defaults to 0.3.
    pub mottling: f32,
    /// Whether the layer ignores its limits, and shows only where [painted](Terrain::paint).
    pub painted_only: bool,
}

/// The range of slopes over which a layer fades in and out.
const SLOPE_BLEND: f32 = 0.25;

impl TerrainLayer {
    /// A layer with no height or slope limits.
    pub const fn new(color: Color) -> Self {
        Self {
            color,
            above: None,
            below: None,
            steeper_than: None,
            flatter_than: None,
            fade: 1.0,
            mottling: 0.3,
            painted_only: false,
        }
    }

    setters! {
        with_above => above: f32 as Some,
        with_below => below: f32 as Some,
        with_steeper_than => steeper_than: f32 as Some,
        with_flatter_than => flatter_than: f32 as Some,
        with_fade => fade: f32,
        with_mottling => mottling: f32,
        with_painted_only => painted_only: bool,
    }

    /// Grass, with rock on steep slopes.
    pub(super) fn defaults() -> Vec<Self> {
        vec![
            Self::new(Color::hex(0x5c8a3c)),
            Self::new(Color::hex(0x7d766e)).with_steeper_than(0.8),
        ]
    }

    fn shade(&self, noise: f32) -> Vec3 {
        self.color.to_linear().xyz() * (1.0 + noise)
    }

    /// The layer's opacity at a point. `noise` shifts the edges.
    fn coverage(&self, height: f32, slope: f32, noise: f32) -> f32 {
        let fade = |past: Option<f32>, width: f32| {
            let fraction = past.map_or(1.0, |past| past / width.max(1e-6) + 0.5 + noise);
            let fraction = fraction.clamp(0.0, 1.0);
            fraction * fraction * (3.0 - 2.0 * fraction)
        };
        let coverage = fade(self.above.map(|edge| height - edge), self.fade)
            * fade(self.below.map(|edge| edge - height), self.fade)
            * fade(self.steeper_than.map(|edge| slope - edge), SLOPE_BLEND)
            * fade(self.flatter_than.map(|edge| edge - slope), SLOPE_BLEND);
        coverage * self.color.a.clamp(0.0, 1.0)
    }
}

impl Default for TerrainLayer {
    fn default() -> Self {
        Self::new(Color::WHITE)
    }
}

/// The linear colour of one grid point.
pub(super) fn vertex_color(terrain: &Terrain, point: UVec2, height: f32, slope: f32) -> Vec4 {
    let Terrain { layers, splat_map, .. } = terrain;
    let unpainted = unpainted_color(layers, point, height, slope);
    let changes = splat_map.at(point).filter_map(|(index, weight)| {
        let layer = layers.get(usize::from(index))?;
        let noise = value_noise(point, index.into()) * layer.mottling.clamp(0.0, 1.0);
        let coverage = f32::from(weight) / f32::from(FULL) * layer.color.a.clamp(0.0, 1.0);
        Some((layer.shade(noise) - unpainted) * coverage)
    });
    (unpainted + changes.sum::<Vec3>()).extend(1.0)
}

fn unpainted_color(layers: &[TerrainLayer], point: UVec2, height: f32, slope: f32) -> Vec3 {
    let mut painted = Vec3::ONE;
    for (seed, layer) in (0..).zip(layers).filter(|(_, layer)| !layer.painted_only) {
        let mottling = layer.mottling.clamp(0.0, 1.0);
        // Skip the costly noise if no value of it could make the layer visible here.
        if layer.coverage(height, slope, mottling * 2.0) == 0.0 {
            continue;
        }
        let noise = value_noise(point, seed) * mottling;
        let coverage = layer.coverage(height, slope, noise * 2.0);
        if coverage > 0.0 {
            painted = painted.lerp(layer.shade(noise), coverage);
        }
    }
    painted
}

/// Three octaves of value noise, from -1 to 1.
fn value_noise(point: UVec2, seed: u32) -> f32 {
    let octave = |period: u32| {
        let random = |x: u32, y: u32| {
            let corner = point / period + uvec2(x, y);
            let mixed = (corner.x | corner.y << 12 | period << 24) ^ seed.wrapping_mul(0x9e37_79b9);
            let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d);
            let mixed = (mixed ^ mixed >> 12).wrapping_mul(0x297a_2d39);
            (mixed >> 16) as f32 / 32_768.0 - 1.0
        };
        let fraction = (point % period).as_vec2() / period as f32;
        let Vec2 { x, y } = fraction * fraction * (3.0 - 2.0 * fraction);
        let line = |line| random(0, line) * (1.0 - x) + random(1, line) * x;
        line(0) * (1.0 - y) + line(1) * y
    };
    0.45 * octave(13) + 0.35 * octave(5) + 0.2 * octave(2)
}
