//! A set of handle slots, stored as bits.

use crate::handle::RawHandle;

const BITS: usize = u64::BITS as usize;

/// One bit for each slot, indexed by table and then by slot.
#[derive(Default)]
pub(crate) struct SlotSet(Vec<Vec<u64>>);

impl SlotSet {
    pub(crate) fn insert(&mut self, row: RawHandle) {
        self.0.resize(self.0.len().max(row.table() + 1), Vec::new());
        let words = &mut self.0[row.table()];
        words.resize(words.len().max(row.index() / BITS + 1), 0);
        words[row.index() / BITS] |= 1 << (row.index() % BITS);
    }

    /// Removes the row's slot, which must be in the set.
    pub(crate) fn remove(&mut self, row: RawHandle) {
        self.0[row.table()][row.index() / BITS] &= !(1 << (row.index() % BITS));
    }

    pub(crate) fn contains(&self, row: RawHandle) -> bool {
        let word = self.0.get(row.table()).and_then(|words| words.get(row.index() / BITS));
        word.is_some_and(|word| word >> (row.index() % BITS) & 1 != 0)
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// The `(table, slot)` in the set that follows `after`'s slot, or with `None` the first.
    #[inline]
    pub(crate) fn next(&self, after: Option<RawHandle>) -> Option<(usize, usize)> {
        let (first, mut from) = after.map_or((0, 0), |row| (row.table(), row.index() + 1));
        for (table, words) in self.0.iter().enumerate().skip(first) {
            while let Some(word) = words.get(from / BITS) {
                match word >> (from % BITS) {
                    0 => from = (from + 1).next_multiple_of(BITS),
                    rest => return Some((table, from + rest.trailing_zeros() as usize)),
                }
            }
            from = 0;
        }
        None
    }
}
