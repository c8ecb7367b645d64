//! Colour by height and slope.

use mangle_core::prelude::*;

use super::splat_map::{Coats, FULL};
use crate::base::color::Color;

/// A colour for the parts of a [`Terrain`](crate::Terrain) that pass all its tests. Each layer is
/// painted over those before it, and the first over white.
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
    /// Its colour. With an alpha below 1, the earlier layers show through.
    pub color: Color,
    /// The height where it begins.
    pub above: Option<f32>,
    /// The height where it ends.
    pub below: Option<f32>,
    /// The slope where it begins, as rise over run: 1 is 45°.
    pub steeper_than: Option<f32>,
    /// The slope where it ends.
    pub flatter_than: Option<f32>,
    /// Over how much height it fades in and out; 1 at first.
    pub fade: f32,
    /// From 0 to 1: how patchy its colour is, and how ragged its edges; 0.3 at first.
    pub mottling: f32,
    /// Whether it shows only where it is [painted](crate::Terrain::paint), whatever its tests say.
    pub painted_only: bool,
}

/// Over how much slope a layer fades.
const SLOPE_BLEND: f32 = 0.25;

impl TerrainLayer {
    /// One that covers everything.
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

    /// Grass, with rock where it is steep.
    pub(super) fn defaults() -> Vec<Self> {
        vec![
            Self::new(Color::hex(0x5c8a3c)),
            Self::new(Color::hex(0x7d766e)).with_steeper_than(0.8),
        ]
    }

    fn shade(&self, patch: f32) -> Vec3 {
        self.color.to_linear().xyz() * (1.0 + patch)
    }

    fn cover(&self, height: f32, slope: f32, patch: f32) -> f32 {
        let fade = |past: Option<f32>, width: f32| {
            let part = past.map_or(1.0, |past| past / width.max(1e-6) + 0.5 + patch);
            let part = part.clamp(0.0, 1.0);
            part * part * (3.0 - 2.0 * part)
        };
        let cover = fade(self.above.map(|edge| height - edge), self.fade)
            * fade(self.below.map(|edge| edge - height), self.fade)
            * fade(self.steeper_than.map(|edge| slope - edge), SLOPE_BLEND)
            * fade(self.flatter_than.map(|edge| edge - slope), SLOPE_BLEND);
        cover * self.color.a.clamp(0.0, 1.0)
    }
}

impl Default for TerrainLayer {
    fn default() -> Self {
        Self::new(Color::WHITE)
    }
}

/// The linear colour of one point.
pub(super) fn paint(
    (layers, coats): (&[TerrainLayer], &Coats),
    point: UVec2,
    height: f32,
    slope: f32,
) -> Vec4 {
    let natural = by_rules(layers, point, height, slope);
    let changes = coats.at(point).filter_map(|(index, weight)| {
        let layer = layers.get(usize::from(index))?;
        let patch = patchiness(point, index.into()) * layer.mottling.clamp(0.0, 1.0);
        let cover = f32::from(weight) / f32::from(FULL) * layer.color.a.clamp(0.0, 1.0);
        Some((layer.shade(patch) - natural) * cover)
    });
    (natural + changes.sum::<Vec3>()).extend(1.0)
}

fn by_rules(layers: &[TerrainLayer], point: UVec2, height: f32, slope: f32) -> Vec3 {
    let mut painted = Vec3::ONE;
    for (seed, layer) in (0..).zip(layers).filter(|(_, layer)| !layer.painted_only) {
        let mottling = layer.mottling.clamp(0.0, 1.0);
        // The noise is most of the work, and most layers are far from most points.
        if layer.cover(height, slope, mottling * 2.0) == 0.0 {
            continue;
        }
        let patch = patchiness(point, seed) * mottling;
        let cover = layer.cover(height, slope, patch * 2.0);
        if cover > 0.0 {
            painted = painted.lerp(layer.shade(patch), cover);
        }
    }
    painted
}

/// Smooth noise from -1 to 1, in blotches of a few sizes.
fn patchiness(point: UVec2, seed: u32) -> f32 {
    let octave = |period: u32| {
        let random = |x: u32, y: u32| {
            let corner = point / period + uvec2(x, y);
            let mixed = (corner.x | corner.y << 12 | period << 24) ^ seed.wrapping_mul(0x9e37_79b9);
            let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d);
            let mixed = (mixed ^ mixed >> 12).wrapping_mul(0x297a_2d39);
            (mixed >> 16) as f32 / 32_768.0 - 1.0
        };
        let part = (point % period).as_vec2() / period as f32;
        let Vec2 { x, y } = part * part * (3.0 - 2.0 * part);
        let line = |line| random(0, line) * (1.0 - x) + random(1, line) * x;
        line(0) * (1.0 - y) + line(1) * y
    };
    0.45 * octave(13) + 0.35 * octave(5) + 0.2 * octave(2)
}
