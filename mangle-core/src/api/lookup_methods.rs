//! The methods that look up rows and extra data, which the registry and the lenders share.

/// Access to the schema's own extra data. The type needs `extra_of()` and `extra_of_mut()`.
macro_rules! extra_methods {
    () => {
        /// The first struct of extra data of the schema `R`. [`extra_of`](Self::extra_of) gives any.
        #[inline]
        pub fn extra(&self) -> &R::Extra {
            self.extra_of().expect("the checks make sure that the schema has joined")
        }

        /// The mutable version of [`extra`](Self::extra).
        #[inline]
        pub fn extra_mut(&mut self) -> &mut R::Extra {
            self.extra_of_mut().expect("the checks make sure that the schema has joined")
        }
    };
}

/// The look-ups that need no schema, which `AnyRegistry` has too.
macro_rules! untyped_lookup_methods {
    () => {
        /// Whether a row is stored. Rows queued for dropping count; queued appends don't.
        #[inline]
        pub fn contains(&self, handle: impl Into<AnyHandle>) -> bool {
            self.state().locate(handle.into().raw).is_some()
        }

        /// Each registered type, including those of plugins, with its number of rows.
        pub fn row_counts(&self) -> impl Iterator<Item = (&'static Shape, usize)> {
            self.state().tables.iter().map(|table| (table.shape, table.len()))
        }

        /// The extra data of type `T`: a struct listed in the `extra(..)` of the schema or a
        /// plugin, or else a field of such a struct. An alias is returned wrapped.
        ///
        /// If several fields have the type, a field declared in `T`'s own crate is preferred, and
        /// then a field named like the type. A tie returns `None`.
        #[inline]
        pub fn extra_of<T: 'static>(&self) -> Option<&T> {
            self.reader().extra()
        }

        /// The mutable version of [`extra_of`](Self::extra_of).
        #[inline]
        pub fn extra_of_mut<T: 'static>(&mut self) -> Option<&mut T> {
            self.writer().extra_mut()
        }
    };
}

/// Look-ups and iteration. The type needs `state()`, `reader()` and `writer()` methods.
macro_rules! lookup_methods {
    () => {
        untyped_lookup_methods!();

        /// Whether a row is queued for appending, and so will be stored after the next flush.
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
            self.state().is_pending(handle.into().raw)
        }

        /// A counter that changes whenever a row's field or a relation may have changed. It grows
        /// with each mutable borrow of a row, event and system run, even if nothing was written. A
        /// plugin can compare two readings to check that a cache is still valid.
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
            let state = self.state();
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

        /// The type and fields of a row, or `None` if the row isn't stored.
        pub fn shape_of(&self, handle: impl Into<AnyHandle>) -> Option<&'static Shape> {
            let state = self.state();
            state.locate(handle.into().raw).map(|(table, _)| state.tables[table].shape)
        }

        /// Each structure that a system can match: the registered types, and the structs and
        /// variants that they own. A plugin can check their fields once, even with no rows.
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
        pub fn shapes(&self) -> impl Iterator<Item = &'static Shape> {
            self.state().model.shapes.iter().filter(|shape| shape.can_match())
        }

        /// Starts or stops recording [`timings`](Self::timings), from the next stage on. While
        /// timing is on, consecutive systems aren't interleaved or fused, so large tables run
        /// slower.
        pub fn set_timed(&mut self, timed: bool) {
            self.state().timers.switch(timed);
        }

        /// How long each system took in the last whole frame, in the order they ran. It is empty
        /// unless [`set_timed`](Self::set_timed) is on.
        pub fn timings(&self) -> impl Iterator<Item = crate::run::profiling::Timing> {
            self.state().timings()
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

        /// Calls `change` with the whole row as a `T`, so that `T`'s methods can be used. The row
        /// is moved out of its columns and back again, even if `change` panics.
        pub fn with_mut<T: Structure, U>(
            &mut self,
            handle: Handle<T>,
            change: impl FnOnce(&mut T) -> U,
        ) -> Option<U> {
            self.writer().with_mut(handle, change)
        }

        /// The fields of signature `S` in one row, if the row exists and matches. The row's parts
        /// aren't searched.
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

        /// Like [`find`](Self::find), in two rows at once. Returns `None` if they are the same row.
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

        /// Like [`each`](Self::each), in one row and its parts.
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
    };
}
