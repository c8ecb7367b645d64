//! Takes an event up or down the tree of rows and parts, one structure at a time.
#![expect(unsafe_code, reason = "fields are reached through pointers that plans give")]

use std::any::TypeId;
use std::cell::RefCell;
use std::ops::ControlFlow::{self, Break, Continue};

use bumpalo::collections::Vec as ArenaVec;
use smallvec::{SmallVec, smallvec};

use super::posts::{AnyEvent, Direction, Post};
use super::row_walk::RowWalk;
use crate::error::{Error, SystemResult};
use crate::handle::{AnyHandle, RawHandle};
use crate::plan::bind::Binding;
use crate::run::batch::Batch;
use crate::run::call::Call;
use crate::run::dispatch::Dispatcher;
use crate::run::parts::cursor::{Cursor, ShapeFilter, WalkMode};
use crate::run::parts::place::{Inherited, PartLocation};
use crate::run::record::Record;
use crate::run::state::State;

/// A receiver may change anything, so the way is followed again after each.
const MANNER: WalkMode = WalkMode { writes: true, one_by_one: true, lends: true };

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

/// How a travelling event sets out.
#[derive(Clone, Copy, Default)]
pub(crate) struct TravelOptions<'a> {
    /// The event's owner, through which it can wait for a row. Only needed while rows are queued.
    pub(crate) post: Option<&'a Post>,
    /// A lender's cursor, if the event starts at the part that the cursor is on.
    pub(crate) part: Option<&'a RefCell<Cursor>>,
    /// The row that the event has waited for, if it has been part of its way already.
    pub(crate) resume_at: Option<RawHandle>,
    /// Whether the caller delivers what the receivers post.
    pub(crate) defer_posts: bool,
}

impl<'a> TravelOptions<'a> {
    pub(crate) fn of(post: &'a Post) -> Self {
        Self { post: Some(post), ..Self::default() }
    }
}

struct Journey<'a> {
    dispatcher: Dispatcher<'a>,
    state: &'a State,
    sent: &'a AnyEvent,
    trip: TravelOptions<'a>,
    /// Each holds below the place where it was made.
    replacements: ArenaVec<'a, (Level, Post)>,
    /// Every type that the event has had.
    types: SmallVec<[TypeId; 2]>,
}

impl Dispatcher<'_> {
    /// Starts at `from`, or at the part in it that a lender's cursor is on.
    pub(crate) fn emit_scoped<E: 'static>(
        self,
        event: E,
        from: (AnyHandle, Direction),
        part: Option<&RefCell<Cursor>>,
    ) -> Result<(), Error> {
        let (frame, queue) = (&self.state.events.frame, &self.state.queue);
        if queue.start() == queue.end() {
            let trip = TravelOptions { part, ..TravelOptions::default() };
            return AnyEvent::with_scoped(&event, from, |event| self.deliver_scoped(event, trip));
        }
        let post = frame.own(event, from);
        if self.state.is_pending(from.0.raw) {
            frame.hold(from.0.raw, &post);
            return Ok(());
        }
        self.deliver_scoped(post.event(), TravelOptions { part, ..TravelOptions::of(&post) })
    }

    #[inline(never)]
    pub(crate) fn deliver_scoped(
        self,
        event: &AnyEvent,
        trip: TravelOptions<'_>,
    ) -> Result<(), Error> {
        let (state, part) = (self.state, trip.part);
        if trip.resume_at.is_none() {
            self.enter(event)?;
        }
        let start = trip.resume_at.or(event.target().map(|row| row.raw));
        let Some(start) = start.filter(|&row| state.locate(row).is_some()) else { return Ok(()) };
        // From a part, the way down stays in its row.
        let stays = event.direction == Direction::Down && part.is_some();
        let rows = state.row_walk(start, if stays { Direction::Direct } else { event.direction });
        let (replacements, types) =
            (ArenaVec::new_in(state.events.frame.arena()), smallvec![event.id]);
        let mut journey =
            Journey { dispatcher: self, state, sent: event, trip, replacements, types };
        match event.direction {
            Direction::Down => journey.descend(start, &rows),
            _ => journey.climb(start, &rows),
        }
    }
}

