//! The cells that the cameras see, excluding the gaps between cameras.

use mangle_core::prelude::*;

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
pub(super) fn blocks(areas: impl Iterator<Item = Rect>, cell_size: Vec2) -> Blocks {
    let mut blocks = [None; _];
    if cell_size.is_finite() && cell_size.min_element() > 0.0 {
        let cell = |x: f32, y: f32| (vec2(x, -y) / cell_size).floor().as_ivec2();
        for Rect { min, max } in areas {
            add(&mut blocks, Cells { first: cell(min.x, max.y), last: cell(max.x, min.y) });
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
