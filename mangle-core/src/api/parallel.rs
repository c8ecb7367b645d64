//! The context of a system that runs on several threads.
//!
//! Soundness depends on this file: a method may use the registry's shared state only through
//! `ordered`, and may pass it only values that are `Send`.

use super::context::Context;
use super::schema::{Schema, Stores};
use crate::handle::{AnyHandle, Handle};
use crate::model::shape::Shape;
use crate::model::structure::Structure;

/// The type that a [`Context`] parameter has in a `#[system(parallel)]`. It queues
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
pub struct ParallelContext<'a, R>(pub(super) Context<'a, R>);

impl<'a, R: Schema> ParallelContext<'a, R> {
    /// See [`Context::handle`].
    #[inline]
    pub fn handle(&self) -> AnyHandle {
        self.0.handle()
    }

    /// See [`Context::shape`].
    pub fn shape(&self) -> &'static Shape {
        self.0.shape()
    }

    /// See [`Context::post`].
    #[inline]
    pub fn post<E: Send + 'static>(&mut self, event: E) {
        self.post_in_chunk(event, None);
    }

    /// See [`Context::post_to`].
    #[inline]
    pub fn post_to<E: Send + 'static>(&mut self, handle: impl Into<AnyHandle>, event: E) {
        self.post_in_chunk(event, Some(handle.into()));
    }

    /// See [`Context::append_deferred`].
    #[inline]
    pub fn append_deferred<T: Structure + Send, Via>(&mut self, value: T) -> Handle<T>
    where
        R: Stores<T, Via>,
    {
        self.ordered().append_deferred(value)
    }

    /// See [`Context::drop_deferred`].
    #[inline]
    pub fn drop_deferred(&mut self, handle: impl Into<AnyHandle>) -> bool {
        self.ordered().drop_deferred(handle)
    }

    /// See [`Context::is_dropping`].
    #[inline]
    pub fn is_dropping(&self, handle: impl Into<AnyHandle>) -> bool {
        self.ordered().is_dropping(handle)
    }

    /// See [`Context::detach`].
    pub fn detach(&mut self) {
        self.ordered().detach();
    }

    /// See [`Context::arena`].
    pub fn arena(&self) -> &'a bumpalo::Bump {
        self.ordered().arena()
    }

    /// See [`Context::exit`].
    pub fn exit(&mut self) {
        self.ordered().exit();
    }

    /// Waits until all earlier chunks of rows are done. This thread then has the queues to itself.
    #[inline]
    fn ordered(&self) -> Context<'a, R> {
        self.0.match_ref.batch.call.chunk.inspect(|chunk| chunk.wait_for_earlier());
        Context::new(self.0.match_ref)
    }

    #[inline]
    fn post_in_chunk<E: Send + 'static>(&self, event: E, target: Option<AnyHandle>) {
        let call = &self.0.match_ref.batch.call;
        match call.chunk {
            Some(chunk) => chunk.worker.posts.post(chunk.index, event, target),
            None => call.state.events.posts.post(event, target),
        }
    }
}

opaque_debug!(ParallelContext<R>);
