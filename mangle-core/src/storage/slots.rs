//! The slot map of one table, from handles to row indices.

use std::num::NonZeroU32;

use crate::handle::{GENERATION_STEP, MAX_TABLES, RawHandle, VACANT};

/// The row is queued for dropping.
const DROPPING: u64 = 1 << 32;
/// `Dropped` has been emitted to the row.
const DROPPED_EMITTED: u64 = 1 << 33;
const ROW_SHIFT: u32 = 34;

/// The most rows that a table holds. As a slot's row index, it marks a queued append.
pub(crate) const MAX_ROWS: usize = (u64::MAX >> ROW_SHIFT) as usize;
/// The index `u32::MAX` is reserved for the default handle.
const MAX_SLOTS: usize = u32::MAX as usize;

/// From the highest bit: the row index, the two flags above, and the tag (table and generation) of
/// the slot's handle. The tag has `VACANT` set while there is no row, so a look-up is one load and
/// one comparison.
#[derive(Clone, Copy)]
struct Slot(u64);

impl Slot {
    #[inline(always)]
    fn new(tag: u32, row: usize) -> Self {
        Self((row as u64) << ROW_SHIFT | u64::from(tag))
    }

    #[inline(always)]
    fn tag(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    fn row(self) -> usize {
        (self.0 >> ROW_SHIFT) as usize
    }

    /// Whether the handle's row exists or is queued for appending.
    #[inline(always)]
    fn is_alive(self, handle: RawHandle) -> bool {
        self.tag() == handle.tag()
            || (self.tag() == handle.tag() | VACANT && self.row() == MAX_ROWS)
    }
}

/// Maps handles to row indices. `Table`'s unsafe code relies on a live handle mapping to the row
/// index that was last given to `claim` or `place`.
pub(crate) struct Slots {
    slots: Vec<Slot>,
    /// The next handle of each vacant slot. An intrusive free list would miss the cache each step.
    vacant: Vec<RawHandle>,
    first_tag: NonZeroU32,
}

impl Slots {
    pub(crate) fn new(table: usize) -> Self {
        Self { slots: Vec::new(), vacant: Vec::new(), first_tag: GENERATION_STEP | table as u32 }
    }

    #[inline]
    pub(crate) fn table(&self) -> usize {
        self.first_tag.get() as usize % MAX_TABLES
    }

    /// Reserves capacity for this total number of rows.
    pub(crate) fn reserve(&mut self, rows: usize) {
        self.slots.reserve_exact(rows.saturating_sub(self.slots.len()));
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.slots.shrink_to_fit();
        self.vacant.shrink_to_fit();
    }

    /// Allocates a handle for a row or, with `None`, for a queued append.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn claim(&mut self, row: Option<usize>) -> RawHandle {
        let slot = |tag| row.map_or(Slot::new(tag | VACANT, MAX_ROWS), |row| Slot::new(tag, row));
        if let Some(handle) = self.vacant.pop() {
            self.slots[handle.index()] = slot(handle.tag());
            return handle;
        }
        assert!(self.slots.len() < MAX_SLOTS, "a table has run out of handles");
        self.slots.push(slot(self.first_tag.get()));
        RawHandle::new(self.slots.len() as u32 - 1, self.first_tag)
    }

    /// Appends a new handle to `rows` for each of the next `count` rows.
    pub(crate) fn claim_rows(&mut self, rows: &mut Vec<RawHandle>, count: usize) {
        let end = rows.len() + count;
        for _ in 0..count.min(self.vacant.len()) {
            rows.push(self.claim(Some(rows.len())));
        }
        let (first, tag, fresh) = (self.slots.len(), self.first_tag, rows.len()..end);
        assert!(fresh.len() <= MAX_SLOTS - first, "a table has run out of handles");
        self.slots.extend(fresh.map(|row| Slot::new(tag.get(), row)));
        rows.extend(
            (first as u32..self.slots.len() as u32).map(|index| RawHandle::new(index, tag)),
        );
    }

