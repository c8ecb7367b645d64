//! Counts what running scripts do, and says when it is too much.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64};

use parking_lot::Mutex;

use super::Outcome;
use super::stack::StackGuard;
use super::watch::Watch;
use crate::ScriptLimits;

/// rhai forgets the line of an error that can't be caught. So a script that has run out first gets
/// an ordinary error where one can be raised, and is cut off only this many operations later.
const GRACE: i64 = 64;

/// A hook and all those that its events set off may do as much as this many hooks.
const CHAIN_SHARES: i64 = 16;

/// The operations between two looks at the clock.
const LOOK_EVERY: i64 = 64;

/// Only one thread uses it at a time.
#[derive(Default)]
pub(super) struct Meter {
    allowed: AtomicI64,
    left: AtomicI64,
    left_in_chain: AtomicI64,
    is_cut: AtomicBool,
    stack: StackGuard,
    /// rhai's own count starts afresh in each call from `map` or `sort`.
    until_look: AtomicI64,
    /// Started at the first look, so that short hooks never read the clock.
    watch: Mutex<Option<Watch>>,
}

/// The count of a hook that another has interrupted.
pub(super) struct Paused {
    allowed: i64,
    left: i64,
}

impl Meter {
    pub(super) fn begin_chain(&self, operations: u32) {
        self.left_in_chain.store(i64::from(operations) * CHAIN_SHARES, Relaxed);
        self.is_cut.store(false, Relaxed);
        self.until_look.store(LOOK_EVERY, Relaxed);
        *self.watch.lock() = None;
        self.stack.begin_chain();
    }

    pub(super) fn begin(&self, operations: u32) -> Paused {
        let paused = Paused { allowed: self.allowed.load(Relaxed), left: self.left.load(Relaxed) };
        self.allowed.store(operations.into(), Relaxed);
        self.left.store(operations.into(), Relaxed);
        paused
    }

    /// Gives the operations that were used.
    pub(super) fn end(&self, paused: Paused) -> u64 {
        let used = self.allowed.load(Relaxed) - self.left.load(Relaxed);
        self.allowed.store(paused.allowed, Relaxed);
        self.left.store(paused.left, Relaxed);
        // Beginning a hook is work too, even if it is empty.
        take(&self.left_in_chain, used + 16);
        used as u64
    }

    /// Whether a further hook may interrupt. If not, those that are running fail.
    pub(super) fn admits(&self, is_too_deep: bool) -> bool {
        if is_too_deep || self.left_in_chain.load(Relaxed) < 0 {
            self.is_cut.store(true, Relaxed);
        }
        !self.is_cut()
    }

    pub(super) fn is_cut(&self) -> bool {
        self.is_cut.load(Relaxed)
    }

    pub(super) fn spend(&self, operations: usize) -> Outcome<()> {
        match take(&self.left, operations as i64) {
            0.. => Ok(()),
            _ => Err(self.exhausted().into()),
        }
    }

    /// Counts one of rhai's operations, and gives any reason to stop.
    pub(super) fn tick(&self, limits: &ScriptLimits) -> Option<String> {
        if take(&self.left, 1) < -GRACE {
            Some(self.exhausted())
        } else if self.stack.is_nearly_full() {
            Some("calls and expressions nest too deeply".to_owned())
        } else if take(&self.until_look, 1) <= 0 {
            let reason = self.watch.lock().get_or_insert_with(Watch::start).look(limits);
            // `sort` goes on after a failed comparison, so the next operation must fail too.
            self.until_look.store(if reason.is_some() { 0 } else { LOOK_EVERY }, Relaxed);
            reason
        } else {
            None
        }
    }

    fn exhausted(&self) -> String {
        let allowed = self.allowed.load(Relaxed);
        format!("it took more than {allowed} operations: is there an endless loop?")
    }
}

/// Gives what is left.
fn take(counter: &AtomicI64, amount: i64) -> i64 {
    let left = counter.load(Relaxed) - amount;
    counter.store(left, Relaxed);
    left
}
