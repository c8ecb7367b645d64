//! Maps image assets to atlas slots, and follows their loads and reloads.

use std::sync::Arc;

use mangle_assets::{Asset, AssetState, Assets};
use mangle_core::log;
use mangle_core::prelude::Vec2;
use rustc_hash::FxHashMap;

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

pub(crate) struct ImageCache {
    /// Glyphs share the atlas with the images.
    pub(crate) atlas: Atlas,
    /// One white pixel.
    white: AtlasSlot,
    placeholder: AtlasSlot,
    entries: FxHashMap<u64, Entry>,
    /// The last lookup, by asset id. Neighbouring rows usually show the same image.
    last: (Option<u64>, LoadState<AtlasSlot>),
    /// What `whole` returns for the image in `last`.
    last_whole: Option<(Paint, Vec2)>,
    assets_revision: Option<u64>,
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
        let (entries, last) = (FxHashMap::default(), (None, LoadState::Loading));
        Self { atlas, white, placeholder, entries, last, last_whole: None, assets_revision: None }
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
    #[inline(always)]
    pub(crate) fn get(&mut self, handle: &Asset<Image>, assets: &Assets) -> LoadState<AtlasSlot> {
        if self.last.0 != Some(handle.id()) {
            self.look_up(handle, assets);
        }
        self.last.1
    }

    /// The paint and size of a whole image, or `None` unless the image is ready. The paint is
    /// invisible until `Paint::with` gives it a colour.
    #[inline(always)]
    pub(crate) fn whole(&mut self, image: &Asset<Image>, assets: &Assets) -> Option<(Paint, Vec2)> {
        self.get(image, assets);
        self.last_whole
    }

    #[inline(never)]
    fn look_up(&mut self, handle: &Asset<Image>, assets: &Assets) {
        let cached = self.entries.get(&handle.id()).map(|entry| entry.state);
        self.last = (Some(handle.id()), cached.unwrap_or_else(|| self.load(handle, assets)));
        self.last_whole = match &self.last.1 {
            LoadState::Ready(slot) => {
                Some((Paint::image(slot, 0, Filter::Linear), slot.region.size()))
            }
            _ => None,
        };
    }

    #[cold]
    fn load(&mut self, handle: &Asset<Image>, assets: &Assets) -> LoadState<AtlasSlot> {
        let image = assets.get(handle);
        let state = match image.clone().map(|image| self.atlas.insert(image)) {
            Some(Ok(slot)) => LoadState::Ready(slot),
            Some(Err(cause)) => {
                log::error!("can't draw {}: {cause}", handle.path());
                LoadState::Broken
            }
            None if matches!(assets.state(handle), AssetState::Failed(_)) => LoadState::Broken,
            None => LoadState::Loading,
        };
        self.entries.insert(handle.id(), Entry { handle: handle.clone(), image, state });
        state
    }

    /// Evicts the entries whose assets have been loaded, reloaded or unloaded since the last call.
    #[inline]
    pub(super) fn refresh(&mut self, assets: &Assets) {
        let revision = Some(assets.revision());
        if self.assets_revision != revision {
            self.assets_revision = revision;
            self.evict_changed(assets);
        }
    }

    #[cold]
    fn evict_changed(&mut self, assets: &Assets) {
        self.last.0 = None;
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
