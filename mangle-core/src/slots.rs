//! Which handle stands for which row of one table.

use std::num::NonZeroU32;

use crate::handle::{GENERATION_STEP, RawHandle, VACANT};

/// The row is queued for dropping.
const DROPPING: u32 = 1 << 31;
/// The row has heard `Dropped`.
const ANNOUNCED: u32 = 1 << 30;
/// In place of a row: the value is still queued. It is also the mask of a row's bits.
const PENDING: u32 = ANNOUNCED - 1;
/// The next index is the default handle's.
const MAX_SLOTS: usize = u32::MAX as usize;

/// The most rows a table holds.
pub(crate) const MAX_ROWS: usize = PENDING as usize;

/// A row and its flags, above the tag of the slot's handle; with `VACANT` added, of its last one.
/// One word, so that a look-up is one load.
#[derive(Clone, Copy)]
struct Slot(u64);

impl Slot {
    #[inline(always)]
    fn new(tag: u32, state: u32) -> Self {
        Self(u64::from(state) << 32 | u64::from(tag))
    }

    #[inline(always)]
    fn state_for(self, handle: RawHandle) -> Option<u32> {
        (self.0 as u32 == handle.tag()).then_some((self.0 >> 32) as u32)
    }
}

pub(crate) struct Slots {
    slots: Vec<Slot>,
    /// The next handle of each vacant slot. A list through the slots would miss the cache each step.
    vacant: Vec<RawHandle>,
    first_tag: NonZeroU32,
}

impl Slots {
    pub(crate) fn new(table: usize) -> Self {
        Self { slots: Vec::new(), vacant: Vec::new(), first_tag: GENERATION_STEP | table as u32 }
    }

    /// Makes room for this many rows in all.
    pub(crate) fn reserve(&mut self, rows: usize) {
        self.slots.reserve_exact(rows.saturating_sub(self.slots.len()));
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.slots.shrink_to_fit();
        self.vacant.shrink_to_fit();
    }

    /// A new handle, for a row or, with `None`, for a value that is still queued.
    #[inline(always)]
    pub(crate) fn claim(&mut self, row: Option<usize>) -> RawHandle {
        let state = row.map_or(PENDING, |row| row as u32);
        if let Some(handle) = self.vacant.pop() {
            self.slots[handle.index()] = Slot::new(handle.tag(), state);
            return handle;
        }
        assert!(self.slots.len() < MAX_SLOTS, "a table has run out of handles");
        self.slots.push(Slot::new(self.first_tag.get(), state));
        RawHandle::new(self.slots.len() as u32 - 1, self.first_tag)
    }

    /// Appends a new handle to `rows` for each of the next `count` rows.
    pub(crate) fn claim_rows(&mut self, rows: &mut Vec<RawHandle>, count: usize) {
        let end = rows.len() + count;
        for _ in 0..count.min(self.vacant.len()) {
            rows.push(self.claim(Some(rows.len())));
        }
        let (first, tag, fresh) = (self.slots.len(), self.first_tag, rows.len() as u32..end as u32);
        assert!(fresh.len() <= MAX_SLOTS - first, "a table has run out of handles");
        self.slots.extend(fresh.map(|row| Slot::new(tag.get(), row)));
        rows.extend(
            (first as u32..self.slots.len() as u32).map(|index| RawHandle::new(index, tag)),
        );
    }

    /// Kills a live handle. A slot whose generations have run out is never used again.
    #[inline(always)]
    pub(crate) fn release(&mut self, handle: RawHandle) {
        self.slots[handle.index()] = Slot::new(handle.tag() | VACANT, 0);
        if let Some(next) = handle.successor() {
            self.vacant.push(next);
        }
    }

    /// Records where the row of a live handle now is.
    #[inline(always)]
    pub(crate) fn place(&mut self, handle: RawHandle, row: usize) {
        let Slot(slot) = &mut self.slots[handle.index()];
        *slot = *slot & !Slot::new(0, PENDING).0 | Slot::new(0, row as u32).0;
    }

    /// The handle's row. For a queued value it is [`MAX_ROWS`], which is past the end of any table.
    #[inline]
    pub(crate) fn row(&self, handle: RawHandle) -> Option<usize> {
        Some((self.state(handle)? & PENDING) as usize)
    }

    #[inline]
    pub(crate) fn is_dropping(&self, handle: RawHandle) -> bool {
        self.state(handle).is_some_and(|state| state & DROPPING != 0)
    }

    /// If the handle was alive and not yet marked, returns what [`row`](Self::row) would.
    #[inline(always)]
    pub(crate) fn mark_dropping(&mut self, handle: RawHandle) -> Option<u32> {
        self.mark(handle, DROPPING)
    }

    /// Returns whether the handle was alive and not yet marked.
    pub(crate) fn mark_announced(&mut self, handle: RawHandle) -> bool {
        self.mark(handle, ANNOUNCED).is_some()
    }

    #[inline(always)]
    fn mark(&mut self, handle: RawHandle, flag: u32) -> Option<u32> {
        let state = self.state(handle).filter(|state| state & flag == 0)?;
        self.slots[handle.index()] = Slot::new(handle.tag(), state | flag);
        Some(state & PENDING)
    }

    #[inline(always)]
    fn state(&self, handle: RawHandle) -> Option<u32> {
        self.slots.get(handle.index())?.state_for(handle)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_is_retired_when_its_generations_run_out() {
        let mut slots = Slots::new(5);
        let first = slots.claim(Some(0));
        slots.release(first);
        let near_the_end = u32::MAX - 3 * GENERATION_STEP.get() + 1;
        slots.vacant[0] = RawHandle::new(0, NonZeroU32::new(near_the_end | 5).unwrap());

        let mut old = vec![first];
        for _ in 0..6 {
            let handle = slots.claim(Some(0));
            assert_eq!((slots.row(handle), handle.table()), (Some(0), 5));
            assert!(old.iter().all(|&old| old != handle && slots.row(old).is_none()));
            slots.release(handle);
            old.push(handle);
        }
        let indices: Vec<_> = old.iter().map(|handle| handle.index()).collect();
        assert_eq!(indices, [0, 0, 0, 0, 1, 1, 1]);
    }
}
