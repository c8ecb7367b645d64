//! Rectangles, anchors and image regions.

use mangle_core::prelude::*;

/// An axis-aligned rectangle, with y upwards.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::{Anchor, Rect};
///
/// let room = Rect::around(Vec2::ZERO, vec2(8.0, 6.0));
/// assert_eq!(room.point(Anchor::TOP_LEFT), vec2(-4.0, 3.0));
/// assert!(room.contains(vec2(3.0, -2.0)));
/// ```
#[derive(Mangle, Clone, Copy, Debug, Default, PartialEq)]
#[mangle(leaf)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub struct Rect {
    /// The bottom left corner.
    pub min: Vec2,
    /// The top right corner.
    pub max: Vec2,
}

impl Rect {
    /// A rectangle from its bottom left and top right corners.
    pub const fn new(min: Vec2, max: Vec2) -> Self {
        Self { min, max }
    }

    /// A rectangle from its centre and size.
    pub fn around(center: Vec2, size: Vec2) -> Self {
        Self::new(center - size / 2.0, center + size / 2.0)
    }

    /// The width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The centre.
    pub fn center(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    /// The point at an anchor.
    pub fn point(self, anchor: Anchor) -> Vec2 {
        self.min + (anchor.0 + 0.5) * self.size()
    }

    /// Whether a point is inside the rectangle or on its edge.
    pub fn contains(self, point: Vec2) -> bool {
        (point.cmpge(self.min) & point.cmple(self.max)).all()
    }

    /// The axis-aligned bounds of the transformed rectangle.
    pub(crate) fn mapped(self, map: Affine2) -> Self {
        let size = map.matrix2.abs() * self.size();
        Self::around(map.transform_point2(self.center()), size)
    }

    pub(crate) fn translated(self, offset: Vec2) -> Self {
        Self::new(self.min + offset, self.max + offset)
    }

    /// Whether the two share some area, and not only an edge.
    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.min.max(other.min).cmplt(self.max.min(other.max)).all()
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }
}

/// A point of a rectangle, in fractions of its size from its centre: the corners are at ±0.5.
///
/// The anchor of a sprite or a text is its pivot: the point that sits at the transform's position.
/// A scene writes `TopLeft`, `Center` and so on, or `At(0.25, 0)`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Anchor(pub Vec2);

impl Anchor {
    /// The top left corner.
    pub const TOP_LEFT: Self = Self(vec2(-0.5, 0.5));
    /// The middle of the top edge.
    pub const TOP: Self = Self(vec2(0.0, 0.5));
    /// The top right corner.
    pub const TOP_RIGHT: Self = Self(vec2(0.5, 0.5));
    /// The middle of the left edge.
    pub const LEFT: Self = Self(vec2(-0.5, 0.0));
    /// The centre, which is the default.
    pub const CENTER: Self = Self(Vec2::ZERO);
    /// The middle of the right edge.
    pub const RIGHT: Self = Self(vec2(0.5, 0.0));
    /// The bottom left corner.
    pub const BOTTOM_LEFT: Self = Self(vec2(-0.5, -0.5));
    /// The middle of the bottom edge.
    pub const BOTTOM: Self = Self(vec2(0.0, -0.5));
    /// The bottom right corner.
    pub const BOTTOM_RIGHT: Self = Self(vec2(0.5, -0.5));
}

/// Part of an [`Image`](crate::Image), in pixels from the image's top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub struct Region {
    /// The leftmost column.
    #[cfg_attr(feature = "scene", serde(default))]
    pub x: u16,
    /// The top row.
    #[cfg_attr(feature = "scene", serde(default))]
    pub y: u16,
    /// The width in pixels.
    pub width: u16,
    /// The height in pixels.
    pub height: u16,
}

impl Region {
    /// A region from its top left pixel and its size.
    pub const fn new(x: u16, y: u16, width: u16, height: u16) -> Self {
        Self { x, y, width, height }
    }

    /// The width and height.
    #[inline]
    pub fn size(self) -> Vec2 {
        vec2(self.width.into(), self.height.into())
    }
}

/// The inverse of a transform, or `None` if the transform is singular or not finite.
pub(crate) fn invert(transform: Affine2) -> Option<Affine2> {
    let is_invertible = transform.matrix2.determinant().is_normal();
    is_invertible.then(|| transform.inverse()).filter(Affine2::is_finite)
}
