//! The methods that the registry and the contexts have in common.
//!
//! They are stamped out as inherent methods, and not reached through `DerefMut` or a trait, so that
//! `cx.drop_deferred(cx.handle())` passes the borrow checker and needs no import.

/// Fails the build unless `R` stores the type.
macro_rules! registered {
    ($type:ty) => {
        let () = crate::run::compiled::Registered::<$type, R>::CHECKED;
    };
}

/// Fails the build if a signature is ambiguous on a type of `R`.
macro_rules! unambiguous {
    ($($signature:ty),*) => {
        $(let () = crate::run::compiled::SignatureIn::<$signature, R>::CHECKED;)*
    };
}

/// For a type with `view()`. `dropper` is that, or `match_ref` where the type has one.
macro_rules! queue_methods {
    ($dropper:ident) => {
        /// Queues a new row. The handle is good at once, for storing, linking, sending events to and
        /// dropping. The row and its fields are there after the flush.
        #[inline]
        #[doc(alias("add", "spawn"))]
        pub fn append_deferred<T: Structure, Via>(&mut self, value: T) -> Handle<T>
        where
            R: Stores<T, Via>,
        {
            registered!(T);
            self.view().append_deferred(value)
        }

        /// Queues a row for dropping; it is still visited until the flush. Returns `true` only the
        /// first time for a row that is live or queued, so one death is counted once.
        #[inline]
        #[doc(alias("remove", "despawn"))]
        pub fn drop_deferred(&mut self, handle: impl Into<AnyHandle>) -> bool {
            self.$dropper().drop_deferred(handle.into())
        }

        /// Whether a row is queued for dropping.
        #[inline]
        pub fn is_dropping(&self, handle: impl Into<AnyHandle>) -> bool {
            self.view().state.is_dropping(handle.into())
        }

        /// Sends an event to every receiver when this system has finished all its matches. Posts
        /// arrive in the order they were made.
        #[inline]
        #[doc(alias("emit", "send"))]
        pub fn post<E: 'static>(&mut self, event: E) {
            self.view().state.events.posts.post(event, None);
        }

        /// Like [`post`](Self::post), for one row and what it owns. A row that is waiting for the
        /// flush hears it there, after [`Added`](crate::Added). If the row is gone, nobody hears it.
        #[inline]
        pub fn post_to<E: 'static>(&mut self, handle: impl Into<AnyHandle>, event: E) {
            self.view().state.events.posts.post(event, Some(handle.into()));
        }

        /// Like [`post`](Self::post), for a row and then each of its ancestors in turn. What they own
        /// doesn't hear it. Receivers with no field entries hear it last, once.
        pub fn post_up<E: 'static>(&mut self, from: impl Into<AnyHandle>, event: E) {
            self.view().state.events.posts.post_travelling(event, (from.into(), crate::events::posts::Direction::Up));
        }

        /// Like [`post`](Self::post), for a row, what it owns, and then each of its children in the
        /// same way. Receivers with no field entries hear it first, once.
        pub fn post_down<E: 'static>(&mut self, from: impl Into<AnyHandle>, event: E) {
            self.view().state.events.posts.post_travelling(event, (from.into(), crate::events::posts::Direction::Down));
        }

        /// Has `work` called with the whole registry when this frame ends: the time to clear, load
        /// or save. In an init stage, or in a `run`, `emit` or `walk` from outside, it is called
        /// when that ends. An error comes back under the name of the function that `work` is written
        /// in. Work that `work` asks for, or that an error has kept from its turn, waits for the
        /// next such time.
        pub fn after_frame(
            &mut self,
            work: impl FnOnce(&mut crate::api::any_registry::AnyRegistry) -> crate::error::SystemResult + Send + 'static,
        ) {
            self.view().state.events.budget.charge_for(&work);
            self.view().state.after_frame.push(work);
        }

        /// Whether the row's type is `#[mangle(transient)]`, even if the row is gone. For the default
        /// handle it is `false`.
        pub fn is_transient(&self, handle: impl Into<AnyHandle>) -> bool {
            self.view().state.is_transient_row(handle.into().raw)
        }

        relation_methods!('a, |this| this.view().state);
        delay_methods!(|this| this.view().state);

        /// Whether any receiver of `E`, or of all events, can match this row or what it owns, or has
        /// no field entries. It goes by types alone, so it is the same for all rows of one. If it is
        /// `false`, the work of making an event for the row can be saved.
        pub fn is_heard<E: 'static>(&self, handle: impl Into<AnyHandle>) -> bool {
            let table = handle.into().raw.table();
            self.view().state.schedule.reaches(std::any::TypeId::of::<E>(), table)
        }

        /// Scratch memory that is freed all at once, and reused, when the next frame begins.
        #[inline]
        pub fn arena(&self) -> &'a bumpalo::Bump {
            self.view().state.events.posts.arena()
        }

        /// Ends the game: [`process`](crate::Registry::process) finishes the frame, and then runs
        /// the shutdown stages.
        pub fn exit(&mut self) {
            self.view().state.lifecycle.request_exit();
        }
    };
}

