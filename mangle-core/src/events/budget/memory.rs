//! Measures how much the process grows during a chain. Only the operating system can tell, since
//! the registry can't see the heap memory that an event or a row owns.

use std::time::Duration;

use crate::host::{Instant, memory_in_use};

/// The time between measurements. They are slow, and memory grows by only about 100 MB in this
/// time.
const INTERVAL: Duration = Duration::from_millis(10);
const CALLS_PER_CLOCK_READING: u8 = 8;

#[derive(Default)]
pub(super) struct MemoryWatch {
    calls: u8,
    last_measured: Option<Instant>,
    /// The first measurement, in bytes.
    baseline: Option<u64>,
}

impl MemoryWatch {
    /// The growth in bytes since the first measurement, or `None` if no measurement is due.
    pub(super) fn growth(&mut self) -> Option<u64> {
        self.calls = (self.calls + 1) % CALLS_PER_CLOCK_READING;
        if self.calls != 0 {
            return None;
        }
        let now = Instant::now();
        if now - *self.last_measured.get_or_insert(now) < INTERVAL {
            return None;
        }
        self.last_measured = Some(now);
        let resident = memory_in_use()?;
        Some(resident.saturating_sub(*self.baseline.get_or_insert(resident)))
    }
}
