//! A transform, multiplied out.

use std::ops::Mul;

use mangle_core::prelude::*;

/// Where something ends up in the world: an affine map, and a depth.
///
/// A [`Transform2d`](crate::Transform2d) can't hold this, because a rotated part of a stretched
/// owner is skewed.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_transform::{Placement2d, Transform2d};
///
/// let ship = Transform2d::at(vec2(10.0, 0.0)).with_scale(vec2(2.0, 1.0)).world();
/// assert_eq!(ship.point(vec2(3.0, 4.0)), vec2(16.0, 4.0));
/// assert_eq!((ship * Placement2d::from(vec2(3.0, 4.0))).position, vec2(16.0, 4.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Placement2d {
    /// Where a step of one along its own x leads.
    pub x_axis: Vec2,
    /// Where a step of one along its own y leads.
    pub y_axis: Vec2,
    /// Where its origin is.
    pub position: Vec2,
    /// Greater depths are drawn over lesser ones.
    pub depth: f32,
}

impl Placement2d {
    /// At the origin, upright and unscaled.
    pub const IDENTITY: Self =
        Self { x_axis: Vec2::X, y_axis: Vec2::Y, position: Vec2::ZERO, depth: 0.0 };

    /// Where one of its own points is in the world.
    #[inline]
    pub fn point(&self, local: Vec2) -> Vec2 {
        self.vector(local) + self.position
    }

    /// What one of its own directions is in the world.
    #[inline]
    pub fn vector(&self, local: Vec2) -> Vec2 {
        self.x_axis * local.x + self.y_axis * local.y
    }

    /// The angle of its x axis, in radians anticlockwise.
    pub fn rotation(&self) -> f32 {
        self.x_axis.to_angle()
    }

    /// The lengths of its axes. That of y is negative if it is mirrored.
    pub fn scale(&self) -> Vec2 {
        let mirror = self.x_axis.perp_dot(self.y_axis).signum();
        vec2(self.x_axis.length(), self.y_axis.length() * mirror)
    }

    /// The map alone, as glam's type, which can be inverted.
    #[inline]
    pub fn to_affine(self) -> Affine2 {
        Affine2::from_cols(self.x_axis, self.y_axis, self.position)
    }
}

/// `owner * part` places the part inside the owner. Depths add up.
impl Mul for Placement2d {
    type Output = Self;

    #[inline]
    fn mul(self, part: Self) -> Self {
        let [outer, inner] = [self, part].map(|it| Vec4::from((it.x_axis, it.y_axis)));
        let axes = outer.xyxy() * inner.xxzz() + outer.zwzw() * inner.yyww();
        Self {
            x_axis: axes.xy(),
            y_axis: axes.zw(),
            position: self.point(part.position),
            depth: self.depth + part.depth,
        }
    }
}

impl From<Vec2> for Placement2d {
    #[inline]
    fn from(position: Vec2) -> Self {
        Self { position, ..Self::IDENTITY }
    }
}
