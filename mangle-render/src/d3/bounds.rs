//! Axis-aligned bounding boxes.

use mangle_core::prelude::*;
use mangle_transform::Placement3d;

/// An axis-aligned bounding box.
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
    /// The corner with the smallest x, y and z.
    pub min: Vec3,
    /// The opposite corner.
    pub max: Vec3,
}

impl Bounds3d {
    /// A box from its minimum and maximum corners.
    pub const fn new(min: Vec3, max: Vec3) -> Self {
        Self { min, max }
    }

    /// A box from its centre and size.
    pub fn around(center: Vec3, size: Vec3) -> Self {
        Self::new(center - size / 2.0, center + size / 2.0)
    }

    /// The smallest box that contains the points, or `None` if there are no points.
    pub fn of_points(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(|point| Self::new(point, point)).reduce(Self::union)
    }

    /// The length along each axis.
    #[inline]
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// The centre.
    #[inline]
    pub fn center(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// Whether a point is inside the box or on its surface.
    pub fn contains(self, point: Vec3) -> bool {
        (point.cmpge(self.min) & point.cmple(self.max)).all()
    }

    /// The smallest box that contains both boxes.
    #[must_use]
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// The smallest axis-aligned box that contains this box after it is transformed by `at`.
    #[must_use]
    pub fn placed(self, at: impl Into<Placement3d>) -> Self {
        let (at, size) = (at.into(), self.size());
        let size = at.x_axis.abs() * size.x + at.y_axis.abs() * size.y + at.z_axis.abs() * size.z;
        Self::around(at.point(self.center()), size)
    }
}
