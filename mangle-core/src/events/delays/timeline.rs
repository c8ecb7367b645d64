//! The queues in which delayed events wait.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::handle::{AnyHandle, PendingPost};
use crate::run::time::Delta;

/// Set in `PendingPost::number` if the event's target is a transient row.
const TRANSIENT: u64 = 1 << 63;

/// A delay ends this fraction early, so that rounding can't make it last a frame longer.
const SLACK: f64 = 1e-6;

/// A delayed event's value. It is shared, so that a snapshot can keep an event that isn't `Clone`.
pub(crate) type SharedEvent = Arc<dyn Any + Send + Sync>;

#[derive(Clone)]
pub(crate) struct DelayedEvent {
    pub(crate) event: SharedEvent,
    pub(crate) type_name: &'static str,
    pub(crate) target: Option<AnyHandle>,
    /// Indices of the receivers whose `when` condition was false. Empty until the event is due.
    pub(crate) held_for: Vec<usize>,
    /// How many events the saved timeline had been given when this one was posted. Orders an event
    /// of the transient timeline among saved events that are due at the same time.
    saved_before: u64,
}

impl DelayedEvent {
    pub(crate) fn new(
        event: SharedEvent,
        type_name: &'static str,
        target: Option<AnyHandle>,
    ) -> Self {
        Self { event, type_name, target, held_for: Vec::new(), saved_before: 0 }
    }

    pub(crate) fn event_type(&self) -> TypeId {
        <dyn Any>::type_id(&*self.event)
    }
}

/// A clock, and the events that wait for it.
#[derive(Clone, Default)]
pub(crate) struct Timeline {
    pub(crate) now: f64,
    /// How many events have ever been posted.
    pub(crate) posted: u64,
    pub(crate) waiting: BTreeMap<PendingPost, DelayedEvent>,
    /// Events that are due, and wait for a receiver's `when` condition to become true.
    pub(crate) held: BTreeMap<PendingPost, DelayedEvent>,
}

impl Timeline {
    /// The next due event, unless it was posted after the first `posted` events.
    fn first_due(&self, posted: u64) -> Option<(&PendingPost, &DelayedEvent)> {
        self.waiting.first_key_value().filter(|(post, _)| {
            post.due <= self.now.to_bits() && post.number & !TRANSIENT <= posted
        })
    }
}

#[derive(Default)]
pub(crate) struct Delays {
    pub(crate) paused: bool,
    /// Game time, which saves and snapshots hold.
    pub(crate) saved: Timeline,
    /// For events whose target is a transient row. A load never rewinds this clock.
    transient: Timeline,
    /// Avoids scanning the held events in every frame of a long pause.
    last_scan: Option<Scan>,
    /// The event types that have been checked for whether a save could hold them.
    #[cfg(feature = "scene")]
    pub(crate) checked: Vec<TypeId>,
}

/// The result of the last scan of the held events.
struct Scan {
    /// Every receiver that an event is held for.
    receivers: BTreeSet<usize>,
    /// How many events were held.
    held: usize,
}

impl Delays {
    #[inline(always)]
    pub(crate) fn advance(&mut self, frame: Delta) {
        if !self.paused {
            self.saved.now += f64::from(frame.seconds());
            self.transient.now += f64::from(frame.seconds());
        }
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.saved.waiting.is_empty() && self.transient.waiting.is_empty() && !self.has_held()
    }

    #[inline(always)]
    pub(super) fn has_held(&self) -> bool {
        !(self.saved.held.is_empty() && self.transient.held.is_empty())
    }

    /// Cancels every event.
    pub(crate) fn clear(&mut self) {
        for timeline in [&mut self.saved, &mut self.transient] {
            timeline.waiting.clear();
            timeline.held.clear();
        }
    }

    /// Replaces game time and its events with those from a save or a snapshot.
    #[cfg(feature = "scene")]
    pub(crate) fn rewind(&mut self, saved: Timeline, paused: bool) {
        (self.saved, self.paused, self.last_scan) = (saved, paused, None);
    }