/// For a type with `match_ref()`.
macro_rules! match_methods {
    () => {
        /// The top-level row that the match is, or is in. A system that runs once gets the target
        /// of its event, or else a dead handle.
        #[inline]
        pub fn handle(&self) -> AnyHandle {
            self.match_ref().handle()
        }

        /// The type and fields of the matched structure.
        pub fn shape(&self) -> &'static crate::model::shape::Shape {
            self.match_ref().batch.shape
        }

        /// Removes the nearest `Vec` element or `Option` payload around the match, once this system
        /// has finished that container. The other elements keep their order. With no such container
        /// it queues the row for dropping.
        pub fn detach(&mut self) {
            self.match_ref().detach();
        }

        /// Stops an event that was sent up or down: no later receiver on this structure hears it,
        /// and nothing beyond. On the way down, other branches still do.
        ///
        /// Returns `false`, and does nothing, unless this system is receiving such an event.
        pub fn stop_event(&mut self) -> bool {
            let call = self.match_ref().batch.call;
            call.state.events.posts.stop(call.event)
        }

        /// Sends another event, of any type, on in the place of one that was sent up or down. On
        /// the way down, other branches still get the old one.
        ///
        /// Returns `false`, and drops `event`, unless this system is receiving such an event.
        pub fn replace_event<E: 'static>(&mut self, event: E) -> bool {
            let call = self.match_ref().batch.call;
            call.state.events.posts.replace(call.event, event)
        }
    };
}

/// For a type with `extra_of()` and `extra_of_mut()`.
macro_rules! extra_methods {
    () => {
        /// The extra data of the schema `R`.
        #[inline]
        pub fn extra(&self) -> &R::Extra {
            self.extra_of().expect("the checks make sure that the schema has joined")
        }

        /// The extra data of the schema `R`.
        #[inline]
        pub fn extra_mut(&mut self) -> &mut R::Extra {
            self.extra_of_mut().expect("the checks make sure that the schema has joined")
        }
    };
}

