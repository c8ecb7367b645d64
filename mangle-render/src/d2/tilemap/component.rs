//! [`Tilemap`], which shows a map and follows its asset as that reloads.

mod source;
#[cfg(feature = "scene")]
mod stored;

use std::sync::Arc;

use mangle_assets::{Asset, Assets};
use mangle_core::log;
use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use self::source::MapSource;
use super::solids::GroundCache;
use super::{CellShape, Map};
use crate::base::{Anchor, Color, Filter, invert};

/// Shows a [`Map`], with the top left corner of cell (0, 0) at the transform's position.
///
/// A map is invisible while it loads, and drawn as a magenta chequerboard if loading fails.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[derive(Mangle)]
/// struct Level(Transform2d, Tilemap);
///
/// let level = Level(Transform2d::IDENTITY, Tilemap::from_asset("maps/cave.tmx"));
/// assert!(level.1.map().is_none());
/// ```
#[derive(Mangle, Clone, Debug)]
#[mangle(leaf)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "scene",
    serde(try_from = "stored::StoredTilemap", into = "stored::StoredTilemap")
)]
pub struct Tilemap {
    /// The tint that multiplies each pixel. Defaults to white.
    pub color: Color,
    /// The texture filter. Defaults to [`Filter::Nearest`].
    pub filter: Filter,
    /// Whether tile objects are drawn. Turn this off if the game spawns its own rows for them.
    pub draws_objects: bool,
    /// Whether the map's background colour, if it has one, fills the view.
    pub draws_background: bool,
    /// Whether the tiles are colliders of the row's body, if it has one. With `None`, the default,
    /// they are unless the row has a solid collider of its own.
    pub collides: Option<bool>,
    pub(super) ground: GroundCache,
    pub(super) source: MapSource,
    /// The row that was last sent [`MapLoaded`]. A clone in another row gets its own event.
    announced_to: Option<AnyHandle>,
    /// The elapsed time, for animated tiles.
    pub(super) seconds: f64,
}

/// Posted to a [`Tilemap`]'s row in the `First` stage when the map becomes available: once for a
/// map made in code, and after every load or reload of an asset.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[system]
/// fn list_objects(#[event] loaded: &MapLoaded, transform: &Transform2d, _: &Tilemap) {
///     for object in loaded.map.objects() {
///         println!("{} is at {}", object.name, transform.world().point(object.center()));
///     }
/// }
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MapLoaded {
    /// The map.
    pub map: Arc<Map>,
    /// Whether the map replaces a version that this row was already told about.
    pub is_reload: bool,
}

impl Tilemap {
    /// Shows a map made in code.
    pub fn new(map: impl Into<Arc<Map>>) -> Self {
        Self::from_source(MapSource::full(None, map.into()))
    }

    /// Shows a map asset, given its path or handle, and updates when the asset reloads.
    pub fn from_asset(asset: impl Into<Asset<Map>>) -> Self {
        Self::from_source(MapSource::edited(asset.into(), Arc::default()))
    }

    fn from_source(source: MapSource) -> Self {
        Self {
            color: Color::WHITE,
            filter: Filter::Nearest,
            draws_objects: true,
            draws_background: true,
            collides: None,
            ground: GroundCache::default(),
            source,
            announced_to: None,
            seconds: 0.0,
        }
    }

    setters! {
        with_color => color: Color,
        with_filter => filter: Filter,
        with_collides => collides: bool as Some,
        with_draws_objects => draws_objects: bool,
        with_draws_background => draws_background: bool,
    }

    /// Shows only one [level](Map::level) of the asset, with the level's corner at the transform's
    /// position. This discards any edits, and has no effect on a map made in code.
    ///
    /// ```
    /// # use mangle_render::Tilemap;
    /// let cave = Tilemap::from_asset("game.ldtk").with_level("Cave");
    /// assert_eq!(cave.level(), Some("Cave"));
    /// ```
    #[must_use]
    pub fn with_level(self, name: &str) -> Self {
        let Some(asset) = self.source.asset else { return self };
        let source =
            MapSource { level: Some(name.into()), ..MapSource::edited(asset, Arc::default()) };
        Self { source, announced_to: None, ..self }
    }

    /// The name that was given to [`with_level`](Self::with_level).
    pub fn level(&self) -> Option<&str> {
        self.source.level.as_deref()
    }

    /// The map asset, if the map comes from one.
    pub fn asset(&self) -> Option<&Asset<Map>> {
        self.source.asset.as_ref()
    }

    /// The map. For an asset, this is `None` until the asset has loaded.
    pub fn map(&self) -> Option<&Map> {
        self.source.map.as_deref()
    }

    /// The map, for editing. It is copied on write, so other tilemaps that share it don't change.
    ///
    /// Changes to an asset's map are kept as edits on top of the file. The edits survive a reload,
    /// and a scene or a save stores only the edits.
    pub fn map_mut(&mut self) -> Option<&mut Map> {
        self.source.is_dirty |= self.source.map.is_some();
        self.source.map.as_mut().map(Arc::make_mut)
    }

    /// Discards all edits to an asset's map. Has no effect on a map made in code.
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// # use mangle_render::prelude::*;
    /// #[system]
    /// fn start_afresh(#[event] loaded: &MapLoaded, tilemap: &mut Tilemap) {
    ///     if loaded.is_reload {
    ///         tilemap.revert();
    ///     }
    /// }
    /// ```
    pub fn revert(&mut self) {
        let source = &mut self.source;
        if source.asset.is_some() {
            (source.map, source.edits) = (source.file.clone(), Some(Arc::default()));
            (source.is_dirty, source.unapplied) = (false, None);
        }
    }

