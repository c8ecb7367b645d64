//! Posts that are held until the flush has added their target row.

use std::collections::HashMap;
use std::thread::{self, ThreadId};

use super::posts::Post;
use crate::handle::RawHandle;

pub(crate) struct HeldPost {
    /// The event's target, or the row at which a travelling event resumes.
    pub(crate) row: RawHandle,
    pub(crate) post: Post,
}

struct Entry {
    post: Option<HeldPost>,
    /// The index of the next entry for the same row.
    next: Option<usize>,
}

/// A FIFO queue that can also pop a given row's oldest post in constant time.
#[derive(Default)]
pub(crate) struct HeldPosts {
    /// Cleared as soon as the last post is taken.
    entries: Vec<Entry>,
    /// The index of the oldest entry that still has its post.
    oldest: usize,
    /// The indices of each row's first and last entries. Keys stay until the queue is empty,
    /// because removals make a hash map reallocate at unpredictable times.
    by_row: HashMap<RawHandle, (Option<usize>, usize)>,
    /// The thread that the posts were made on.
    thread: Option<ThreadId>,
}

impl HeldPosts {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(crate) fn push(&mut self, post: HeldPost) {
        self.check_thread();
        let index = self.entries.len();
        let (first, last) = self.by_row.entry(post.row).or_default();
        match first {
            Some(_) => self.entries[*last].next = Some(index),
            None => *first = Some(index),
        }
        *last = index;
        self.entries.push(Entry { post: Some(post), next: None });
    }

    /// The row that the oldest post waits for.
    #[inline]
    pub(crate) fn next_row(&self) -> Option<RawHandle> {
        Some(self.entries.get(self.oldest)?.post.as_ref()?.row)
    }

    /// Takes the row's oldest post.
    #[inline]
    pub(crate) fn take_for(&mut self, row: RawHandle) -> Option<HeldPost> {
        if self.is_empty() { None } else { self.take_waiting(row) }
    }

    fn take_waiting(&mut self, row: RawHandle) -> Option<HeldPost> {
        self.check_thread();
        let (first, _) = self.by_row.get_mut(&row)?;
        let entry = &mut self.entries[(*first)?];
        *first = entry.next;
        let post = entry.post.take();
        while self.entries.get(self.oldest).is_some_and(|entry| entry.post.is_none()) {
            self.oldest += 1;
        }
        if self.oldest == self.entries.len() {
            self.discard();
        }
        post
    }

    pub(crate) fn clear(&mut self) {
        if !self.is_empty() {
            self.check_thread();
            self.discard();
        }
    }

    fn discard(&mut self) {
        self.oldest = 0;
        // Clearing takes time in proportion to the capacity, so an oversized map is freed.
        if self.by_row.capacity() > 16 * self.by_row.len() + 4096 {
            self.by_row = HashMap::new();
        }
        self.by_row.clear();
        self.entries.clear();
    }

    /// Leaks the posts if the registry has moved to another thread since they were made, because
    /// they need not be `Send`. A failed call can leave posts here. Call this before touching any.
    fn check_thread(&mut self) {
        let here = Some(thread::current().id());
        if std::mem::replace(&mut self.thread, here) != here {
            self.entries.drain(..).for_each(std::mem::forget);
            self.discard();
        }
    }
}

impl Drop for HeldPosts {
    fn drop(&mut self) {
        self.clear();
    }
}
