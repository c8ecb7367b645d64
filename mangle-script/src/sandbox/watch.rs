//! Time and memory, which a count of operations doesn't bound: one can make a whole array.

use std::time::Duration;

use mangle_core::host::{Instant, memory_in_use};

use crate::ScriptLimits;

/// Asking for the memory takes a system call, which most hooks are over too soon to pay for.
const MEASURE_EVERY: Duration = Duration::from_millis(2);

pub(super) struct Watch {
    began: Instant,
    measured: Instant,
    /// The least that the process has had.
    least: usize,
    grown: usize,
}

impl Watch {
    pub(super) fn start() -> Self {
        let now = Instant::now();
        Self { began: now, measured: now, least: usize::MAX, grown: 0 }
    }

    /// Gives any reason to stop.
    pub(super) fn look(
        &mut self,
        &ScriptLimits { time, memory, .. }: &ScriptLimits,
    ) -> Option<String> {
        let now = Instant::now();
        if now - self.measured > MEASURE_EVERY {
            let bytes = memory_in_use().unwrap_or(0) as usize;
            (self.measured, self.least) = (now, self.least.min(bytes));
            self.grown = self.grown.max(bytes - self.least);
        }
        if now - self.began > time {
            Some(format!("it ran for more than {time:?}"))
        } else {
            (self.grown > memory).then(|| format!("it took more than {memory} bytes of memory"))
        }
    }
}
