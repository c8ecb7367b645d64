//! The splat map: each painted layer's weight at each point.

use std::collections::BTreeMap;
use std::sync::Arc;

use mangle_core::prelude::*;

use super::brush::Disc;
use super::grid::{Grid, points_in, to_other_grid};

/// The weight of a layer that fully covers a point. A point's weights sum to at most this.
pub(super) const FULL: u8 = u8::MAX;

/// The non-zero weights, keyed by `(y, x, layer)`.
#[derive(Clone, Default, PartialEq)]
pub(super) struct SplatMap(pub(super) Arc<BTreeMap<(u32, u32, u8), u8>>);

/// One application of the paint brush.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub(super) struct Dab {
    pub(super) at: Vec2,
    pub(super) radius: f32,
    pub(super) layer: Option<u8>,
    pub(super) amount: f32,
}

impl SplatMap {
    /// Resamples the paint to a grid of another size, by nearest neighbour.
    pub(super) fn resampled(&self, from: UVec2, to: UVec2) -> Self {
        let points = points_in(UVec2::ZERO, to - 1).take_while(|_| !self.0.is_empty());
        let weights = points.flat_map(|point| {
            let nearest = self.at(to_other_grid(point, to, from).round().as_uvec2());
            nearest.map(move |(layer, weight)| ((point.y, point.x, layer), weight))
        });
        Self(Arc::new(weights.collect()))
    }

    /// The `(layer, weight)` pairs at a point.
    pub(super) fn at(&self, UVec2 { x, y }: UVec2) -> impl Iterator<Item = (u8, u8)> {
        self.0.range((y, x, 0)..=(y, x, u8::MAX)).map(|(&(.., layer), &weight)| (layer, weight))
    }

    /// Adds weight to the dab's layer at the expense of the others, or with no layer reduces all
    /// weights. Returns the corners of the affected rectangle of points.
    pub(super) fn paint(&mut self, grid: &Grid, dab: Dab) -> Option<[UVec2; 2]> {
        let Dab { at, radius, layer, amount } = dab;
        let disc = Disc { at, radius };
        let [first, last] = disc.bounds(grid).filter(|_| amount.is_finite())?;
        for point in points_in(first, last) {
            let step = (amount * disc.weight(grid.position(point)) * f32::from(FULL)).round() as u8;
            if step > 0 {
                self.add(point, layer, step);
            }
        }
        Some([first, last])
    }

    fn add(&mut self, point: UVec2, layer: Option<u8>, step: u8) {
        let (own, others): (Vec<_>, Vec<_>) = self.at(point).partition(|it| Some(it.0) == layer);
        let own = own.first().map_or(0, |it| it.1).saturating_add(step);
        let total: u32 = others.iter().map(|it| u32::from(it.1)).sum();
        let room = match layer {
            Some(_) => total.min(u32::from(FULL - own)),
            None => total.saturating_sub(step.into()),
        };
        let shrunk = others.iter().map(|it| (it.0, (u32::from(it.1) * room / total) as u8));
        let weights = Arc::make_mut(&mut self.0);
        for (layer, weight) in shrunk.chain(layer.map(|layer| (layer, own))) {
            match weight {
                0 => weights.remove(&(point.y, point.x, layer)),
                _ => weights.insert((point.y, point.x, layer), weight),
            };
        }
    }
}
