//! The registry: where rows live and frames run.

use std::fmt;
use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::time::Instant;

use super::context::Walk;
use super::signature::Signature;
use crate::api::schema::{Schema, Stores};
use crate::error::Error;
use crate::events::posts::Direction;
use crate::handle::{AnyHandle, Handle, RawHandle};
use crate::model::structure::Structure;
use crate::run::check;
use crate::run::compiled::Compiled;
use crate::run::dispatch::Dispatcher;
use crate::run::stage::Stage;
use crate::run::state::TypedState;
use crate::run::time::Delta;

/// The rows and extra data of the schema `R`, and the means to run its systems on them.
///
/// It dereferences to an [`AnyRegistry`](crate::AnyRegistry), which clears it, and loads and saves.
/// A registry is `Send` if all that it stores is.
///
/// ```
/// use mangle_core::prelude::*;
///
/// #[derive(Alias)] struct Height(f32);
/// #[derive(Mangle)] struct Balloon { height: Height }
///
/// #[system]
/// fn rise(height: &mut Height, delta: Delta) {
///     *height += 2.0 * delta.seconds();
/// }
///
/// #[derive(Schema)]
/// #[mangle(types(Balloon), systems(rise))]
/// struct Game;
///
/// let mut registry = Registry::<Game>::default();
/// let balloon = registry.add(Balloon { height: Height(0.0) });
/// registry.process(0.5)?;
/// assert_eq!(registry.find::<&Height>(balloon), Some(&1.0));
/// assert_eq!(registry.remove(balloon).unwrap().height.0, 1.0);
/// # Ok::<(), mangle_core::Error>(())
/// ```
///
/// # Errors in `add`, `extend`, `remove` and `clear`
///
/// These run the receivers of [`Added`](crate::Added) and [`Dropped`](crate::Dropped) at once. If one
/// fails, the method still does its job, and the next call that returns a `Result` returns that
/// error instead of running.
pub struct Registry<R: Schema> {
    pub(crate) state: TypedState<R>,
    /// Invariant: a registry of one schema is never one of another.
    schema: PhantomData<fn(R) -> R>,
}

impl<R: Schema> Registry<R> {
    const CHECKED: () = check::registry(R::MODEL, <R::Compiled>::SCHEDULE.system_list);

    /// An empty registry with this extra data. That of plugins is built by `Default`.
    ///
    /// # Panics
    ///
    /// If two of its types share a compile-time identity, which takes one macro call that defines
    /// two types under the same name.
    pub fn new(extra: R::Extra) -> Self {
        let () = Self::CHECKED;
        Self { state: TypedState::new(extra), schema: PhantomData }
    }

    /// Adds a row, which hears [`Added`](crate::Added) at once.
    #[inline]
    #[doc(alias("spawn"))]
    pub fn add<T: Structure, Via>(&mut self, value: T) -> Handle<T>
    where
        R: Stores<T, Via>,
    {
        registered!(T);
        let (table, handle) = (self.reader().0.registered::<T>(), self.insert(value));
        self.state.note_growth(table);
        if self.state.tables[table].hears_added {
            self.emit_added(handle.raw);
        }
        handle
    }

    /// Adds a row for each value, in order.
    pub fn extend<T: Structure, Via>(&mut self, values: impl IntoIterator<Item = T>)
    where
        R: Stores<T, Via>,
    {
        registered!(T);
        let table = self.reader().0.registered::<T>();
        if self.state.tables[table].hears_added {
            return values.into_iter().for_each(|value| _ = self.add(value));
        }
        self.insert_all(values.into_iter());
        self.state.note_growth(table);
    }

    /// Takes a row out, after it has heard [`Dropped`](crate::Dropped). The last row of its type
    /// takes its place in the order, and its children are dropped. Gives `None` if the handle is dead.
    #[doc(alias("despawn"))]
    pub fn remove<T: Structure>(&mut self, handle: Handle<T>) -> Option<T> {
        let (table, _) = self.state.locate(handle.raw)?;
        if Some(table) != self.reader().0.table_index::<T>()
            || !(self.state.tables[table].hears_dropped
                || self.state.relations.get_mut().may_have_links(table))
        {
            return self.take(handle);
        }
        self.state.reset_scratch();
        self.state.begin_drop(handle.into());
        self.state.drop_children_deferred(handle.raw);
        let value = self.take(handle);
        self.state.flush_deferring_error();
        value
    }

    /// Makes room for `additional` more rows of type `T`.
    ///
    /// # Panics
    ///
    /// If that makes more than 2³⁰ − 1 rows, the most that one type can have.
    pub fn reserve<T: Structure>(&mut self, additional: usize) {
        registered!(T);
        let table = self.reader().0.registered::<T>();
        self.state.tables[table].reserve(additional);
    }

