//! How much closer a font wants two glyphs.

use ttf_parser::gpos::{PairAdjustment, PositioningSubtable};
use ttf_parser::{Face, GlyphId, Tag};

/// Which of a font's `GPOS` lookups kern. Older fonts have none, and a `kern` table instead.
pub(super) struct Kerning(Vec<u16>);

impl Kerning {
    pub(super) fn of(face: &Face<'_>) -> Self {
        let features = face.tables().gpos.into_iter().flat_map(|gpos| gpos.features);
        let kerning = features.filter(|feature| feature.tag == Tag::from_bytes(b"kern"));
        let mut lookups: Vec<_> = kerning.flat_map(|feature| feature.lookup_indices).collect();
        lookups.sort_unstable();
        lookups.dedup();
        Self(lookups)
    }

    /// In the font's own units. Each script may have a lookup with the same pairs, so they are not
    /// added up: the first that moves the pair counts.
    pub(super) fn between(&self, face: &Face<'_>, left: GlyphId, right: GlyphId) -> i16 {
        let in_lookup = |&index: &u16| {
            let mut parts = face.tables().gpos?.lookups.get(index)?.subtables.into_iter();
            parts.find_map(|part| in_subtable(&part, left, right)).filter(|&amount| amount != 0)
        };
        let in_old_table = || {
            let parts = face.tables().kern?.subtables.into_iter();
            let mut along = parts.filter(|it| it.horizontal && !it.has_cross_stream);
            along.find_map(|part| part.glyphs_kerning(left, right))
        };
        if self.0.is_empty() { in_old_table() } else { self.0.iter().find_map(in_lookup) }
            .unwrap_or(0)
    }
}

fn in_subtable(part: &PositioningSubtable<'_>, left: GlyphId, right: GlyphId) -> Option<i16> {
    let PositioningSubtable::Pair(pairs) = part else { return None };
    let covered = pairs.coverage().get(left)?;
    let (first, _) = match pairs {
        PairAdjustment::Format1 { sets, .. } => sets.get(covered)?.get(right)?,
        PairAdjustment::Format2 { classes, matrix, .. } => {
            matrix.get((classes.0.get(left), classes.1.get(right)))?
        }
    };
    Some(first.x_advance)
}
