//! A counter that changes whenever fields may have been written, so that plugins can cache results.

use std::cell::Cell;

use super::panics::on_drop;

/// A mutable borrow only sets a flag, which costs one store. `read` folds the flag into the count.
#[derive(Default)]
pub(crate) struct Revision {
    is_touched: Cell<bool>,
    count: Cell<u64>,
}

impl Revision {
    #[inline(always)]
    pub(crate) fn touch(&self) {
        self.is_touched.set(true);
    }

    /// Touches after systems have run, since they write directly and may call `read` meanwhile.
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
