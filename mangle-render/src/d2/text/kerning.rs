//! Reads the kerning of glyph pairs from a font.

use ttf_parser::gpos::{PairAdjustment, PositioningSubtable};
use ttf_parser::{Face, GlyphId, Tag};

/// The indices of a font's `GPOS` kerning lookups. Older fonts have a `kern` table instead.
pub(super) struct Kerning(Vec<u16>);

impl Kerning {
    pub(super) fn of(face: &Face<'_>) -> Self {
        let features = face.tables().gpos.into_iter().flat_map(|gpos| gpos.features);
        let kerning = features.filter(|feature| feature.tag == Tag::from_bytes(b"kern"));
        // As `u64`s, because every game's download already has the sort for those.
        let mut lookups: Vec<u64> =
            kerning.flat_map(|it| it.lookup_indices).map(u64::from).collect();
        lookups.sort_unstable();
        lookups.dedup();
        Self(lookups.into_iter().map(|index| index as u16).collect())
    }

    /// The kerning of a pair, in font units. The first non-zero lookup wins: summing would count a
    /// pair twice where each script has its own lookup.
    pub(super) fn between(&self, face: &Face<'_>, left: GlyphId, right: GlyphId) -> i16 {
        let in_lookup = |&index: &u16| {
            let mut subtables = face.tables().gpos?.lookups.get(index)?.subtables.into_iter();
            subtables
                .find_map(|subtable| in_subtable(&subtable, left, right))
                .filter(|&amount| amount != 0)
        };
        let in_kern_table = || {
            let subtables = face.tables().kern?.subtables.into_iter();
            let mut horizontal = subtables.filter(|it| it.horizontal && !it.has_cross_stream);
            horizontal.find_map(|subtable| subtable.glyphs_kerning(left, right))
        };
        if self.0.is_empty() { in_kern_table() } else { self.0.iter().find_map(in_lookup) }
            .unwrap_or(0)
    }
}

fn in_subtable(subtable: &PositioningSubtable<'_>, left: GlyphId, right: GlyphId) -> Option<i16> {
    let PositioningSubtable::Pair(pairs) = subtable else { return None };
    let covered = pairs.coverage().get(left)?;
    let (first, _) = match pairs {
        PairAdjustment::Format1 { sets, .. } => sets.get(covered)?.get(right)?,
        PairAdjustment::Format2 { classes, matrix, .. } => {
            matrix.get((classes.0.get(left), classes.1.get(right)))?
        }
    };
    Some(first.x_advance)
}