impl Journey<'_> {
    fn climb(&mut self, start: RawHandle, rows: &RowWalk<'_>) -> Result<(), Error> {
        let (mut next, mut part) = (Some(start), self.trip.part);
        while let Some(handle) = next {
            let Some((table, row)) = self.state.locate(handle) else {
                self.wait_for(handle);
                return Ok(());
            };
            if let Some(part) = part.take()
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
            next = rows.advance(false).map(|(row, _)| row);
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

    fn descend(&mut self, start: RawHandle, rows: &RowWalk<'_>) -> Result<(), Error> {
        if self.trip.resume_at.is_none() && self.visit(Station::Once, Level::TOP)?.is_break() {
            return Ok(());
        }
        let mut next = Some((start, 0));
        while let Some((handle, generation)) = next {
            let flow = self.descend_row(handle, Level::of_row(generation + 1))?;
            next = rows.advance(flow.is_break());
        }
        Ok(())
    }

    /// Breaks if the row's children are not to hear the event now.
    fn descend_row(&mut self, handle: RawHandle, level: Level) -> Result<ControlFlow<()>, Error> {
        let part = self.trip.part;
        self.come_back_to(level);
        let Some((table, row)) = self.state.locate(handle) else {
            self.wait_for(handle);
            return Ok(Break(()));
        };
        if part.is_none() && self.visit(Station::Row { table, row }, level)?.is_break() {
            return Ok(Break(()));
        }
        if self.descends(table) {
            self.with_cursor(|this, cursor| this.descend_parts((table, row), level, part, cursor))?;
        }
        Ok(Continue(()))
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
                let Some(run) = cursor.borrow_mut().advance_within(floor, self, others) else {
                    return Ok(());
                };
                next = Some(run.shape);
            }
        }
    }

    /// Leaves the event as it now is to go on from a row that has yet to arrive.
    fn wait_for(&self, row: RawHandle) {
        if let Some(post) = self.replacements.last().map(|(_, post)| post).or(self.trip.post) {
            self.state.events.frame.hold(row, post);
        }
    }

    /// Afterwards, what the receivers detached is removed.
    fn with_cursor<T>(&mut self, walk: impl FnOnce(&mut Self, &RefCell<Cursor>) -> T) -> T {
        let pooled = self.state.cursors.acquire();
        let outcome = walk(self, pooled.cursor());
        // SAFETY: a dispatcher exists only while nothing is borrowed.
        unsafe { pooled.cursor().borrow_mut().finish(&self.state.cursors) };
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
            let hearing = self.state.events.frame.outcome_scope();
            let run = || self.run(call, step.record, station);
            match self.trip.defer_posts {
                true => self.dispatcher.run_nested(step, run)?,
                false => self.dispatcher.run_receiver(step, run)?,
            }
            let verdict = hearing.finish();
            if verdict.stopped {
                return Ok(Break(()));
            }
            if let Some(post) = verdict.replacement {
                if !self.types.contains(&post.event().id) {
                    self.types.push(post.event().id);
                }
                self.replacements.push((level, post));
            }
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
                    let (inherited, cursor) = (&Inherited::NONE, Some(cursor));
                    batch.aim(table, 0..1);
                    (record.kernels.general)(&Batch {
                        shape: &self.state.model.shapes[shape],
                        binding: &record.plan.bindings[shape],
                        part: Some(PartLocation {
                            place,
                            row,
                            inherited,
                            cursor,
                            entry_fields: None,
                        }),
                        ..batch
                    })
                }
            }
        }
    }

    /// Whether any receiver that the event may yet reach, as it is or as it was, has such a binding.
    fn any_binding(&self, shape: usize, test: impl Fn(&Binding) -> bool) -> bool {
        self.state.schedule.receivers().iter().any(|step| {
            test(&step.record.plan.bindings[shape]) && self.types.iter().any(|&id| step.hears(id))
        })
    }
}

impl ShapeFilter for Journey<'_> {
    fn matches(&self, shape: usize) -> bool {
        // A replacement ends where its branch does, so with one, every step down must be seen.
        let every_step = !self.replacements.is_empty();
        self.any_binding(shape, |binding| binding.matches || (every_step && binding.descends))
    }

    fn descends(&self, shape: usize) -> bool {
        self.any_binding(shape, |binding| binding.descends)
    }
}