    /// Explains why the asset and its edits can't both be shown in full, as when a painted layer
    /// or the level has been deleted from the file. Edits that can't be shown are still kept.
    ///
    /// ```
    /// # use mangle_render::Tilemap;
    /// assert_eq!(Tilemap::from_asset("maps/cave.tmx").conflict(), None);
    /// ```
    pub fn conflict(&self) -> Option<&str> {
        let MapSource { asset, edits, is_dirty, is_generated, unapplied, .. } = &self.source;
        if asset.is_some() && edits.is_none() && !is_dirty && !is_generated {
            return Some("a whole copy of the map is shown, and not the changes to its file");
        }
        unapplied.as_deref()
    }

    /// The cell at a world position, given this tilemap's transform. Returns `None` if there is no
    /// map, the scale is zero, or the position isn't finite.
    pub fn world_to_cell(&self, at: impl Into<Placement2d>, point: Vec2) -> Option<IVec2> {
        let position = invert(at.into().to_affine())?.transform_point2(point);
        position.is_finite().then_some(self.map()?.cell_at(position))
    }

    /// The world position of a cell's centre, given this tilemap's transform.
    pub fn cell_to_world(&self, at: impl Into<Placement2d>, cell: IVec2) -> Option<Vec2> {
        let map = self.map()?;
        // The box of an oblique cell starts at the cell's bottom left corner.
        let slant = if let CellShape::Oblique(skew) = map.cell_shape { skew } else { Vec2::ZERO };
        Some(at.into().point(map.cell_rect(cell).point(Anchor::CENTER) + slant * vec2(-0.5, 0.5)))
    }

    pub(super) fn shared_map(&self) -> Option<&Arc<Map>> {
        self.source.map.as_ref()
    }

    /// Whether it has an asset that it has yet to see.
    pub(super) fn lacks_file(&self) -> bool {
        self.source.asset.is_some() && self.source.whole_file.is_none()
    }

    /// Loads the asset now. [`MapLoaded`] is posted in the next frame, as usual.
    pub(super) fn wait(&mut self, assets: &Assets) {
        let file = self.asset().and_then(|asset| assets.wait(asset));
        if file.is_some_and(|file| self.source.sync_with_file(file, assets)) || self.map().is_none()
        {
            self.warn_of_conflict();
        }
    }

    /// A tilemap loaded from a save lacks its file. This waits for the asset and applies the saved
    /// edits, without posting [`MapLoaded`]. Returns whether the map was rebuilt.
    fn reattach(&mut self, assets: &Assets) -> bool {
        let source = &mut self.source;
        let is_needed =
            source.whole_file.is_none() && (self.announced_to.is_some() || source.map.is_some());
        let file = source.asset.as_ref().filter(|_| is_needed).and_then(|asset| assets.wait(asset));
        file.is_some_and(|file| source.sync_with_file(file, assets))
    }

    /// Switches to the asset's latest version. Returns whether the map changed.
    fn sync_with_file(&mut self, assets: &Assets) -> bool {
        let Some(latest) = self.asset().and_then(|asset| assets.get(asset)) else { return false };
        if self.source.whole_file.as_ref().is_some_and(|file| Arc::ptr_eq(file, &latest)) {
            return false;
        }
        // A map is read again whenever one of its images is saved.
        let before = self.source.file.clone();
        let is_new = self.source.sync_with_file(latest, assets) && before != self.source.file;
        self.warn_of_conflict();
        is_new
    }

    fn warn_of_conflict(&self) {
        if let Some((asset, conflict)) = self.asset().zip(self.conflict()) {
            log::warn!("`{asset}`: {conflict}");
        }
    }
}

/// An empty map with cells of 16 by 16.
impl Default for Tilemap {
    fn default() -> Self {
        Self::new(Map::new(Vec2::splat(16.0)))
    }
}

/// Compares the maps and drawing options, but not the animation time.
impl PartialEq for Tilemap {
    fn eq(&self, other: &Self) -> bool {
        let options = |it: &Self| (it.color, it.filter, it.draws_objects, it.draws_background);
        options(self) == options(other)
            && self.collides == other.collides
            && self.source == other.source
    }
}

/// Loads the map as soon as a save is restored, so that the next system finds it as it was saved.
#[cfg(feature = "scene")]
#[system(optional)]
pub(super) fn resume_map(
    #[event] _: &mangle_core::Restored,
    tilemap: &mut Tilemap,
    #[extra] assets: &Assets,
) {
    if tilemap.reattach(assets) {
        tilemap.warn_of_conflict();
    }
}

/// Picks up each load or reload of the asset, and posts [`MapLoaded`].
#[system(optional, stage = First)]
pub(super) fn follow_map<R: Schema>(
    tilemap: &mut Tilemap,
    #[extra] assets: &Assets,
    mut cx: Context<R>,
) {
    tilemap.reattach(assets);
    let row = cx.handle();
    let was_announced = tilemap.announced_to == Some(row);
    let is_needed = tilemap.sync_with_file(assets) || !was_announced;
    if is_needed && let Some(map) = tilemap.source.map.clone() {
        tilemap.announced_to = Some(row);
        cx.post_to(row, MapLoaded { map, is_reload: was_announced });
    }
}
