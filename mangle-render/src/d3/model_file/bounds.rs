//! Bounding boxes of models, at rest and posed.

use std::collections::BTreeMap;

use mangle_core::prelude::*;

use super::error::{ModelError, Result};
use super::{Gltf, NodePrimitive, Primitive};
use crate::d3::bounds::Bounds3d;
use crate::d3::geometry::Geometry;

/// The bounds of the vertices that each used joint influences, sorted by joint.
pub(super) fn joint_bounds(geometry: &Geometry) -> Vec<(usize, Bounds3d)> {
    let mut joint_bounds = BTreeMap::new();
    let Geometry { joints, weights, positions, .. } = geometry;
    for ((joints, weights), &at) in joints.iter().zip(weights).zip(positions) {
        for (&joint, _) in joints.iter().zip(weights.to_array()).filter(|it| it.1 > 0.0) {
            let point = Bounds3d::new(at, at);
            let bounds = joint_bounds.entry(usize::from(joint)).or_insert(point);
            *bounds = bounds.union(point);
        }
    }
    joint_bounds.into_iter().collect()
}

/// Conservative bounds of a primitive with these morph weights.
pub(crate) fn morphed(primitive: &Primitive, weights: &[f32]) -> Bounds3d {
    widened(primitive.geometry.bounds, primitive.geometry.morphs.reach(weights))
}

/// Conservative bounds of a skinned primitive in any pose. A skinned vertex is a weighted mean of
/// its positions under each joint, and each such position lies in that joint's transformed box.
pub(crate) fn posed(
    primitive: &Primitive,
    weights: &[f32],
    joint: impl Fn(usize) -> Affine3A,
) -> Bounds3d {
    let reach = primitive.geometry.morphs.reach(weights);
    let placed = |&(index, bounds)| widened(bounds, reach).placed(joint(index));
    primitive.joint_bounds.iter().map(placed).reduce(Bounds3d::union).unwrap_or_default()
}

fn widened(bounds: Bounds3d, reach: Bounds3d) -> Bounds3d {
    Bounds3d::new(bounds.min + reach.min, bounds.max + reach.max)
}

/// The exact bounds in the rest pose, so that a game can stand the model on the ground.
pub(super) fn at_rest(item: &NodePrimitive, file: &Gltf) -> Result<Bounds3d> {
    let (geometry, weights, mut is_finite) =
        (&item.primitive.geometry, item.rest_weights(file), true);
    let points = geometry.positions.iter().enumerate().map(|(vertex, &position)| {
        let position = position + geometry.morphs.offsets(vertex, weights).0;
        let at = item.rest_transform(vertex, file).transform_point3(position);
        is_finite &= at.is_finite();
        at
    });
    let bounds = Bounds3d::of_points(points).unwrap_or_default();
    if is_finite { Ok(bounds) } else { Err(ModelError::NotFinite("the place of a vertex")) }
}