/// For a type with `reader()` and `writer()`.
macro_rules! lookup_methods {
    () => {
        /// Whether a row is there. One that is queued for dropping is; one queued for appending isn't.
        #[inline]
        pub fn contains(&self, handle: impl Into<AnyHandle>) -> bool {
            self.reader().0.state.locate(handle.into().raw).is_some()
        }

        /// Whether a row is queued for appending, and so will be there after the next flush.
        ///
        /// ```
        /// # use mangle_core::prelude::*;
        /// #[derive(Mangle)] struct Coin;
        /// # #[derive(Schema)] #[mangle(types(Coin))] struct Game;
        /// # let mut registry = Registry::<Game>::default();
        /// let coin = registry.with_world(|mut world: World<Game>| {
        ///     let coin = world.append_deferred(Coin);
        ///     assert!(world.is_appending(coin) && !world.contains(coin));
        ///     coin
        /// })?;
        /// assert!(!registry.is_appending(coin) && registry.contains(coin));
        /// # Ok::<(), mangle_core::Error>(())
        /// ```
        pub fn is_appending(&self, handle: impl Into<AnyHandle>) -> bool {
            self.reader().0.state.is_pending(handle.into().raw)
        }

        /// A number that stays the same for as long as no field of a row can have been written, and
        /// no relation has changed. It grows with each mutable loan, event and system run, whether
        /// or not anything was written. A plugin can use it to check a cache between two calls.
        ///
        /// ```
        /// # use mangle_core::prelude::*;
        /// #[derive(Mangle)] struct Coin { value: u32 }
        /// # #[derive(Schema)] #[mangle(types(Coin))] struct Game;
        /// # let mut registry = Registry::<Game>::default();
        /// let coin = registry.add(Coin { value: 1 });
        /// let before = registry.revision();
        /// registry.get(coin);
        /// assert_eq!(registry.revision(), before);
        /// registry.get_mut(coin);
        /// assert_ne!(registry.revision(), before);
        /// ```
        #[inline]
        pub fn revision(&self) -> u64 {
            let state = self.reader().0.state;
            state.revision.read() + state.relations.borrow().changes
        }

        /// How many rows of type `T` there are.
        #[inline]
        pub fn len<T: Structure>(&self) -> usize {
            registered!(T);
            let view = self.reader().0;
            view.state.tables[view.registered::<T>()].len()
        }

        /// Whether there is no row of type `T`.
        #[inline]
        pub fn is_empty<T: Structure>(&self) -> bool {
            registered!(T);
            self.len::<T>() == 0
        }

        /// The type and fields of a row that is there.
        pub fn shape_of(
            &self,
            handle: impl Into<AnyHandle>,
        ) -> Option<&'static crate::model::shape::Shape> {
            let state = self.reader().0.state;
            state.locate(handle.into().raw).map(|(table, _)| state.tables[table].shape)
        }

        /// Each registered type, plugins' too, with how many rows it has.
        pub fn row_counts(
            &self,
        ) -> impl Iterator<Item = (&'static crate::model::shape::Shape, usize)> {
            self.reader().0.state.tables.iter().map(|table| (table.shape, table.len()))
        }

        /// Each structure that a system can match: the registered types, and the structs and variants
        /// that they own. A plugin can check their fields once, whether or not they have rows.
        ///
        /// ```
        /// # use mangle_core::prelude::*;
        /// #[derive(Mangle)] struct Wheel { radius: f32 }
        /// #[derive(Mangle)] struct Cart { wheels: Vec<Wheel> }
        /// # #[derive(Schema)] #[mangle(types(Cart))] struct Game;
        /// let registry = Registry::<Game>::default();
        /// let wheel = registry.shapes().find(|shape| shape.is::<Wheel>()).unwrap();
        /// assert_eq!(wheel.fields()[0].name(), "radius");
        /// ```
        pub fn shapes(&self) -> impl Iterator<Item = &'static crate::model::shape::Shape> {
            self.reader().0.state.model.shapes.iter().filter(|shape| shape.can_match())
        }

        /// Starts or stops taking [`timings`](Self::timings), from the next stage on. While it is
        /// on, neighbouring systems don't share blocks or loops, so large tables run slower.
        pub fn set_timed(&mut self, timed: bool) {
            self.reader().0.state.timers.switch(timed);
        }

        /// How long each system took in the last whole frame, in the order they ran. It is empty
        /// unless [`set_timed`](Self::set_timed) is on.
        pub fn timings(&self) -> impl Iterator<Item = crate::run::timing::Timing> {
            let state = self.reader().0.state;
            state.timers.read(state.schedule)
        }

        /// The handles of all rows of type `T`, in the order that systems visit them.
        pub fn handles<T: Structure>(
            &self,
        ) -> impl ExactSizeIterator<Item = Handle<T>> + DoubleEndedIterator {
            registered!(T);
            let view = self.reader().0;
            let table = &view.state.tables[view.registered::<T>()];
            (0..table.len()).map(|row| Handle::new(table.handle(row).raw))
        }

        /// A view of a row, with a reference under each of `T`'s field names.
        #[inline]
        pub fn get<T: Structure>(&self, handle: Handle<T>) -> Option<T::Ref<'_>> {
            self.reader().get(handle)
        }

        /// A view of a row, with a mutable reference under each of `T`'s field names.
        #[inline]
        pub fn get_mut<T: Structure>(&mut self, handle: Handle<T>) -> Option<T::Mut<'_>> {
            self.writer().get_mut(handle)
        }

        /// Calls `change` with the whole row as a `T`, for its methods. The row is moved out of its
        /// columns and back, also if `change` panics.
        pub fn with_mut<T: Structure, U>(
            &mut self,
            handle: Handle<T>,
            change: impl FnOnce(&mut T) -> U,
        ) -> Option<U> {
            self.writer().with_mut(handle, change)
        }

        /// The fields of signature `S` in one row, if it is there and matches. What the row owns
        /// isn't searched.
        #[inline]
        pub fn find<S: Signature>(
            &mut self,
            handle: impl Into<AnyHandle>,
        ) -> Option<S::Fields<'_>> {
            unambiguous!(S);
            self.writer().find::<S>(handle.into())
        }

        /// Like [`find`](Self::find) for a read-only signature, through a shared reference.
        #[inline]
        pub fn peek<S: crate::api::signature::ReadOnly>(
            &self,
            handle: impl Into<AnyHandle>,
        ) -> Option<S::Fields<'_>> {
            unambiguous!(S);
            self.reader().peek::<S>(handle.into())
        }

        /// Like [`find`](Self::find), in two rows at once. Gives `None` if they are the same row.
        #[inline]
        pub fn find_pair<A: Signature, B: Signature>(
            &mut self,
            a: impl Into<AnyHandle>,
            b: impl Into<AnyHandle>,
        ) -> Option<(A::Fields<'_>, B::Fields<'_>)> {
            unambiguous!(A, B);
            self.writer().find_pair::<A, B>(a.into(), b.into())
        }

        /// Calls `visit` for every match of `S`, in the order that a system would see them.
        #[inline]
        #[doc(alias("iter_mut", "query_mut"))]
        pub fn each<S: Signature>(&mut self, visit: impl FnMut(S::Fields<'_>)) {
            unambiguous!(S);
            self.writer().each::<S>(visit);
        }

        /// Like [`each`](Self::each), in one row and what it owns.
        #[inline]
        pub fn each_in<S: Signature>(
            &mut self,
            handle: impl Into<AnyHandle>,
            visit: impl FnMut(S::Fields<'_>),
        ) {
            unambiguous!(S);
            self.writer().each_in::<S>(handle.into(), visit);
        }

        /// Every match of a read-only signature, in the order that a system would see them.
        #[inline]
        #[doc(alias("query"))]
        pub fn iter<S: crate::api::signature::ReadOnly>(&self) -> crate::api::iter::Iter<'_, S> {
            unambiguous!(S);
            self.reader().iter()
        }

        extra_methods!();

        /// The extra data of type `T`: a struct that the schema or a plugin lists, or else a field
        /// of one. Among several fields, one that `T`'s own crate declares wins, and then one named
        /// like the type; a tie gives `None`. An alias stays wrapped.
        #[inline]
        pub fn extra_of<T: 'static>(&self) -> Option<&T> {
            self.reader().extra()
        }

        /// The extra data of type `T`: a struct that the schema or a plugin lists, or else a field
        /// of one. Among several fields, one that `T`'s own crate declares wins, and then one named
        /// like the type; a tie gives `None`. An alias stays wrapped.
        #[inline]
        pub fn extra_of_mut<T: 'static>(&mut self) -> Option<&mut T> {
            self.writer().extra_mut()
        }
    };
}

