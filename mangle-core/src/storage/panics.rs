//! Tidying up when a destructor panics.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Calls `destroy` until it returns, so that a destructor that panics doesn't leak the values after
/// it. Returns the first such panic.
pub(crate) fn despite_panics(mut destroy: impl FnMut()) -> std::thread::Result<()> {
    let mut outcome = Ok(());
    while let failed @ Err(_) = catch_unwind(AssertUnwindSafe(&mut destroy)) {
        outcome = outcome.and(failed);
    }
    outcome
}

/// For a `Drop`: passes a panic on, unless one is already under way.
pub(crate) fn resume_if_first(outcome: std::thread::Result<()>) {
    if let Err(panic) = outcome
        && !std::thread::panicking()
    {
        resume_unwind(panic);
    }
}
