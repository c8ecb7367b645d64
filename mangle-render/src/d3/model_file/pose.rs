//! A node's local transform, decomposed so that it can be blended.

use mangle_core::prelude::*;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    pub(crate) position: Vec3,
    pub(crate) rotation: Quat,
    pub(crate) scale: Vec3,
}

impl Pose {
    /// Normalizes a quaternion, which rounding in the file or spline interpolation may have scaled.
    pub(super) fn normalized_rotation(xyzw: Vec4) -> Quat {
        Quat::from_vec4(xyzw.normalize_or(Vec4::W))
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
