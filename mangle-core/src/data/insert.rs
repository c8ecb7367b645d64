//! Adds rows that point at each other.

use std::any::Any;

use crate::handle::AnyHandle;
use crate::run::state::State;

/// Tells the handles that new rows will get, and changes nothing.
pub(crate) struct Foresight<'a> {
    state: &'a mut State,
    earlier: Vec<usize>,
}

impl Foresight<'_> {
    /// That of one more row in this table.
    pub(crate) fn next(&mut self, table: usize) -> AnyHandle {
        let handle = self.state.tables[table].slots.get_mut().predict(self.earlier[table]);
        self.earlier[table] += 1;
        self.state.any_handle(handle)
    }
}

impl State {
    pub(crate) fn foresee(&mut self) -> Foresight<'_> {
        Foresight { earlier: vec![0; self.tables.len()], state: self }
    }

    /// Drops the `old` rows, and then adds the new ones under the handles that were foreseen for
    /// them, in that order. `links` are children with their parents. All are there and linked
    /// before the first hears `Added`. A receiver's error is held, as in `add`.
    pub(crate) fn add_together(
        &mut self,
        old: &[AnyHandle],
        rows: Vec<(AnyHandle, Box<dyn Any>)>,
        links: &[(AnyHandle, AnyHandle)],
    ) {
        self.reset_scratch();
        self.leftovers.mark();
        let handles: Vec<_> = rows.iter().map(|(handle, _)| handle.raw).collect();
        for &foreseen in &handles {
            let claimed = self.tables[foreseen.table()].claim_queued();
            assert_eq!(claimed, foreseen, "nothing was added since the handles were foreseen");
        }
        // From the end, so that few rows have to move into the gaps.
        old.iter().rev().for_each(|&row| _ = self.drop_deferred(row));
        self.flush_deferring_error();

        for (handle, value) in rows {
            self.tables[handle.raw.table()].push_boxed(handle.raw, value);
            self.note_growth(handle.raw.table());
        }
        for &(child, parent) in links {
            // The parent went with the old rows.
            if self.set_parent(child.raw, parent.raw).is_err() {
                self.drop_deferred(child);
            }
        }
        for handle in handles {
            let outcome = self.emit_added(handle);
            self.leftovers.defer_error(outcome);
        }
        self.flush_deferring_error();
    }
}
