//! [`Terrain`], and the queries and edits that a game can make.

use std::sync::Arc;

use mangle_assets::{Asset, Assets};
use mangle_core::prelude::*;
use mangle_transform::Placement3d;

use super::brush::Stroke;
use super::chunks::Chunks;
use super::grid::{Grid, normal_of};
use super::source::HeightmapSource;
use super::splat_map::{Dab, SplatMap};
use super::{Brush, Heightmap, TerrainError, TerrainLayer};
use crate::d3::picking::Ray3d;

/// A grid of heights that can be sculpted and painted. It is drawn when it is beside a
/// `Transform3d`, using the [`Material`](crate::Material) beside it if there is one.
///
/// Positions and lengths are in local space. A `Vec2` is the x and z offset from the centre.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// let mut land = Terrain::from_fn(vec2(64.0, 64.0), uvec2(65, 65), |place| place.x / 8.0)?;
/// land.sculpt(vec2(16.0, 0.0), Brush::raise(5.0, 3.0));
/// assert_eq!(land.height_at(vec2(16.0, 0.0)), Some(2.0 + 3.0));
/// assert_eq!(land.height_at(vec2(40.0, 0.0)), None);
/// # Ok::<(), mangle_render::TerrainError>(())
/// ```
#[derive(Mangle, Clone)]
#[mangle(leaf)]
#[cfg_attr(feature = "scene", derive(serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(try_from = "super::stored::StoredTerrain"))]
pub struct Terrain {
    pub(super) grid: Grid,
    pub(super) layers: Vec<TerrainLayer>,
    pub(super) splat_map: SplatMap,
    /// `None` unless the heights come from a heightmap file.
    pub(super) source: Option<HeightmapSource>,
    pub(super) chunks: Chunks,
}

impl Terrain {
    /// The maximum number of points along a side.
    pub const MAX_POINTS: u32 = 2049;
    /// The minimum length of a side.
    pub const MIN_SIZE: f32 = 0.001;
    /// The maximum length of a side, and the maximum magnitude of a height.
    pub const MAX_SIZE: f32 = 1_000_000.0;

    fn from_grid(grid: Grid) -> Self {
        let (layers, splat_map) = (TerrainLayer::defaults(), SplatMap::default());
        Self { chunks: Chunks::new(&grid), grid, layers, splat_map, source: None }
    }

    /// A flat terrain of the given size, with `points` points along x and z.
    ///
    /// # Errors
    ///
    /// The size or the number of points is outside the limits.
    pub fn flat(size: Vec2, points: UVec2) -> Result<Self, TerrainError> {
        Self::from_fn(size, points, |_| 0.0)
    }

    /// Calls `height` with the position of each point.
    ///
    /// # Errors
    ///
    /// The size, the number of points or a height is outside the limits.
    pub fn from_fn(
        size: Vec2,
        points: UVec2,
        height: impl FnMut(Vec2) -> f32,
    ) -> Result<Self, TerrainError> {
        Grid::from_fn(size, points, height).map(Self::from_grid)
    }

    /// Takes the heights in the order of [`heights`](Self::heights).
    ///
    /// # Errors
    ///
    /// As for [`from_fn`](Self::from_fn), or there isn't one height for each point.
    pub fn from_heights(
        size: Vec2,
        points: UVec2,
        heights: impl Into<Arc<[f32]>>,
    ) -> Result<Self, TerrainError> {
        Grid::new(size, points, heights.into()).map(Self::from_grid)
    }

    /// Uses one point per pixel of an image, whose top is towards -z. Black is height 0, and white
    /// is `height`. When the file reloads, sculpting and paint are kept on top of it.
    ///
    /// # Errors
    ///
    /// The size or the height is outside the limits. A bad file fails as any asset does.
    pub fn from_heightmap(
        size: Vec2,
        heightmap: impl Into<Asset<Heightmap>>,
        height: f32,
    ) -> Result<Self, TerrainError> {
        Grid::check_height(height)?;
        let source = HeightmapSource::new(heightmap.into(), height);
        Ok(Self { source: Some(source), ..Self::flat(size, UVec2::splat(2))? })
    }

    /// Sets the [`layers`](Self::layers).
    #[must_use]
    pub fn with_layers(mut self, layers: impl Into<Vec<TerrainLayer>>) -> Self {
        self.set_layers(layers);
        self
    }

    /// The colour layers. Defaults to grass, with rock on steep slopes. The material's colour tints
    /// them, and is the only colour if there are no layers.
    pub fn layers(&self) -> &[TerrainLayer] {
        &self.layers
    }

    /// Replaces the colour layers. Existing [paint](Self::paint) keeps its layer indices.
    pub fn set_layers(&mut self, layers: impl Into<Vec<TerrainLayer>>) {
        (self.layers, self.chunks) = (layers.into(), Chunks::new(&self.grid));
    }

    /// The length along x and z.
    pub fn size(&self) -> Vec2 {
        self.grid.size
    }

    /// The number of points along x and z.
    pub fn points(&self) -> UVec2 {
        self.grid.points
    }

    /// The height of each point, in rows towards +z, each running towards +x. A clone of the `Arc`
    /// is unaffected by later changes to the terrain.
    pub fn heights(&self) -> &Arc<[f32]> {
        &self.grid.heights
    }

