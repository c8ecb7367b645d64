//! Caches rasterised glyphs in the atlas, within budgets of memory and time.

use std::sync::Arc;

use mangle_core::prelude::*;
use rustc_hash::FxHashMap;

use super::Font;
use super::faces::Glyph;
use super::outline::rasterise;
use crate::base::{Filter, Rect};
use crate::canvas::atlas::{Atlas, AtlasSlot};

/// Above this many cached texels, the glyphs that the last frame didn't draw are evicted.
const EVICTION_THRESHOLD: usize = 1 << 21;
/// Above this many new texels in one frame, or [`MAX_TEXELS`] in the cache, new glyphs are
/// rasterised at [`FALLBACK_SIZE`].
const MAX_TEXELS_PER_FRAME: usize = 1 << 19;
const MAX_TEXELS: usize = 1 << 23;
/// In texels per em.
const FALLBACK_SIZE: f32 = 32.0;
/// In texels. A larger glyph is rasterised at this size and stretched.
const MAX_SIDE: f32 = 1024.0;
/// In texels. The cost of a stroke grows with the square of its width, so a wider stroke is
/// rasterised smaller and stretched.
const MAX_STROKE: f32 = 12.0;

/// How a glyph is to be rasterised.
#[derive(Clone, Copy, Debug)]
pub(super) struct RasterParams {
    /// In texels per em.
    pub(super) size: f32,
    /// The subpixel offset to the right, as a fraction of a texel.
    pub(super) shift: f32,
    /// How many ems the glyph is grown by on every side, to draw an outline.
    pub(super) stroke: f32,
    pub(super) filter: Filter,
}

impl RasterParams {
    /// The whole texels that `ink` covers when rasterised, plus a border of `margin` texels.
    pub(super) fn texel_bounds(&self, ink: Rect, margin: f32) -> Rect {
        let to_texels = |point: Vec2| point * self.size + vec2(self.shift, 0.0);
        let [min, max] = [ink.min - self.stroke, ink.max + self.stroke].map(to_texels);
        Rect::new(min.floor() - margin, max.ceil() + margin)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    face: usize,
    glyph: u16,
    /// The `f32` bits of the size, shift and stroke in `RasterParams`.
    lengths: [u32; 3],
    filter: Filter,
}

#[derive(Clone, Copy)]
pub(super) struct CachedGlyph {
    pub(super) slot: AtlasSlot,
    /// The parameters actually used, whose size may be smaller than requested.
    pub(super) params: RasterParams,
    /// The image's bounds, in texels from the pen.
    pub(super) area: Rect,
    last_drawn: u64,
}

impl CachedGlyph {
    /// The texels that the glyph counts against the budgets. The padding allows for gaps in the
    /// atlas, and keeps tiny glyphs from being almost free.
    fn cost(&self) -> usize {
        (self.area.size() + 4.0).element_product() as usize
    }
}

#[derive(Default)]
pub(super) struct GlyphCache {
    entries: FxHashMap<Key, CachedGlyph>,
    frame: u64,
    texels: usize,
    /// The cost of the glyphs rasterised in this frame.
    new_texels: usize,
}

impl GlyphCache {
    pub(super) fn get(
        &mut self,
        font: &Font,
        glyph: &Glyph,
        mut params: RasterParams,
        atlas: &mut Atlas,
    ) -> Option<CachedGlyph> {
        let ink = glyph.ink?;
        params.size = params.size.min(MAX_SIDE / ink.size().max_element());
        params.size = params.size.min(MAX_STROKE / params.stroke);
        let lengths = [params.size, params.shift, params.stroke].map(f32::to_bits);
        let key = Key { face: glyph.face, glyph: glyph.id.0, lengths, filter: params.filter };
        if let Some(cached) = self.entries.get_mut(&key) {
            cached.last_drawn = self.frame;
            return Some(*cached);
        }
        let is_over_budget = self.new_texels > MAX_TEXELS_PER_FRAME || self.texels > MAX_TEXELS;
        if is_over_budget && params.size > FALLBACK_SIZE {
            let fallback = RasterParams { size: FALLBACK_SIZE, shift: 0.0, ..params };
            return self.get(font, glyph, fallback, atlas);
        }

        // The transparent border antialiases the edges of a rotated glyph.
        let area = params.texel_bounds(ink, 1.0);
        let image = rasterise(&font.tables(), glyph.id, params, area);
        let slot = atlas.insert(Arc::new(image)).ok()?;
        let cached = CachedGlyph { slot, params, area, last_drawn: self.frame };
        self.texels += cached.cost();
        self.new_texels += cached.cost();
        self.entries.insert(key, cached);
        Some(cached)
    }

    /// Evicts unused glyphs if the cache is over budget. Call only while no quad refers to a glyph.
    pub(super) fn begin_frame(&mut self, atlas: &mut Atlas) {
        let last = self.frame;
        if self.texels > EVICTION_THRESHOLD {
            self.remove(atlas, |_, cached| cached.last_drawn != last);
        }
        (self.frame, self.new_texels) = (last + 1, 0);
    }

    /// Evicts a font's glyphs. Call only while no quad refers to a glyph.
    pub(super) fn evict_face(&mut self, face: usize, atlas: &mut Atlas) {
        self.remove(atlas, |key, _| key.face == face);
    }

    fn remove(&mut self, atlas: &mut Atlas, is_stale: impl Fn(&Key, &CachedGlyph) -> bool) {
        for (_, cached) in self.entries.extract_if(|key, cached| is_stale(key, cached)) {
            self.texels -= cached.cost();
            atlas.remove(cached.slot);
        }
    }
}
