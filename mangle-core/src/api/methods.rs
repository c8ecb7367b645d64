//! The methods that the registry and the contexts have in common.
//!
//! Macros generate them as inherent methods, instead of using `DerefMut` or a trait, so that
//! `cx.drop_deferred(cx.handle())` passes the borrow checker and needs no import.

/// Fails the build unless `R` stores the type.
macro_rules! registered {
    ($type:ty) => {
        let () = crate::run::constants::Registered::<$type, R>::CHECKED;
    };
}

/// Fails the build if an entry of a signature could bind several fields of one type of `R`.
macro_rules! unambiguous {
    ($($signature:ty),*) => {
        $(let () = crate::run::constants::SignatureIn::<$signature, R>::CHECKED;)*
    };
}

/// Methods of every registry and context. The type needs a `state()` that lives for `$life`.
macro_rules! common_methods {
    ($life:lifetime) => {
        /// Whether the row's type is `#[mangle(transient)]`, even if the row is gone. Returns
        /// `false` for the default handle.
        pub fn is_transient(&self, handle: impl Into<AnyHandle>) -> bool {
            self.state().is_transient_row(handle.into().raw)
        }

        relation_methods!($life);
        time_methods!();
    };
}

/// Methods that queue work and post events. The type needs `state()` and `view()`. `drop_deferred` is
/// forwarded to `$dropper`: `state()`, or `match_ref`, which is faster for the match's own row.
macro_rules! queue_methods {
    ($($dropper:tt)+) => {
        /// Queues a new row. The handle can at once be stored, linked, sent events and dropped. The
        /// row's fields become accessible after the flush.
        #[inline]
        #[doc(alias("add", "spawn"))]
        pub fn append_deferred<T: Structure, Via>(&mut self, value: T) -> Handle<T>
        where
            R: Stores<T, Via>,
        {
            registered!(T);
            self.view().append_deferred(value)
        }

        /// Queues a row for dropping. Systems still visit the row until the flush. Returns `false`
        /// if the handle is dead or the row is already queued for dropping, so that each drop can
        /// be counted once.
        #[inline]
        #[doc(alias("remove", "despawn"))]
        pub fn drop_deferred(&mut self, handle: impl Into<AnyHandle>) -> bool {
            self.$($dropper)+.drop_deferred(handle.into())
        }

        /// Whether a row is queued for dropping.
        #[inline]
        pub fn is_dropping(&self, handle: impl Into<AnyHandle>) -> bool {
            self.state().is_dropping(handle.into())
        }

        /// Sends an event to every receiver when this system has finished all its matches. Posts
        /// arrive in the order they were made.
        #[inline]
        #[doc(alias("emit", "send"))]
        pub fn post<E: 'static>(&mut self, event: E) {
            self.state().events.posts.post(event, None);
        }

        /// Like [`post`](Self::post), for one row and its parts. A row that is queued for appending
        /// receives the event in the flush, after [`Added`](crate::Added). If the row is gone, the
        /// event is discarded.
        #[inline]
        pub fn post_to<E: 'static>(&mut self, handle: impl Into<AnyHandle>, event: E) {
            self.state().events.posts.post(event, Some(handle.into()));
        }

        /// Like [`post`](Self::post), for a row and then each of its ancestors in turn, but not
        /// their parts. Receivers with no field entries run once, last.
        pub fn post_up<E: 'static>(&mut self, from: impl Into<AnyHandle>, event: E) {
            self.state().events.posts.post_travelling(event, (from.into(), Direction::Up));
        }

        /// Like [`post`](Self::post), for a row, its parts, and then each of its children in the
        /// same way. Receivers with no field entries run once, first.
        pub fn post_down<E: 'static>(&mut self, from: impl Into<AnyHandle>, event: E) {
            self.state().events.posts.post_travelling(event, (from.into(), Direction::Down));
        }

        /// Calls `work` with the whole registry when this frame ends, which is when a game can
        /// clear, load or save. In an init stage, or in `run`, `emit` or `walk` on the registry,
        /// `work` is called when that stage or call ends.
        ///
        /// An error is reported under the name of the function that contains the closure. Callbacks
        /// that `work` queues, or that an earlier error skipped, run at the next such point.
        pub fn after_frame(
            &mut self,
            work: impl FnOnce(&mut crate::api::any_registry::AnyRegistry) -> crate::error::SystemResult + Send + 'static,
        ) {
            self.state().events.budget.charge_for(&work);
            self.state().after_frame.push(work);
        }

        common_methods!('a);

        /// Whether any receiver of `E` or of `AnyEvent` can match this row or its parts, or has no
        /// field entries. The answer depends only on the row's type. If it is `false`, a system can
        /// skip building the event.
        pub fn is_heard<E: 'static>(&self, handle: impl Into<AnyHandle>) -> bool {
            let table = handle.into().raw.table();
            self.state().schedule.reaches(std::any::TypeId::of::<E>(), table)
        }

        /// Scratch memory that is freed all at once, and reused, when the next frame begins.
        #[inline]
        pub fn arena(&self) -> &'a bumpalo::Bump {
            self.state().events.posts.arena()
        }

        /// Ends the game: [`process`](crate::Registry::process) finishes the frame, and then runs
        /// the shutdown stages.
        pub fn exit(&mut self) {
            self.state().lifecycle.exit_requested.set(true);
        }
    };
}

