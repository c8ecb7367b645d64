//! The boxes around models, at rest and in a pose.

use std::collections::BTreeMap;

use mangle_core::prelude::*;

use super::{Part, Primitive, Skin, Tree};
use crate::d3::bounds::Bounds3d;
use crate::d3::geometry::Geometry;

/// For each joint that moves any vertices, in order, the box around those.
pub(super) fn reaches(geometry: &Geometry) -> Vec<(usize, Bounds3d)> {
    let mut reaches = BTreeMap::new();
    for ((joints, weights), &at) in
        geometry.joints.iter().zip(&geometry.weights).zip(&geometry.positions)
    {
        for (&joint, _) in joints.iter().zip(weights.to_array()).filter(|it| it.1 > 0.0) {
            let point = Bounds3d::new(at, at);
            let reach = reaches.entry(usize::from(joint)).or_insert(point);
            *reach = reach.union(point);
        }
    }
    reaches.into_iter().collect()
}

/// Holds a skinned primitive in any pose: a vertex is a weighted mean of the places that its
/// joints take it to, and each of those is in that joint's box.
pub(crate) fn posed(primitive: &Primitive, joint: impl Fn(usize) -> Affine3A) -> Bounds3d {
    let boxes = primitive.reaches.iter().map(|&(index, reach)| reach.placed(joint(index)));
    boxes.reduce(Bounds3d::union).unwrap_or_default()
}

/// Exact, so that a model can be stood on the ground.
pub(super) fn at_rest(tree: &Tree, parts: &[Part], skins: &[Skin]) -> Result<Bounds3d, String> {
    let mut bounds = None::<Bounds3d>;
    for part in parts {
        for (vertex, &position) in part.primitive.geometry.positions.iter().enumerate() {
            let at = part.at_rest(vertex, tree, skins).transform_point3(position);
            if !at.is_finite() {
                return Err(format!("node {}: a vertex is placed beyond all numbers", part.node));
            }
            let point = Bounds3d::new(at, at);
            bounds = Some(bounds.map_or(point, |bounds| bounds.union(point)));
        }
    }
    Ok(bounds.unwrap_or_default())
}
