//! Maps image assets to atlas slots, and follows their loads and reloads.

use std::hash::BuildHasher;
use std::sync::Arc;

use mangle_assets::{Asset, AssetState, Assets};
use mangle_core::log;
use mangle_core::prelude::Vec2;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::atlas::{Atlas, AtlasSlot};
use super::quad::Paint;
use crate::base::{Blend, Color, Filter, Image};

pub(crate) const PLACEHOLDER_SIDE: u16 = 32;

/// Whether an asset can be drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) enum LoadState<T> {
    Ready(T),
    /// The asset failed to load or doesn't fit, so a substitute is drawn.
    Broken,
    Loading,
}

struct Entry {
    handle: Asset<Image>,
    image: Option<Arc<Image>>,
    state: LoadState<AtlasSlot>,
}

/// What a sprite needs to know of an image that is ready.
#[derive(Clone, Copy)]
pub(crate) struct WholeImage {
    asset_id: u64,
    /// Needs `Paint::finish`.
    pub(crate) paint: Paint,
    pub(crate) size: Vec2,
}

pub(crate) struct ImageCache {
    /// Glyphs share the atlas with the images.
    pub(crate) atlas: Atlas,
    /// One white pixel.
    white: AtlasSlot,
    pub(crate) placeholder: AtlasSlot,
    entries: FxHashMap<u64, Entry>,
    /// A direct-mapped cache of `entries`, by the low bits of the asset's id. Its length is zero or
    /// a power of two.
    recent: Vec<WholeImage>,
    assets_revision: Option<u64>,
    /// The atlas's revision when an image, and not a glyph, was last added.
    pub(crate) last_added: u64,
}

impl Default for ImageCache {
    fn default() -> Self {
        let mut atlas = Atlas::default();
        let mut add = |image| atlas.insert(Arc::new(image)).expect("an empty atlas has room");
        let side = PLACEHOLDER_SIDE.into();
        let white = add(Image::from_fn(1, 1, |_, _| [255; 4]));
        let placeholder = add(Image::from_fn(side, side, |x, y| match (x / 8 + y / 8) % 2 {
            0 => [255, 0, 255, 255],
            _ => [0, 0, 0, 255],
        }));
        let (entries, recent) = Default::default();
        Self { atlas, white, placeholder, entries, recent, assets_revision: None, last_added: 0 }
    }
}

impl ImageCache {
    /// A flat colour with hard edges.
    #[inline]
    pub(crate) fn solid_paint(&self, color: u32) -> Paint {
        Paint::image(&self.white, color, Filter::Linear)
    }

    pub(super) fn begin_frame(&mut self, assets: &Assets) {
        self.refresh(assets);
        self.atlas.begin_frame();
    }

    /// The magenta chequerboard that is drawn for a broken image.
    pub(crate) fn placeholder_paint(&self) -> Paint {
        Paint::image(&self.placeholder, Color::WHITE.pack(Blend::Alpha), Filter::Nearest)
    }

    /// The image's atlas slot, or why it has none. The first call starts loading the image.
    pub(crate) fn get(&mut self, handle: &Asset<Image>, assets: &Assets) -> LoadState<AtlasSlot> {
        let cached = self.entries.get(&handle.id()).map(|entry| entry.state);
        cached.unwrap_or_else(|| self.load(handle.id(), handle, None, assets))
    }

    /// Like [`get`](Self::get), for a copy of the image in which the colour `key` is transparent.
    pub(crate) fn get_keyed(
        &mut self,
        handle: &Asset<Image>,
        key: Option<Color>,
        assets: &Assets,
    ) -> LoadState<AtlasSlot> {
        let Some(key) = key.map(|key| key.with_alpha(1.0).pack(Blend::Alpha)) else {
            return self.get(handle, assets);
        };
        let id = FxBuildHasher.hash_one((handle.id(), key));
        let cached = self.entries.get(&id).map(|entry| entry.state);
        cached.unwrap_or_else(|| self.load(id, handle, Some(key.to_le_bytes()), assets))
    }

    /// Finds an image that was given to [`remember`](Self::remember), unless the image has changed
    /// or another image has taken its place.
    #[inline(always)]
    pub(crate) fn recent(&self, handle: &Asset<Image>) -> Option<WholeImage> {
        let place = handle.id() as usize & self.recent.len().wrapping_sub(1);
        self.recent.get(place).filter(|whole| whole.asset_id == handle.id()).copied()
    }

    pub(crate) fn remember(&mut self, handle: &Asset<Image>, slot: &AtlasSlot) {
        /// Keeps the cache so sparse that few images compete for a place.
        const PLACES_AN_IMAGE: usize = 32;
        let (paint, size) = (Paint::unfinished(slot).lone(), slot.region.size());
        let whole = WholeImage { asset_id: handle.id(), paint, size };
        let len = (self.entries.len() * PLACES_AN_IMAGE).next_power_of_two();
        if self.recent.len() < len {
            // An empty place holds an id that belongs in another place, and so never matches.
            self.recent.clear();
            self.recent
                .extend((0..len as u64).map(|place| WholeImage { asset_id: !place, ..whole }));
        }
        let place = handle.id() as usize & (self.recent.len() - 1);
        self.recent[place] = whole;
    }

    #[cold]
    fn load(
        &mut self,
        id: u64,
        handle: &Asset<Image>,
        key: Option<[u8; 4]>,
        assets: &Assets,
    ) -> LoadState<AtlasSlot> {
        let image = assets.get(handle);
        let keyed = image.clone().map(|mut image| {
            if let Some(key) = key {
                let pixels = Arc::make_mut(&mut image).pixels_mut().iter_mut();
                pixels.filter(|pixel| **pixel == key).for_each(|pixel| *pixel = [0; 4]);
            }
            image
        });
        let state = match keyed.map(|image| self.atlas.insert(image)) {
            Some(Ok(slot)) => {
                self.last_added = self.atlas.revision();
                LoadState::Ready(slot)
            }
            Some(Err(cause)) => {
                log::error!("can't draw {}: {cause}", handle.path());
                LoadState::Broken
            }
            None if matches!(assets.state(handle), AssetState::Failed(_)) => LoadState::Broken,
            None => LoadState::Loading,
        };
        self.entries.insert(id, Entry { handle: handle.clone(), image, state });
        state
    }

    /// Evicts the entries whose assets have been loaded, reloaded or unloaded since the last call.
    #[inline]
    pub(crate) fn refresh(&mut self, assets: &Assets) {
        let revision = Some(assets.revision());
        if self.assets_revision != revision {
            self.assets_revision = revision;
            self.evict_changed(assets);
        }
    }

    #[cold]
    fn evict_changed(&mut self, assets: &Assets) {
        self.recent.clear();
        self.entries.retain(|_, entry| {
            let now = assets.peek(&entry.handle);
            let same = entry.image.as_ref().zip(now).is_some_and(|(a, b)| Arc::ptr_eq(a, &b));
            if let (LoadState::Ready(slot), false) = (entry.state, same) {
                self.atlas.remove(slot);
            }
            same
        });
    }
}
