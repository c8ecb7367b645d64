//! Counts the times that fields may have been written, so that a plugin can cache what it has
//! worked out from them.

use std::cell::Cell;

/// A loan only sets a flag, which is one store in a loop of look-ups. Reading turns it into a count.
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

    /// For running systems, which write without a loan and may read the revision in between.
    #[inline(always)]
    pub(crate) fn touch_on_drop(&self) -> impl Drop {
        struct Guard<'a>(&'a Revision);
        impl Drop for Guard<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                self.0.touch();
            }
        }
        Guard(self)
    }

    #[inline]
    pub(crate) fn read(&self) -> u64 {
        self.count.set(self.count.get() + u64::from(self.is_touched.take()));
        self.count.get()
    }
}
