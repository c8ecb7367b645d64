//! The faces in use, which follow their assets' loads and reloads.

use std::sync::Arc;

use mangle_assets::{Asset, AssetState, Assets};
use rustc_hash::FxHashMap;

use super::Font;
use super::face::{Face, FaceStyle};
use crate::canvas::image_cache::LoadState;

#[derive(Default)]
pub(crate) struct Faces {
    pub(crate) all: slab::Slab<Face>,
    /// The built-in font's faces, by whether they are bold and italic.
    built_in: [[Option<usize>; 2]; 2],
    /// By the asset's id. `Ready` holds an index into `all`.
    by_asset: FxHashMap<(u64, FaceStyle), (Asset<Font>, LoadState<usize>)>,
    assets_revision: u64,
    #[cfg(target_family = "wasm")]
    pub(crate) whole_font: super::web_font::WholeFont,
}

impl Faces {
    pub(crate) fn built_in(&mut self, style: FaceStyle) -> usize {
        let add = || self.all.insert(Face::new(Arc::new(Font::built_in()), style));
        *self.built_in[usize::from(style.bold)][usize::from(style.italic)].get_or_insert_with(add)
    }

    /// The index of a font's face, or why it has none. The first call starts loading the font, and
    /// the result stays the same for the rest of the frame.
    pub(crate) fn resolve(
        &mut self,
        font: &Asset<Font>,
        style: FaceStyle,
        assets: &Assets,
    ) -> LoadState<usize> {
        let mut load = || match assets.get(font) {
            Some(font) => LoadState::Ready(self.all.insert(Face::new(font, style))),
            None if matches!(assets.state(font), AssetState::Failed(_)) => LoadState::Broken,
            None => LoadState::Loading,
        };
        self.by_asset.entry((font.id(), style)).or_insert_with(|| (font.clone(), load())).1
    }

    /// Evicts the fonts that have been loaded, reloaded or unloaded since the last call, and
    /// returns whether there were any.
    pub(crate) fn refresh(&mut self, assets: &Assets, on_removal: &mut dyn FnMut(usize)) -> bool {
        #[cfg(target_family = "wasm")]
        if self.whole_font.just_arrived() {
            self.all.iter().for_each(|(face, _)| on_removal(face));
            *self = Self { whole_font: self.whole_font, ..Self::default() };
            return true;
        }
        let (revision, count) = (assets.revision(), self.by_asset.len());
        // A font may have been asked for before the canvas had the game's assets.
        let are_ready = self.by_asset.values().all(|it| matches!(it.1, LoadState::Ready(_)));
        if std::mem::replace(&mut self.assets_revision, revision) == revision && are_ready {
            return false;
        }
        self.by_asset.retain(|_, (handle, state)| match *state {
            LoadState::Loading => assets.state(handle) == AssetState::Loading,
            LoadState::Broken => matches!(assets.state(handle), AssetState::Failed(_)),
            LoadState::Ready(face) => {
                let is_current = |now| Arc::ptr_eq(&now, &self.all[face].font);
                let keep = assets.peek(handle).is_some_and(is_current);
                if !keep {
                    self.all.remove(face);
                    on_removal(face);
                }
                keep
            }
        });
        self.by_asset.len() != count
    }
}
