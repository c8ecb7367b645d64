//! The context of a system that runs on several threads.

use std::marker::PhantomData;

use super::schema::{Schema, Stores};
use crate::handle::{AnyHandle, Handle};
use crate::model::shape::Shape;
use crate::model::structure::Structure;
use crate::run::threads::SharedMatchRef;

/// The type that a [`Context`](crate::Context) parameter has in a `#[system(parallel)]`. It queues
/// and posts in the same way, for values that are `Send`. It has no relations, delays or
/// `after_frame`, and can't send, stop or replace a travelling event. For those, post an event to
/// an ordinary receiver.
///
/// Handles, return values and the order of queued work are the same as on one thread. To ensure
/// that, every method but `handle`, `shape`, `post` and `post_to` blocks until the earlier rows are
/// done. So a system that queues work for most of its rows gains little from threads. Don't hold a
/// lock across a blocking method: if an earlier row needs the lock, the system deadlocks.
///
/// ```
/// # use mangle_core::prelude::*;
/// #[derive(Alias)] struct Age(u32);
/// #[derive(Mangle)] struct Cell { age: Age }
///
/// #[system(parallel)]
/// fn divide(age: &mut Age, mut cx: Context<Game>) {
///     *age += 1;
///     if *age == 100 {
///         cx.append_deferred(Cell { age: Age(0) });
///     }
/// }
/// # #[derive(Schema)] #[mangle(types(Cell), systems(divide))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// registry.extend((0..1000).map(|row| Cell { age: Age(row % 100) }));
/// registry.process(0.1)?;
/// assert_eq!(registry.len::<Cell>(), 1010);
/// # Ok::<(), mangle_core::Error>(())
/// ```
pub struct ParallelContext<'a, R> {
    match_ref: SharedMatchRef<'a>,
    schema: PhantomData<fn() -> R>,
}

impl<'a, R: Schema> ParallelContext<'a, R> {
    #[inline(always)]
    pub(crate) fn new(match_ref: SharedMatchRef<'a>) -> Self {
        Self { match_ref, schema: PhantomData }
    }

    /// See [`Context::handle`](crate::Context::handle).
    #[inline]
    pub fn handle(&self) -> AnyHandle {
        self.match_ref.handle()
    }

    /// See [`Context::shape`](crate::Context::shape).
    pub fn shape(&self) -> &'static Shape {
        self.match_ref.shape()
    }

    /// See [`Context::post`](crate::Context::post).
    #[inline]
    pub fn post<E: Send + 'static>(&mut self, event: E) {
        self.match_ref.post(event, None);
    }

    /// See [`Context::post_to`](crate::Context::post_to).
    #[inline]
    pub fn post_to<E: Send + 'static>(&mut self, handle: impl Into<AnyHandle>, event: E) {
        self.match_ref.post(event, Some(handle.into()));
    }

    /// See [`Context::append_deferred`](crate::Context::append_deferred).
    #[inline]
    pub fn append_deferred<T: Structure + Send, Via>(&mut self, value: T) -> Handle<T>
    where
        R: Stores<T, Via>,
    {
        self.match_ref.ordered_context::<R>().append_deferred(value)
    }

    /// See [`Context::drop_deferred`](crate::Context::drop_deferred).
    #[inline]
    pub fn drop_deferred(&mut self, handle: impl Into<AnyHandle>) -> bool {
        self.match_ref.ordered_context::<R>().drop_deferred(handle)
    }

    /// See [`Context::is_dropping`](crate::Context::is_dropping).
    #[inline]
    pub fn is_dropping(&self, handle: impl Into<AnyHandle>) -> bool {
        self.match_ref.ordered_context::<R>().is_dropping(handle)
    }

    /// See [`Context::detach`](crate::Context::detach).
    pub fn detach(&mut self) {
        self.match_ref.ordered_context::<R>().detach();
    }

    /// See [`Context::arena`](crate::Context::arena).
    pub fn arena(&self) -> &'a bumpalo::Bump {
        self.match_ref.ordered_context::<R>().arena()
    }

    /// See [`Context::exit`](crate::Context::exit).
    pub fn exit(&mut self) {
        self.match_ref.ordered_context::<R>().exit();
    }
}

opaque_debug!(ParallelContext<R>);
