//! Measures how much the process grows during a chain. Only the operating system can tell, since
//! the registry can't see the heap memory that an event or a row owns.

use std::time::{Duration, Instant};

/// Other platforms measure nothing. In a browser, `Instant::now` would also panic.
const IS_SUPPORTED: bool = cfg!(all(target_os = "linux", not(miri)));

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
        if !IS_SUPPORTED || self.calls != 0 {
            return None;
        }
        let now = Instant::now();
        if now - *self.last_measured.get_or_insert(now) < INTERVAL {
            return None;
        }
        self.last_measured = Some(now);
        let resident = resident_bytes()?;
        Some(resident.saturating_sub(*self.baseline.get_or_insert(resident)))
    }
}

fn resident_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}
