//! What lets one emitter serve both the plane and space.

use mangle_core::prelude::*;
use mangle_transform::Placement2d;

/// The vector type of an emitter: `Vec2` or `Vec3`. The trait isn't exported.
pub trait Space: Copy {
    const IS_3D: bool;
    const ZERO: Self;
    const UP: Self;
    /// The default size of a particle, in pixels or in metres.
    const PARTICLE_SIZE: f32;

    fn to_3d(self) -> Vec3;
}

impl Space for Vec2 {
    const IS_3D: bool = false;
    const ZERO: Self = Self::ZERO;
    const UP: Self = Self::Y;
    const PARTICLE_SIZE: f32 = 8.0;

    fn to_3d(self) -> Vec3 {
        self.extend(0.0)
    }
}

impl Space for Vec3 {
    const IS_3D: bool = true;
    const ZERO: Self = Self::ZERO;
    const UP: Self = Self::Y;
    const PARTICLE_SIZE: f32 = 0.125;

    fn to_3d(self) -> Vec3 {
        self
    }
}

/// An emitter's world transform. In 2D, everything along z is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub(super) struct Pose {
    pub(super) axes: Mat3,
    pub(super) position: Vec3,
}

impl Pose {
    pub(super) fn is_finite(&self) -> bool {
        self.axes.is_finite() && self.position.is_finite()
    }

    /// One factor for the lengths that no axis lies along.
    #[inline]
    pub(super) fn scale(&self) -> f32 {
        self.axes.x_axis.length_squared().max(self.axes.y_axis.length_squared()).sqrt()
    }
}

impl From<Placement2d> for Pose {
    fn from(at: Placement2d) -> Self {
        let axes = Mat3::from_cols(at.x_axis.to_3d(), at.y_axis.to_3d(), Vec3::ZERO);
        Self { axes, position: at.position.to_3d() }
    }
}

#[cfg(feature = "3d")]
impl From<mangle_transform::Placement3d> for Pose {
    fn from(at: mangle_transform::Placement3d) -> Self {
        Self { axes: Mat3::from_cols(at.x_axis, at.y_axis, at.z_axis), position: at.position }
    }
}
