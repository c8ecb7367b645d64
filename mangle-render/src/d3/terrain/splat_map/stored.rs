//! Serde for the splat map, which is stored as runs of weights along the grid's rows.

use std::collections::BTreeMap;
use std::sync::Arc;

use mangle_core::prelude::*;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{FULL, SplatMap};
use crate::d3::terrain::Terrain;

/// One layer's weights at adjacent points, starting at `from` and going towards +x.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Run {
    layer: u8,
    from: UVec2,
    weights: Vec<u8>,
}

impl Run {
    fn end(&self) -> UVec2 {
        self.from.saturating_add(uvec2(self.weights.len().try_into().unwrap_or(u32::MAX), 0))
    }
}

impl Serialize for SplatMap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut by_layer = BTreeMap::<u8, Vec<Run>>::new();
        for (&(y, x, layer), &weight) in self.0.iter() {
            let runs = by_layer.entry(layer).or_default();
            match runs.last_mut() {
                Some(run) if run.end() == uvec2(x, y) => run.weights.push(weight),
                _ => runs.push(Run { layer, from: uvec2(x, y), weights: vec![weight] }),
            }
        }
        by_layer.into_values().flatten().collect::<Vec<_>>().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SplatMap {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut splat_map = Self::default();
        for run in Vec::<Run>::deserialize(deserializer)? {
            let UVec2 { x, y } = run.from;
            let reject = |why| Err(Error::custom(format!("the paint from ({x}, {y}) {why}")));
            if run.end().x > Terrain::MAX_POINTS || y >= Terrain::MAX_POINTS {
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
