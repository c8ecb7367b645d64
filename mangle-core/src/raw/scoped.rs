//! Takes an event up or down the tree of rows and parts, one structure at a time.

use std::cell::RefCell;
use std::ops::ControlFlow::{self, Break, Continue};

use bumpalo::collections::Vec as ArenaVec;

use super::batch::Batch;
use super::call::Call;
use super::cursor::{Cursor, Guide, Manner};
use super::dispatch::Dispatcher;
use super::place::{Inherited, Part};
use super::posts::{Post, Way};
use crate::handle::RawHandle;
use crate::matching::bind::Binding;
use crate::matching::record::Record;
use crate::state::State;
use crate::{AnyEvent, Error, SystemResult};

/// A receiver may change anything, so the way is followed again after each.
const MANNER: Manner = Manner { writes: true, one_by_one: true, lends: true };

/// Lists of rows, each with its generation below the first. They are kept for their memory.
#[derive(Default)]
pub(crate) struct Itineraries(RefCell<Vec<Vec<(RawHandle, usize)>>>);

/// Where an event is: in which generation of rows, and how many frames deep in that row.
#[derive(Clone, Copy)]
struct Level {
    generation: usize,
    frames: usize,
}

impl Level {
    /// Above everything. The way up stays here, since it never turns back.
    const TOP: Self = Self::of_row(0);

    const fn of_row(generation: usize) -> Self {
        Self { generation, frames: 1 }
    }

    /// For one that was visited earlier, with nothing as high as it visited since.
    fn is_above(self, later: Self) -> bool {
        match self.generation == later.generation {
            true => self.frames < later.frames,
            false => self.generation < later.generation && self.frames == 1,
        }
    }
}

/// What hears the event at one step of its way.
#[derive(Clone, Copy)]
enum Station<'a> {
    /// The receivers with no field entries.
    Once,
    Row {
        table: usize,
        row: usize,
    },
    /// The structure of this shape that the cursor is on.
    Part {
        table: usize,
        row: usize,
        shape: usize,
        cursor: &'a RefCell<Cursor>,
    },
}

struct Journey<'a> {
    dispatcher: Dispatcher<'a>,
    state: &'a State,
    sent: &'a AnyEvent,
    /// Each holds below the place where it was made.
    replacements: ArenaVec<'a, (Level, Post)>,
}

impl Dispatcher<'_> {
    /// Starts at the event's target, or at the part in it that a lender's cursor is on.
    #[inline(never)]
    pub(crate) fn deliver_scoped(
        self,
        event: &AnyEvent,
        part: Option<&RefCell<Cursor>>,
    ) -> Result<(), Error> {
        self.enter(event)?;
        let state = self.state;
        let Some(start) = event.target().filter(|row| state.locate(row.raw).is_some()) else {
            return Ok(());
        };
        // The rows are settled first, or receivers that move them could keep it going for ever.
        let mut rows = state.itineraries.0.borrow_mut().pop().unwrap_or_default();
        let relations = state.relations.borrow();
        rows.extend(std::iter::successors(
            Some((start.raw, 0)),
            |&(row, generation)| match event.way {
                Way::Down if part.is_some() => None,
                Way::Down => relations.after(row, generation),
                _ => Some((relations.parent(row)?, 0)),
            },
        ));
        drop(relations);
        let replacements = ArenaVec::new_in(state.frame.arena());
        let mut journey = Journey { dispatcher: self, state, sent: event, replacements };
        let outcome = match event.way {
            Way::Down => journey.descend(&rows, part),
            _ => journey.climb(&rows, part),
        };
        rows.clear();
        state.itineraries.0.borrow_mut().push(rows);
        outcome
    }
}