    pub(super) fn post(
        &mut self,
        seconds: f32,
        event: DelayedEvent,
        is_transient: bool,
    ) -> PendingPost {
        let delay = if seconds > 0.0 { f64::from(seconds) * (1.0 - SLACK) } else { 0.0 };
        let event = DelayedEvent { saved_before: self.saved.posted, ..event };
        let (timeline, mark) =
            if is_transient { (&mut self.transient, TRANSIENT) } else { (&mut self.saved, 0) };
        timeline.posted += 1;
        let (due, number) = ((timeline.now + delay).to_bits(), timeline.posted | mark);
        timeline.waiting.insert(PendingPost { due, number }, event);
        PendingPost { due, number }
    }

    pub(crate) fn cancel(&mut self, post: PendingPost) -> Option<DelayedEvent> {
        let timeline = self.timeline_of(post);
        timeline.waiting.remove(&post).or_else(|| timeline.held.remove(&post))
    }

    /// How many events each timeline has had, for [`take_due`](Self::take_due).
    pub(super) fn posted(&self) -> [u64; 2] {
        [self.saved.posted, self.transient.posted]
    }

    /// Takes the next due event, unless it was posted after the counts in `posted` were taken.
    pub(super) fn take_due(&mut self, posted: [u64; 2]) -> Option<(PendingPost, DelayedEvent)> {
        let firsts = [self.saved.first_due(posted[0]), self.transient.first_due(posted[1])];
        let first =
            firsts.into_iter().flatten().min_by_key(|&(post, event)| self.order(post, event));
        let post = *first.filter(|_| !self.paused)?.0;
        self.timeline_of(post).waiting.remove_entry(&post)
    }

    pub(super) fn hold(&mut self, post: PendingPost, event: DelayedEvent) {
        if let Some(scan) = &mut self.last_scan {
            scan.receivers.extend(&event.held_for);
        }
        self.timeline_of(post).held.insert(post, event);
    }

    pub(super) fn take_held(&mut self, post: PendingPost) -> Option<DelayedEvent> {
        if self.paused { None } else { self.timeline_of(post).held.remove(&post) }
    }

    /// The held events for which some receiver's conditions hold, oldest first. Discards events
    /// whose target is gone.
    pub(super) fn released(
        &mut self,
        conditions_hold: impl Fn(usize) -> bool,
        is_alive: impl Fn(AnyHandle) -> bool,
    ) -> Vec<PendingPost> {
        let count = |delays: &Self| delays.saved.held.len() + delays.transient.held.len();
        // Rescanning whenever the count has doubled bounds the number of events with dead targets.
        let is_unchanged = |scan: &Scan| {
            count(self) <= 2 * scan.held && !scan.receivers.iter().any(|&it| conditions_hold(it))
        };
        if self.paused || self.last_scan.as_ref().is_some_and(is_unchanged) {
            return Vec::new();
        }
        for timeline in [&mut self.saved, &mut self.transient] {
            timeline.held.retain(|_, event| event.target.is_none_or(&is_alive));
        }
        // A heap sorts with far less code than `sort`, and this is in every game's download.
        let (mut released, mut receivers) = (std::collections::BinaryHeap::new(), BTreeSet::new());
        for (post, event) in self.saved.held.iter().chain(&self.transient.held) {
            receivers.extend(&event.held_for);
            if event.held_for.iter().any(|&receiver| conditions_hold(receiver)) {
                released.push((self.order(post, event), *post));
            }
        }
        self.last_scan = Some(Scan { receivers, held: count(self) });
        released.into_sorted_vec().into_iter().map(|(_, post)| post).collect()
    }

    /// The sort key across both timelines: by due time, and then in posting order.
    fn order(&self, post: &PendingPost, event: &DelayedEvent) -> (u64, u64, u64) {
        if post.number & TRANSIENT == 0 {
            return (post.due, post.number, 0);
        }
        let game_time = f64::from_bits(post.due) + (self.saved.now - self.transient.now);
        (game_time.max(0.0).to_bits(), event.saved_before, post.number)
    }

    fn timeline_of(&mut self, post: PendingPost) -> &mut Timeline {
        if post.number & TRANSIENT == 0 { &mut self.saved } else { &mut self.transient }
    }
}
