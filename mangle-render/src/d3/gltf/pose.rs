//! A node's place in its parent, in the form that can be blended.

use mangle_core::prelude::*;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    pub(crate) position: Vec3,
    pub(crate) rotation: Quat,
    pub(crate) scale: Vec3,
}

impl Pose {
    /// The nearest pose to a matrix, even one that squashes an axis to nothing.
    pub(super) fn of(matrix: Affine3A) -> Self {
        let placement = mangle_transform::Placement3d::from(matrix);
        Self {
            position: placement.position,
            rotation: placement.rotation(),
            scale: placement.scale(),
        }
    }

    /// Files round their rotations, and splines leave the sphere between keys.
    pub(super) fn rotation_of(parts: Vec4) -> Quat {
        Quat::from_vec4(parts.normalize_or(Vec4::W))
    }

    pub(crate) fn mix(self, other: Self, amount: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, amount),
            rotation: self.rotation.slerp(other.rotation, amount).normalize(),
            scale: self.scale.lerp(other.scale, amount),
        }
    }

    pub(crate) fn to_affine(self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }
}
