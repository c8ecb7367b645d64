//! The error for invalid terrain dimensions or heights.

use mangle_core::prelude::*;

use super::Terrain;

/// Why a [`Terrain`] can't be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TerrainError {
    /// A side is too short or too long, or is not a number.
    #[error(
        "a terrain's size is {} by {}, and each side must be from {} to {}",
        .0.x, .0.y, Terrain::MIN_SIZE, Terrain::MAX_SIZE
    )]
    Size(Vec2),
    /// A side has too few points or too many.
    #[error(
        "a terrain has {} by {} points, and each side must have from 2 to {}",
        .0.x, .0.y, Terrain::MAX_POINTS
    )]
    Points(UVec2),
    /// There isn't one height for each point.
    #[error("a terrain of {} by {} points can't have {heights} heights", points.x, points.y)]
    #[non_exhaustive]
    Count {
        /// How many points there are along x and z.
        points: UVec2,
        /// How many heights were given.
        heights: usize,
    },
    /// A height is too great, or is not a number.
    #[error("a terrain has a height of {}, and each must be within ±{}", .0, Terrain::MAX_SIZE)]
    Height(f32),
}
