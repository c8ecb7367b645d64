//! The fonts in use, with their cached glyphs and kerning. Lengths are in ems.

use std::hash::Hash;
use std::sync::Arc;

use mangle_assets::{Asset, AssetState, Assets};
use mangle_core::prelude::*;
use rustc_hash::FxHashMap;
use ttf_parser::GlyphId;

use super::kerning::Kerning;
use super::{Font, outline};
use crate::base::Rect;
use crate::canvas::image_cache::LoadState;

/// One glyph of one font.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Glyph {
    /// The font's index in `Faces`.
    pub(super) face: usize,
    pub(super) id: GlyphId,
    pub(super) advance: f32,
    /// The outline's bounds, relative to the pen on the baseline. `None` for a space.
    pub(super) ink: Option<Rect>,
}

/// A loaded font, with its line metrics and its caches of glyphs and kerning pairs.
pub(super) struct Face {
    pub(super) font: Arc<Font>,
    pub(super) ascent: f32,
    /// The height of a single line.
    pub(super) height: f32,
    /// The distance between baselines.
    pub(super) line_advance: f32,
    kerning: Kerning,
    glyphs: FxHashMap<char, Option<Glyph>>,
    pairs: FxHashMap<(u16, u16), f32>,
}

impl Face {
    fn new(font: Arc<Font>) -> Self {
        let tables = font.tables();
        let ems = |length: i16| f32::from(length) / f32::from(tables.units_per_em());
        let (ascent, height) = match (ems(tables.ascender()), ems(tables.descender()).abs()) {
            (ascent, descent) if ascent > 0.0 => (ascent, ascent + descent),
            _ => (0.8, 1.0),
        };
        let (line_advance, kerning) =
            (height + ems(tables.line_gap()).max(0.0), Kerning::of(&tables));
        let (glyphs, pairs) = Default::default();
        Self { font, ascent, height, line_advance, kerning, glyphs, pairs }
    }
}

#[derive(Default)]
pub(super) struct Faces {
    faces: slab::Slab<Face>,
    built_in: Option<usize>,
    /// `Ready` holds an index into `faces`.
    by_asset: FxHashMap<Asset<Font>, LoadState<usize>>,
    assets_revision: u64,
    #[cfg(target_family = "wasm")]
    whole_font: super::web_font::WholeFont,
}

impl Faces {
    pub(super) fn get(&self, face: usize) -> &Face {
        &self.faces[face]
    }

    pub(super) fn built_in(&mut self) -> usize {
        let add = || self.faces.insert(Face::new(Arc::new(Font::built_in())));
        *self.built_in.get_or_insert_with(add)
    }

    /// The index of a font's face, or why it has none. The first call starts loading the font, and
    /// the result stays the same for the rest of the frame.
    pub(super) fn resolve(&mut self, font: &Asset<Font>, assets: &Assets) -> LoadState<usize> {
        *self.by_asset.entry(font.clone()).or_insert_with(|| match assets.get(font) {
            Some(font) => LoadState::Ready(self.faces.insert(Face::new(font))),
            None if matches!(assets.state(font), AssetState::Failed(_)) => LoadState::Broken,
            None => LoadState::Loading,
        })
    }

    /// Evicts the fonts that have been loaded, reloaded or unloaded since the last call.
    pub(super) fn refresh(&mut self, assets: &Assets, mut on_removal: impl FnMut(usize)) {
        #[cfg(target_family = "wasm")]
        if self.whole_font.just_arrived() {
            // A text in any font may have fallen back to the built-in one.
            self.faces.iter().for_each(|(face, _)| on_removal(face));
            *self = Self { whole_font: self.whole_font, ..Self::default() };
        }
        let revision = assets.revision();
        if std::mem::replace(&mut self.assets_revision, revision) == revision {
            return;
        }
        self.by_asset.retain(|handle, state| {
            let LoadState::Ready(face) = *state else { return false };
            let is_current = |now| Arc::ptr_eq(&now, &self.faces[face].font);
            let keep = assets.peek(handle).is_some_and(is_current);
            if !keep {
                self.faces.remove(face);
                on_removal(face);
            }
            keep
        });
    }

    /// A character's glyph in this font, with no fallback.
    pub(super) fn own_glyph(&mut self, face: usize, character: char) -> Option<Glyph> {
        let Face { font, glyphs, .. } = &mut self.faces[face];
        get_or_insert(glyphs, character, || {
            let id = font.glyph(character);
            #[cfg(target_family = "wasm")]
            if id.is_none() && self.built_in == Some(face) {
                self.whole_font.request();
            }
            Some(load_glyph(font, face, id?))
        })
    }

    /// A character's glyph in this font, or else in the built-in font.
    pub(super) fn any_glyph(&mut self, face: usize, character: char) -> Option<Glyph> {
        self.own_glyph(face, character).or_else(|| {
            let built_in = self.built_in();
            self.own_glyph(built_in, character)
        })
    }

    /// The built-in font's `.notdef` glyph, an empty box. In other fonts, `.notdef` may be
    /// invisible.
    pub(super) fn missing_glyph(&mut self) -> Glyph {
        let face = self.built_in();
        let Face { font, glyphs, .. } = &mut self.faces[face];
        // NUL is free to use as the cache key, because control characters are never looked up.
        get_or_insert(glyphs, '\0', || Some(load_glyph(font, face, GlyphId(0)))).unwrap_or_default()
    }

    pub(super) fn kerning(&mut self, left: &Glyph, right: &Glyph) -> f32 {
        if left.face != right.face {
            return 0.0;
        }
        let Face { font, kerning, pairs, .. } = &mut self.faces[left.face];
        get_or_insert(pairs, (left.id.0, right.id.0), || {
            let tables = font.tables();
            let amount = kerning.between(&tables, left.id, right.id);
            f32::from(amount) / f32::from(tables.units_per_em())
        })
    }
}

fn load_glyph(font: &Font, face: usize, id: GlyphId) -> Glyph {
    let tables = font.tables();
    let em = f32::from(tables.units_per_em());
    let advance = f32::from(tables.glyph_hor_advance(id).unwrap_or(0)) / em;
    let ink = outline::bounds(&tables, id).filter(|ink| ink.size().cmpgt(Vec2::ZERO).all());
    Glyph { face, id, advance, ink }
}

/// Looks a key up in a cache, which is cleared when full so that it can't grow without bound.
fn get_or_insert<K: Hash + Eq, V: Copy>(
    cache: &mut FxHashMap<K, V>,
    key: K,
    find: impl FnOnce() -> V,
) -> V {
    const MAX_ENTRIES: usize = 50_000;
    if cache.len() >= MAX_ENTRIES {
        cache.clear();
    }
    *cache.entry(key).or_insert_with(find)
}
