//! The cells that the cameras see, excluding the gaps between cameras.

use mangle_core::prelude::*;

use super::CellShape;
use crate::base::Rect;

/// Up to eight disjoint rectangles of cells. A ninth is merged into one of them, which is slower to
/// draw but still correct.
pub(super) type Blocks = [Option<Cells>; 8];

/// A rectangle of cells, from its top left to its bottom right inclusive.
#[derive(Clone, Copy)]
pub(super) struct Cells {
    pub(super) first: IVec2,
    pub(super) last: IVec2,
}

/// The cells in `areas`, as disjoint blocks so that no tile is drawn twice. Each area lies within
/// one block, which preserves the drawing order of its tiles.
pub(super) fn blocks(areas: impl Iterator<Item = Rect>, shape: CellShape, size: Vec2) -> Blocks {
    let mut blocks = [None; _];
    // Other shapes than rectangles reach into their neighbours' boxes.
    let margin = IVec2::splat((shape != CellShape::Rectangle).into());
    if size.is_finite() && size.min_element() > 0.0 {
        for Rect { min, max } in areas {
            let corners = [min, max, vec2(min.x, max.y), vec2(max.x, min.y)];
            let [a, b, c, d] = corners.map(|corner| shape.cell_at(corner, size));
            let first = a.min(b).min(c).min(d).saturating_sub(margin);
            add(&mut blocks, Cells { first, last: a.max(b).max(c).max(d).saturating_add(margin) });
        }
    }
    blocks
}

fn add(blocks: &mut Blocks, new: Cells) {
    let overlaps = |old: Cells| (old.first.cmple(new.last) & new.first.cmple(old.last)).all();
    let overlapping = blocks.iter().position(|slot| slot.is_some_and(overlaps));
    let slot = overlapping.or_else(|| blocks.iter().position(Option::is_none)).unwrap_or(0);
    match blocks[slot].take() {
        Some(Cells { first, last }) => {
            add(blocks, Cells { first: first.min(new.first), last: last.max(new.last) });
        }
        None => blocks[slot] = Some(new),
    }
}
