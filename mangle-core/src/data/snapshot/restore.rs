//! The steps that snapshots share with saves: preparing a registry, and replacing its contents.

use std::any::TypeId;

use super::Links;
use crate::api::after_frame::Phase;
use crate::api::any_registry::AnyRegistry;
use crate::error::Error;
use crate::events::delays::Timeline;
use crate::events::posts::AnyEvent;
use crate::events::saving::{Reparented, Restored, Restoring, Saving};
use crate::run::changes::ValueCache;
use crate::run::dispatch::Dispatcher;
use crate::run::stage::Stage;
use crate::run::state::State;
use crate::run::time::{Delta, FixedClock};

/// A registry's clocks. The names and order of these fields are part of the save format.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Clock {
    pub(crate) fixed_step: f32,
    pub(crate) max_fixed_steps: u32,
    /// The seconds that have passed, but that no fixed step has consumed yet.
    pub(crate) owed: f64,
    /// How many of the three init stages haven't started.
    pub(crate) init_stages_left: usize,
    pub(crate) game_time: f64,
    pub(crate) paused: bool,
    /// How many delayed events have been posted, not counting events for transient rows.
    pub(crate) posted: u64,
    /// Whether `set_paused(true)` is in force. `paused` is about game time alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) game_paused: bool,
}

impl Clock {
    pub(crate) fn of(state: &State) -> Self {
        let FixedClock { step: fixed_step, max_steps: max_fixed_steps, owed } = state.time.clock;
        let delays = state.events.delays.borrow();
        let (game_time, paused, posted) = (delays.saved.now, delays.paused, delays.saved.posted);
        let init_stages_left = state.lifecycle.init_left.len();
        let game_paused = state.time.pause.is_by_call();
        Self {
            fixed_step,
            max_fixed_steps,
            owed,
            init_stages_left,
            game_time,
            paused,
            posted,
            game_paused,
        }
    }
}

/// Sends `Saving`, and leaves no work queued. It must precede a save or a snapshot.
pub(crate) fn prepare_to_save(state: &mut State) -> Result<(), Error> {
    finish_work(state)?;
    AnyEvent::with(&Saving, None, |event| Dispatcher::new(state).notify(event, None))?;
    finish_work(state)
}

/// Applies all queued work, because only then can tables be copied or replaced.
fn finish_work(state: &mut State) -> Result<(), Error> {
    state.begin_call()?;
    state.flush()?;
    state.emit_relinked()
}

/// Replaces what `#[changed]` parameters last saw, except in transient tables. `saved` has, for
/// each parameter, one cache per table that its system matches.
pub(super) fn replace_caches<C>(
    state: &State,
    saved: impl IntoIterator<Item: IntoIterator<Item = C>>,
    to_owned: impl Fn(C) -> Box<dyn ValueCache>,
) {
    for (watch, saved) in state.watches.iter().zip(saved) {
        let caches = watch.system.plan.tables.iter().zip(&watch.caches);
        for ((&table, cache), saved) in caches.zip(saved) {
            if !state.tables[usize::from(table)].row_type.is_transient {
                cache.replace(to_owned(saved));
            }
        }
    }
}

impl AnyRegistry {
    /// Restores saved contents. `replace` installs the rows, extra data and `#[changed]` caches.
    /// Only an error from before `replace` is returned. A later one is kept for `begin_call` to
    /// return.
    ///
    /// Any transient row in `links` must be, or have been, in this registry.
    pub(super) fn restore_with(
        &mut self,
        links: Links,
        clock: Clock,
        delays: Timeline,
        drop_rows_of_lost_states: impl FnOnce(&mut State) -> Result<(), Error>,
        replace: impl FnOnce(&mut State),
    ) -> Result<(), Error> {
        finish_work(&mut self.state)?;
        // Init stages create transient data, so first run those that the restore will mark as done.
        self.initialise(Delta::default(), clock.init_stages_left)?;
        finish_work(&mut self.state)?;
        let restoring = Some(TypeId::of::<Restoring>());
        if self.state.schedule.receivers().iter().any(|step| step.event == restoring) {
            self.send(Restoring, None)?;
        }
        let state = &mut self.state;
        let dropped = drop_rows_of_lost_states(state).and(finish_work(state));
        let has_transient_row =
            |&(child, parent): &_| state.is_transient_row(child) || state.is_transient_row(parent);
        let old_links = Vec::from_iter(state.relations.borrow().links().filter(has_transient_row));
        state.relations.get_mut().clear();
        replace(state);
        // `delays` already has the game time and the count of posts.
        let Clock {
            fixed_step,
            max_fixed_steps,
            owed,
            init_stages_left,
            paused,
            game_paused,
            game_time: _,
            posted: _,
        } = clock;
        state.time.clock = FixedClock { step: fixed_step, max_steps: max_fixed_steps, owed };
        state.lifecycle.init_left = &Stage::INIT[Stage::INIT.len() - init_stages_left..];
        state.events.delays.get_mut().rewind(delays, paused);
        state.time.pause.set_by_call(game_paused);
        state.update_state_pause();

        let first_new_callback = state.after_frame.len();
        let orphans = links.restore(state, &old_links);
        state.relations.get_mut().set_moved_rows(&orphans);
        let outcome = orphans.into_iter().try_for_each(|row| state.emit_to_row(Reparented, row));
        let outcome = dropped.and(outcome).and(state.flush()).and(state.emit_relinked());
        let outcome = outcome.and(self.send(Restored, None));
        // Run the receivers' `after_frame` callbacks now, unless this restore is inside such a
        // callback: that could recurse without end.
        let outcome = outcome.and_then(|()| match self.state.after_frame.phase() {
            Phase::AfterRestore => Ok(()),
            _ => self.run_callbacks(first_new_callback, Phase::AfterRestore),
        });
        self.state.leftovers.defer_error(outcome);
        Ok(())
    }
}
