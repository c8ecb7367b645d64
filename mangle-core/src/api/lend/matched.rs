//! A system's current match: `MatchRef` identifies it, and the lender `Match` borrows its fields.
#![expect(unsafe_code, reason = "turns a batch's field pointers into references")]

use std::any::Any;
use std::marker::PhantomData;
use std::ops::ControlFlow;

use super::{Reader, View, Walk, Writer, fields};
use crate::api::relatives::{Order, Relatives};
use crate::api::schema::{Schema, Stores};
use crate::api::signature::Signature;
use crate::api::world::World;
use crate::error::Error;
use crate::events::posts::Direction;
use crate::handle::{AnyHandle, Handle};
use crate::model::shape::{Field, Shape};
use crate::model::structure::Structure;
use crate::run::batch::Batch;
use crate::run::parts::place::DetachTarget;

/// Identifies one match in a batch, but gives no access to its fields.
#[derive(Clone, Copy)]
pub(crate) struct MatchRef<'a> {
    pub(crate) batch: &'a Batch<'a>,
    index: usize,
}

impl<'a> MatchRef<'a> {
    #[inline(always)]
    pub(crate) fn new(batch: &'a Batch<'a>, index: usize) -> Self {
        Self { batch, index }
    }

    #[inline]
    pub(crate) fn handle(self) -> AnyHandle {
        self.batch.handle(self.index)
    }

    #[inline(always)]
    pub(crate) fn view<R: Schema>(self) -> View<'a, R> {
        let known_host = self.batch.host == const { Some(R::DECLARATION.ty.id) };
        View { known_host, ..View::new(self.batch.call.state) }
    }

    /// Queues a row for removal. The usual case, the match's own row, skips the handle look-up.
    #[inline(always)]
    pub(crate) fn drop_deferred(self, handle: AnyHandle) -> bool {
        let state = self.batch.call.state;
        match self.batch.table {
            Some(table) if handle.raw == self.handle().raw => {
                let is_new = table.mark_live_dropping(handle.raw);
                if is_new {
                    state.queue.drop_row(handle.raw, self.batch.row(self.index));
                }
                is_new
            }
            _ => state.drop_deferred(handle),
        }
    }

    /// Marks the nearest `Vec` element or `Option` payload around the match for removal. If there
    /// is none, queues the row for dropping.
    pub(crate) fn detach(self) {
        let state = self.batch.call.state;
        let target = match self.batch.part {
            Some(part) if part.cursor.is_some_and(|cursor| cursor.borrow_mut().detach()) => return,
            Some(part) => part.inherited.detach.of_element(self.index),
            None => DetachTarget::Row,
        };
        match target {
            DetachTarget::Element { start, index } => state.detached.mark(start, index),
            _ => _ = state.drop_deferred(self.handle()),
        }
    }
}

/// The index of a `Match` signature's first entry. Its entries follow the system's parameters.
#[inline(always)]
pub(crate) fn first_entry(batch: &Batch<'_>) -> usize {
    batch.system.map_or(0, |system| system.info.parameters.len())
}

/// A system parameter for one match of the signature `S`. It can do everything that
/// [`Context`](crate::Context) and [`World`] can, and like `World` it is a lender.
///
/// ```
/// # use mangle_core::prelude::*;
/// #[derive(Alias)] struct Position(Vec2);
/// #[derive(Alias)] struct Target(AnyHandle);
/// #[derive(Mangle)] struct Fox { position: Position, target: Target }
/// #[derive(Mangle)] struct Hare { position: Position }
///
/// #[system]
/// fn chase(mut it: Match<(&mut Position, &Target), Game>) {
///     let Some((_, &target)) = it.fields() else { return };
///     let Some(&goal) = it.peek::<&Position>(target) else { return };
///     if let Some((position, _)) = it.fields() {
///         *position = position.move_towards(goal, 1.0);
///     }
/// }
/// # #[derive(Schema)] #[mangle(types(Fox, Hare), systems(chase))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// let hare = registry.add(Hare { position: Position(vec2(9.0, 0.0)) });
/// let fox = registry.add(Fox { position: Position(Vec2::ZERO), target: Target(hare.into()) });
/// registry.process(0.1)?;
/// assert_eq!(registry.peek::<&Position>(fox), Some(&Vec2::X));
/// # Ok::<(), mangle_core::Error>(())
/// ```
pub struct Match<'a, S, R> {
    match_ref: MatchRef<'a>,
    /// Invariant, so that subtyping can't change the signature that the batch was bound for.
    signature: PhantomData<fn(S) -> S>,
    schema: PhantomData<fn() -> R>,
}

