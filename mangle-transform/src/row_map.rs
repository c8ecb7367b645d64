//! A map from rows that needs no hashing, and is cleared in time proportional to its length.

use mangle_core::AnyHandle;

/// A sparse set. Rows with the same [`rank`](AnyHandle::rank) replace each other.
pub(crate) struct RowMap<V> {
    /// By the two halves of a rank, an index into `entries`. It counts only if that entry agrees.
    indices: Vec<Vec<u32>>,
    entries: Vec<(AnyHandle, V)>,
}

impl<V> Default for RowMap<V> {
    fn default() -> Self {
        Self { indices: Vec::new(), entries: Vec::new() }
    }
}

#[inline(always)]
fn halves(row: AnyHandle) -> (usize, usize) {
    ((row.rank() >> u32::BITS) as usize, row.rank() as u32 as usize)
}

impl<V> RowMap<V> {
    #[inline]
    fn index(&self, row: AnyHandle) -> Option<usize> {
        let (table, slot) = halves(row);
        let index = *self.indices.get(table)?.get(slot)? as usize;
        (self.entries.get(index)?.0 == row).then_some(index)
    }

    #[inline]
    pub(crate) fn get(&self, row: AnyHandle) -> Option<&V> {
        self.index(row).map(|index| &self.entries[index].1)
    }

    pub(crate) fn get_mut(&mut self, row: AnyHandle) -> Option<&mut V> {
        self.index(row).map(|index| &mut self.entries[index].1)
    }

    /// The row must be there or queued, since the map grows to its rank. Returns whether it is new.
    #[inline]
    pub(crate) fn insert(&mut self, row: AnyHandle, value: V) -> bool {
        if let Some(old) = self.get_mut(row) {
            *old = value;
            return false;
        }
        let (table, slot) = halves(row);
        *grown_to(grown_to(&mut self.indices, table), slot) = self.entries.len() as u32;
        self.entries.push((row, value));
        true
    }

    /// Returns whether the row was in it.
    pub(crate) fn remove(&mut self, row: AnyHandle) -> bool {
        let Some(index) = self.index(row) else { return false };
        self.entries.swap_remove(index);
        if let Some(&(moved, _)) = self.entries.get(index) {
            let (table, slot) = halves(moved);
            let moved_index = &mut self.indices[table][slot];
            if *moved_index as usize == self.entries.len() {
                *moved_index = index as u32;
            }
        }
        true
    }

    pub(crate) fn clear(&mut self) {
        self.entries.clear();
    }
}

#[inline]
pub(crate) fn grown_to<T: Default>(list: &mut Vec<T>, index: usize) -> &mut T {
    if list.len() <= index {
        list.resize_with(index + 1, T::default);
    }
    &mut list[index]
}
