//! The methods for game time, delayed events, pausing and freezing, which the registry and contexts share.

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

        /// The total seconds of all frames so far, including this one, except while the game or its
        /// time was paused.
        pub fn game_time(&self) -> f64 {
            self.state().events.delays.borrow().saved.now
        }

        /// Pauses or resumes the game. A paused frame has no fixed steps, holds delayed events, and
        /// skips `PreUpdate`, `Update` and `PostUpdate`. The other stages get a zero
        /// [`Delta`](crate::Delta), and receivers still run. A system that is `while_paused`, or
        /// belongs to a pausing state, goes on with the frame's real delta.
        ///
        /// The pause begins after `PreUpdate`, after the current fixed step, or with the next frame,
        /// whichever is first. Saves and snapshots hold it. `false` doesn't end a state's pause.
        ///
        /// ```
        /// # use mangle_core::prelude::*;
        /// # #[derive(Schema)] struct Game;
        /// # let mut registry = Registry::<Game>::default();
        /// registry.set_paused(true);
        /// registry.process(0.5)?;
        /// assert_eq!((registry.game_time(), registry.real_delta().seconds()), (0.0, 0.5));
        /// # Ok::<(), mangle_core::Error>(())
        /// ```
        pub fn set_paused(&mut self, paused: bool) {
            self.state().time.pause.set_by_call(paused);
        }

        /// Whether [`set_paused`](Self::set_paused) or a state has paused the game. In a paused
        /// frame, this stays `true` until `Last` has run.
        pub fn is_paused(&self) -> bool {
            self.state().time.pause.is_on()
        }

        /// The time that the current or the last frame covers, even if the game is paused or frozen.
        pub fn real_delta(&self) -> crate::run::time::Delta {
            self.state().time.real_delta
        }

        /// Pauses or resumes only [`game_time`](Self::game_time), and with it the delayed events.
        /// Systems still run, and get the same [`Delta`](crate::Delta). To pause the whole game, use
        /// [`set_paused`](Self::set_paused).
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
