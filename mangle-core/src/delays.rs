//! Game time, and the events that wait for it.

use std::any::{Any, type_name};
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::raw::dispatch::Dispatcher;
use crate::state::State;
use crate::{AnyEvent, AnyHandle, Delta, Error};

/// For a type that can reach the state.
macro_rules! delay_methods {
    (|$this:ident| $state:expr) => {
        /// Sends an event to every receiver once [`game_time`](Self::game_time) has gone on by
        /// this much. It arrives after the `First` stage of that frame; those due together arrive
        /// soonest first, and then in the order posted. A delay that isn't positive counts as zero.
        pub fn post_after<E: Send + Sync + 'static>(
            &mut self,
            seconds: f32,
            event: E,
        ) -> crate::PendingPost {
            let $this = self;
            $state.delays.borrow_mut().post(seconds, event, None)
        }

        /// Like [`post_after`](Self::post_after), for one row and what it owns. If the row is gone
        /// by then, nobody hears it.
        pub fn post_to_after<E: Send + Sync + 'static>(
            &mut self,
            handle: impl Into<AnyHandle>,
            seconds: f32,
            event: E,
        ) -> crate::PendingPost {
            let ($this, target) = (self, handle.into());
            $state.delays.borrow_mut().post(seconds, event, Some(target))
        }

        /// Calls off a delayed event. Returns whether it was still waiting.
        pub fn cancel_post(&mut self, post: crate::PendingPost) -> bool {
            let $this = self;
            let cancelled = $state.delays.borrow_mut().waiting.remove(&post);
            cancelled.is_some()
        }

        /// The seconds that all frames so far have covered, this one included, except while it
        /// was paused.
        pub fn game_time(&self) -> f64 {
            let $this = self;
            $state.delays.borrow().now
        }

        /// Stops or starts [`game_time`](Self::game_time), and so holds back delayed events. Systems
        /// still run, and get the same [`Delta`](crate::Delta): a `when` condition pauses those.
        pub fn set_game_time_paused(&mut self, paused: bool) {
            let $this = self;
            $state.delays.borrow_mut().paused = paused;
        }

        /// How far this frame is from the last fixed step towards the next, from 0 to 1: the weight
        /// with which to draw between the last two.
        #[inline]
        pub fn fixed_fraction(&self) -> f32 {
            let $this = self;
            $state.clock.fraction()
        }

        /// Freezes any game from the next frame on, as a console or an editor must, or thaws it. A
        /// frozen frame runs only `First`, the render stages and `Last`, and covers no time. Events
        /// are still heard.
        pub fn set_frozen(&mut self, frozen: bool) {
            let $this = self;
            $state.frozen.set(frozen.then_some(0));
        }

        /// Whether the game is [frozen](Self::set_frozen), even if it has frames left to step.
        pub fn is_frozen(&self) -> bool {
            let $this = self;
            $state.frozen.get().is_some()
        }

        /// [Freezes](Self::set_frozen) the game, and lets this many more frames run in full.
        pub fn step_frames(&mut self, frames: u32) {
            let $this = self;
            $state.frozen.set(Some($state.frozen.get().unwrap_or(0).saturating_add(frames)));
        }

        /// How many of the frames that [`step_frames`](Self::step_frames) allowed have yet to begin.
        pub fn frames_to_step(&self) -> u32 {
            let $this = self;
            $state.frozen.get().unwrap_or(0)
        }
    };
}

/// Names a delayed event, so that it can be called off. The default one names none.
///
/// ```
/// # use mangle_core::prelude::*;
/// #[derive(Mangle, Default)] struct Clock { chimes: u32 }
/// struct Chime;
///
/// #[system]
/// fn chime(#[event] _: &Chime, #[extra] chimes: &mut u32) {
///     *chimes += 1;
/// }
/// # #[derive(Schema)] #[mangle(systems(chime), extra(Clock))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// registry.post_after(1.0, Chime);
/// let second = registry.post_after(2.0, Chime);
/// registry.process(1.5)?;
/// assert!(registry.cancel_post(second));
/// registry.process(1.5)?;
/// assert_eq!(registry.extra().chimes, 1);
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub struct PendingPost {
    /// The bits of a time that isn't negative, which sort as it does.
    pub(crate) due: u64,
    /// Counted from 1.
    pub(crate) number: u64,
}

/// Shared, so that a snapshot can keep an event that isn't `Clone`.
pub(crate) type SharedEvent = Arc<dyn Any + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Waiting {
    pub(crate) event: SharedEvent,
    pub(crate) type_name: &'static str,
    pub(crate) target: Option<AnyHandle>,
}

#[derive(Clone, Default)]
pub(crate) struct Delays {
    pub(crate) now: f64,
    pub(crate) paused: bool,
    /// How many have ever been posted.
    pub(crate) posted: u64,
    pub(crate) waiting: BTreeMap<PendingPost, Waiting>,
}

impl Delays {
    /// A delay ends this fraction early, so that rounding can't make it last a frame longer.
    const SLACK: f64 = 1e-6;

    pub(crate) fn post<E: Send + Sync + 'static>(
        &mut self,
        seconds: f32,
        event: E,
        target: Option<AnyHandle>,
    ) -> PendingPost {
        let delay = if seconds > 0.0 { f64::from(seconds) * (1.0 - Self::SLACK) } else { 0.0 };
        self.posted += 1;
        let post = PendingPost { due: (self.now + delay).to_bits(), number: self.posted };
        let waiting = Waiting { event: Arc::new(event), type_name: type_name::<E>(), target };
        self.waiting.insert(post, waiting);
        post
    }

    #[inline(always)]
    pub(crate) fn advance(&mut self, frame: Delta) {
        if !self.paused {
            self.now += f64::from(frame.seconds());
        }
    }

    /// The next one that is due, among the first `posted`.
    fn take_due(&mut self, posted: u64) -> Option<Waiting> {
        let first = self.waiting.first_entry()?;
        let PendingPost { due, number } = *first.key();
        (!self.paused && due <= self.now.to_bits() && number <= posted).then(|| first.remove())
    }
}

impl State {
    /// What their receivers post with no delay waits for the next frame, or this might never end.
    #[inline(never)]
    pub(crate) fn deliver_delayed(&mut self, delta: Delta) -> Result<(), Error> {
        self.delta = delta;
        let posted = self.delays.get_mut().posted;
        while let Some(Waiting { event, type_name, target }) =
            self.delays.get_mut().take_due(posted)
        {
            AnyEvent::with_erased(&*event, type_name, target, |event| {
                Dispatcher::new(self).deliver(event)
            })?;
        }
        self.flush()
    }
}