/// Methods about the current match. The type needs a `match_ref` field.
macro_rules! match_methods {
    () => {
        #[inline(always)]
        fn state(&self) -> &'a crate::run::state::State {
            self.match_ref.batch.call.state
        }

        #[inline(always)]
        fn view(&self) -> crate::api::lend::View<'a, R> {
            self.match_ref.view()
        }

        /// The handle of the row that is, or contains, the match. A system that runs once gets the
        /// target of its event, or else a dead handle.
        #[inline]
        pub fn handle(&self) -> AnyHandle {
            self.match_ref.handle()
        }

        /// The stage that is running, for a system with `stage = A | B`. Between stages, it is the
        /// stage that ran last.
        #[inline]
        pub fn stage(&self) -> crate::run::stage::Stage {
            self.state().time.stage
        }

        /// The type and fields of the matched structure.
        pub fn shape(&self) -> &'static Shape {
            self.match_ref.batch.shape
        }

        /// Removes the nearest `Vec` element or `Option` payload around the match, once this system
        /// has finished that container. The other elements keep their order. If there is no such
        /// container, queues the row for dropping.
        pub fn detach(&mut self) {
            self.match_ref.detach();
        }

        /// Stops an event that was sent up or down. Later receivers on this structure don't get it,
        /// and it travels no further. An event going down still reaches other branches.
        ///
        /// Returns `false`, and does nothing, unless this system is receiving such an event.
        pub fn stop_event(&mut self) -> bool {
            self.state().events.posts.stop(self.match_ref.batch.call.event)
        }

        /// Replaces an event that was sent up or down with another, of any type, for the rest of
        /// its route. For an event going down, other branches still get the original.
        ///
        /// Returns `false`, and drops `event`, unless this system is receiving such an event.
        pub fn replace_event<E: 'static>(&mut self, event: E) -> bool {
            self.state().events.posts.replace(self.match_ref.batch.call.event, event)
        }
    };
}

/// `emit_up` and `emit_down`. The type needs an `emit_travelling()` method.
macro_rules! travel_methods {
    () => {
        /// Like [`emit`](Self::emit), for a row and then each of its ancestors in turn, until a
        /// receiver stops the event. Their parts don't get it. Receivers with no field entries run
        /// once, last.
        ///
        /// # Errors
        ///
        /// As for `emit`.
        pub fn emit_up<E: 'static>(
            &mut self,
            from: impl Into<AnyHandle>,
            event: E,
        ) -> Result<(), Error> {
            self.emit_travelling(event, (from.into(), Direction::Up))
        }

        /// Like [`emit`](Self::emit), for a row, its parts, and then each of its children in the
        /// same way. Receivers with no field entries run once, first.
        ///
        /// # Errors
        ///
        /// As for `emit`.
        pub fn emit_down<E: 'static>(
            &mut self,
            from: impl Into<AnyHandle>,
            event: E,
        ) -> Result<(), Error> {
            self.emit_travelling(event, (from.into(), Direction::Down))
        }
    };
}

/// The methods that only `World` and `Match` have.
macro_rules! lender_methods {
    () => {
        /// Sends an event immediately. When this returns, every receiver has run on every match,
        /// including this system's own row. Work that the receivers queued waits for the usual
        /// flush.
        ///
        /// # Errors
        ///
        /// A receiver failed, or events nest too deeply.
        #[inline]
        pub fn emit<E: 'static>(&mut self, event: E) -> Result<(), Error> {
            self.writer().suspend_system(|writer| writer.emit(event, None))
        }

        /// Like [`emit`](Self::emit), for one row and its parts. A row that is queued for appending
        /// receives the event in the flush, after [`Added`](crate::Added). If the row is gone, the
        /// event is discarded.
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
            self.writer().suspend_system(|writer| writer.emit_or_hold(event, handle.into()))
        }

        travel_methods!();

        fn emit_travelling<E: 'static>(
            &mut self,
            event: E,
            from: (AnyHandle, Direction),
        ) -> Result<(), Error> {
            self.writer()
                .suspend_system(|writer| writer.dispatcher().emit_travelling(event, from, None))
        }

        /// Like [`each`](Self::each), but `visit` also gets a [`Walk`], which can queue, post and
        /// access extra data. Stops when `visit` breaks, and returns whether it did.
        #[inline]
        pub fn walk<S: Signature>(
            &mut self,
            visit: impl FnMut(S::Fields<'_>, Walk<'_, R>) -> ControlFlow<()>,
        ) -> bool {
            unambiguous!(S);
            self.writer().walk::<S>(visit)
        }
    };
}

/// Implements a `Debug` that shows only the type's name, since the contents may be borrowed.
macro_rules! opaque_debug {
    ($name:ident<$($generic:ident $(: $bound:ident)?),*>) => {
        impl<$($generic $(: $bound)?),*> std::fmt::Debug for $name<'_, $($generic),*> {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    };
}
