//! A counter that changes whenever fields may have been written, so that plugins can cache results.

use std::cell::Cell;

use super::panics::on_drop;

/// The counter. `touch` only sets a flag, which costs one store, and `read` adds it to the count.
#[derive(Default)]
pub(crate) struct Revision {
    is_touched: Cell<bool>,
    count: Cell<u64>,
}

impl Revision {
    /// Records that fields may have been written.
    #[inline(always)]
    pub(crate) fn touch(&self) {
        self.is_touched.set(true);
    }

    /// Returns a guard that calls `touch` when dropped. Hold it while systems run: they write
    /// fields without calling `touch`, and a `read` in the meantime clears the flag.
    #[inline(always)]
    pub(crate) fn touch_on_drop(&self) -> impl Drop {
        on_drop(|| self.touch())
    }

    #[inline]
    pub(crate) fn read(&self) -> u64 {
        self.count.set(self.count.get() + u64::from(self.is_touched.take()));
        self.count.get()
    }
}
