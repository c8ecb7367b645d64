//! The methods for game time, delayed events and freezing, which the registry and contexts share.

/// The time methods of the registry and the contexts. The type needs a `state()` method.
macro_rules! time_methods {
    () => {
        /// Sends an event to every receiver once [`game_time`](Self::game_time) has advanced by
        /// `seconds`. It arrives after the `First` stage of that frame. Events due in the same
        /// frame arrive soonest first, and then in the order posted. A delay that isn't positive
        /// counts as zero. A receiver whose `when` condition is false gets the event once the
        /// condition is true.
        ///
        /// In a game that can be saved, the first post of an event type that can't be saved ends
        /// the frame with [`Error::UnsavedEvent`](crate::Error::UnsavedEvent).
        pub fn post_after<E: Send + Sync + 'static>(
            &mut self,
            seconds: f32,
            event: E,
        ) -> crate::handle::PendingPost {
            self.state().post_delayed(seconds, event, None)
        }

        /// Like [`post_after`](Self::post_after), for one row and its parts. If the row is gone by
        /// then, the event is discarded. An event for a transient row is transient too: it isn't
        /// saved, and a load doesn't change its remaining delay.
        pub fn post_to_after<E: Send + Sync + 'static>(
            &mut self,
            handle: impl Into<AnyHandle>,
            seconds: f32,
            event: E,
        ) -> crate::handle::PendingPost {
            self.state().post_delayed(seconds, event, Some(handle.into()))
        }

        /// Cancels a delayed event. Returns whether it was still waiting.
        pub fn cancel_post(&mut self, post: crate::handle::PendingPost) -> bool {
            let cancelled = self.state().events.delays.borrow_mut().cancel(post);
            cancelled.is_some()
        }

        /// The total seconds of all frames so far, including this one, except while game time was
        /// paused.
        pub fn game_time(&self) -> f64 {
            self.state().events.delays.borrow().saved.now
        }

        /// Pauses or resumes [`game_time`](Self::game_time), and with it the delayed events.
        /// Systems still run, and get the same [`Delta`](crate::Delta). To pause systems, use a
        /// `when` condition.
        pub fn set_game_time_paused(&mut self, paused: bool) {
            self.state().events.delays.borrow_mut().paused = paused;
        }

        /// How far this frame is from the last fixed step towards the next, from 0 to 1. Use it to
        /// interpolate between the last two steps when drawing.
        #[inline]
        pub fn fixed_fraction(&self) -> f32 {
            self.state().time.clock.fraction()
        }

        /// Freezes or unfreezes the game from the next frame on, as a console or an editor needs
        /// to. A frozen frame runs only `First`, the render stages and `Last`, with a zero delta.
        /// Events are still delivered.
        pub fn set_frozen(&mut self, frozen: bool) {
            self.state().time.frozen.set(frozen.then_some(0));
        }

        /// Whether the game is [frozen](Self::set_frozen), even if it has frames left to step.
        pub fn is_frozen(&self) -> bool {
            self.state().time.frozen.get().is_some()
        }

        /// [Freezes](Self::set_frozen) the game, and lets this many more frames run in full.
        pub fn step_frames(&mut self, frames: u32) {
            self.state().time.frozen.set(Some(self.frames_to_step().saturating_add(frames)));
        }

        /// How many of the frames that [`step_frames`](Self::step_frames) allowed have yet to begin.
        pub fn frames_to_step(&self) -> u32 {
            self.state().time.frozen.get().unwrap_or(0)
        }
    };
}