impl Journey<'_> {
    fn climb(
        &mut self,
        rows: &[(RawHandle, usize)],
        part: Option<&RefCell<Cursor>>,
    ) -> Result<(), Error> {
        let state = self.state;
        for (index, (table, row)) in
            rows.iter().filter_map(|&(row, _)| state.locate(row)).enumerate()
        {
            if let Some(part) = part.filter(|_| index == 0)
                && self
                    .with_cursor(|this, cursor| {
                        cursor.borrow_mut().start_at(&part.borrow());
                        this.climb_parts((table, row), cursor)
                    })?
                    .is_break()
            {
                return Ok(());
            }
            if self.visit(Station::Row { table, row }, Level::TOP)?.is_break() {
                return Ok(());
            }
        }
        self.visit(Station::Once, Level::TOP).map(drop)
    }

    fn climb_parts(
        &mut self,
        (table, row): (usize, usize),
        cursor: &RefCell<Cursor>,
    ) -> Result<ControlFlow<()>, Error> {
        loop {
            let Some(shape) = cursor.borrow().part() else { return Ok(Continue(())) };
            if self.visit(Station::Part { table, row, shape, cursor }, Level::TOP)?.is_break() {
                return Ok(Break(()));
            }
            // SAFETY: a dispatcher exists only while nothing is borrowed.
            unsafe { cursor.borrow_mut().leave(&self.state.cursors) };
        }
    }

    fn descend(
        &mut self,
        rows: &[(RawHandle, usize)],
        part: Option<&RefCell<Cursor>>,
    ) -> Result<(), Error> {
        if self.visit(Station::Once, Level::TOP)?.is_break() {
            return Ok(());
        }
        let mut stopped_at = usize::MAX;
        for &(handle, generation) in rows {
            if generation > stopped_at {
                continue;
            }
            stopped_at = usize::MAX;
            let level = Level::of_row(generation + 1);
            self.come_back_to(level);
            let Some((table, row)) = self.state.locate(handle) else { continue };
            if part.is_none() && self.visit(Station::Row { table, row }, level)?.is_break() {
                stopped_at = generation;
            } else if self.descends(table) {
                self.with_cursor(|this, cursor| {
                    this.descend_parts((table, row), level, part, cursor)
                })?;
            }
        }
        Ok(())
    }

    fn descend_parts(
        &mut self,
        (table, row): (usize, usize),
        level: Level,
        from: Option<&RefCell<Cursor>>,
        cursor: &RefCell<Cursor>,
    ) -> Result<(), Error> {
        let (state, others) = (self.state, &self.state.cursors);
        match from {
            Some(from) => cursor.borrow_mut().start_at(&from.borrow()),
            None => {
                let columns = state.tables[table].columns();
                cursor.borrow_mut().start(
                    state.model.shapes,
                    MANNER,
                    (table, columns),
                    row..row + 1,
                );
            }
        }
        let (floor, mut next) = (cursor.borrow().depth(), cursor.borrow().part());
        // SAFETY: the row exists, and a dispatcher exists only while nothing is borrowed.
        unsafe {
            loop {
                if let Some(shape) = next {
                    let level = Level { frames: cursor.borrow().depth(), ..level };
                    self.come_back_to(level);
                    if self.visit(Station::Part { table, row, shape, cursor }, level)?.is_break() {
                        cursor.borrow_mut().leave(others);
                    }
                }
                let Some(run) = cursor.borrow_mut().advance_above(floor, self, others) else {
                    return Ok(());
                };
                next = Some(run.shape);
            }
        }
    }

    /// Afterwards, what the receivers detached is removed.
    fn with_cursor<T>(&mut self, walk: impl FnOnce(&mut Self, &RefCell<Cursor>) -> T) -> T {
        let lease = self.state.cursors.lease();
        let outcome = walk(self, lease.cursor());
        // SAFETY: a dispatcher exists only while nothing is borrowed.
        unsafe { lease.cursor().borrow_mut().finish(&self.state.cursors) };
        outcome
    }

    /// Forgets the replacements that were made in other branches.
    fn come_back_to(&mut self, level: Level) {
        while self.replacements.last().is_some_and(|(made, _)| !made.is_above(level)) {
            self.replacements.pop();
        }
    }

    /// Runs the receivers that match, until one stops the event.
    fn visit(&mut self, station: Station<'_>, level: Level) -> Result<ControlFlow<()>, Error> {
        for step in self.state.schedule.receivers() {
            let event = self.replacements.last().map_or(self.sent, |(_, post)| post.event());
            let matches = match station {
                Station::Once => !step.record.traits.per_match,
                Station::Row { table: shape, .. } | Station::Part { shape, .. } => {
                    step.record.plan.bindings[shape].matches
                }
            };
            if !matches || !step.hears(event.id) {
                continue;
            }
            let call = &Call::new(self.state, Some(event));
            let hearing = self.state.frame.hearing();
            self.dispatcher.run_receiver(step, || self.run(call, step.record, station))?;
            let verdict = hearing.verdict();
            if verdict.stopped {
                return Ok(Break(()));
            }
            self.replacements.extend(verdict.replacement.map(|post| (level, post)));
        }
        Ok(Continue(()))
    }

    fn run(&self, call: &Call<'_>, record: &'static Record, station: Station<'_>) -> SystemResult {
        let mut batch = call.batch(record);
        // SAFETY: the record was confirmed when the registry was made, the station matches it, and
        // nothing is borrowed. A system that matches a part has a general loop, and the part's
        // place and frames are fresh.
        unsafe {
            match station {
                Station::Once => (record.kernels.general)(&batch),
                Station::Row { table, row } => {
                    self.dispatcher.run_rows(call, record, table, row..row + 1)
                }
                Station::Part { table, row, shape, cursor } => {
                    let Some(place) = cursor.borrow_mut().find_again() else { return Ok(()) };
                    let (above, cursor) = (&Inherited::NONE, Some(cursor));
                    batch.aim(table, 0..1);
                    (record.kernels.general)(&Batch {
                        shape: &self.state.model.shapes[shape],
                        binding: &record.plan.bindings[shape],
                        part: Some(Part { place, row, above, cursor, bound: None }),
                        ..batch
                    })
                }
            }
        }
    }

    /// Whether any receiver that the event may yet reach, as it is or as it was, has such a binding.
    fn any_binding(&self, shape: usize, test: impl Fn(&Binding) -> bool) -> bool {
        let events = || self.replacements.iter().map(|(_, post)| post.event()).chain([self.sent]);
        self.state.schedule.receivers().iter().any(|step| {
            test(&step.record.plan.bindings[shape]) && events().any(|event| step.hears(event.id))
        })
    }
}

impl Guide for Journey<'_> {
    fn matches(&self, shape: usize) -> bool {
        // A replacement ends where its branch does, so with one, every step down must be seen.
        let every_step = !self.replacements.is_empty();
        self.any_binding(shape, |binding| binding.matches || (every_step && binding.descends))
    }

    fn descends(&self, shape: usize) -> bool {
        self.any_binding(shape, |binding| binding.descends)
    }
}
