//! From a row to a number, in two loads.

use mangle_core::prelude::*;

use crate::row_order::RowOrder;

/// Goes by rank, so a number may be that of an earlier row in the same slot.
#[derive(Clone, Default)]
pub(crate) struct RowIndex {
    types: Vec<Numbers>,
}

#[derive(Clone, Default)]
struct Numbers {
    /// Some row of the type, which may be gone.
    sample: AnyHandle,
    by_slot: Vec<u32>,
}

const NONE: u32 = u32::MAX;

#[inline(always)]
pub(crate) fn type_and_slot(row: AnyHandle) -> (usize, usize) {
    let rank = row.rank();
    ((rank >> u32::BITS) as usize, rank as u32 as usize)
}

impl RowIndex {
    /// A vacant slot gives a number beyond the end of any list, which spares a second test.
    #[inline(always)]
    pub(crate) fn get(&self, row: AnyHandle) -> Option<usize> {
        let (of_type, slot) = type_and_slot(row);
        Some(*self.types.get(of_type)?.by_slot.get(slot)? as usize)
    }

    /// The row must be there: a dead handle's slot may be anything.
    pub(crate) fn insert(&mut self, row: AnyHandle, number: usize) {
        let (of_type, slot) = type_and_slot(row);
        if self.types.len() <= of_type {
            self.types.resize_with(of_type + 1, Numbers::default);
        }
        let numbers = &mut self.types[of_type];
        if numbers.by_slot.len() <= slot {
            numbers.by_slot.resize(slot + 1, NONE);
        }
        (numbers.sample, numbers.by_slot[slot]) = (row, number as u32);
    }

    /// Does nothing if the slot has since been given another number.
    pub(crate) fn remove(&mut self, row: AnyHandle, number: usize) {
        if self.get(row) == Some(number) {
            let (of_type, slot) = type_and_slot(row);
            self.types[of_type].by_slot[slot] = NONE;
        }
    }

    /// The numbers of all rows of the types for which one row passes a test, in order.
    pub(crate) fn of_types(
        &self,
        order: &RowOrder,
        test: impl Fn(AnyHandle) -> bool,
    ) -> impl Iterator<Item = usize> {
        let types = order.tables().iter().filter_map(|&table| self.types.get(table));
        let types = types.filter(move |it| !it.by_slot.is_empty() && test(it.sample));
        types.flat_map(|it| &it.by_slot).filter(|&&it| it != NONE).map(|&it| it as usize)
    }
}
