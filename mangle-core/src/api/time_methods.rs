//! The methods for game time, delayed events and freezing, which the registry and contexts share.

/// For a type that can reach the state.
macro_rules! delay_methods {
    (|$this:ident| $state:expr) => {
        /// Sends an event to every receiver once [`game_time`](Self::game_time) has gone on by
        /// this much. It arrives after the `First` stage of that frame; those due together arrive
        /// soonest first, and then in the order posted. A delay that isn't positive counts as zero.
        /// A receiver that a `when` condition holds back hears the event once it is let through.
        ///
        /// In a game that can be saved, the first post of an event that a save couldn't hold ends
        /// the frame with [`Error::UnsavedEvent`](crate::Error::UnsavedEvent).
        pub fn post_after<E: Send + Sync + 'static>(
            &mut self,
            seconds: f32,
            event: E,
        ) -> crate::handle::PendingPost {
            let $this = self;
            $state.post_delayed(seconds, event, None)
        }

        /// Like [`post_after`](Self::post_after), for one row and what it owns. If the row is gone
        /// by then, nobody hears it. An event for a transient row is transient too: no save holds
        /// it, and a load leaves it with the time that it had left.
        pub fn post_to_after<E: Send + Sync + 'static>(
            &mut self,
            handle: impl Into<AnyHandle>,
            seconds: f32,
            event: E,
        ) -> crate::handle::PendingPost {
            let ($this, target) = (self, handle.into());
            $state.post_delayed(seconds, event, Some(target))
        }

        /// Calls off a delayed event. Returns whether it was still waiting.
        pub fn cancel_post(&mut self, post: crate::handle::PendingPost) -> bool {
            let $this = self;
            let cancelled = $state.events.delays.borrow_mut().cancel(post);
            cancelled.is_some()
        }

        /// The seconds that all frames so far have covered, this one included, except while it
        /// was paused.
        pub fn game_time(&self) -> f64 {
            let $this = self;
            $state.events.delays.borrow().saved.now
        }

        /// Stops or starts [`game_time`](Self::game_time), and so holds back delayed events. Systems
        /// still run, and get the same [`Delta`](crate::Delta): a `when` condition pauses those.
        pub fn set_game_time_paused(&mut self, paused: bool) {
            let $this = self;
            $state.events.delays.borrow_mut().paused = paused;
        }

        /// How far this frame is from the last fixed step towards the next, from 0 to 1: the weight
        /// with which to draw between the last two.
        #[inline]
        pub fn fixed_fraction(&self) -> f32 {
            let $this = self;
            $state.time.clock.fraction()
        }

        /// Freezes any game from the next frame on, as a console or an editor must, or thaws it. A
        /// frozen frame runs only `First`, the render stages and `Last`, and covers no time. Events
        /// are still heard.
        pub fn set_frozen(&mut self, frozen: bool) {
            let $this = self;
            $state.time.frozen.set(frozen.then_some(0));
        }

        /// Whether the game is [frozen](Self::set_frozen), even if it has frames left to step.
        pub fn is_frozen(&self) -> bool {
            let $this = self;
            $state.time.frozen.get().is_some()
        }

        /// [Freezes](Self::set_frozen) the game, and lets this many more frames run in full.
        pub fn step_frames(&mut self, frames: u32) {
            let $this = self;
            $state
                .time
                .frozen
                .set(Some($state.time.frozen.get().unwrap_or(0).saturating_add(frames)));
        }

        /// How many of the frames that [`step_frames`](Self::step_frames) allowed have yet to begin.
        pub fn frames_to_step(&self) -> u32 {
            let $this = self;
            $state.time.frozen.get().unwrap_or(0)
        }
    };
}
