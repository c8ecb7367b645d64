//! The glyphs that are in the atlas, and the limits on them.

use std::sync::Arc;

use mangle_core::prelude::*;
use rustc_hash::FxHashMap;

use super::Font;
use super::faces::Glyph;
use super::outline::rasterise;
use crate::base::geometry::Rect;
use crate::base::image::Filter;
use crate::canvas::atlas::{Atlas, AtlasSlot};

/// How many texels are kept before those that the last frame didn't show are dropped.
const KEPT: usize = 1 << 21;
/// Past this many texels in one frame, or [`MOST_HELD`] in all, a rough glyph stands in.
const MOST_IN_FRAME: usize = 1 << 19;
const MOST_HELD: usize = 1 << 23;
/// The size of those stand-ins, in texels to the em.
const ROUGH_SIZE: f32 = 32.0;
/// No glyph has a longer side, however odd its font.
const LONGEST_SIDE: f32 = 1024.0;
/// In texels. The work grows with its square, so a wider outline is stretched instead.
const WIDEST_SWELL: f32 = 12.0;

/// How a glyph is to be rasterised.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cut {
    /// In texels to the em.
    pub(super) size: f32,
    /// The fraction of a texel that it is moved to the right.
    pub(super) shift: f32,
    /// How many ems it is thickened by on every side, to be an outline.
    pub(super) swell: f32,
    pub(super) filter: Filter,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    face: usize,
    glyph: u16,
    lengths: [u32; 3],
    filter: Filter,
}

#[derive(Clone, Copy)]
pub(super) struct Raster {
    pub(super) slot: AtlasSlot,
    /// What was asked for, unless this is a stand-in.
    pub(super) cut: Cut,
    /// In texels from the pen.
    pub(super) area: Rect,
    last_shown: u64,
}

impl Raster {
    /// Counts the gap that the atlas may leave, so that tiny glyphs are limited in number too.
    fn cost(&self) -> usize {
        (self.area.size() + 4.0).element_product() as usize
    }
}

#[derive(Default)]
pub(super) struct Rasters {
    rasters: FxHashMap<Key, Raster>,
    frame: u64,
    held: usize,
    made_in_frame: usize,
}

impl Rasters {
    pub(super) fn get(
        &mut self,
        font: &Font,
        glyph: &Glyph,
        mut cut: Cut,
        atlas: &mut Atlas,
    ) -> Option<Raster> {
        let ink = glyph.ink?;
        cut.size = cut.size.min(LONGEST_SIDE / ink.size().max_element());
        cut.size = cut.size.min(WIDEST_SWELL / cut.swell);
        let lengths = [cut.size, cut.shift, cut.swell].map(f32::to_bits);
        let key = Key { face: glyph.face, glyph: glyph.id.0, lengths, filter: cut.filter };
        if let Some(raster) = self.rasters.get_mut(&key) {
            raster.last_shown = self.frame;
            return Some(*raster);
        }
        let is_over_budget = self.made_in_frame > MOST_IN_FRAME || self.held > MOST_HELD;
        if is_over_budget && cut.size > ROUGH_SIZE {
            return self.get(font, glyph, Cut { size: ROUGH_SIZE, shift: 0.0, ..cut }, atlas);
        }

        // The clear border is what makes the edges of a turned glyph smooth.
        let shift = vec2(cut.shift, 0.0);
        let [min, max] = [ink.min - cut.swell, ink.max + cut.swell].map(|it| it * cut.size + shift);
        let area = Rect::new(min.floor() - 1.0, max.ceil() + 1.0);
        let image = rasterise(&font.tables(), glyph.id, cut, area);
        let slot = atlas.insert(Arc::new(image)).ok()?;
        let raster = Raster { slot, cut, area, last_shown: self.frame };
        self.held += raster.cost();
        self.made_in_frame += raster.cost();
        self.rasters.insert(key, raster);
        Some(raster)
    }

    /// Drops old glyphs if there are too many. No quad may exist.
    pub(super) fn begin_frame(&mut self, atlas: &mut Atlas) {
        let last = self.frame;
        if self.held > KEPT {
            self.remove(atlas, |_, raster| raster.last_shown != last);
        }
        (self.frame, self.made_in_frame) = (last + 1, 0);
    }

    /// No quad may exist.
    pub(super) fn forget(&mut self, face: usize, atlas: &mut Atlas) {
        self.remove(atlas, |key, _| key.face == face);
    }

    fn remove(&mut self, atlas: &mut Atlas, is_stale: impl Fn(&Key, &Raster) -> bool) {
        for (_, raster) in self.rasters.extract_if(|key, raster| is_stale(key, raster)) {
            self.held -= raster.cost();
            atlas.remove(raster.slot);
        }
    }
}
