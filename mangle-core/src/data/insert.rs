//! Adds a batch of rows that may hold each other's handles, as a scene's rows do.

use std::any::Any;

use crate::handle::AnyHandle;
use crate::run::state::State;

/// Returns a function that, given a table, predicts the handle of its next new row. Each call
/// assumes that the rows of earlier calls come first. No row is added.
pub(super) fn predict_handles(state: &mut State) -> impl FnMut(usize) -> AnyHandle {
    let mut counts = vec![0; state.tables.len()];
    move |table| {
        let handle = state.tables[table].slots.get_mut().predict(counts[table]);
        counts[table] += 1;
        state.any_handle(handle)
    }
}

/// Drops the `old` rows, and adds `rows`, which are in the order that their handles were predicted.
/// `links` are `(child, parent)` pairs. All rows exist and are linked before the first `Added`. A
/// receiver's error is deferred, as in `Registry::add`.
pub(super) fn replace_rows(
    state: &mut State,
    old: &[AnyHandle],
    rows: Vec<(AnyHandle, Box<dyn Any>)>,
    links: &[(AnyHandle, AnyHandle)],
) {
    state.reset_scratch();
    state.leftovers.mark();
    let handles: Vec<_> = rows.iter().map(|(handle, _)| handle.raw).collect();
    for &predicted in &handles {
        let claimed = state.tables[predicted.table()].claim_queued();
        assert_eq!(claimed, predicted, "nothing was added since the handles were predicted");
    }
    // Backwards, so that few rows have to move into the gaps.
    old.iter().rev().for_each(|&row| _ = state.drop_deferred(row));
    state.flush_deferring_error();

    for (handle, value) in rows {
        state.tables[handle.raw.table()].push_boxed(handle.raw, value);
    }
    for &(child, parent) in links {
        // This fails if the parent was dropped with the old rows.
        if state.set_parent(child.raw, parent.raw).is_err() {
            state.drop_deferred(child);
        }
    }
    for handle in handles {
        let outcome = state.emit_added(handle);
        state.leftovers.defer_error(outcome);
    }
    state.flush_deferring_error();
}
