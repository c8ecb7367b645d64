//! Stores sculpting and paint compactly, as runs of values at adjacent points along x.

use std::collections::BTreeMap;
use std::sync::Arc;

use mangle_core::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Terrain;
use super::grid::points_in;
use super::offsets::{HeightOffsets, MAX_OFFSET};
use super::splat_map::{FULL, SplatMap};
use super::stored::StoredError;

/// Groups values, given row by row, into runs. Each run comes with its first point.
fn into_runs<T>(values: impl IntoIterator<Item = (UVec2, T)>) -> Vec<(UVec2, Vec<T>)> {
    let mut runs = Vec::<(UVec2, Vec<T>)>::new();
    for (point, value) in values {
        match runs.last_mut() {
            Some((from, run)) if *from + uvec2(run.len() as u32, 0) == point => run.push(value),
            _ => runs.push((point, vec![value])),
        }
    }
    runs
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Run", deny_unknown_fields)]
pub(super) struct OffsetRun {
    from: UVec2,
    #[serde(rename = "rises")]
    offsets: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Run", deny_unknown_fields)]
struct PaintRun {
    layer: u8,
    from: UVec2,
    weights: Vec<u8>,
}

impl HeightOffsets {
    pub(super) fn to_runs(&self, points: UVec2) -> Vec<OffsetRun> {
        let all = points_in(UVec2::ZERO, points - 1).zip(self.0.iter().copied());
        let runs = into_runs(all.filter(|&(_, offset)| offset != 0.0));
        runs.into_iter().map(|(from, offsets)| OffsetRun { from, offsets }).collect()
    }

    pub(super) fn from_runs(runs: &[OffsetRun], points: UVec2) -> Result<Self, StoredError> {
        let length = if runs.is_empty() { 0 } else { points.element_product() as usize };
        let mut all = vec![0.0; length];
        for &OffsetRun { from, ref offsets } in runs {
            let reject = |problem| Err(StoredError::InvalidRun { from, problem });
            if from.cmpge(points).any() || offsets.len() > (points.x - from.x) as usize {
                return reject("passes the edge of the terrain's `points`");
            }
            let line = &mut all[(from.y * points.x + from.x) as usize..][..offsets.len()];
            if line.iter().any(|&offset| offset != 0.0) {
                return reject("overlaps earlier sculpting");
            } else if !offsets.iter().all(|offset| offset.abs() <= MAX_OFFSET) {
                return reject("has a rise that is too great, or is not a number");
            }
            line.copy_from_slice(offsets);
        }
        Ok(Self(all.into()))
    }
}

impl Serialize for SplatMap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut by_layer = BTreeMap::<u8, Vec<_>>::new();
        for (&(y, x, layer), &weight) in self.0.iter() {
            by_layer.entry(layer).or_default().push((uvec2(x, y), weight));
        }
        let runs = by_layer.into_iter().flat_map(|(layer, all)| {
            into_runs(all).into_iter().map(move |(from, weights)| PaintRun { layer, from, weights })
        });
        runs.collect::<Vec<_>>().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SplatMap {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut splat_map = Self::default();
        for run in Vec::<PaintRun>::deserialize(deserializer)? {
            let UVec2 { x, y } = run.from;
            let reject = |why| Err(de::Error::custom(format!("the paint from ({x}, {y}) {why}")));
            let end = u64::from(x) + run.weights.len() as u64;
            if end > u64::from(Terrain::MAX_POINTS) || y >= Terrain::MAX_POINTS {
                return reject("passes the edge of any terrain");
            }
            for (x, weight) in (x..).zip(run.weights).filter(|&(_, weight)| weight > 0) {
                let others: u32 = splat_map.at(uvec2(x, y)).map(|it| u32::from(it.1)).sum();
                if Arc::make_mut(&mut splat_map.0).insert((y, x, run.layer), weight).is_some() {
                    return reject("overlaps earlier paint of its layer");
                } else if others + u32::from(weight) > FULL.into() {
                    return reject("makes the weights of a point add up to more than 255");
                }
            }
        }
        Ok(splat_map)
    }
}