    /// Whether the heights are available. While its heightmap loads, a terrain isn't drawn and has
    /// no surface to query.
    pub fn is_loaded(&self) -> bool {
        self.source.as_ref().is_none_or(|source| source.loaded.is_some())
    }

    /// Blocks until the heightmap has loaded or failed. Returns [`is_loaded`](Self::is_loaded).
    pub fn wait(&mut self, assets: &Assets) -> bool {
        if !self.is_loaded() {
            self.sync_heightmap(|heightmap| assets.wait(heightmap));
        }
        self.is_loaded()
    }

    /// The height of the drawn surface at a position, or `None` outside the terrain.
    pub fn height_at(&self, place: Vec2) -> Option<f32> {
        Some(self.loaded()?.surface(place)?.0)
    }

    /// The normal of the triangle at a position, or `None` outside the terrain.
    pub fn normal_at(&self, place: Vec2) -> Option<Vec3> {
        Some(normal_of(self.loaded()?.surface(place)?.1))
    }

    /// The first hit of a world-space ray, from above or below, given the terrain's transform `at`.
    pub fn cast_ray(&self, ray: Ray3d, at: impl Into<Placement3d>) -> Option<TerrainHit> {
        let at = at.into();
        let to_local = at.to_affine().inverse();
        let origin = to_local.transform_point3(ray.origin);
        let direction = to_local.transform_vector3(ray.direction);
        let local = origin + direction * self.loaded()?.cast(origin, direction)?;
        Some(TerrainHit { point: at.point(local), place: local.xz(), height: local.y })
    }

    /// Applies a brush once. While the heightmap loads, the stroke is deferred until it arrives.
    ///
    /// Nothing happens unless the numbers are finite and the radius is above zero.
    pub fn sculpt(&mut self, place: Vec2, brush: Brush) {
        let stroke = Stroke { at: place, brush };
        if let Some(HeightmapSource { strokes, loaded: None, .. }) = &mut self.source {
            strokes.extend(Some(stroke).filter(Stroke::is_valid));
        } else if let Some(bounds) = stroke.apply(&mut self.grid) {
            self.chunks.invalidate(bounds);
            if let Some(source) = &mut self.source {
                source.set_edit_grid(self.grid.points);
                source.offsets.record(&mut self.grid, &source.base, bounds);
            }
        }
    }

    /// Paints one of the [`layers`](Self::layers) over the colours that height and slope give, or
    /// erases paint if `layer` is `None`. The paint fades towards the radius like a [`Brush`], and
    /// an amount of 1 fully covers the centre. While the heightmap loads, painting is deferred.
    ///
    /// Nothing happens unless the layer exists, the numbers are finite and the radius is above
    /// zero.
    pub fn paint(&mut self, place: Vec2, radius: f32, layer: Option<usize>, amount: f32) {
        let to_index =
            |layer| u8::try_from(layer).ok().filter(|_| layer < self.layers.len()).ok_or(());
        let Ok(layer) = layer.map(to_index).transpose() else { return };
        let dab = Dab { at: place, radius, layer, amount };
        if let Some(HeightmapSource { dabs, loaded: None, .. }) = &mut self.source {
            dabs.push(dab);
        } else if let Some(bounds) = self.splat_map.paint(&self.grid, dab) {
            self.chunks.invalidate(bounds);
            self.source.iter_mut().for_each(|source| source.set_edit_grid(self.grid.points));
        }
    }

    fn loaded(&self) -> Option<&Grid> {
        self.is_loaded().then_some(&self.grid)
    }

    /// Rebuilds the heights if `get` returns a new version of the heightmap.
    pub(super) fn sync_heightmap(
        &mut self,
        get: impl FnOnce(&Asset<Heightmap>) -> Option<Arc<Heightmap>>,
    ) {
        let Some(source) = &mut self.source else { return };
        let is_new =
            |latest: &_| source.loaded.as_ref().is_none_or(|old| !Arc::ptr_eq(old, latest));
        let Some(latest) = get(&source.heightmap).filter(is_new) else { return };
        source.sync_heightmap(latest, &mut self.grid, &mut self.splat_map);
        self.chunks = Chunks::new(&self.grid);
    }
}

/// Terrains are equal if they have the same heights, layers and paint. Terrains that are still
/// loading must also have the same heightmap and deferred edits.
impl PartialEq for Terrain {
    fn eq(&self, other: &Self) -> bool {
        let [mine, theirs] = [self, other].map(|terrain| {
            let pending = terrain.source.as_ref().filter(|_| !terrain.is_loaded());
            let pending = pending.map(|it| {
                (&it.heightmap, it.white_height, &it.strokes, &it.dabs, it.points, &it.offsets)
            });
            (pending, &terrain.layers, &terrain.splat_map, &terrain.grid)
        });
        mine == theirs
    }
}

impl std::fmt::Debug for Terrain {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut out = formatter.debug_struct("Terrain");
        out.field("size", &self.size()).field("points", &self.points());
        out.field("heightmap", &self.source.as_ref().map(|it| &it.heightmap));
        out.finish_non_exhaustive()
    }
}

/// Where a ray hit a [`Terrain`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainHit {
    /// The hit point, in world space.
    pub point: Vec3,
    /// The local x and z, as [`Terrain::sculpt`] takes them.
    pub place: Vec2,
    /// The local height.
    pub height: f32,
}