impl<'a, Own: Signature, R: Schema> Match<'a, Own, R> {
    /// # Safety
    ///
    /// Nothing else accesses any field or extra data during `'a`, `index` is in the batch, and the
    /// batch binds `Own`.
    #[inline(always)]
    pub(crate) unsafe fn new(batch: &'a Batch<'a>, index: usize) -> Self {
        Self { match_ref: MatchRef::new(batch, index), signature: PhantomData, schema: PhantomData }
    }

    /// Borrows the matched fields. Returns `None` if, since the system was called, the matched part
    /// has been removed, or an `Option` that held a required field has become `None`.
    /// Filters aren't evaluated again.
    ///
    /// The match stays on the same part when other elements of its `Vec` are detached. If the `Vec`
    /// is modified directly, the match is whichever element then has the part's index.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fields(&mut self) -> Option<Own::Fields<'_>> {
        self.reader().0.note_writes::<Own>();
        // SAFETY: `self` has exclusive access, and stays mutably borrowed while the result lives.
        unsafe {
            let batch = self.match_ref.batch.find_again()?;
            fields::<Own, false, false>(&batch, first_entry(&batch), self.match_ref.index)
        }
    }

    /// Calls `visit` with every field of the matched structure, including those that the signature
    /// doesn't ask for. Aliases are unwrapped. If the part has been removed, nothing is visited.
    pub fn visit_fields(&mut self, mut visit: impl FnMut(&'static Field, &mut dyn Any)) {
        self.state().revision.touch();
        // SAFETY: `self` has exclusive access, and each reference ends when `visit` returns.
        unsafe {
            let Some(batch) = self.match_ref.batch.find_again() else { return };
            for (index, field) in batch.shape.fields.iter().enumerate() {
                let (first, stride) = batch.field(index);
                visit(field, &mut *(field.as_any)(first.add(self.match_ref.index * stride)));
            }
        }
    }

    /// Like [`emit_up`](Self::emit_up), starting at the matched structure. From a part, the event
    /// goes through each of its owners to the row, and then on to that row's ancestors.
    ///
    /// # Errors
    ///
    /// As for [`emit`](Self::emit).
    pub fn emit_up_from_here<E: 'static>(&mut self, event: E) -> Result<(), Error> {
        self.emit_from_here(event, Direction::Up)
    }

    /// Like [`emit_down`](Self::emit_down), starting at the matched structure. From a part, the
    /// event reaches that part and the parts inside it.
    ///
    /// # Errors
    ///
    /// As for [`emit`](Self::emit).
    pub fn emit_down_from_here<E: 'static>(&mut self, event: E) -> Result<(), Error> {
        self.emit_from_here(event, Direction::Down)
    }

    /// Borrows the match as a [`World`], for functions that take one.
    #[inline]
    pub fn world(&mut self) -> World<'_, R> {
        World(self.writer())
    }

    match_methods!();
    lookup_methods!();
    lender_methods!();
    queue_methods!(state());

    #[inline(always)]
    fn reader(&self) -> Reader<'_, R> {
        Reader(self.view())
    }

    #[inline(always)]
    fn writer(&mut self) -> Writer<'_, R> {
        Writer(self.reader().0)
    }

    fn emit_from_here<E: 'static>(&mut self, event: E, direction: Direction) -> Result<(), Error> {
        let from = (self.match_ref.handle(), direction);
        let cursor = self.match_ref.batch.part.and_then(|part| part.cursor);
        self.writer()
            .suspend_system(|writer| writer.dispatcher().emit_travelling(event, from, cursor))
    }
}

opaque_debug!(Match<S, R>);
