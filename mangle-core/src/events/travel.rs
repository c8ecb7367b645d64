//! Propagates an event up or down the tree of rows and parts, one structure at a time.
#![expect(unsafe_code, reason = "drives a cursor and calls systems' loops")]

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
use crate::run::bound_system::BoundSystem;
use crate::run::call::Call;
use crate::run::dispatch::Dispatcher;
use crate::run::parts::cursor::{Cursor, PartRun, ShapeFilter, WalkMode};
use crate::run::parts::place::Inherited;
use crate::run::state::State;

/// A receiver may change any container, so the cursor must treat every receiver as a lender.
const MODE: WalkMode = WalkMode { one_by_one: true, revalidates: true };

/// How deep an event is in the tree. `generation` counts rows from the starting row, which is 1.
/// `frames` is the cursor's depth inside the current row: 1 on the row itself, and more on a part.
#[derive(Clone, Copy)]
struct TreeDepth {
    generation: usize,
    frames: usize,
}

impl TreeDepth {
    /// Above every row. An event going up stays at this depth, so a replacement lasts to the top.
    const TOP: Self = Self::of_row(0);

    const fn of_row(generation: usize) -> Self {
        Self { generation, frames: 1 }
    }

    /// Whether a node at this depth, on the depth-first stack, is an ancestor of a `later` node.
    fn is_ancestor_of(self, later: Self) -> bool {
        match self.generation == later.generation {
            true => self.frames < later.frames,
            false => self.generation < later.generation && self.frames == 1,
        }
    }
}

/// Who receives the event at one step. `NoStructure` is for receivers that ask for no fields, and
/// `Part` is the part that `cursor` is on.
#[derive(Clone, Copy)]
enum Recipient<'a> {
    NoStructure,
    Row { table: usize, row: usize },
    Part { table: usize, row: usize, shape: usize, cursor: &'a RefCell<Cursor> },
}

/// Where a travelling event starts, and how it is delivered.
#[derive(Clone, Copy, Default)]
pub(crate) struct TravelOptions<'a> {
    /// Owns the event, so that it can be held for a queued row. Only needed while rows are queued.
    pub(crate) post: Option<&'a Post>,
    /// A lender's cursor, if the event starts at the part that the cursor is on.
    pub(crate) part: Option<&'a RefCell<Cursor>>,
    /// If the event was held midway, the row that it was waiting for.
    pub(crate) resume_at: Option<RawHandle>,
    /// Whether the receivers' posts are left for the caller to deliver.
    pub(crate) defer_posts: bool,
}

impl<'a> TravelOptions<'a> {
    pub(crate) fn of(post: &'a Post) -> Self {
        Self { post: Some(post), ..Self::default() }
    }
}

/// The state of one travelling event.
struct Propagation<'a> {
    dispatcher: Dispatcher<'a>,
    state: &'a State,
    original: &'a AnyEvent,
    options: TravelOptions<'a>,
    /// Events from `replace_event`, innermost last. Each applies to the subtree where it was made.
    replacements: ArenaVec<'a, (TreeDepth, Post)>,
    /// The types of the original event and of all its replacements so far.
    types: SmallVec<[TypeId; 2]>,
}

impl Dispatcher<'_> {
    /// Sends an event up or down from a row, or from the part of that row that a cursor is on.
    pub(crate) fn emit_travelling<E: 'static>(
        self,
        event: E,
        from: (AnyHandle, Direction),
        part: Option<&RefCell<Cursor>>,
    ) -> Result<(), Error> {
        let (posts, queue) = (&self.state.events.posts, &self.state.queue);
        if queue.start() == queue.end() {
            let options = TravelOptions { part, ..TravelOptions::default() };
            return AnyEvent::with_travelling(&event, from, |event| {
                self.deliver_travelling(event, options)
            });
        }
        let post = posts.alloc(event, from);
        if self.state.is_pending(from.0.raw) {
            posts.hold(from.0.raw, &post);
            return Ok(());
        }
        self.deliver_travelling(post.event(), TravelOptions { part, ..TravelOptions::of(&post) })
    }

    #[inline(never)]
    pub(crate) fn deliver_travelling(
        self,
        event: &AnyEvent,
        options: TravelOptions<'_>,
    ) -> Result<(), Error> {
        let (state, part) = (self.state, options.part);
        if options.resume_at.is_none() {
            self.enter(event)?;
        }
        let start = options.resume_at.or(event.target().map(|row| row.raw));
        let Some(start) = start.filter(|&row| state.locate(row).is_some()) else { return Ok(()) };
        // An event going down from a part doesn't reach the row's children.
        let stays = event.direction == Direction::Down && part.is_some();
        let rows = state.row_walk(start, if stays { Direction::Direct } else { event.direction });
        let (replacements, types) =
            (ArenaVec::new_in(state.events.posts.arena()), smallvec![event.id]);
        let mut propagation =
            Propagation { dispatcher: self, state, original: event, options, replacements, types };
        match event.direction {
            Direction::Down => propagation.go_down(start, &rows),
            _ => propagation.go_up(start, &rows),
        }
    }
}

