//! The field that is a piece of land.

use std::sync::Arc;

use mangle_assets::{Asset, Assets};
use mangle_core::prelude::*;
use mangle_transform::Placement3d;

use super::brush::Stroke;
use super::chunks::Chunks;
use super::grid::{Grid, normal_of};
use super::source::Recipe;
use super::splat_map::{Coats, Dab};
use super::{Brush, Heightmap, TerrainError, TerrainLayer};
use crate::d3::geometry::Geometry;
use crate::d3::picking::Ray3d;

/// Land: a grid of heights that can be sculpted. It is drawn beside a `Transform3d`, with the
/// [`Material`](crate::Material) beside it if there is one.
///
/// All places and lengths are its own, before the transform: a `Vec2` is x and z from its middle.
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
#[cfg_attr(feature = "scene", serde(try_from = "super::stored::Form"))]
pub struct Terrain {
    pub(super) grid: Grid,
    pub(super) layers: Vec<TerrainLayer>,
    pub(super) coats: Coats,
    /// Where the heights come from, if from a file.
    pub(super) recipe: Option<Recipe>,
    chunks: Chunks,
}

impl Terrain {
    /// The most points along a side.
    pub const MAX_POINTS: u32 = 2049;
    /// The shortest side.
    pub const MIN_SIZE: f32 = 0.001;
    /// The longest side, and the greatest height or depth.
    pub const MAX_SIZE: f32 = 1_000_000.0;

    fn of(grid: Grid) -> Self {
        let (layers, coats) = (TerrainLayer::defaults(), Coats::default());
        Self { chunks: Chunks::of(&grid), grid, layers, coats, recipe: None }
    }

    /// A plain of this whole size, with this many points along x and z.
    ///
    /// # Errors
    ///
    /// The size or the number of points is outside the limits.
    pub fn flat(size: Vec2, points: UVec2) -> Result<Self, TerrainError> {
        Self::from_fn(size, points, |_| 0.0)
    }

    /// Asks for the height at each point's place.
    ///
    /// # Errors
    ///
    /// The size, the number of points or a height is outside the limits.
    pub fn from_fn(
        size: Vec2,
        points: UVec2,
        height: impl FnMut(Vec2) -> f32,
    ) -> Result<Self, TerrainError> {
        Grid::from_fn(size, points, height).map(Self::of)
    }

    /// From heights in the order of [`heights`](Self::heights).
    ///
    /// # Errors
    ///
    /// As for [`from_fn`](Self::from_fn), or there isn't one height for each point.
    pub fn from_heights(
        size: Vec2,
        points: UVec2,
        heights: impl Into<Arc<[f32]>>,
    ) -> Result<Self, TerrainError> {
        Grid::new(size, points, heights.into()).map(Self::of)
    }

