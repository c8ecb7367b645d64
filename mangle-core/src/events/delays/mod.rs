//! Game time, and delayed events.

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
        let delayed = DelayedEvent::new(Arc::new(event), type_name::<E>(), target);
        self.events.delays.borrow_mut().post(seconds, delayed, is_transient)
    }

    /// Delivers the delayed events that are due. Events that their receivers post with zero delay
    /// wait for the next frame, which prevents an infinite loop.
    #[inline(never)]
    pub(crate) fn deliver_delayed(&mut self, delta: Delta) -> Result<(), Error> {
        self.time.delta = delta;
        let posted = self.events.delays.get_mut().posted();
        for post in self.released_posts() {
            // An earlier receiver may have cancelled the event, or paused the clock.
            if let Some(delayed) = self.events.delays.get_mut().take_held(post) {
                self.deliver_or_hold(post, delayed)?;
            }
        }
        while let Some((post, delayed)) = self.events.delays.get_mut().take_due(posted) {
            self.deliver_or_hold(post, delayed)?;
        }
        self.end_stage()
    }

    /// The due events that were held for a receiver's `when`, which is now true. Oldest first.
    fn released_posts(&mut self) -> Vec<PendingPost> {
        if !self.events.delays.get_mut().has_held() {
            return Vec::new();
        }
        let (receivers, dispatcher) = (self.schedule.receivers(), Dispatcher::new(self));
        let (state, conditions_hold) =
            (dispatcher.state, |at: usize| dispatcher.conditions_hold(&receivers[at]));
        let is_alive = |row: AnyHandle| state.is_alive(row.raw);
        state.events.delays.borrow_mut().released(conditions_hold, is_alive)
    }

    /// Delivers an event to the receivers that haven't had it, and holds it for any whose `when`
    /// condition is false.
    fn deliver_or_hold(
        &mut self,
        post: PendingPost,
        mut delayed: DelayedEvent,
    ) -> Result<(), Error> {
        let (receivers, event) = (self.schedule.receivers(), delayed.event.clone());
        let (id, target) = (delayed.event_type(), delayed.target);
        let held_for = std::mem::take(&mut delayed.held_for);
        let dispatcher = Dispatcher::new(self);
        // Lazy, because one receiver may change the condition of the next.
        let allowed = receivers.iter().enumerate().filter_map(|(index, step)| {
            if !step.receives(id) || !(held_for.is_empty() || held_for.contains(&index)) {
                return None;
            }
            let is_held = step.is_conditional
                && is_waited_for(step, target)
                && !dispatcher.conditions_hold(step);
            delayed.held_for.extend(is_held.then_some(index));
            (!is_held).then_some(step)
        });
        let outcome = AnyEvent::with_erased(&*event, delayed.type_name, target, |event| {
            dispatcher.deliver_to(event, allowed)
        });
        if !delayed.held_for.is_empty() {
            self.events.delays.get_mut().hold(post, delayed);
        }
        outcome
    }
}

/// Whether a due event is held while this receiver's condition is false. It is if the receiver
/// could match, except for an `AnyEvent` receiver with no field entries. That is a logger, for
/// which every event would pile up.
fn is_waited_for(step: &Step, target: Option<AnyHandle>) -> bool {
    match (step.system.mode.per_match, target) {
        (false, _) => step.event != Some(TypeId::of::<AnyEvent>()),
        (true, Some(row)) => step.tables.contains(&(row.raw.table() as u16)),
        (true, None) => !step.tables.is_empty(),
    }
}