impl Propagation<'_> {
    fn go_up(&mut self, start: RawHandle, rows: &RowWalk<'_>) -> Result<(), Error> {
        let (mut next, mut part) = (Some(start), self.options.part);
        while let Some(handle) = next {
            let Some((table, row)) = self.state.locate(handle) else {
                self.wait_for(handle);
                return Ok(());
            };
            if let Some(part) = part.take()
                && self.go_up_through_owners((table, row), part)?.is_break()
            {
                return Ok(());
            }
            if self.visit(Recipient::Row { table, row }, TreeDepth::TOP)?.is_break() {
                return Ok(());
            }
            next = rows.advance(false).map(|(row, _)| row);
        }
        self.visit(Recipient::NoStructure, TreeDepth::TOP).map(drop)
    }

    /// Visits the part that `from` is on, and then each owner of that part below the row.
    fn go_up_through_owners(
        &mut self,
        (table, row): (usize, usize),
        from: &RefCell<Cursor>,
    ) -> Result<ControlFlow<()>, Error> {
        self.with_cursor(|this, cursor| {
            cursor.borrow_mut().start_at(&from.borrow());
            loop {
                let Some(shape) = cursor.borrow().part() else { return Ok(Continue(())) };
                let part = Recipient::Part { table, row, shape, cursor };
                if this.visit(part, TreeDepth::TOP)?.is_break() {
                    return Ok(Break(()));
                }
                // SAFETY: a dispatcher exists only while no field is borrowed.
                unsafe { cursor.borrow_mut().leave(&this.state.cursors) };
            }
        })
    }

    fn go_down(&mut self, start: RawHandle, rows: &RowWalk<'_>) -> Result<(), Error> {
        if self.options.resume_at.is_none()
            && self.visit(Recipient::NoStructure, TreeDepth::TOP)?.is_break()
        {
            return Ok(());
        }
        let mut next = Some((start, 0));
        while let Some((handle, generation)) = next {
            let flow = self.go_down_into_row(handle, TreeDepth::of_row(generation + 1))?;
            next = rows.advance(flow.is_break());
        }
        Ok(())
    }

    /// Returns `Break` if the row's children must be skipped.
    fn go_down_into_row(
        &mut self,
        handle: RawHandle,
        depth: TreeDepth,
    ) -> Result<ControlFlow<()>, Error> {
        self.discard_replacements_outside(depth);
        let Some((table, row)) = self.state.locate(handle) else {
            self.wait_for(handle);
            return Ok(Break(()));
        };
        let from_part = self.options.part.is_some();
        if !from_part && self.visit(Recipient::Row { table, row }, depth)?.is_break() {
            return Ok(Break(()));
        }
        if self.descends(table) {
            self.with_cursor(|this, cursor| this.go_down_into_parts((table, row), depth, cursor))?;
        }
        Ok(Continue(()))
    }

    fn go_down_into_parts(
        &mut self,
        (table, row): (usize, usize),
        depth: TreeDepth,
        cursor: &RefCell<Cursor>,
    ) -> Result<(), Error> {
        let pool = &self.state.cursors;
        match self.options.part {
            Some(from) => cursor.borrow_mut().start_at(&from.borrow()),
            None => cursor.borrow_mut().start(self.state, MODE, table, row..row + 1),
        }
        let (min_depth, mut next) = (cursor.borrow().depth(), cursor.borrow().part());
        // SAFETY: the row exists, and a dispatcher exists only while no field is borrowed.
        unsafe {
            loop {
                if let Some(shape) = next {
                    let depth = TreeDepth { frames: cursor.borrow().depth(), ..depth };
                    self.discard_replacements_outside(depth);
                    if self.visit(Recipient::Part { table, row, shape, cursor }, depth)?.is_break()
                    {
                        cursor.borrow_mut().leave(pool);
                    }
                }
                let Some(run) = cursor.borrow_mut().advance_within(min_depth, self, pool) else {
                    return Ok(());
                };
                next = Some(run.shape);
            }
        }
    }

    /// Holds the event, or its current replacement, until the flush adds the queued `row`.
    fn wait_for(&self, row: RawHandle) {
        if let Some(post) = self.replacements.last().map(|(_, post)| post).or(self.options.post) {
            self.state.events.posts.hold(row, post);
        }
    }

    /// Runs `walk` with a pooled cursor, then removes the parts that receivers detached.
    fn with_cursor<T>(&mut self, walk: impl FnOnce(&mut Self, &RefCell<Cursor>) -> T) -> T {
        let pooled = self.state.cursors.acquire();
        let outcome = walk(self, pooled.cursor());
        // SAFETY: a dispatcher exists only while no field is borrowed.
        unsafe { pooled.cursor().borrow_mut().finish(&self.state.cursors) };
        outcome
    }

    /// Discards the replacements that weren't made by an ancestor of the node at `depth`.
    fn discard_replacements_outside(&mut self, depth: TreeDepth) {
        while self.replacements.last().is_some_and(|(made, _)| !made.is_ancestor_of(depth)) {
            self.replacements.pop();
        }
    }

    /// Runs the receivers that match, until one stops the event.
    fn visit(
        &mut self,
        recipient: Recipient<'_>,
        depth: TreeDepth,
    ) -> Result<ControlFlow<()>, Error> {
        for step in self.state.schedule.receivers() {
            let event = self.replacements.last().map_or(self.original, |(_, post)| post.event());
            let matches = match recipient {
                Recipient::NoStructure => !step.system.mode.per_match,
                Recipient::Row { table: shape, .. } | Recipient::Part { shape, .. } => {
                    step.system.plan.bindings[shape].matches
                }
            };
            if !matches || !step.receives(event.id) {
                continue;
            }
            let call = &Call::new(self.state, Some(event));
            let run = || self.run(call, step.system, recipient);
            let receive = || match self.options.defer_posts {
                true => self.dispatcher.run_nested(step, run),
                false => self.dispatcher.run_receiver(step, run),
            };
            let outcome = self.state.events.posts.record_outcome(receive)?;
            if outcome.stopped {
                return Ok(Break(()));
            }
            if let Some(post) = outcome.replacement {
                if !self.types.contains(&post.event().id) {
                    self.types.push(post.event().id);
                }
                self.replacements.push((depth, post));
            }
        }
        Ok(Continue(()))
    }

    fn run(
        &self,
        call: &Call<'_>,
        system: &'static BoundSystem,
        recipient: Recipient<'_>,
    ) -> SystemResult {
        let mut batch = call.batch(system);
        // SAFETY: `State::new` checked the system's types, `visit` checked that the recipient
        // matches, and no field is borrowed. A system that matches parts or runs once always has
        // `kernels.general`, and `find_again` brings the cursor's pointers up to date.
        unsafe {
            match recipient {
                Recipient::NoStructure => (system.kernels.general)(&batch),
                Recipient::Row { table, row } => {
                    self.dispatcher.run_rows(call, system, table, row..row + 1)
                }
                Recipient::Part { table, row, shape, cursor } => {
                    let Some(place) = cursor.borrow_mut().find_again() else { return Ok(()) };
                    batch.set_rows(table, 0..1);
                    let run = PartRun { shape, place, row, len: 1 };
                    batch.set_parts(run, &Inherited::NONE, Some(cursor));
                    (system.kernels.general)(&batch)
                }
            }
        }
    }

    /// Whether any receiver of one of the event's `types` has a binding that passes `test`.
    fn any_binding(&self, shape: usize, test: impl Fn(&Binding) -> bool) -> bool {
        self.state.schedule.receivers().iter().any(|step| {
            test(&step.system.plan.bindings[shape])
                && self.types.iter().any(|&id| step.receives(id))
        })
    }
}

impl ShapeFilter for Propagation<'_> {
    fn matches(&self, shape: usize) -> bool {
        // While a replacement is in force, stop at owners of matches too, to see where its subtree
        // ends.
        let every_step = !self.replacements.is_empty();
        self.any_binding(shape, |binding| binding.matches || (every_step && binding.descends))
    }

    fn descends(&self, shape: usize) -> bool {
        self.any_binding(shape, |binding| binding.descends)
    }
}
