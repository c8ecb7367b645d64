//! From an image's handle to its place in the atlas.

use std::sync::Arc;

use mangle_assets::{Asset, AssetState, Assets};
use mangle_core::log;
use mangle_core::prelude::Vec2;
use rustc_hash::FxHashMap;

use super::atlas::{Atlas, Patch};
use super::quad::Paint;
use crate::base::color::{Blend, Color};
use crate::base::image::{Filter, Image};

/// What a handle shows.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Picture {
    Ready(Patch),
    /// Show the placeholder instead.
    Broken,
    Loading,
}

struct Known {
    handle: Asset<Image>,
    image: Option<Arc<Image>>,
    picture: Picture,
}

pub(crate) struct Pictures {
    pub(crate) atlas: Atlas,
    /// One white pixel.
    pub(crate) white: Patch,
    pub(crate) placeholder: Patch,
    known: FxHashMap<u64, Known>,
    /// Neighbouring rows mostly show the same image.
    last: (Option<u64>, Picture),
    last_whole: Option<(Paint, Vec2)>,
    assets_revision: Option<u64>,
}

impl Default for Pictures {
    fn default() -> Self {
        let mut atlas = Atlas::default();
        let mut add = |image| atlas.insert(Arc::new(image)).expect("an empty atlas has room");
        let white = add(Image::from_fn(1, 1, |_, _| [255; 4]));
        let placeholder = add(Image::from_fn(32, 32, |x, y| match (x / 8 + y / 8) % 2 {
            0 => [255, 0, 255, 255],
            _ => [0, 0, 0, 255],
        }));
        let known = FxHashMap::default();
        Self {
            atlas,
            white,
            placeholder,
            known,
            last: (None, Picture::Loading),
            last_whole: None,
            assets_revision: None,
        }
    }
}

impl Pictures {
    /// What fills a quad whose image is broken.
    pub(crate) fn placeholder_paint(&self) -> Paint {
        let patch = &self.placeholder;
        Paint::picture(patch, patch.whole(), Color::WHITE.pack(Blend::Alpha), Filter::Nearest)
    }

    /// Starts loading the image if need be.
    #[inline(always)]
    pub(crate) fn get(&mut self, handle: &Asset<Image>, assets: &Assets) -> Picture {
        if self.last.0 != Some(handle.id()) {
            self.look_up(handle, assets);
        }
        self.last.1
    }

    /// All of an image that is ready, as a paint and a size. This is what most sprites need.
    #[inline(always)]
    pub(crate) fn whole(
        &mut self,
        handle: &Asset<Image>,
        assets: &Assets,
    ) -> Option<(Paint, Vec2)> {
        self.get(handle, assets);
        self.last_whole
    }

    #[inline(never)]
    fn look_up(&mut self, handle: &Asset<Image>, assets: &Assets) {
        let known = self.known.get(&handle.id()).map(|known| known.picture);
        self.last = (Some(handle.id()), known.unwrap_or_else(|| self.learn(handle, assets)));
        self.last_whole = match &self.last.1 {
            Picture::Ready(patch) => {
                Some((Paint::picture(patch, patch.whole(), 0, Filter::Linear), patch.region.size()))
            }
            _ => None,
        };
    }

    #[cold]
    fn learn(&mut self, handle: &Asset<Image>, assets: &Assets) -> Picture {
        let image = assets.get(handle);
        let picture = match image.clone().map(|image| self.atlas.insert(image)) {
            Some(Ok(patch)) => Picture::Ready(patch),
            Some(Err(cause)) => {
                log::error!("can't draw {}: {cause}", handle.path());
                Picture::Broken
            }
            None if matches!(assets.state(handle), AssetState::Failed(_)) => Picture::Broken,
            None => Picture::Loading,
        };
        self.known.insert(handle.id(), Known { handle: handle.clone(), image, picture });
        picture
    }

    /// Forgets what has been loaded, reloaded or unloaded since the last call.
    #[inline]
    pub(super) fn refresh(&mut self, assets: &Assets) {
        let revision = Some(assets.revision());
        if self.assets_revision != revision {
            self.assets_revision = revision;
            self.forget_changed(assets);
        }
    }

    #[cold]
    fn forget_changed(&mut self, assets: &Assets) {
        self.last.0 = None;
        self.known.retain(|_, known| {
            let now = assets.peek(&known.handle);
            let same = known.image.as_ref().zip(now).is_some_and(|(a, b)| Arc::ptr_eq(a, &b));
            if let (Picture::Ready(patch), false) = (known.picture, same) {
                self.atlas.remove(patch);
            }
            same
        });
    }
}
