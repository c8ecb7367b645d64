//! Bounding boxes of models, at rest and posed.

use std::collections::BTreeMap;

use mangle_core::prelude::*;

use super::error::{GltfError, Result, Within};
use super::{Gltf, Primitive};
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

/// Conservative bounds of a skinned primitive in any pose. A skinned vertex is a weighted mean of
/// its positions under each joint, and each such position lies in that joint's transformed box.
pub(crate) fn posed(primitive: &Primitive, joint: impl Fn(usize) -> Affine3A) -> Bounds3d {
    let boxes = primitive.joint_bounds.iter().map(|&(index, bounds)| bounds.placed(joint(index)));
    boxes.reduce(Bounds3d::union).unwrap_or_default()
}

/// The exact bounds in the rest pose, so that a game can stand the model on the ground.
pub(super) fn rest_bounds(gltf: &Gltf) -> Result<Bounds3d> {
    let mut bounds = None::<Bounds3d>;
    for item in &gltf.primitives {
        for (vertex, &position) in item.primitive.geometry.positions.iter().enumerate() {
            let at = item.rest_transform(vertex, gltf).transform_point3(position);
            if !at.is_finite() {
                return Err(GltfError::NotFinite("the place of a vertex"))
                    .within("node", item.node);
            }
            let point = Bounds3d::new(at, at);
            bounds = Some(bounds.map_or(point, |bounds| bounds.union(point)));
        }
    }
    Ok(bounds.unwrap_or_default())
}
