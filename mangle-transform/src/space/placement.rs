//! A transform, multiplied out.

use std::ops::Mul;

use mangle_core::prelude::*;

/// Where something ends up in the world: an affine map.
///
/// A [`Transform3d`](crate::Transform3d) can't hold this, because a rotated part of a stretched
/// owner is skewed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Placement3d {
    /// Where a step of one along its own x leads: to its right.
    pub x_axis: Vec3,
    /// Where a step of one along its own y leads: up.
    pub y_axis: Vec3,
    /// Where a step of one along its own z leads: backwards.
    pub z_axis: Vec3,
    /// Where its origin is.
    pub position: Vec3,
}

impl Placement3d {
    /// At the origin, upright and unscaled.
    pub const IDENTITY: Self =
        Self { x_axis: Vec3::X, y_axis: Vec3::Y, z_axis: Vec3::Z, position: Vec3::ZERO };

    /// Where one of its own points is in the world.
    #[inline]
    pub fn point(&self, local: Vec3) -> Vec3 {
        self.vector(local) + self.position
    }

    /// What one of its own directions is in the world.
    #[inline]
    pub fn vector(&self, local: Vec3) -> Vec3 {
        self.x_axis * local.x + self.y_axis * local.y + self.z_axis * local.z
    }

    /// How it is turned. If it is skewed or mirrored, z decides, and then y.
    pub fn rotation(&self) -> Quat {
        let Self { x_axis, y_axis, z_axis, .. } = *self;
        let back =
            z_axis.try_normalize().unwrap_or_else(|| x_axis.cross(y_axis).normalize_or(Vec3::Z));
        turn_to(back, y_axis, x_axis)
    }

    /// The lengths of its axes. That of x is negative if it is mirrored.
    pub fn scale(&self) -> Vec3 {
        let mirror = if self.axes().determinant() < 0.0 { -1.0 } else { 1.0 };
        vec3(self.x_axis.length() * mirror, self.y_axis.length(), self.z_axis.length())
    }

    /// It as glam's type, which can be inverted, or made a `Mat4`.
    #[inline]
    pub fn to_affine(self) -> Affine3A {
        Affine3A::from_mat3_translation(self.axes(), self.position)
    }

    #[inline]
    pub(super) fn axes(&self) -> Mat3 {
        Mat3::from_cols(self.x_axis, self.y_axis, self.z_axis)
    }
}

/// The rotation that takes z to `back`, which is one unit long, and y as near to `up` as it can. If
/// that leaves it open, x goes as near to `right` as it can.
pub(super) fn turn_to(back: Vec3, up: Vec3, right: Vec3) -> Quat {
    // Nearer to parallel than this, a cross product is mostly rounding.
    let across = |it: Vec3| Some(it.try_normalize()?.cross(back)).filter(|it| it.length() > 1e-4);
    let right = across(up).or_else(|| across(back.cross(right)));
    let right = right.map_or_else(|| back.any_orthonormal_vector(), Vec3::normalize);
    let up = back.cross(right).normalize();
    Quat::from_mat3(&Mat3::from_cols(up.cross(back), up, back)).normalize()
}

/// `owner * part` places the part inside the owner.
impl Mul for Placement3d {
    type Output = Self;

    #[inline]
    fn mul(self, part: Self) -> Self {
        Self {
            x_axis: self.vector(part.x_axis),
            y_axis: self.vector(part.y_axis),
            z_axis: self.vector(part.z_axis),
            position: self.point(part.position),
        }
    }
}

impl From<Vec3> for Placement3d {
    #[inline]
    fn from(position: Vec3) -> Self {
        Self { position, ..Self::IDENTITY }
    }
}

impl From<Affine3A> for Placement3d {
    #[inline]
    fn from(map: Affine3A) -> Self {
        let Mat3 { x_axis, y_axis, z_axis } = map.matrix3.into();
        Self { x_axis, y_axis, z_axis, position: map.translation.into() }
    }
}
