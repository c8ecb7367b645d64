//! Events that wait for their row to arrive in a flush.

use std::collections::HashMap;
use std::thread::{self, ThreadId};

use super::posts::Post;
use crate::handle::RawHandle;

pub(crate) struct HeldPost {
    /// The event's target, or the row at which a travelling event is to go on.
    pub(crate) row: RawHandle,
    pub(crate) post: Post,
}

struct Pigeonhole {
    held_post: Option<HeldPost>,
    /// The index of the next letter for the same row.
    next: Option<usize>,
}

/// A queue from which one row's letters can also be taken early, in constant time each.
#[derive(Default)]
pub(crate) struct HeldPosts {
    /// Empty whenever no letter is left.
    holes: Vec<Pigeonhole>,
    /// The index of the oldest letter.
    oldest: usize,
    /// The indices of each row's first and last letters. An entry stays until all mail is gone,
    /// since removals make a hash map grow at unforeseeable times.
    by_row: HashMap<RawHandle, (Option<usize>, usize)>,
    /// The thread that the letters were sent on.
    thread: Option<ThreadId>,
}

impl HeldPosts {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.holes.is_empty()
    }

    pub(crate) fn push(&mut self, held_post: HeldPost) {
        self.claim();
        let index = self.holes.len();
        let (first, last) = self.by_row.entry(held_post.row).or_default();
        match first {
            Some(_) => self.holes[*last].next = Some(index),
            None => *first = Some(index),
        }
        *last = index;
        self.holes.push(Pigeonhole { held_post: Some(held_post), next: None });
    }

    /// The row that the oldest letter is for.
    #[inline]
    pub(crate) fn next_row(&self) -> Option<RawHandle> {
        Some(self.holes.get(self.oldest)?.held_post.as_ref()?.row)
    }

    /// The row's oldest letter.
    #[inline]
    pub(crate) fn take_for(&mut self, row: RawHandle) -> Option<HeldPost> {
        if self.is_empty() { None } else { self.take_waiting(row) }
    }

    fn take_waiting(&mut self, row: RawHandle) -> Option<HeldPost> {
        self.claim();
        let (first, _) = self.by_row.get_mut(&row)?;
        let hole = &mut self.holes[(*first)?];
        *first = hole.next;
        let held_post = hole.held_post.take();
        while self.holes.get(self.oldest).is_some_and(|hole| hole.held_post.is_none()) {
            self.oldest += 1;
        }
        if self.oldest == self.holes.len() {
            self.discard();
        }
        held_post
    }

    pub(crate) fn clear(&mut self) {
        if !self.is_empty() {
            self.claim();
            self.discard();
        }
    }

    fn discard(&mut self) {
        self.oldest = 0;
        // Clearing takes time in proportion to the capacity, so a map that was once large is let go.
        if self.by_row.capacity() > 16 * self.by_row.len() + 4096 {
            self.by_row = HashMap::new();
        }
        self.by_row.clear();
        self.holes.clear();
    }

    /// Must precede every use of the letters. They outlast a call that fails, as queued rows do,
    /// and need not be `Send`. So if the registry has moved to another thread since, they are leaked.
    fn claim(&mut self) {
        let here = Some(thread::current().id());
        if std::mem::replace(&mut self.thread, here) != here {
            self.holes.drain(..).for_each(std::mem::forget);
            self.discard();
        }
    }
}

impl Drop for HeldPosts {
    fn drop(&mut self) {
        self.clear();
    }
}
