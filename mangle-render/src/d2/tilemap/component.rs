//! The field that shows a map, and keeps up with its file.

mod source;
#[cfg(feature = "scene")]
mod stored;

use std::sync::Arc;

use mangle_assets::{Asset, Assets};
use mangle_core::log;
use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use self::source::MapSource;
use super::Map;
use crate::base::color::Color;
use crate::base::geometry::Anchor;
use crate::base::geometry::invert;
use crate::base::image::Filter;

/// Shows a [`Map`], with the top left corner of cell (0, 0) at its transform's position.
///
/// A map that is loading is invisible, and one that can't be loaded is a magenta chequerboard.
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
#[cfg_attr(feature = "scene", serde(try_from = "stored::Form", into = "stored::Form"))]
pub struct Tilemap {
    /// What each pixel is multiplied by; white at first.
    pub color: Color,
    /// Smooth or sharp; sharp at first.
    pub filter: Filter,
    /// Whether objects that have a tile are drawn. Switch it off if the game makes rows of them.
    pub draws_objects: bool,
    /// Whether the map's background colour, if it has one, fills the view.
    pub draws_background: bool,
    source: MapSource,
    /// The row that has heard of this map. A clone in another row hears of it again.
    announced_to: Option<AnyHandle>,
    /// The clock of its animated tiles.
    pub(super) seconds: f64,
}

/// A [`Tilemap`] has got its map. This is posted to its row in the `First` stage: once for a map
/// made in code, and for an asset whenever that has loaded or reloaded.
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
    /// Whether it replaces an earlier version, of which the row has heard.
    pub is_reload: bool,
}

impl Tilemap {
    /// Shows a map of its own.
    pub fn new(map: impl Into<Arc<Map>>) -> Self {
        Self::of(MapSource::whole(None, map.into()))
    }

    /// Shows an asset, by its path or its handle, and follows it when it reloads.
    pub fn from_asset(asset: impl Into<Asset<Map>>) -> Self {
        Self::of(MapSource::edited(asset.into(), Arc::default()))
    }

    fn of(source: MapSource) -> Self {
        Self {
            color: Color::WHITE,
            filter: Filter::Nearest,
            draws_objects: true,
            draws_background: true,
            source,
            announced_to: None,
            seconds: 0.0,
        }
    }

    setters! {
        with_color => color: Color,
        with_filter => filter: Filter,
        with_draws_objects => draws_objects: bool,
        with_draws_background => draws_background: bool,
    }

    /// The asset that it follows, if any.
    pub fn asset(&self) -> Option<&Asset<Map>> {
        self.source.asset.as_ref()
    }

    /// Its map. An asset's is there from the [`MapLoaded`] event on.
    pub fn map(&self) -> Option<&Map> {
        self.source.map.as_deref()
    }

    /// Its map, to be changed. Others that show the same map keep it as it was.
    ///
    /// Changes to an asset's map lie over it as edits. They stay when the asset reloads, and a
    /// scene or a save holds only them.
    pub fn map_mut(&mut self) -> Option<&mut Map> {
        self.source.map_mut()
    }

    /// Discards all changes to an asset's map. Does nothing to a map of its own.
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
        self.source.revert();
    }

    /// Why the asset and the changes to it don't both show in full, as when a layer that was
    /// painted has been deleted from the file. Nothing is discarded for that.
    ///
    /// ```
    /// # use mangle_render::Tilemap;
    /// assert_eq!(Tilemap::from_asset("maps/cave.tmx").conflict(), None);
    /// ```
    pub fn conflict(&self) -> Option<&str> {
        self.source.conflict()
    }

    /// The cell at a point of the world, given the transform beside this field. There is none
    /// without a map, at a scale of zero, or at a point that isn't finite.
    pub fn world_to_cell(&self, at: impl Into<Placement2d>, point: Vec2) -> Option<IVec2> {
        let position = invert(at.into().to_affine())?.transform_point2(point);
        position.is_finite().then_some(self.map()?.cell_at(position))
    }

    /// The middle of a cell in the world, given the transform beside this field.
    pub fn cell_to_world(&self, at: impl Into<Placement2d>, cell: IVec2) -> Option<Vec2> {
        Some(at.into().point(self.map()?.cell_rect(cell).point(Anchor::CENTER)))
    }

    /// What it would show of this version of its asset.
    pub(super) fn edited(&self, file: &Arc<Map>) -> Arc<Map> {
        self.source.over(file).0
    }

    /// Finds the asset again after a save was loaded, which is no news to the row. Returns whether
    /// edits have been applied to it.
    fn resume(&mut self, assets: &Assets) -> bool {
        let source = &mut self.source;
        let is_due = source.file.is_none() && (self.announced_to.is_some() || source.map.is_some());
        let file = source.asset.as_ref().filter(|_| is_due).and_then(|asset| assets.wait(asset));
        file.is_some_and(|file| source.follow(file, assets))
    }

    /// Takes the asset's latest version. Returns whether the map is a new one.
    fn follow(&mut self, assets: &Assets) -> bool {
        let Some(latest) = self.asset().and_then(|asset| assets.get(asset)) else { return false };
        if self.source.file.as_ref().is_some_and(|file| Arc::ptr_eq(file, &latest)) {
            return false;
        }
        let is_new = self.source.follow(latest, assets);
        self.warn_of_conflict();
        is_new
    }

    fn warn_of_conflict(&self) {
        if let Some((asset, conflict)) = self.asset().zip(self.conflict()) {
            log::warn!("`{asset}`: {conflict}");
        }
    }
}

/// An empty map of its own, with cells of 16 by 16.
impl Default for Tilemap {
    fn default() -> Self {
        Self::new(Map::new(Vec2::splat(16.0)))
    }
}

/// Compares what they show, and not how far their animated tiles have got.
impl PartialEq for Tilemap {
    fn eq(&self, other: &Self) -> bool {
        let options = |it: &Self| (it.color, it.filter, it.draws_objects, it.draws_background);
        options(self) == options(other) && self.source == other.source
    }
}

/// So that the map is there for whatever runs next, as it was when the game was saved.
#[cfg(feature = "scene")]
#[system(optional)]
pub(super) fn resume_map(
    #[event] _: &mangle_core::Restored,
    tilemap: &mut Tilemap,
    #[extra] assets: &Assets,
) {
    if tilemap.resume(assets) {
        tilemap.warn_of_conflict();
    }
}

#[system(optional, stage = First)]
pub(super) fn follow_map<R: Schema>(
    tilemap: &mut Tilemap,
    #[extra] assets: &Assets,
    mut cx: Context<R>,
) {
    tilemap.resume(assets);
    let row = cx.handle();
    let has_heard = tilemap.announced_to == Some(row);
    let is_due = tilemap.follow(assets) || !has_heard;
    if is_due && let Some(map) = tilemap.source.map.clone() {
        tilemap.announced_to = Some(row);
        cx.post_to(row, MapLoaded { map, is_reload: has_heard });
    }
}
