//! Cleanup that happens despite a panic.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Calls `destroy` until it returns without panicking, so that one panicking destructor doesn't
/// leak the remaining values. Returns the first panic.
pub(crate) fn retry_on_panic(mut destroy: impl FnMut()) -> std::thread::Result<()> {
    let mut outcome = Ok(());
    while let failed @ Err(_) = catch_unwind(AssertUnwindSafe(&mut destroy)) {
        outcome = outcome.and(failed);
    }
    outcome
}

/// Resumes a caught panic in a `Drop` impl, unless the thread is unwinding, where that would abort.
pub(crate) fn resume_unless_panicking(outcome: std::thread::Result<()>) {
    if let Err(panic) = outcome
        && !std::thread::panicking()
    {
        resume_unwind(panic);
    }
}

/// A guard that calls `clean_up` when it is dropped, even by a panic.
#[inline(always)]
pub(crate) fn on_drop(clean_up: impl FnMut()) -> impl Drop {
    struct Guard<F: FnMut()>(F);
    impl<F: FnMut()> Drop for Guard<F> {
        #[inline(always)]
        fn drop(&mut self) {
            (self.0)();
        }
    }
    Guard(clean_up)
}
