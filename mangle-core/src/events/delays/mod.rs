//! Game time, and the events that wait for it.

#[cfg(feature = "scene")]
mod saved;
mod timeline;

use std::any::{TypeId, type_name};
use std::sync::Arc;

#[cfg(feature = "scene")]
pub(crate) use self::timeline::Timeline;
pub(crate) use self::timeline::{DelayedEvent, Delays};
use super::posts::AnyEvent;
use crate::error::Error;
use crate::handle::{AnyHandle, PendingPost};
use crate::run::dispatch::Dispatcher;
use crate::run::schedule::Step;
use crate::run::state::State;
use crate::run::time::Delta;

impl State {
    pub(crate) fn post_delayed<E: Send + Sync + 'static>(
        &self,
        seconds: f32,
        event: E,
        target: Option<AnyHandle>,
    ) -> PendingPost {
        let is_transient = target.is_some_and(|row| self.is_transient_row(row.raw));
        #[cfg(feature = "scene")]
        if !is_transient && target.is_none_or(|row| self.is_alive(row.raw)) {
            self.check_first_post(TypeId::of::<E>(), type_name::<E>());
        }
        self.events.budget.charge_for(&event);
        let waiting = DelayedEvent::new(Arc::new(event), type_name::<E>(), target);
        self.events.delays.borrow_mut().post(seconds, waiting, is_transient)
    }

    /// Events that receivers post with no delay wait for the next frame, which prevents an infinite
    /// loop.
    #[inline(never)]
    pub(crate) fn deliver_delayed(&mut self, delta: Delta) -> Result<(), Error> {
        self.time.delta = delta;
        let posted = self.events.delays.get_mut().posted();
        for post in self.released_posts() {
            // An earlier receiver may have cancelled the event, or paused the clock.
            if let Some(waiting) = self.events.delays.get_mut().take_held(post) {
                self.deliver_or_hold(post, waiting)?;
            }
        }
        while let Some((post, waiting)) = self.events.delays.get_mut().take_due(posted) {
            self.deliver_or_hold(post, waiting)?;
        }
        self.end_stage()
    }

    /// The held events that a receiver can now hear, oldest first.
    fn released_posts(&mut self) -> Vec<PendingPost> {
        if !self.events.delays.get_mut().has_held() {
            return Vec::new();
        }
        let (receivers, dispatcher) = (self.schedule.receivers(), Dispatcher::new(self));
        let (state, conditions_hold) =
            (dispatcher.state(), |at: usize| dispatcher.conditions_hold(&receivers[at]));
        let is_alive = |row: AnyHandle| state.is_alive(row.raw);
        state.events.delays.borrow_mut().released(conditions_hold, is_alive)
    }

    /// Delivers to the receivers that have yet to hear the event, and keeps it for any that `when`
    /// holds back.
    fn deliver_or_hold(
        &mut self,
        post: PendingPost,
        mut waiting: DelayedEvent,
    ) -> Result<(), Error> {
        let (receivers, event) = (self.schedule.receivers(), waiting.event.clone());
        let (id, target) = (waiting.event_type(), waiting.target);
        let held_for = std::mem::take(&mut waiting.held_for);
        let dispatcher = Dispatcher::new(self);
        // Lazy, because one receiver may open or close the condition of the next.
        let open = receivers.iter().enumerate().filter_map(|(index, step)| {
            if !step.receives(id) || !(held_for.is_empty() || held_for.contains(&index)) {
                return None;
            }
            let is_held = step.is_conditional
                && is_waited_for(step, target)
                && !dispatcher.conditions_hold(step);
            waiting.held_for.extend(is_held.then_some(index));
            (!is_held).then_some(step)
        });
        let outcome = AnyEvent::with_erased(&*event, waiting.type_name, target, |event| {
            dispatcher.deliver_to(event, open)
        });
        if !waiting.held_for.is_empty() {
            self.events.delays.get_mut().hold(post, waiting);
        }
        outcome
    }
}

/// A receiver of all events with no field entries is a logger, for which every event would pile up.
pub(crate) fn is_waited_for(step: &Step, target: Option<AnyHandle>) -> bool {
    match (step.system.mode.per_match, target) {
        (false, _) => step.event != Some(TypeId::of::<AnyEvent>()),
        (true, Some(row)) => step.tables.contains(&(row.raw.table() as u16)),
        (true, None) => !step.tables.is_empty(),
    }
}
