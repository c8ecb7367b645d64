//! Steps through the related rows that a travelling event visits.
//!
//! An event follows the relations as they were when it was sent. Otherwise receivers that reparent
//! rows could keep it travelling for ever. The remaining rows are copied only when a relation is
//! about to change, so an event that is stopped early costs nothing for the rows it never reaches.

use std::cell::{Cell, RefCell};
use std::iter::successors;

use super::posts::Direction;
use crate::handle::RawHandle;
use crate::run::state::State;
use crate::storage::relations::Relations;

/// A row and, for an event going down, how many generations it is below the starting row.
type Position = (RawHandle, usize);

struct Progress {
    direction: Direction,
    current: Position,
    has_snapshot: bool,
    /// The remaining positions, in reverse order.
    snapshot: Vec<Position>,
}

/// A stack with one entry for each event that is currently travelling.
#[derive(Default)]
pub(crate) struct RowWalks {
    /// Entries from index `in_use` on are finished, and kept to reuse their allocations.
    walks: RefCell<Vec<Progress>>,
    in_use: Cell<usize>,
}

/// One event's entry in [`RowWalks`]. Dropping it pops the entry.
pub(crate) struct RowWalk<'a> {
    state: &'a State,
    index: usize,
}

impl Relations {
    fn next_position(
        &self,
        direction: Direction,
        (row, generation): Position,
        skip_children: bool,
    ) -> Option<Position> {
        match direction {
            Direction::Direct => None,
            Direction::Up => Some((self.parent(row)?, 0)),
            Direction::Down if skip_children => self.after_descendants(row, generation),
            Direction::Down => self.after(row, generation),
        }
    }
}

impl State {
    pub(crate) fn row_walk(&self, start: RawHandle, direction: Direction) -> RowWalk<'_> {
        let RowWalks { walks, in_use } = &self.events.row_walks;
        let (mut walks, index) = (walks.borrow_mut(), in_use.replace(in_use.get() + 1));
        let mut walk =
            Progress { direction, current: (start, 0), has_snapshot: false, snapshot: Vec::new() };
        match walks.get_mut(index) {
            Some(old) => {
                walk.snapshot = std::mem::take(&mut old.snapshot);
                walk.snapshot.clear();
                *old = walk;
            }
            None => walks.push(walk),
        }
        RowWalk { state: self, index }
    }

    /// Copies each travelling event's remaining route. Must be called before every change to
    /// relations that a system can make.
    #[inline]
    pub(crate) fn snapshot_row_walks(&self) {
        if let in_use @ 1.. = self.events.row_walks.in_use.get() {
            self.take_snapshots(in_use);
        }
    }

    fn take_snapshots(&self, in_use: usize) {
        let (relations, mut walks) =
            (self.relations.borrow(), self.events.row_walks.walks.borrow_mut());
        for Progress { direction, current, has_snapshot, snapshot } in &mut walks[..in_use] {
            if !std::mem::replace(has_snapshot, true) {
                let next =
                    |&position: &Position| relations.next_position(*direction, position, false);
                snapshot.extend(successors(next(current), next));
                snapshot.reverse();
                self.events.budget.charge(snapshot.len() as u64);
            }
        }
    }
}

impl RowWalk<'_> {
    /// Moves to the next row. A new walk is already on its starting row.
    pub(crate) fn advance(&self, skip_children: bool) -> Option<Position> {
        let walk = &mut self.state.events.row_walks.walks.borrow_mut()[self.index];
        self.state.events.budget.charge(1);
        walk.current = if walk.has_snapshot {
            let (_, current) = walk.current;
            std::iter::from_fn(|| walk.snapshot.pop())
                .find(|&(_, generation)| !(skip_children && generation > current))?
        } else {
            let relations = self.state.relations.borrow();
            relations.next_position(walk.direction, walk.current, skip_children)?
        };
        Some(walk.current)
    }
}

impl Drop for RowWalk<'_> {
    fn drop(&mut self) {
        self.state.events.row_walks.in_use.set(self.index);
    }
}
