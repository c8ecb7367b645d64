//! `Registry`, which stores a game's rows and runs its frames.

use std::fmt;
use std::marker::PhantomData;
use std::ops::ControlFlow;

use super::lend::Walk;
use super::relatives::{Order, Relatives};
use super::schema::{Schema, Stores};
use super::signature::Signature;
use crate::error::Error;
use crate::events::posts::Direction;
use crate::handle::{AnyHandle, Handle, RawHandle};
use crate::model::shape::Shape;
use crate::model::structure::Structure;
use crate::run::check;
use crate::run::constants::HasSchedule;
use crate::run::stage::Stage;
use crate::run::state::{State, TypedState};
use crate::run::time::Delta;
use crate::run::tuning::{Supported, Tuning};

/// Stores the rows and extra data of the schema `R`, and runs its systems on them.
///
/// It dereferences to an [`AnyRegistry`](crate::AnyRegistry), which has the methods for clearing,
/// loading and saving. A registry is `Send` if everything that it stores is.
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
/// These methods run the receivers of [`Added`](crate::Added) and [`Dropped`](crate::Dropped)
/// immediately. If a receiver fails, the method still completes, and the next call that returns a
/// `Result` returns that error instead of running.
pub struct Registry<R: Schema> {
    pub(crate) state: TypedState<R>,
    /// Makes the type invariant in `R`, so that subtyping can't change a registry's schema.
    schema: PhantomData<fn(R) -> R>,
}

impl<R: Schema> Registry<R> {
    const CHECKED: () = check::registry(R::MODEL, <R::Order>::SCHEDULE.system_list);

    /// An empty registry with this value of the schema's first extra struct. All other extra data is
    /// built by `Default`.
    ///
    /// # Panics
    ///
    /// If two types in the schema share a compile-time identity. That happens only if one macro
    /// call defines two types with the same name.
    pub fn new(extra: R::Extra) -> Self {
        let () = Self::CHECKED;
        Self { state: TypedState::new(extra), schema: PhantomData }
    }

    /// Adds a row, and immediately sends it [`Added`](crate::Added).
    #[inline]
    #[doc(alias("spawn"))]
    pub fn add<T: Structure, Via>(&mut self, value: T) -> Handle<T>
    where
        R: Stores<T, Via>,
    {
        registered!(T);
        let (table, handle) = (self.reader().0.registered::<T>(), self.insert(value));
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
    }

    /// Sends a row [`Dropped`](crate::Dropped), and then removes and returns it. The last row of
    /// its type takes its place in the order, and its children are dropped. Returns `None` if the
    /// handle is dead.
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

    /// Frees the spare capacity of all tables. Each unused slot still takes 16 bytes, to keep old
    /// handles dead.
    pub fn shrink_to_fit(&mut self) {
        self.state.tables.iter_mut().for_each(|table| table.shrink_to_fit());
    }

