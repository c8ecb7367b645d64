//! The context of a system that runs on several threads.
//!
//! Soundness depends on this file: a method may change the registry's shared state only if there
//! is no chunk. Otherwise it leaves the change to the chunk's worker.

use super::context::Context;
use super::lend::View;
use super::schema::{Schema, Stores};
use crate::handle::{AnyHandle, Handle};
use crate::model::shape::Shape;
use crate::model::structure::Structure;
use crate::run::threads::Chunk;

/// The type that a [`Context`] parameter has in a `#[system(parallel)]`. It queues
/// and posts in the same way, for values that are `Send`. It has no relations, delays or
/// `after_frame`, and can't send, stop or replace a travelling event. For those, post an event to
/// an ordinary receiver.
///
/// Handles and the order of queued work are the same as on one thread, and no method waits. Each
/// thread keeps what it queues until all the rows are done.
///
/// What `append_deferred`, `drop_deferred` and `is_dropping` return depends on all earlier rows.
/// So a system runs on the calling thread if it uses such a value, or passes its context to other
/// code, which might. To stay on threads, write those calls as statements in the system itself.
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
        let Some(chunk) = self.chunk() else { return self.0.append_deferred(value) };
        chunk.defer(|state| _ = View::<R>::new(state).append_deferred(value));
        Handle::default()
    }

    /// See [`Context::drop_deferred`].
    #[inline]
    pub fn drop_deferred(&mut self, handle: impl Into<AnyHandle>) -> bool {
        let handle = handle.into();
        let Some(chunk) = self.chunk() else { return self.0.drop_deferred(handle) };
        chunk.defer(move |state| _ = state.drop_deferred(handle));
        false
    }

    /// See [`Context::is_dropping`].
    #[inline]
    pub fn is_dropping(&self, handle: impl Into<AnyHandle>) -> bool {
        self.0.is_dropping(handle)
    }

    /// See [`Context::detach`].
    pub fn detach(&mut self) {
        match self.chunk() {
            // A chunk has only rows, since parts are visited on the calling thread.
            Some(_) => _ = self.drop_deferred(self.handle()),
            None => self.0.detach(),
        }
    }

    /// See [`Context::arena`].
    pub fn arena(&self) -> &'a bumpalo::Bump {
        self.chunk().map_or_else(|| self.0.arena(), |chunk| &chunk.worker.posts.arena)
    }

    /// See [`Context::exit`].
    pub fn exit(&mut self) {
        match self.chunk() {
            Some(chunk) => chunk.defer(|state| state.lifecycle.exit_requested.set(true)),
            None => self.0.exit(),
        }
    }

    /// `Some` if the table is split. The system then discards what the methods return.
    #[inline]
    fn chunk(&self) -> Option<&'a Chunk<'a>> {
        self.0.match_ref.batch.call.chunk
    }

    #[inline]
    fn post_in_chunk<E: Send + 'static>(&self, event: E, target: Option<AnyHandle>) {
        match self.chunk() {
            Some(chunk) => chunk.worker.posts.post(chunk.index, event, target),
            None => self.0.match_ref.batch.call.state.events.posts.post(event, target),
        }
    }
}

opaque_debug!(ParallelContext<R>);
