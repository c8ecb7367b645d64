//! What a model's nodes hold: primitives, skins, morph weights and lights.

use std::sync::Arc;

use mangle_core::prelude::*;

use super::error::{ModelError, Result};
use super::{Gltf, bounds};
use crate::d3::bounds::Bounds3d;
use crate::d3::frame::{Instance, Surface};
use crate::d3::geometry::Geometry;

/// A primitive attached to a node.
pub(crate) struct NodePrimitive {
    pub(crate) node: usize,
    /// A skinned primitive is positioned by its joints, and ignores its node's transform.
    pub(crate) skin: Option<usize>,
    /// Has a weight for each of the geometry's morph targets.
    pub(crate) morph_set: Option<usize>,
    pub(crate) primitive: Arc<Primitive>,
}

pub(crate) struct Primitive {
    pub(crate) geometry: Arc<Geometry>,
    pub(crate) material: Arc<Material>,
    /// The bounds of the vertices that each joint influences, sorted by joint.
    pub(super) joint_bounds: Vec<(usize, Bounds3d)>,
}

pub(crate) struct Material {
    pub(crate) surface: Surface,
    /// The per-instance values, with an identity transform.
    pub(crate) instance: Instance,
}

pub(crate) type Skin = Vec<Joint>;

pub(crate) struct Joint {
    pub(crate) node: usize,
    pub(crate) inverse_bind: Affine3A,
}

/// The morph targets of one node's mesh.
pub(crate) struct MorphSet {
    pub(crate) node: usize,
    pub(crate) names: Arc<[Box<str>]>,
    /// The weights in the rest pose, one for each name.
    pub(crate) rest: Vec<f32>,
}

pub(crate) struct Light {
    pub(crate) node: usize,
    /// A linear colour, multiplied by an intensity in the engine's units.
    pub(crate) radiance: Vec3,
    pub(crate) shape: LightShape,
}

pub(crate) enum LightShape {
    Directional,
    /// A spot light has inner and outer angles.
    Point {
        range: f32,
        angles: Option<[f32; 2]>,
    },
}

impl Primitive {
    pub(super) fn new(geometry: Arc<Geometry>, material: Arc<Material>) -> Arc<Self> {
        Arc::new(Self { joint_bounds: bounds::joint_bounds(&geometry), geometry, material })
    }
}

impl NodePrimitive {
    /// The morph weights of the rest pose, or nothing if all are zero.
    pub(super) fn rest_weights<'a>(&self, file: &'a Gltf) -> &'a [f32] {
        let weights = self.morph_set.map(|set| &*file.morph_sets[set].rest);
        weights.filter(|weights| weights.iter().any(|&it| it != 0.0)).unwrap_or_default()
    }

    /// The transform from a vertex to the model's space, in the rest pose.
    pub(super) fn rest_transform(
        &self,
        vertex: usize,
        Gltf { tree, skins, .. }: &Gltf,
    ) -> Affine3A {
        let Some(skin) = self.skin else { return tree.nodes[self.node].rest_transform };
        let geometry = &self.primitive.geometry;
        let influences =
            geometry.joints[vertex].into_iter().zip(geometry.weights[vertex].to_array());
        let weighted = |(joint, weight): (u16, f32)| {
            let joint = &skins[skin][usize::from(joint)];
            Mat4::from(tree.nodes[joint.node].rest_transform * joint.inverse_bind) * weight
        };
        Affine3A::from_mat4(influences.filter(|it| it.1 > 0.0).map(weighted).sum())
    }
}

/// A vertex's four strongest joints, with weights that add up to 1.
pub(super) fn strongest(influences: &mut [(u32, f32)]) -> Result<([u16; 4], Vec4)> {
    influences.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (mut joints, mut weights) = ([0; 4], Vec4::ZERO);
    // A joint with zero weight may have any index, so it isn't checked.
    for (slot, &(joint, weight)) in (0..4).zip(influences.iter().take_while(|it| it.1 > 0.0)) {
        joints[slot] = joint.try_into().map_err(|_| ModelError::JointTooLarge(joint))?;
        weights[slot] = weight;
    }
    let sum = weights.element_sum();
    Ok((joints, if sum.is_normal() { weights / sum } else { Vec4::X }))
}
