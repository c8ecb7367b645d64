//! The shapes of the plane.

use std::sync::Arc;

use mangle_core::prelude::*;
use rapier2d::geometry::SharedShape;

use super::common::collider::Collider2d;
use super::common::geometry;
use crate::check;
use crate::error::Cause;
use crate::words::{address, pair};

/// The outline of a [`Collider2d`], around its origin. A clone shares its lists with the original.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub enum Shape2d {
    /// A disc.
    Ball {
        /// From its centre to its edge.
        radius: f32,
    },
    /// A rectangle.
    Cuboid {
        /// Its whole width and height.
        size: Vec2,
    },
    /// An upright rectangle with round ends.
    Capsule {
        /// Half its width.
        radius: f32,
        /// From tip to tip. It is never less tall than wide.
        height: f32,
    },
    /// The smallest convex polygon around some points.
    Hull {
        /// In any order, and not all on one line.
        points: Arc<[Vec2]>,
    },
    /// Filled triangles.
    Mesh {
        /// Their corners.
        vertices: Arc<[Vec2]>,
        /// Three indices of vertices for each.
        triangles: Arc<[[u32; 3]]>,
    },
    /// A line through some points, with no inside and no weight.
    Polyline {
        /// Two or more.
        points: Arc<[Vec2]>,
    },
    /// A line over evenly spaced heights, with no inside and no weight.
    Heightfield {
        /// Two or more, from left to right.
        heights: Arc<[f32]>,
        /// From the first to the last. Its origin is half way.
        width: f32,
    },
}

impl Collider2d {
    /// A [polyline](Shape2d::Polyline).
    pub fn polyline(points: impl Into<Arc<[Vec2]>>) -> Self {
        Self::new(Shape2d::Polyline { points: points.into() })
    }

    /// A [heightfield](Shape2d::Heightfield).
    pub fn heightfield(heights: impl Into<Arc<[f32]>>, width: f32) -> Self {
        Self::new(Shape2d::Heightfield { heights: heights.into(), width })
    }
}

impl Shape2d {
    /// Shapes with one print are equal. Equal ones have one print if they share their lists.
    #[inline(always)]
    pub(super) fn print(&self) -> [u64; 3] {
        match self {
            Self::Ball { radius } => [1, pair(*radius, 0.0), 0],
            Self::Cuboid { size } => [2, pair(size.x, size.y), 0],
            Self::Capsule { radius, height } => [3, pair(*radius, *height), 0],
            Self::Hull { points } => [4, address(points), 0],
            Self::Mesh { vertices, triangles } => [5, address(vertices), address(triangles)],
            Self::Polyline { points } => [6, address(points), 0],
            Self::Heightfield { heights, width } => [7, address(heights), pair(*width, 0.0)],
        }
    }

    pub(super) fn build(&self, scale: Vec2) -> Result<SharedShape, Cause> {
        let stretch = scale.abs();
        match self {
            Self::Ball { radius } => geometry::ball(*radius, stretch),
            Self::Cuboid { size } => geometry::cuboid(*size, stretch),
            Self::Capsule { radius, height } => {
                geometry::capsule(radius * stretch.x, height * stretch.y)
            }
            Self::Hull { points } => geometry::hull(points, scale, SharedShape::convex_hull),
            Self::Mesh { vertices, triangles } => geometry::mesh(vertices, triangles, scale),
            Self::Polyline { points } => {
                let mut points = geometry::scaled(points, scale)?;
                points.dedup();
                check::size("collider's extent", geometry::extent(&points))?;
                Ok(SharedShape::polyline(points, None))
            }
            Self::Heightfield { heights, width } => {
                let mut heights = geometry::heights(heights, scale.y)?;
                if heights.len() < 2 {
                    return Err(Cause::TooFewHeights);
                }
                if scale.x < 0.0 {
                    heights.reverse();
                }
                let width = check::size("collider's width", width * stretch.x)?;
                Ok(SharedShape::heightfield(heights, vec2(width, 1.0)))
            }
        }
    }
}
