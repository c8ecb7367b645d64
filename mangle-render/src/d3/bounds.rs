//! Boxes around things.

use mangle_core::prelude::*;
use mangle_transform::Placement3d;

/// A box whose edges lie along the axes.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::Bounds3d;
///
/// let room = Bounds3d::around(Vec3::Y, vec3(8.0, 2.0, 6.0));
/// assert_eq!(room.min, vec3(-4.0, 0.0, -3.0));
/// assert!(room.contains(Vec3::ONE));
/// ```
#[derive(Mangle, Clone, Copy, Debug, Default, PartialEq)]
#[mangle(leaf)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub struct Bounds3d {
    /// The corner with the least x, y and z.
    pub min: Vec3,
    /// The opposite corner.
    pub max: Vec3,
}

impl Bounds3d {
    /// From its least corner to its greatest.
    pub const fn new(min: Vec3, max: Vec3) -> Self {
        Self { min, max }
    }

    /// From its centre and the lengths of its edges.
    pub fn around(center: Vec3, size: Vec3) -> Self {
        Self::new(center - size / 2.0, center + size / 2.0)
    }

    /// The smallest that holds the points, if there are any.
    pub fn of_points(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(|point| Self::new(point, point)).reduce(Self::union)
    }

    /// The lengths of its edges.
    #[inline]
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// Its middle.
    #[inline]
    pub fn center(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// Whether a point is inside it or on its surface.
    pub fn contains(self, point: Vec3) -> bool {
        (point.cmpge(self.min) & point.cmple(self.max)).all()
    }

    /// The smallest that holds both.
    #[must_use]
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// The smallest that holds this one after it has been moved, turned and scaled.
    #[must_use]
    pub fn placed(self, at: impl Into<Placement3d>) -> Self {
        let (at, size) = (at.into(), self.size());
        let size = at.x_axis.abs() * size.x + at.y_axis.abs() * size.y + at.z_axis.abs() * size.z;
        Self::around(at.point(self.center()), size)
    }
}
