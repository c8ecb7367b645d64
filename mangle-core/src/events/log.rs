//! A log of the most recent events of all types, for debugging.

use std::any::{Any, TypeId};
use std::collections::VecDeque;
use std::ops::Deref;

use crate::api::any_registry::AnyRegistry;
use crate::handle::AnyHandle;
use crate::model::codec::Codec;
use crate::model::type_info::without_paths;
use crate::run::state::State;
use crate::value::Value;

/// The last [`CAPACITY`](Self::CAPACITY) events, in the order their delivery began, whether or not
/// they had a receiver.
///
/// The log is not a receiver, so it doesn't change how the game runs. [`Added`](crate::Added) and
/// [`Dropped`](crate::Dropped) are sent, and so logged, only for types that have receivers for
/// them.
///
/// ```
/// # use mangle_core::prelude::*;
/// #[derive(serde::Serialize)] struct Goal { team: u8 }
/// # #[derive(Schema)] #[mangle(events(Goal))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// registry.set_logging_events(true);
/// registry.emit(Goal { team: 2 })?;
///
/// let log = registry.event_log();
/// let event = log.events().next().unwrap();
/// assert_eq!(log.kinds()[event.kind].name, "Goal");
/// assert_eq!(event.value.as_ref().unwrap().to_string(), "(team: 2)");
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct EventLog {
    events: VecDeque<LoggedEvent>,
    kinds: Vec<EventKind>,
    frame: u64,
}

/// One event in the [`EventLog`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoggedEvent {
    /// How many frames had begun, not counting frozen ones.
    pub frame: u64,
    /// The index of the event's type in [`kinds`](EventLog::kinds).
    pub kind: usize,
    /// The row that the event was sent to or started from. `None` for a broadcast.
    pub target: Option<AnyHandle>,
    /// The event's contents, if its type implements `Serialize` and is either received by a
    /// `#[system]` or listed in a schema's `events(..)`.
    pub value: Option<Value>,
}

/// A type of event that the [`EventLog`] has seen.
#[derive(Clone)]
pub struct EventKind {
    /// The type's name, without module paths.
    pub name: String,
    /// How many such events have been sent since the log was cleared, including muted ones.
    pub count: u64,
    /// Whether such events are only counted, so that they don't crowd out other events.
    pub is_muted: bool,
    id: TypeId,
    codec: Codec,
}

impl std::fmt::Debug for EventKind {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut kind = formatter.debug_struct("EventKind");
        kind.field("name", &self.name).field("count", &self.count);
        kind.field("is_muted", &self.is_muted).finish_non_exhaustive()
    }
}

impl EventLog {
    /// How many events the log keeps.
    pub const CAPACITY: usize = 2048;

    /// The logged events, oldest first.
    pub fn events(
        &self,
    ) -> impl DoubleEndedIterator<Item = &LoggedEvent> + ExactSizeIterator + Clone {
        self.events.iter()
    }

    /// The event types, in the order they were first seen.
    pub fn kinds(&self) -> &[EventKind] {
        &self.kinds
    }

    /// Mutes or unmutes one of the [`kinds`](Self::kinds).
    ///
    /// # Panics
    ///
    /// If there is no such kind.
    pub fn set_muted(&mut self, kind: usize, muted: bool) {
        self.kinds[kind].is_muted = muted;
    }

    /// Forgets the events and their counts. The kinds stay.
    pub fn clear(&mut self) {
        self.events.clear();
        self.kinds.iter_mut().for_each(|kind| kind.count = 0);
    }

    #[inline(always)]
    pub(crate) fn count_frame(&mut self) {
        self.frame += 1;
    }
}

impl AnyRegistry {
    /// Starts or stops adding events to the [`event_log`](Self::event_log). It is off by default.
    pub fn set_logging_events(&mut self, logging: bool) {
        self.state.events.nesting.set_logging(logging);
    }

    /// Whether events are being [logged](Self::set_logging_events).
    pub fn is_logging_events(&self) -> bool {
        self.state.events.nesting.is_logging()
    }

    /// The events that have been [logged](Self::set_logging_events). Clearing the registry, loading
    /// and restoring don't change the log.
    pub fn event_log(&self) -> impl Deref<Target = EventLog> {
        self.state.events.log.borrow()
    }

    /// The [`event_log`](Self::event_log), for clearing it or muting an event type.
    pub fn event_log_mut(&mut self) -> &mut EventLog {
        self.state.events.log.get_mut()
    }
}

impl State {
    #[cold]
    #[inline(never)]
    pub(super) fn log_event(&self, event: &dyn Any, name: &'static str, target: Option<AnyHandle>) {
        let (id, log) = (event.type_id(), &mut *self.events.log.borrow_mut());
        let kind = log.kinds.iter().position(|kind| kind.id == id).unwrap_or_else(|| {
            let known = self.schedule.known_events().into_iter().filter(|&(known, _)| known == id);
            let codec = known.map(|(_, it)| it.codec).find(|codec| codec.erase.is_some());
            let (name, codec) = (without_paths(name), codec.unwrap_or(Codec::NONE));
            log.kinds.push(EventKind { name, count: 0, is_muted: false, id, codec });
            log.kinds.len() - 1
        });
        let EventKind { count, is_muted, codec, .. } = &mut log.kinds[kind];
        *count += 1;
        if !*is_muted {
            let value = codec.erase.and_then(|erase| Value::of(&erase.try_item(event)?).ok());
            if log.events.len() == EventLog::CAPACITY {
                log.events.pop_front();
            }
            log.events.push_back(LoggedEvent { frame: log.frame, kind, target, value });
        }
    }
}