    /// With a point for each pixel of a picture, whose top is towards -z. Black is at 0, and white
    /// at `height`. It follows the file, under whatever is sculpted and painted on it.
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
        let recipe = Recipe::new(heightmap.into(), height);
        Ok(Self { recipe: Some(recipe), ..Self::flat(size, UVec2::splat(2))? })
    }

    /// Sets its [`layers`](Self::layers).
    #[must_use]
    pub fn with_layers(mut self, layers: impl Into<Vec<TerrainLayer>>) -> Self {
        self.set_layers(layers);
        self
    }

    /// Its colours: at first grass, with rock where it is steep. The material's tint them, and
    /// with no layers it has only those.
    pub fn layers(&self) -> &[TerrainLayer] {
        &self.layers
    }

    /// Colours it all again. What was [painted](Self::paint) keeps the numbers of its layers.
    pub fn set_layers(&mut self, layers: impl Into<Vec<TerrainLayer>>) {
        (self.layers, self.chunks) = (layers.into(), Chunks::of(&self.grid));
    }

    /// Its whole length along x and z.
    pub fn size(&self) -> Vec2 {
        self.grid.size
    }

    /// How many points it has along x and z.
    pub fn points(&self) -> UVec2 {
        self.grid.points
    }

    /// The height of each point: line after line towards +z, each towards +x. A clone of the list
    /// stays as it is when the terrain changes.
    pub fn heights(&self) -> &Arc<[f32]> {
        &self.grid.heights
    }

    /// Whether it has its heights. Until its heightmap arrives it isn't drawn, and has no surface.
    pub fn is_loaded(&self) -> bool {
        self.recipe.as_ref().is_none_or(|recipe| recipe.followed.is_some())
    }

    /// Loads its heightmap at once, if it has yet to. Gives [`is_loaded`](Self::is_loaded).
    pub fn wait(&mut self, assets: &Assets) -> bool {
        if !self.is_loaded() {
            self.follow(|heightmap| assets.wait(heightmap));
        }
        self.is_loaded()
    }

    /// The height of the drawn triangles at a place, or `None` beyond its edge.
    pub fn height_at(&self, place: Vec2) -> Option<f32> {
        Some(self.loaded()?.surface(place)?.0)
    }

    /// The way that the triangle at a place faces, or `None` beyond its edge.
    pub fn normal_at(&self, place: Vec2) -> Option<Vec3> {
        Some(normal_of(self.loaded()?.surface(place)?.1))
    }

    /// Where a ray in the world first meets it, from above or below, if it is placed `at` there.
    pub fn cast_ray(&self, ray: Ray3d, at: impl Into<Placement3d>) -> Option<TerrainHit> {
        let at = at.into();
        let to_own = at.to_affine().inverse();
        let origin = to_own.transform_point3(ray.origin);
        let direction = to_own.transform_vector3(ray.direction);
        let own = origin + direction * self.loaded()?.cast(origin, direction)?;
        Some(TerrainHit { point: at.point(own), place: own.xz(), height: own.y })
    }

    /// Uses a brush once. If its heightmap is still loading, that is done when it arrives.
    ///
    /// Nothing happens unless the numbers are finite and the radius is above zero.
    pub fn sculpt(&mut self, place: Vec2, brush: Brush) {
        let stroke = Stroke { at: place, brush };
        if let Some(Recipe { strokes, followed: None, .. }) = &mut self.recipe {
            strokes.extend(Some(stroke).filter(Stroke::is_valid));
        } else if let Some(reach) = stroke.apply(&mut self.grid) {
            self.chunks.forget(reach);
            self.recipe.iter_mut().for_each(|recipe| recipe.record(&mut self.grid, reach));
        }
    }

    /// Paints one of its [`layers`](Self::layers) over what their tests give, or with `None` rubs
    /// paint off. It fades towards the radius as a [`Brush`] does, and an amount of 1 covers the
    /// middle. If its heightmap is still loading, that is done when it arrives.
    ///
    /// Nothing happens unless it has that layer, the numbers are finite and the radius is above
    /// zero.
    pub fn paint(&mut self, place: Vec2, radius: f32, layer: Option<usize>, amount: f32) {
        let known =
            |layer| u8::try_from(layer).ok().filter(|_| layer < self.layers.len()).ok_or(());
        let Ok(layer) = layer.map(known).transpose() else { return };
        let dab = Dab { at: place, radius, layer, amount };
        if let Some(Recipe { dabs, followed: None, .. }) = &mut self.recipe {
            dabs.push(dab);
        } else if let Some(reach) = self.coats.paint(&self.grid, dab) {
            self.chunks.forget(reach);
            self.recipe.iter_mut().for_each(|recipe| recipe.edit_on(self.grid.points));
        }
    }

    fn loaded(&self) -> Option<&Grid> {
        self.is_loaded().then_some(&self.grid)
    }

    /// Takes the heights of its heightmap, if that is new.
    pub(super) fn follow(&mut self, get: impl FnOnce(&Asset<Heightmap>) -> Option<Arc<Heightmap>>) {
        let Some(recipe) = &mut self.recipe else { return };
        let is_new = |now: &_| recipe.followed.as_ref().is_none_or(|old| !Arc::ptr_eq(old, now));
        let Some(now) = get(&recipe.heightmap).filter(is_new) else { return };
        recipe.follow(now, &mut self.grid, &mut self.coats);
        self.chunks = Chunks::of(&self.grid);
    }

    pub(super) fn chunks(&self) -> impl Iterator<Item = &Arc<Geometry>> {
        self.loaded()
            .into_iter()
            .flat_map(|grid| self.chunks.iter(grid, (&self.layers, &self.coats)))
    }
}

/// Two are equal if they have the same heights, layers and paint, or wait for the same.
impl PartialEq for Terrain {
    fn eq(&self, other: &Self) -> bool {
        let [mine, theirs] = [self, other].map(|terrain| {
            let awaited = terrain.recipe.as_ref().filter(|_| !terrain.is_loaded());
            let awaited = awaited
                .map(|it| (&it.heightmap, it.white, &it.strokes, &it.dabs, it.points, &it.rises));
            (awaited, &terrain.layers, &terrain.coats, &terrain.grid)
        });
        mine == theirs
    }
}

impl std::fmt::Debug for Terrain {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut out = formatter.debug_struct("Terrain");
        out.field("size", &self.size()).field("points", &self.points());
        out.field("heightmap", &self.recipe.as_ref().map(|it| &it.heightmap));
        out.finish_non_exhaustive()
    }
}

/// Where a ray met a [`Terrain`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainHit {
    /// In the world.
    pub point: Vec3,
    /// On the terrain's own x and z, as [`Terrain::sculpt`] takes it.
    pub place: Vec2,
    /// The terrain's own height there.
    pub height: f32,
}
