//! The cells that the cameras see, without those that lie between them.

use mangle_core::prelude::*;

use crate::base::geometry::Rect;

/// Any more are joined to another, which costs only time.
const MAX_BLOCKS: usize = 8;

/// A block of cells, from its top left to its bottom right, both included.
#[derive(Clone, Copy)]
pub(super) struct Cells {
    pub(super) first: IVec2,
    pub(super) last: IVec2,
}

/// Blocks that don't overlap, so no tile is drawn twice. All that one camera sees lies in one
/// block, so its tiles keep their order.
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
