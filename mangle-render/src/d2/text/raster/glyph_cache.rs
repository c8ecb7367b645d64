//! Caches rasterised glyphs in the atlas, within budgets of memory and time.

use std::sync::Arc;

use mangle_core::prelude::*;
use rustc_hash::FxHashMap;

use crate::base::{Filter, Image, Rect};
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
/// Lower, since a colour glyph may have hundreds of layers.
const MAX_COLOR_SIDE: f32 = 320.0;
/// In texels. The cost of a stroke grows with the square of its width, so a wider stroke is
/// rasterised smaller and stretched.
const MAX_STROKE: f32 = 12.0;

/// One glyph of one face.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Glyph {
    /// The face's index in `Faces`.
    pub(crate) face: usize,
    pub(crate) id: u32,
    /// The bounds in ems, relative to the pen on the baseline.
    pub(crate) ink: Rect,
    pub(crate) look: Look,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Look {
    Outline,
    /// A colour glyph, such as an emoji, which is tinted only by alpha.
    Color,
    /// A bitmap font's glyph, which is only ever rasterised at its own `size` in texels per em.
    /// One that `is_hard` has no translucent pixels, so it is never smoothed.
    Bitmap {
        size: f32,
        is_hard: bool,
    },
}

/// Makes a glyph's image, which covers an area in whole texels from the pen.
pub(crate) type Rasterise<'a> = &'a dyn Fn(RasterParams, Rect) -> Image;

/// How a glyph is to be rasterised.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RasterParams {
    /// In texels per em.
    pub(crate) size: f32,
    /// The subpixel offset to the right, as a fraction of a texel.
    pub(crate) shift: f32,
    /// How many ems the glyph is grown by on every side, to draw an outline.
    pub(crate) stroke: f32,
    pub(crate) filter: Filter,
}

impl RasterParams {
    /// Maps ems from the pen to the pixels of an image of `area`, whose y grows downwards.
    pub(crate) fn to_pixels(self, area: Rect) -> Affine2 {
        let axes = Mat2::from_diagonal(vec2(self.size, -self.size));
        Affine2::from_mat2_translation(axes, vec2(self.shift - area.min.x, area.max.y))
    }

    /// The whole texels that `ink` covers when rasterised, plus a border of `margin` texels.
    pub(crate) fn texel_bounds(&self, ink: Rect, margin: f32) -> Rect {
        let to_texels = |point: Vec2| point * self.size + vec2(self.shift, 0.0);
        let [min, max] = [ink.min - self.stroke, ink.max + self.stroke].map(to_texels);
        Rect::new(min.floor() - margin, max.ceil() + margin)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    face: usize,
    glyph: u32,
    /// The `f32` bits of the size, shift and stroke in `RasterParams`.
    lengths: [u32; 3],
    filter: Filter,
}

#[derive(Clone, Copy)]
pub(crate) struct CachedGlyph {
    pub(crate) slot: AtlasSlot,
    /// The parameters actually used, whose size may be smaller than requested.
    pub(crate) params: RasterParams,
    /// The image's bounds, in texels from the pen.
    pub(crate) area: Rect,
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
pub(crate) struct GlyphCache {
    entries: FxHashMap<Key, CachedGlyph>,
    frame: u64,
    texels: usize,
    /// The cost of the glyphs rasterised in this frame.
    new_texels: usize,
}

impl GlyphCache {
    pub(crate) fn get(
        &mut self,
        rasterise: Rasterise<'_>,
        glyph: &Glyph,
        mut params: RasterParams,
        atlas: &mut Atlas,
    ) -> Option<CachedGlyph> {
        let ink = glyph.ink;
        let max_side = if glyph.look == Look::Color { MAX_COLOR_SIDE } else { MAX_SIDE };
        params.size = params.size.min(max_side / ink.size().max_element());
        params.size = params.size.min(MAX_STROKE / params.stroke);
        let lengths = [params.size, params.shift, params.stroke].map(f32::to_bits);
        let key = Key { face: glyph.face, glyph: glyph.id, lengths, filter: params.filter };
        if let Some(cached) = self.entries.get_mut(&key) {
            cached.last_drawn = self.frame;
            return Some(*cached);
        }
        let is_over_budget = self.new_texels > MAX_TEXELS_PER_FRAME || self.texels > MAX_TEXELS;
        if is_over_budget && params.size > FALLBACK_SIZE {
            let fallback = RasterParams { size: FALLBACK_SIZE, shift: 0.0, ..params };
            return self.get(rasterise, glyph, fallback, atlas);
        }

        // The transparent border antialiases the edges of a rotated glyph.
        let area = params.texel_bounds(ink, 1.0);
        let image = rasterise(params, area);
        let slot = atlas.insert(Arc::new(image)).ok()?;
        let cached = CachedGlyph { slot, params, area, last_drawn: self.frame };
        self.texels += cached.cost();
        self.new_texels += cached.cost();
        self.entries.insert(key, cached);
        Some(cached)
    }

    /// Evicts unused glyphs if the cache is over budget. Call only while no quad refers to a glyph.
    pub(crate) fn begin_frame(&mut self, atlas: &mut Atlas) {
        let last = self.frame;
        if self.texels > EVICTION_THRESHOLD {
            self.remove(atlas, |_, cached| cached.last_drawn != last);
        }
        (self.frame, self.new_texels) = (last + 1, 0);
    }

    /// Evicts a font's glyphs. Call only while no quad refers to a glyph.
    pub(crate) fn evict_face(&mut self, face: usize, atlas: &mut Atlas) {
        self.remove(atlas, |key, _| key.face == face);
    }

    fn remove(&mut self, atlas: &mut Atlas, is_stale: impl Fn(&Key, &CachedGlyph) -> bool) {
        for (_, cached) in self.entries.extract_if(|key, cached| is_stale(key, cached)) {
            self.texels -= cached.cost();
            atlas.remove(cached.slot);
        }
    }
}
