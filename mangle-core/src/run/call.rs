//! The setting in which systems run, from which their batches are made.
#![expect(unsafe_code, reason = "fields are reached through pointers that plans give")]

use std::ptr;

use super::batch::Batch;
use super::bound_system::BoundSystem;
use super::parts::cursor::WalkMode;
use super::parts::place::Inherited;
use super::parts::pool::CursorPool;
use super::state::State;
use crate::error::SystemResult;
use crate::events::posts::AnyEvent;
use crate::model::shape::Shape;
use crate::plan::bind::Binding;
use crate::storage::table::Table;

/// What stays the same for every system of a stage, or every receiver of an event.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub(crate) state: &'a State,
    pub(crate) event: Option<&'a AnyEvent>,
    /// Present when other threads are at work on the same table.
    #[cfg(feature = "parallel")]
    pub(crate) turn: Option<&'a super::threads::Chunk<'a>>,
}

impl<'a> Call<'a> {
    #[inline(always)]
    pub(crate) fn new(state: &'a State, event: Option<&'a AnyEvent>) -> Self {
        Self {
            state,
            event,
            #[cfg(feature = "parallel")]
            turn: None,
        }
    }

    /// A batch of one match, with no row.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn batch(&self, system: &'static BoundSystem) -> Batch<'a> {
        self.batch_of(system.plan.bindings, Some(system))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn batch_of(
        &self,
        bindings: &'a [Binding],
        system: Option<&'static BoundSystem>,
    ) -> Batch<'a> {
        Batch {
            start: 0,
            end: 1,
            call: *self,
            delta: self.state.time.delta,
            bindings,
            system,
            table: None,
            columns: ptr::null(),
            shape: &Shape::NOTHING,
            binding: &Binding::NONE,
            part: None,
        }
    }

    /// This thread's.
    #[inline]
    pub(crate) fn cursors(&self) -> &'a CursorPool {
        #[cfg(feature = "parallel")]
        if let Some(turn) = self.turn {
            return &turn.worker.cursors;
        }
        &self.state.cursors
    }

    /// Takes over from a compiled walk, for what one container holds.
    ///
    /// # Safety
    ///
    /// The container is of this shape and in the part's row, and nothing in that is borrowed.
    #[cold]
    pub(crate) unsafe fn finish_with_cursor(
        &self,
        system: &'static BoundSystem,
        table: &Table,
        (row, inherited): (usize, Inherited),
        (shape, container): (usize, *mut u8),
    ) -> SystemResult {
        let pooled = self.cursors().acquire();
        let batch = Batch { table: Some(table), ..self.batch(system) };
        // SAFETY: promised by the caller, and each batch is of the record's plan.
        unsafe {
            pooled.cursor().borrow_mut().start_inside(
                self.state.model.shapes,
                WalkMode::of(system),
                row,
                shape,
                container,
            );
            batch.follow(pooled.cursor(), &inherited, |batch| (system.kernels.general)(batch))
        }
    }
}