    lookup_methods!();
    travel_methods!();
    common_methods!('_);

    #[inline(always)]
    fn state(&self) -> &State {
        &self.state
    }

    /// Like [`each`](Self::each), but `visit` also gets a [`Walk`], which can queue, post and
    /// access extra data. Stops when `visit` breaks, and returns whether it did. Posts are then
    /// delivered, and queued work takes effect.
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

    /// Runs one frame that covers `delta` seconds: the init [stages](Stage) the first time, and
    /// then `First` to `Last`, with zero or more fixed steps. A [paused](Self::set_paused) or
    /// frozen game runs fewer systems.
    ///
    /// If a system called `exit`, the frame ends with [`shutdown`](Self::shutdown). After the
    /// shutdown, `process` does nothing.
    ///
    /// # Errors
    ///
    /// A system failed, events nest too deeply, or `delta` is negative or not finite. The rest of
    /// the frame is skipped. An init stage that failed isn't run again.
    pub fn process(&mut self, delta: f32) -> Result<(), Error> {
        let delta = Delta::checked(delta)?;
        self.state.begin_call()?;
        if !self.is_running() {
            return Ok(());
        }
        self.state.time.real_delta = delta;
        self.state.emit_relinked()?;
        if !self.state.lifecycle.init_left.is_empty() {
            self.initialise(delta, 0)?;
        }
        if !self.state.time.begin_full_frame() {
            return self.process_frozen();
        }
        #[cfg(feature = "scene")]
        self.state.events.log.get_mut().count_frame();
        macro_rules! change_states_or_pause {
            ($is_midway:literal) => {
                if const { <R::Order>::SCHEDULE.has_states } {
                    self.state.change_states(false)?;
                }
                if self.state.time.pause.is_wanted() {
                    return self.process_paused($is_midway);
                }
            };
        }
        change_states_or_pause!(false);
        self.state.events.delays.get_mut().advance(delta);
        // Unrolled, so that an empty stage compiles to nothing.
        macro_rules! run {
            ($delta:expr => $($stage:ident)*) => {$(
                if const { <R::Order>::SCHEDULE.has_systems_in(Stage::$stage, Stage::$stage) } {
                    self.state.run_stage(Stage::$stage, $delta)?;
                }
            )*};
        }
        run!(delta => First);
        if !self.state.events.delays.get_mut().is_empty() {
            self.state.deliver_delayed(delta)?;
        }
        run!(delta => PreUpdate);
        change_states_or_pause!(true);
        if const { <R::Order>::SCHEDULE.has_systems_in(Stage::PreFixedUpdate, Stage::PostFixedUpdate) }
        {
            for _ in 0..self.state.time.clock.advance(delta) {
                run!(Delta::from_seconds(self.state.time.clock.step) => PreFixedUpdate FixedUpdate PostFixedUpdate);
                change_states_or_pause!(true);
            }
        }
        run!(delta => Update PostUpdate PreRender Render PostRender Last);
        self.end_frame()
    }

    #[cold]
    fn process_paused(&mut self, began_midway: bool) -> Result<(), Error> {
        self.state.run_paused(began_midway)?;
        self.end_frame()
    }

    /// Runs a frame of a frozen game: only `First`, the render stages and `Last`, with a zero delta.
    #[cold]
    fn process_frozen(&mut self) -> Result<(), Error> {
        // Like the init stages, the first states build what an editor shows.
        if const { <R::Order>::SCHEDULE.has_states } {
            self.state.change_states(true)?;
        }
        self.state.time.delta = Delta::default();
        for stage in [Stage::First, Stage::PreRender, Stage::Render, Stage::PostRender, Stage::Last]
        {
            self.state.run_steps(stage)?;
        }
        self.end_frame()
    }

    #[inline(always)]
    fn end_frame(&mut self) -> Result<(), Error> {
        self.run_after_frame()?;
        if self.state.timers.on.get() {
            self.state.timers.end_frame();
        }
        if self.state.lifecycle.exit_requested.get() { self.shutdown() } else { Ok(()) }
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
        self.state.run_stage(stage, delta)?;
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

    /// Like [`emit`](Self::emit), for one row and its parts. Receivers with no field entries run
    /// once. If the row doesn't exist, no receiver runs.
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

    /// Runs the shutdown stages that haven't run yet. Dropping a registry runs no system, so call
    /// this if the game doesn't end through `exit`.
    ///
    /// # Errors
    ///
    /// As for [`process`](Self::process). Calling this again continues with the next stage.
    pub fn shutdown(&mut self) -> Result<(), Error> {
        self.state.begin_call()?;
        self.state.emit_relinked()?;
        while let Some(&stage) = self.state.lifecycle.shutdown_left.split_off_first() {
            self.state.run_stage(stage, Delta::default())?;
            self.run_after_frame()?;
        }
        Ok(())
    }

    /// The seconds that one fixed step covers. The default is 1/60.
    pub fn fixed_step(&self) -> f32 {
        self.state.time.clock.step
    }

    /// Sets the seconds that one fixed step covers.
    ///
    /// # Panics
    ///
    /// If `seconds` isn't positive and finite.
    pub fn set_fixed_step(&mut self, seconds: f32) {
        assert!(seconds > 0.0 && seconds.is_finite(), "a fixed step can't last {seconds} seconds");
        self.state.time.clock.step = seconds;
    }

    /// Sets the most fixed steps that one frame runs to catch up. The default is 8. Time beyond
    /// that is discarded.
    pub fn set_max_fixed_steps(&mut self, steps: u32) {
        self.state.time.clock.max_steps = steps;
    }

    /// Limits the ways in which systems are run: `false` gives one plain loop for each system and
    /// type, and a [`Tuning`] picks single ways. Results are the same, unless systems communicate
    /// through a `static` or similar. Use this only for measuring and debugging.
    pub fn set_tuned(&mut self, tuning: impl Into<Tuning>) {
        self.state.tuning = Supported::new(tuning.into());
        self.state.jobs.clear();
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
        self.writer().dispatcher().emit_travelling(event, from, None)?;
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
