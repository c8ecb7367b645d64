//! Paint is written as runs of weights along the grid's lines.

use std::collections::BTreeMap;
use std::sync::Arc;

use mangle_core::prelude::*;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Coats, FULL};
use crate::d3::terrain::Terrain;

/// One layer's weights, from a point towards +x.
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

impl Serialize for Coats {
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

impl<'de> Deserialize<'de> for Coats {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut coats = Self::default();
        for run in Vec::<Run>::deserialize(deserializer)? {
            let UVec2 { x, y } = run.from;
            let refuse = |why| Err(Error::custom(format!("the paint from ({x}, {y}) {why}")));
            if run.end().x > Terrain::MAX_POINTS || y >= Terrain::MAX_POINTS {
                return refuse("passes the edge of any terrain");
            }
            for (x, weight) in (x..).zip(run.weights).filter(|&(_, weight)| weight > 0) {
                let others: u32 = coats.at(uvec2(x, y)).map(|it| u32::from(it.1)).sum();
                if Arc::make_mut(&mut coats.0).insert((y, x, run.layer), weight).is_some() {
                    return refuse("overlaps earlier paint of its layer");
                } else if others + u32::from(weight) > FULL.into() {
                    return refuse("makes the weights of a point add up to more than 255");
                }
            }
        }
        Ok(coats)
    }
}