    /// Makes a live handle dead. A slot whose generations have run out is retired for good.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn release(&mut self, handle: RawHandle) {
        self.slots[handle.index()] = Slot::new(handle.tag() | VACANT, 0);
        if let Some(next) = handle.successor() {
            self.vacant.push(next);
        }
    }

    /// Sets the row index of a live or queued handle.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn place(&mut self, handle: RawHandle, row: usize) {
        let Slot(slot) = &mut self.slots[handle.index()];
        *slot = *slot & (DROPPING | DROPPED_EMITTED) | Slot::new(handle.tag(), row).0;
    }

    #[inline(always)]
    pub(crate) fn row(&self, handle: RawHandle) -> Option<usize> {
        let slot = *self.slots.get(handle.index())?;
        (slot.tag() == handle.tag()).then_some(slot.row())
    }

    /// Whether the handle's row exists or is queued for appending.
    pub(crate) fn is_alive(&self, handle: RawHandle) -> bool {
        self.slots.get(handle.index()).is_some_and(|slot| slot.is_alive(handle))
    }

    #[inline]
    pub(crate) fn is_dropping(&self, handle: RawHandle) -> bool {
        self.slots
            .get(handle.index())
            .is_some_and(|slot| slot.is_alive(handle) && slot.0 & DROPPING != 0)
    }

    /// Marks a row as queued for dropping, and returns its index, or `MAX_ROWS` for a queued
    /// append. Returns `None` if the handle is dead or was already marked.
    #[inline(always)]
    pub(crate) fn mark_dropping(&mut self, handle: RawHandle) -> Option<usize> {
        self.mark(handle, DROPPING)
    }

    /// Like `mark_dropping`, for a handle known to be alive. Returns `false` if already marked.
    #[inline(always)]
    pub(crate) fn mark_live_dropping(&mut self, handle: RawHandle) -> bool {
        let Slot(slot) = &mut self.slots[handle.index()];
        std::mem::replace(slot, *slot | DROPPING) & DROPPING == 0
    }

    /// Sets `DROPPED_EMITTED`. Returns `false` if the handle is dead or the flag was already set.
    pub(crate) fn mark_dropped_emitted(&mut self, handle: RawHandle) -> bool {
        self.mark(handle, DROPPED_EMITTED).is_some()
    }

    #[inline(always)]
    fn mark(&mut self, handle: RawHandle, flag: u64) -> Option<usize> {
        let slot = self
            .slots
            .get_mut(handle.index())
            .filter(|slot| slot.is_alive(handle) && slot.0 & flag == 0)?;
        slot.0 |= flag;
        Some(slot.row())
    }
}

#[cfg(feature = "scene")]
impl Slots {
    /// Rebuilds saved slots, with `rows` as queued appends. Returns `None` unless the three lists
    /// together name each slot exactly once.
    pub(crate) fn from_saved(
        table: usize,
        rows: &[RawHandle],
        vacant: Vec<RawHandle>,
        retired: &[u32],
    ) -> Option<Self> {
        // Zero marks a slot that no list has named yet.
        let mut slots = vec![Slot(0); rows.len() + vacant.len() + retired.len()];
        let unused = Slot::new(VACANT, 0);
        let mut all =
            (rows.iter().map(|row| (row.index(), Slot::new(row.tag() | VACANT, MAX_ROWS))))
                .chain(vacant.iter().map(|next| (next.index(), unused)))
                .chain(retired.iter().map(|&index| (index as usize, unused)));
        let is_valid = rows.iter().chain(&vacant).all(|handle| handle.table() == table)
            && all.all(|(index, slot)| {
                slots.get_mut(index).is_some_and(|it| std::mem::replace(it, slot).0 == 0)
            });
        is_valid.then_some(Self { slots, vacant, ..Self::new(table) })
    }

    /// The next handle of each reusable slot. The last is reused first.
    pub(crate) fn vacant(&self) -> &[RawHandle] {
        &self.vacant
    }

    /// The indices of the slots whose generations have run out. No append may be queued.
    pub(crate) fn retired(&self) -> Vec<u32> {
        let mut retired: Vec<_> = self.slots.iter().map(|slot| slot.tag() & VACANT != 0).collect();
        self.vacant.iter().for_each(|next| retired[next.index()] = false);
        (0..).zip(retired).filter_map(|(index, retired)| retired.then_some(index)).collect()
    }

    /// The handle that [`claim`](Self::claim) will return after `earlier` other calls.
    pub(crate) fn predict(&self, earlier: usize) -> RawHandle {
        self.vacant.iter().nth_back(earlier).copied().unwrap_or_else(|| {
            RawHandle::new((self.slots.len() + earlier - self.vacant.len()) as u32, self.first_tag)
        })
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.slots.clone_from(&source.slots);
        self.vacant.clone_from(&source.vacant);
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