/// For a type with `emit_travelling`.
macro_rules! scoped_methods {
    () => {
        /// Like [`emit`](Self::emit), for a row and then each of its ancestors in turn, until a
        /// receiver stops it. What they own doesn't hear it. Receivers with no field entries hear
        /// it last, once.
        ///
        /// # Errors
        ///
        /// As for `emit`.
        pub fn emit_up<E: 'static>(
            &mut self,
            from: impl Into<AnyHandle>,
            event: E,
        ) -> Result<(), Error> {
            self.emit_travelling(event, (from.into(), crate::events::posts::Direction::Up))
        }

        /// Like [`emit`](Self::emit), for a row, what it owns, and then each of its children in the
        /// same way. Receivers with no field entries hear it first, once.
        ///
        /// # Errors
        ///
        /// As for `emit`.
        pub fn emit_down<E: 'static>(
            &mut self,
            from: impl Into<AnyHandle>,
            event: E,
        ) -> Result<(), Error> {
            self.emit_travelling(event, (from.into(), crate::events::posts::Direction::Down))
        }
    };
}

/// For `World` and `Match`.
macro_rules! lender_methods {
    () => {
        /// Interrupts this system with an event. When it returns, every receiver has run on every
        /// match, this system's own row included. What they queued waits for the usual flush.
        ///
        /// # Errors
        ///
        /// A receiver failed, or events nest too deeply.
        #[inline]
        pub fn emit<E: 'static>(&mut self, event: E) -> Result<(), Error> {
            self.writer().suspend_system(|writer| writer.emit(event, None))
        }

        /// Like [`emit`](Self::emit), for one row and what it owns. A row that is waiting for the
        /// flush hears it there, after [`Added`](crate::Added). If the row is gone, nobody hears it.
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

        scoped_methods!();

        fn emit_travelling<E: 'static>(
            &mut self,
            event: E,
            from: (AnyHandle, Direction),
        ) -> Result<(), Error> {
            self.writer().suspend_system(|writer| writer.emit_travelling(event, from))
        }

        /// Like [`each`](Self::each), with a [`Walk`] to queue, post and use extra data through.
        /// It stops when `visit` breaks, and returns whether it did.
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

/// A `Debug` that shows only the name: the contents are borrowed elsewhere.
macro_rules! opaque_debug {
    ($name:ident<$($generic:ident),*>) => {
        impl<$($generic),*> std::fmt::Debug for $name<'_, $($generic),*> {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    };
}
