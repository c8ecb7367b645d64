//! `AnyRegistry`: a registry with its schema's type erased.

use std::fmt;

use super::after_frame::Phase;
use super::lend::{Reader, View, Writer};
use super::relatives::{Order, Relatives};
use super::schema::{NoSchema, Schema};
use super::world::World;
use crate::error::Error;
use crate::handle::AnyHandle;
use crate::model::shape::Shape;
use crate::run::stage::Stage;
use crate::run::state::State;
use crate::run::time::Delta;
use crate::schema::declaration::SchemaList;

/// A [`Registry`](crate::Registry) with its schema's type erased. Every registry dereferences to
/// this type, as an array of any length coerces to a slice.
///
/// No system is running while it is borrowed, so it can do what a system can't: clear, load and
/// save. A system gets access to it through [`after_frame`](crate::Context::after_frame).
///
/// ```
/// # use mangle_core::prelude::*;
/// #[derive(Mangle)] struct Brick;
/// struct Restart;
///
/// #[system]
/// fn restart(#[event] _: &Restart, mut cx: Context<Game>) {
///     cx.after_frame(|registry| {
///         registry.clear();
///         registry.with_world(|mut world: World<Game>| world.append_deferred(Brick))?;
///         Ok(())
///     });
/// }
/// # #[derive(Schema)] #[mangle(types(Brick), systems(restart))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// registry.extend([Brick, Brick, Brick]);
/// registry.emit(Restart)?;
/// assert_eq!(registry.len::<Brick>(), 1);
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[repr(transparent)]
pub struct AnyRegistry {
    pub(crate) state: State,
}

impl AnyRegistry {
    /// Sends [`Dropped`](crate::Dropped) to every row, then drops them all, and cancels all queued
    /// work and delayed events. Every existing handle becomes dead. Extra data stays.
    pub fn clear(&mut self) {
        let state = &mut self.state;
        state.reset_scratch();
        for table in 0..state.tables.len() {
            if state.tables[table].hears_dropped {
                for row in 0..state.tables[table].len() {
                    state.begin_drop(state.tables[table].handle(row));
                }
            }
        }
        state.clear();
    }

    /// Calls `work` with the [`World`] that a system of the schema `P` would get. Afterwards posts
    /// are delivered, and queued work takes effect.
    ///
    /// # Errors
    ///
    /// `P` is neither the registry's schema nor one of its plugins, a receiver failed, or events
    /// nest too deeply.
    pub fn with_world<P: Schema, T>(
        &mut self,
        work: impl FnOnce(World<'_, P>) -> T,
    ) -> Result<T, Error> {
        let (host, asked) = (self.state.model.host, P::DECLARATION.ty);
        if !SchemaList::of(host).as_slice().iter().any(|schema| schema.ty.id == asked.id) {
            return Err(Error::WrongSchema { found: asked.name, expected: host.ty.name });
        }
        self.state.begin_call()?;
        let result = Writer::new(&mut self.state).posting(|writer| work(World(writer)))?;
        self.state.flush().map(|()| result)
    }

    /// Runs every receiver of the event on every match. Then the work they queued takes effect, and
    /// `after_frame` callbacks run. If the caller is itself such a callback, the other callbacks
    /// wait until it has returned.
    ///
    /// # Errors
    ///
    /// A receiver failed, or events nest too deeply.
    pub fn emit<E: 'static>(&mut self, event: E) -> Result<(), Error> {
        self.send(event, None)?;
        self.run_after_frame_unless_nested()
    }

    /// Like [`emit`](Self::emit), for one row and its parts.
    ///
    /// # Errors
    ///
    /// As for `emit`.
    pub fn emit_to<E: 'static>(
        &mut self,
        handle: impl Into<AnyHandle>,
        event: E,
    ) -> Result<(), Error> {
        self.send(event, Some(handle.into()))?;
        self.run_after_frame_unless_nested()
    }

    /// Whether the shutdown has yet to begin.
    #[inline]
    pub fn is_running(&self) -> bool {
        self.state.lifecycle.shutdown_left.len() == Stage::SHUTDOWN.len()
    }

    /// Cancels a call of [`exit`](crate::Context::exit), so that the game continues. Returns
    /// `false` if no exit was requested, or the shutdown has already begun.
    pub fn cancel_exit(&mut self) -> bool {
        self.is_running() && self.state.lifecycle.exit_requested.take()
    }

    untyped_lookup_methods!();
    common_methods!('_);

    #[inline(always)]
    fn state(&self) -> &State {
        &self.state
    }

    pub(crate) fn reader(&self) -> Reader<'_, NoSchema> {
        Reader(View::new(&self.state))
    }

    fn writer(&mut self) -> Writer<'_, NoSchema> {
        Writer::new(&mut self.state)
    }

    fn run_after_frame_unless_nested(&mut self) -> Result<(), Error> {
        if self.state.after_frame.phase() == Phase::Idle { self.run_after_frame() } else { Ok(()) }
    }

    /// Emits an event and flushes, but runs no `after_frame` callback.
    pub(crate) fn send<E: 'static>(
        &mut self,
        event: E,
        target: Option<AnyHandle>,
    ) -> Result<(), Error> {
        self.state.begin_call()?;
        self.writer().emit(event, target)?;
        self.state.flush()
    }

    /// Runs the init stages that haven't begun, until only `skip_last` of them are left.
    #[inline(never)]
    pub(crate) fn initialise(&mut self, delta: Delta, skip_last: usize) -> Result<(), Error> {
        // The count is fixed up front, because a callback may load a save that resets `init_left`.
        for _ in skip_last..self.state.lifecycle.init_left.len() {
            let Some(&stage) = self.state.lifecycle.init_left.split_off_first() else { break };
            self.state.time.delta = delta;
            self.state.run_steps(stage)?;
            self.run_after_frame()?;
        }
        Ok(())
    }
}

/// Shows how many rows each type has.
impl fmt::Debug for AnyRegistry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut registry = formatter.debug_struct("Registry");
        for (shape, rows) in self.row_counts() {
            registry.field(&shape.ty.to_string(), &rows);
        }
        registry.finish()
    }
}
