//! The heightmap asset.

use mangle_assets::{AssetKind, Loader};
use mangle_core::BoxError;
use mangle_core::prelude::*;

use super::Terrain;
use super::grid::Grid;
use crate::base::Picture;

/// The grey levels of an image file, as an asset for [`Terrain::from_heightmap`]. A 16-bit PNG
/// keeps its full precision.
pub struct Heightmap {
    pub(super) points: UVec2,
    pub(super) greys: Vec<u16>,
}

impl AssetKind for Heightmap {
    fn load(bytes: &[u8], _: &mut Loader) -> Result<Self, BoxError> {
        let (points, greys) = Picture::decode(bytes, Terrain::MAX_POINTS)?.into_greys();
        Grid::check_points(points)?;
        Ok(Self { points, greys })
    }
}

impl std::fmt::Debug for Heightmap {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Heightmap({}x{})", self.points.x, self.points.y)
    }
}
