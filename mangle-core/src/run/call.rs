//! `Call`: what the systems of one stage or one event share, from which their batches are made.
#![expect(unsafe_code, reason = "starts a cursor at a raw container pointer")]

use std::any::TypeId;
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

/// The state and the event shared by all systems of a stage, or all receivers of an event.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub(crate) state: &'a State,
    pub(crate) event: Option<&'a AnyEvent>,
    /// The chunk that this thread is running, if the table is split over threads.
    #[cfg(feature = "parallel")]
    pub(crate) chunk: Option<&'a super::threads::Chunk<'a>>,
}

impl<'a> Call<'a> {
    #[inline(always)]
    pub(crate) fn new(state: &'a State, event: Option<&'a AnyEvent>) -> Self {
        Self {
            state,
            event,
            #[cfg(feature = "parallel")]
            chunk: None,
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
            host: None,
            table: None,
            columns: ptr::null(),
            shape: &Shape::NOTHING,
            binding: &Binding::NONE,
            absent: 0,
            part: None,
            in_lanes: false,
        }
    }

    /// The argument for a receiver of the type `id`: the event's value, or the `AnyEvent` itself.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn event_as(&self, id: TypeId) -> *mut u8 {
        let event = self.event.expect("a receiver runs only on an event");
        let is_any = id == TypeId::of::<AnyEvent>();
        if is_any { ptr::from_ref(event).cast_mut().cast() } else { event.as_ptr() }
    }

    /// Whether this is the thread that called the registry.
    #[inline]
    pub(crate) fn is_on_calling_thread(&self) -> bool {
        #[cfg(feature = "parallel")]
        if let Some(chunk) = self.chunk {
            return chunk.is_on_calling_thread;
        }
        true
    }

    /// The current thread's cursor pool.
    #[inline]
    pub(crate) fn cursors(&self) -> &'a CursorPool {
        #[cfg(feature = "parallel")]
        if let Some(chunk) = self.chunk {
            return &chunk.worker.cursors;
        }
        &self.state.cursors
    }

    /// Runs a system on the parts in one container, with a cursor. The walk in `parts/compiled.rs`
    /// calls this when containers nest too deeply for it.
    ///
    /// # Safety
    ///
    /// `container` points at a value of `shape` inside `row`, and nothing in that row is borrowed.
    #[cold]
    pub(crate) unsafe fn finish_with_cursor(
        &self,
        system: &'static BoundSystem,
        table: &Table,
        (row, inherited): (usize, Inherited),
        (shape, container): (usize, *mut u8),
    ) -> SystemResult {
        let (pooled, shapes) = (self.cursors().acquire(), self.state.model.shapes);
        let (cursor, mode) = (pooled.cursor(), WalkMode::of(system));
        let batch = Batch { table: Some(table), ..self.batch(system) };
        // SAFETY: promised by the caller, and each batch gets its binding from the system's plan.
        unsafe {
            cursor.borrow_mut().start_inside(shapes, mode, row, shape, container);
            batch.follow(cursor, &inherited, |batch| (system.kernels.general)(batch))
        }
    }
}