    /// Frees the spare room of all types. For each row that a type has lost and not replaced, 16
    /// bytes stay, to keep old handles dead.
    pub fn shrink_to_fit(&mut self) {
        self.state.tables.iter_mut().for_each(|table| table.shrink_to_fit());
    }

    lookup_methods!();
    scoped_methods!();
    relation_methods!('_, |this| this.state);
    delay_methods!(|this| this.state);

    /// Like [`each`](Self::each), with a [`Walk`] to queue, post and use extra data through. It stops
    /// when `visit` breaks, and returns whether it did. Posts are then delivered, and queued work
    /// takes effect.
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// use std::ops::ControlFlow;
    ///
    /// #[derive(Mangle)] struct Coin { value: u32 }
    /// #[derive(Mangle, Default)] struct Purse { total: u32 }
    /// # #[derive(Schema)] #[mangle(types(Coin), extra(Purse))] struct Game;
    /// # let mut registry = Registry::<Game>::default();
    /// registry.extend([5, 5, 5].map(|value| Coin { value }));
    /// registry.walk::<&u32>(|value, mut cx| {
    ///     cx.extra_mut().total += value;
    ///     cx.drop_deferred(cx.handle());
    ///     if cx.extra().total < 10 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    /// })?;
    /// assert_eq!(registry.len::<Coin>(), 1);
    /// # Ok::<(), mangle_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A receiver failed, or events nest too deeply.
    pub fn walk<S: Signature>(
        &mut self,
        visit: impl FnMut(S::Fields<'_>, Walk<'_, R>) -> ControlFlow<()>,
    ) -> Result<bool, Error> {
        self.state.begin_call()?;
        unambiguous!(S);
        let stopped = self.writer().posting(|writer| writer.walk::<S>(visit))?;
        self.end_call().map(|()| stopped)
    }

    /// Runs one frame that covers `delta` seconds: every [`Stage`] in order.
    ///
    /// If a system called `exit`, the frame ends with [`shutdown`](Self::shutdown). After that this
    /// does nothing.
    ///
    /// # Errors
    ///
    /// A system failed, events nest too deeply, or `delta` is negative or not finite. The rest of the
    /// frame is skipped. An init stage is never begun twice.
    pub fn process(&mut self, delta: f32) -> Result<(), Error> {
        let delta = Delta::checked(delta)?;
        self.state.begin_call()?;
        if !self.is_running() {
            return Ok(());
        }
        self.state.emit_relinked()?;
        if !self.state.lifecycle.init_left.is_empty() {
            self.initialise(delta, 0)?;
        }
        if !self.state.time.begin_full_frame() {
            return self.process_frozen();
        }
        self.state.events.delays.get_mut().advance(delta);
        #[cfg(feature = "scene")]
        self.state.events.log.get_mut().count_frame();
        // Written out, so that an empty stage leaves no code.
        macro_rules! run {
            ($delta:expr => $($stage:ident)*) => {$(
                if const { Self::has_systems_in(Stage::$stage, Stage::$stage) } {
                    self.run_stage(Stage::$stage, $delta)?;
                }
            )*};
        }
        run!(delta => First);
        if !self.state.events.delays.get_mut().is_empty() {
            self.state.deliver_delayed(delta)?;
        }
        run!(delta => PreUpdate);
        if const { Self::has_systems_in(Stage::PreFixedUpdate, Stage::PostFixedUpdate) } {
            for _ in 0..self.state.time.clock.advance(delta) {
                run!(Delta::from_seconds(self.state.time.clock.step) => PreFixedUpdate FixedUpdate PostFixedUpdate);
            }
        }
        run!(delta => Update PostUpdate PreRender Render PostRender Last);
        self.end_frame()
    }

    #[cold]
    fn process_frozen(&mut self) -> Result<(), Error> {
        self.state.time.delta = Delta::default();
        for stage in [Stage::First, Stage::PreRender, Stage::Render, Stage::PostRender, Stage::Last]
        {
            self.run_one_by_one(stage)?;
        }
        self.end_frame()
    }

    #[inline(always)]
    fn end_frame(&mut self) -> Result<(), Error> {
        self.run_after_frame()?;
        if self.state.timers.on.get() {
            self.state.timers.end_frame();
        }
        if self.state.lifecycle.is_exit_requested() { self.shutdown() } else { Ok(()) }
    }

    /// Runs one stage, whether or not `process` would.
    ///
    /// # Errors
    ///
    /// As for [`process`](Self::process).
    pub fn run(&mut self, stage: Stage, delta: f32) -> Result<(), Error> {
        let delta = Delta::checked(delta)?;
        self.state.begin_call()?;
        self.state.emit_relinked()?;
        self.run_stage(stage, delta)?;
        self.run_after_frame()
    }

    /// Runs every receiver of the event on every match. Then the work they queued takes effect.
    ///
    /// # Errors
    ///
    /// A receiver failed, or events nest too deeply.
    #[inline]
    pub fn emit<E: 'static>(&mut self, event: E) -> Result<(), Error> {
        self.send(event, None)
    }

