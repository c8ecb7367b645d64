//! What one thread of a parallel system posts and queues, until the calling thread takes it over.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use bumpalo::Bump;

use super::{AnyEvent, Post};
use crate::handle::AnyHandle;
use crate::run::state::State;

struct Entry {
    /// The chunk of rows that made the entry.
    chunk: usize,
    post: Post,
    /// `Some` if the post holds deferred work, which this function does, in place of an event.
    apply: Option<fn(&AnyEvent, &State)>,
}

#[derive(Default)]
pub(crate) struct WorkerPosts {
    /// Must be dropped before `arena`.
    entries: RefCell<VecDeque<Entry>>,
    pub(crate) arena: Bump,
}

impl WorkerPosts {
    #[inline]
    pub(crate) fn post<E: Send + 'static>(
        &self,
        chunk: usize,
        event: E,
        target: Option<AnyHandle>,
    ) {
        let post = Post::new(&self.arena, event, target);
        self.entries.borrow_mut().push_back(Entry { chunk, post, apply: None });
    }

    /// Keeps `work` for the calling thread.
    #[inline]
    pub(crate) fn defer<F: FnOnce(&State) + Send + 'static>(&self, chunk: usize, work: F) {
        let post = Post::new(&self.arena, Cell::new(Some(work)), None);
        let apply = |held: &AnyEvent, state: &State| {
            let work = held.downcast_ref::<Cell<Option<F>>>().and_then(Cell::take);
            work.expect("the post holds the work, which is done once")(state);
        };
        self.entries.borrow_mut().push_back(Entry { chunk, post, apply: Some(apply) });
    }

    pub(crate) fn reset(&mut self) {
        self.entries.get_mut().clear();
        self.arena.reset();
    }
}

/// Does the workers' deferred work, and moves their posts to the state's buffer, in chunk order.
///
/// # Safety
///
/// No worker's arena is reset or dropped while that buffer has the posts.
pub(crate) unsafe fn take_over<'a>(
    state: &State,
    workers: impl Iterator<Item = &'a WorkerPosts> + Clone,
) {
    let first_chunk =
        |worker: &'a WorkerPosts| Some((worker.entries.borrow().front()?.chunk, worker));
    while let Some((chunk, worker)) =
        workers.clone().filter_map(first_chunk).min_by_key(|&(chunk, _)| chunk)
    {
        let mut entries = worker.entries.borrow_mut();
        let count = entries.partition_point(|entry| entry.chunk == chunk);
        for Entry { post, apply, .. } in entries.drain(..count) {
            match apply {
                Some(apply) => apply(post.event(), state),
                None => state.events.posts.stack.borrow_mut().push(Some(post)),
            }
        }
    }
}
