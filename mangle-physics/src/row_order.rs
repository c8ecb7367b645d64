//! An order of rows that doesn't depend on how the schema lists their types.

use mangle_core::Shape;
use mangle_core::prelude::*;

use crate::row_index::type_and_slot;

/// Orders rows by the name of their type, then by slot.
///
/// rapier's results depend on the order in which it is told things. Handles and walks follow the
/// schema's list of types, which may differ in the build that loads a save.
#[derive(Default)]
pub(crate) struct RowOrder {
    /// Table numbers, sorted by type name.
    tables: Vec<usize>,
    /// Each table's index in `tables`.
    places: Vec<u32>,
}

impl RowOrder {
    pub(crate) fn new(types: impl Iterator<Item = &'static Shape>) -> Self {
        let names: Vec<_> = types.map(Shape::to_string).collect();
        let mut tables: Vec<_> = (0..names.len()).collect();
        tables.sort_by_key(|&table| &names[table]);
        let mut places = vec![0; tables.len()];
        (0..).zip(&tables).for_each(|(place, &table)| places[table] = place);
        Self { tables, places }
    }

    pub(crate) fn tables(&self) -> &[usize] {
        &self.tables
    }

    /// A key for a stable sort of what a walk found. Within one type, a load keeps the walk's order.
    #[inline]
    pub(crate) fn of_type(&self, row: AnyHandle) -> u32 {
        self.places.get(type_and_slot(row).0).copied().unwrap_or(u32::MAX)
    }

    /// A key for a row, which may be gone. The default handle has no type, and comes first.
    #[inline]
    pub(crate) fn of_row(&self, row: AnyHandle) -> u64 {
        match type_and_slot(row).1 as u32 {
            u32::MAX => 0,
            slot => u64::from(self.of_type(row)) << u32::BITS | u64::from(slot + 1),
        }
    }
}