    /// Like [`emit`](Self::emit), for one row and what it owns. Receivers with no field entries hear
    /// it once. If the row isn't there, nobody does.
    ///
    /// # Errors
    ///
    /// As for `emit`.
    #[inline]
    pub fn emit_to<E: 'static>(
        &mut self,
        handle: impl Into<AnyHandle>,
        event: E,
    ) -> Result<(), Error> {
        self.send(event, Some(handle.into()))
    }

    /// Runs the shutdown stages that haven't run yet. Dropping a registry runs no system, so a game
    /// that doesn't end by `exit` calls this.
    ///
    /// # Errors
    ///
    /// As for [`process`](Self::process). Another call goes on with the next stage.
    pub fn shutdown(&mut self) -> Result<(), Error> {
        self.state.begin_call()?;
        self.state.emit_relinked()?;
        while let Some(stage) = self.state.lifecycle.next_shutdown_stage() {
            self.run_stage(stage, Delta::default())?;
            self.run_after_frame()?;
        }
        Ok(())
    }

    /// The seconds that one fixed step covers; at first 1/60.
    pub fn fixed_step(&self) -> f32 {
        self.state.time.clock.step
    }

    /// Sets the seconds that one fixed step covers.
    ///
    /// # Panics
    ///
    /// Unless they are positive and finite.
    pub fn set_fixed_step(&mut self, seconds: f32) {
        assert!(seconds > 0.0 && seconds.is_finite(), "a fixed step can't last {seconds} seconds");
        self.state.time.clock.step = seconds;
    }

    /// Sets the most fixed steps that one frame runs to catch up; at first 8. Time beyond that is
    /// forgotten.
    pub fn set_max_fixed_steps(&mut self, steps: u32) {
        self.state.time.clock.max_steps = steps;
    }

    /// Switches the tuned path, which is on at first: AVX2 where the processor has it, and row-local
    /// systems taking turns on blocks of rows. Fields end the same either way, unless those
    /// systems talk through a `Cell` or the like, so this is only for measuring and debugging.
    pub fn set_tuned(&mut self, tuned: bool) {
        self.state.tuning.set_enabled(tuned);
    }

    const fn has_systems_in(first: Stage, last: Stage) -> bool {
        <R::Compiled>::SCHEDULE.has_systems_in(first, last)
    }

    #[inline]
    fn run_stage(&mut self, stage: Stage, delta: Delta) -> Result<(), Error> {
        self.state.time.delta = delta;
        if self.state.timers.on.get() {
            return self.run_one_by_one(stage);
        }
        Dispatcher::run_stage(&mut self.state, stage)?;
        self.state.end_stage()
    }

    #[cold]
    fn run_one_by_one(&mut self, stage: Stage) -> Result<(), Error> {
        Dispatcher::new(&mut self.state).run_one_by_one(stage)?;
        let start = self.state.timers.on.get().then(Instant::now);
        self.state.end_stage()?;
        start.inspect(|&start| self.state.timers.of_flush(stage).add_since(start));
        Ok(())
    }

    #[inline(always)]
    fn send<E: 'static>(&mut self, event: E, target: Option<AnyHandle>) -> Result<(), Error> {
        self.state.begin_call()?;
        self.writer().emit(event, target)?;
        self.end_call()
    }

    fn emit_travelling<E: 'static>(
        &mut self,
        event: E,
        from: (AnyHandle, Direction),
    ) -> Result<(), Error> {
        self.state.begin_call()?;
        self.writer().emit_travelling(event, from)?;
        self.end_call()
    }

    #[inline(always)]
    fn end_call(&mut self) -> Result<(), Error> {
        if self.state.leftovers.may_exist() {
            self.state.flush()?;
        }
        self.run_after_frame()
    }

    #[inline(never)]
    fn emit_added(&mut self, handle: RawHandle) {
        self.state.reset_scratch();
        match self.state.emit_added(handle) {
            Ok(()) => self.state.flush_deferring_error(),
            failed => self.state.leftovers.defer_error(failed),
        }
    }
}

impl<R: Schema<Extra: Default>> Default for Registry<R> {
    fn default() -> Self {
        let () = Self::CHECKED;
        Self::new(Default::default())
    }
}

/// Shows how many rows each type has.
impl<R: Schema> fmt::Debug for Registry<R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(formatter)
    }
}
