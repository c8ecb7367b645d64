//! The shapes of space.

use std::sync::Arc;

use mangle_core::prelude::*;
use rapier3d::geometry::SharedShape;
use rapier3d::parry::transformation::try_convex_hull;
use rapier3d::parry::utils::Array2;

use super::common::collider::Collider3d;
use super::common::geometry;
use crate::check;
use crate::error::Cause;
use crate::words::{address, pair};

/// The surface of a [`Collider3d`], around its origin. A clone shares its lists with the original.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub enum Shape3d {
    /// A sphere.
    Ball {
        /// From its centre to its surface.
        radius: f32,
    },
    /// A box.
    Cuboid {
        /// Its whole length along each axis.
        size: Vec3,
    },
    /// A cylinder along y with round ends.
    Capsule {
        /// Half its width.
        radius: f32,
        /// From tip to tip. It is never less tall than wide.
        height: f32,
    },
    /// A cylinder along y with flat ends.
    Cylinder {
        /// Half its width.
        radius: f32,
        /// From end to end.
        height: f32,
    },
    /// The smallest convex solid around some points.
    Hull {
        /// In any order, and not all in one plane.
        points: Arc<[Vec3]>,
    },
    /// A skin of triangles. It is hollow, so it suits fixed bodies best.
    Mesh {
        /// Their corners.
        vertices: Arc<[Vec3]>,
        /// Three indices of vertices for each.
        triangles: Arc<[[u32; 3]]>,
    },
    /// A skin over a grid of heights, with no weight.
    Heightfield {
        /// Line after line towards +z, each towards +x. There are two lines or more.
        heights: Arc<[f32]>,
        /// How many are in a line: two or more.
        columns: u32,
        /// Its whole length along x and z. Its origin is in the middle.
        size: Vec2,
    },
    /// That of the `Terrain` beside it. The next step makes this a heightfield, which then follows
    /// the terrain.
    #[cfg(feature = "terrain")]
    Terrain,
    /// That of the `Model` beside it at rest, or else of the `Mesh`. A file gives its triangles, or
    /// beside a dynamic body their hull. A step waits for the file, and follows changes to it.
    #[cfg(feature = "models")]
    Model {
        /// The steps fill this in.
        #[cfg_attr(feature = "scene", serde(default))]
        found: super::model::ModelShape,
    },
}

impl Collider3d {
    /// A [cylinder](Shape3d::Cylinder).
    pub const fn cylinder(radius: f32, height: f32) -> Self {
        Self::new(Shape3d::Cylinder { radius, height })
    }

    /// A [heightfield](Shape3d::Heightfield).
    pub fn heightfield(heights: impl Into<Arc<[f32]>>, columns: u32, size: Vec2) -> Self {
        Self::new(Shape3d::Heightfield { heights: heights.into(), columns, size })
    }

    /// One that follows [the terrain beside it](Shape3d::Terrain).
    #[cfg(feature = "terrain")]
    pub const fn terrain() -> Self {
        Self::new(Shape3d::Terrain)
    }
}

impl Shape3d {
    /// Shapes with one print are equal. Equal ones have one print if they share their lists.
    #[inline(always)]
    pub(super) fn print(&self) -> [u64; 3] {
        match self {
            Self::Ball { radius } => [1, pair(*radius, 0.0), 0],
            Self::Cuboid { size } => [2, pair(size.x, size.y), pair(size.z, 0.0)],
            Self::Capsule { radius, height } => [3, pair(*radius, *height), 0],
            Self::Cylinder { radius, height } => [4, pair(*radius, *height), 0],
            Self::Hull { points } => [5, address(points), 0],
            Self::Mesh { vertices, triangles } => [6, address(vertices), address(triangles)],
            Self::Heightfield { heights, columns, size } => {
                [7 | u64::from(*columns) << u32::BITS, address(heights), pair(size.x, size.y)]
            }
            #[cfg(feature = "terrain")]
            Self::Terrain => [8, 0, 0],
            #[cfg(feature = "models")]
            Self::Model { found } => [9, found.checksum.into(), 0],
        }
    }

    pub(super) fn build(&self, scale: Vec3) -> Result<SharedShape, Cause> {
        let stretch = scale.abs();
        let across = stretch.xz().max_element();
        match self {
            Self::Ball { radius } => geometry::ball(*radius, stretch),
            Self::Cuboid { size } => geometry::cuboid(*size, stretch),
            Self::Capsule { radius, height } => {
                geometry::capsule(radius * across, height * stretch.y)
            }
            Self::Cylinder { radius, height } => {
                let (radius, half) = geometry::upright(radius * across, height * stretch.y)?;
                Ok(SharedShape::cylinder(half, radius))
            }
            Self::Hull { points } => geometry::hull(points, scale, |points| {
                let (corners, faces) = try_convex_hull(points).ok()?;
                SharedShape::convex_mesh(corners, &faces)
            }),
            Self::Mesh { vertices, triangles } => geometry::mesh(vertices, triangles, scale),
            Self::Heightfield { heights, columns, size } => {
                heightfield(&geometry::heights(heights, scale.y)?, *columns as usize, *size, scale)
            }
            #[cfg(feature = "terrain")]
            Self::Terrain => Err(Cause::NoTerrain),
            #[cfg(feature = "models")]
            Self::Model { found } => found.shape().ok_or(Cause::NoModel)?.build(scale),
        }
    }
}

fn heightfield(
    heights: &[f32],
    columns: usize,
    size: Vec2,
    scale: Vec3,
) -> Result<SharedShape, Cause> {
    let count = heights.len();
    if columns < 2 || !count.is_multiple_of(columns) || count / columns < 2 {
        return Err(Cause::BadGrid { count, columns });
    }
    let size = check::size("collider's size", size * scale.xz().abs())?;
    let lines = count / columns;
    let mirrored = |index, count, scale| if scale < 0.0 { count - 1 - index } else { index };
    let grid = Array2::from_fn(lines, columns, |line, column| {
        heights[mirrored(line, lines, scale.z) * columns + mirrored(column, columns, scale.x)]
    });
    Ok(SharedShape::heightfield(grid, vec3(size.x, 1.0, size.y)))
}
