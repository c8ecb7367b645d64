//! The cells that the cameras see, excluding the gaps between cameras.

use mangle_core::prelude::*;

use crate::base::Rect;

/// Further blocks are merged into an existing one, which is slower to draw but still correct.
const MAX_BLOCKS: usize = 8;

/// A rectangle of cells, from its top left to its bottom right inclusive.
#[derive(Clone, Copy)]
pub(super) struct Cells {
    pub(super) first: IVec2,
    pub(super) last: IVec2,
}

/// The visible cells, as disjoint blocks so that no tile is drawn twice. Each camera's view lies
/// within one block, which preserves the drawing order of its tiles.
pub(super) struct CellsInView([Option<Cells>; MAX_BLOCKS]);

impl CellsInView {
    pub(super) fn new(areas: impl Iterator<Item = Rect>, cell_size: Vec2) -> Self {
        let mut all = Self([None; _]);
        if cell_size.is_finite() && cell_size.min_element() > 0.0 {
            let cell = |x: f32, y: f32| (vec2(x, -y) / cell_size).floor().as_ivec2();
            for Rect { min, max } in areas {
                all.add(Cells { first: cell(min.x, max.y), last: cell(max.x, min.y) });
            }
        }
        all
    }

    fn add(&mut self, new: Cells) {
        let overlaps = |old: Cells| (old.first.cmple(new.last) & new.first.cmple(old.last)).all();
        let overlapping = self.0.iter().position(|slot| slot.is_some_and(overlaps));
        let slot = overlapping.or_else(|| self.0.iter().position(Option::is_none)).unwrap_or(0);
        match self.0[slot].take() {
            Some(Cells { first, last }) => {
                self.add(Cells { first: first.min(new.first), last: last.max(new.last) });
            }
            None => self.0[slot] = Some(new),
        }
    }

    pub(super) fn blocks(self) -> impl Iterator<Item = Cells> {
        self.0.into_iter().flatten()
    }
}
