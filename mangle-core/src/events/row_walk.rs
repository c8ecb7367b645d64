//! The rows that a travelling event passes.
//!
//! An event goes by the relations as they were when it set out, or receivers that move rows could
//! keep it going for ever. The rest of its way is copied only when a relation is about to change,
//! so an event that is stopped early costs nothing for the rows beyond.

use std::cell::{Cell, RefCell};
use std::iter::successors;

use super::posts::Direction;
use crate::handle::RawHandle;
use crate::run::state::State;
use crate::storage::relations::Relations;

/// A row, and on the way down its generation below the first.
type Stop = (RawHandle, usize);

struct Route {
    way: Direction,
    at: Stop,
    /// Whether the stops that are left are in `rest`, last first.
    is_copied: bool,
    rest: Vec<Stop>,
}

/// A stack with a route for each event that is on its way.
#[derive(Default)]
pub(crate) struct RowWalks {
    /// Those beyond `in_use` are kept for their memory.
    routes: RefCell<Vec<Route>>,
    in_use: Cell<usize>,
}

/// One event's way, until this is dropped.
pub(crate) struct RowWalk<'a> {
    state: &'a State,
    index: usize,
}

impl Relations {
    fn next_stop(
        &self,
        way: Direction,
        (row, generation): Stop,
        skips_children: bool,
    ) -> Option<Stop> {
        match way {
            Direction::Direct => None,
            Direction::Up => Some((self.parent(row)?, 0)),
            Direction::Down if skips_children => self.after_descendants(row, generation),
            Direction::Down => self.after(row, generation),
        }
    }
}

impl State {
    pub(crate) fn row_walk(&self, start: RawHandle, way: Direction) -> RowWalk<'_> {
        let RowWalks { routes, in_use } = &self.events.row_walks;
        let (mut routes, index) = (routes.borrow_mut(), in_use.replace(in_use.get() + 1));
        let mut route = Route { way, at: (start, 0), is_copied: false, rest: Vec::new() };
        match routes.get_mut(index) {
            Some(old) => {
                old.rest.clear();
                std::mem::swap(&mut old.rest, &mut route.rest);
                *old = route;
            }
            None => routes.push(route),
        }
        RowWalk { state: self, index }
    }

    /// Must precede every change of relations that a system can make.
    #[inline]
    pub(crate) fn snapshot_row_walks(&self) {
        if let in_use @ 1.. = self.events.row_walks.in_use.get() {
            self.copy_routes(in_use);
        }
    }

    fn copy_routes(&self, in_use: usize) {
        let (relations, mut routes) =
            (self.relations.borrow(), self.events.row_walks.routes.borrow_mut());
        for Route { way, at, is_copied, rest } in &mut routes[..in_use] {
            if !std::mem::replace(is_copied, true) {
                let next = |&stop: &Stop| relations.next_stop(*way, stop, false);
                rest.extend(successors(next(at), next));
                rest.reverse();
                self.events.budget.charge(rest.len() as u64);
            }
        }
    }
}

impl RowWalk<'_> {
    /// Leaves the current row, which at first is the start, for the next.
    pub(crate) fn advance(&self, skips_children: bool) -> Option<Stop> {
        let route = &mut self.state.events.row_walks.routes.borrow_mut()[self.index];
        self.state.events.budget.charge(1);
        route.at = if route.is_copied {
            let generation = route.at.1;
            std::iter::from_fn(|| route.rest.pop())
                .find(|stop| !(skips_children && stop.1 > generation))?
        } else {
            self.state.relations.borrow().next_stop(route.way, route.at, skips_children)?
        };
        Some(route.at)
    }
}

impl Drop for RowWalk<'_> {
    fn drop(&mut self) {
        self.state.events.row_walks.in_use.set(self.index);
    }
}
