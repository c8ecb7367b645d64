//! Tells an endless chain from a long one, by how much work it has done. In a *chain*, each post or
//! append is made by a receiver of the one before.
//!
//! Work is measured in bytes, so that one limit bounds both memory and time. A row's or an event's
//! *weight* is its estimated bytes: see `storage/weight.rs`.

mod memory;

use std::cell::Cell;

use self::memory::MemoryWatch;
use super::builtin::DEFAULT_CHAIN_LIMIT;
use crate::api::any_registry::AnyRegistry;
use crate::run::state::State;
use crate::storage::weight::weight;

/// Below this depth, a chain of posts isn't checked at all, and a chain of appends in a flush is
/// charged only for its appends.
pub(crate) const SHORT_CHAIN_DEPTH: u8 = 8;

/// On top of the limit, a chain may spend this many times the weight of the rows it didn't append.
const ALLOWANCE_PER_ROW: u64 = 4;

/// A chain deeper than this is also stopped if the process grows too much.
const MEMORY_WATCH_DEPTH: u8 = 128;
/// The process may grow by this many times the limit.
const GROWTH_PER_LIMIT: u64 = 4;
/// The growth that is allowed under any limit, since other threads allocate too.
const MIN_GROWTH: u64 = 1 << 28;

pub(crate) struct Budget {
    limit: u64,
    /// The cost of all work so far, except for appends, which a [`ChainCost`] reads from the queue.
    work: Cell<u64>,
}

impl Default for Budget {
    fn default() -> Self {
        Self { limit: DEFAULT_CHAIN_LIMIT, work: Cell::new(0) }
    }
}

impl Budget {
    #[inline]
    pub(crate) fn charge(&self, cost: u64) {
        self.work.set(self.work.get().wrapping_add(cost));
    }

    /// Charges for an event or a closure that is stored for later, as if it owned heap memory.
    #[inline]
    pub(crate) fn charge_for<T>(&self, _value: &T) {
        self.charge(weight(size_of::<T>(), true).into());
    }
}

/// Adds up the cost of one chain. It keeps an index into the queue of appends and drops, so it must
/// not be used after that queue has been cleared.
pub(crate) struct ChainCost {
    /// The end of the queue at the last update.
    queue_mark: usize,
    /// `Budget::work` at the last update.
    work_mark: u64,
    appended: u64,
    worked: u64,
    /// The extra cost allowed beyond the limit. Computed lazily, because it visits every table.
    allowance: Option<u64>,
    memory: MemoryWatch,
}

impl ChainCost {
    #[inline]
    pub(crate) fn start(state: &State) -> Self {
        let (queue_mark, work_mark) = (state.queue.end(), state.events.budget.work.get());
        let memory = MemoryWatch::default();
        Self { queue_mark, work_mark, appended: 0, worked: 0, allowance: None, memory }
    }

    /// Ignores the appends and all other work since the last update.
    pub(crate) fn skip_all(&mut self, state: &State) {
        self.queue_mark = state.queue.end();
        self.skip_work(state);
    }

    /// Ignores the work since the last update, except for appends.
    pub(crate) fn skip_work(&mut self, state: &State) {
        self.work_mark = state.events.budget.work.get();
    }

    /// Adds all work since the last update. Returns the table of the last append in that work.
    pub(crate) fn update(&mut self, state: &State) -> Option<usize> {
        let mut last = None;
        state.queue.each_append_from(self.queue_mark, |row| {
            self.appended += u64::from(state.tables[row.table()].weight);
            last = Some(row.table());
        });
        self.worked += state.events.budget.work.get().wrapping_sub(self.work_mark);
        self.skip_all(state);
        last
    }

    /// Whether the chain, which is `depth` deep so far, has exceeded the limit and its allowance.
    pub(crate) fn is_exhausted(&mut self, state: &State, depth: u8) -> bool {
        let limit = state.events.budget.limit;
        let most_growth = limit.saturating_mul(GROWTH_PER_LIMIT).max(MIN_GROWTH);
        let growth = if depth > MEMORY_WATCH_DEPTH { self.memory.growth() } else { None };
        let excess_growth = growth.and_then(|growth| growth.checked_sub(most_growth));
        let excess_work = (self.appended + self.worked).checked_sub(limit);
        let Some(excess) = excess_work.max(excess_growth) else { return false };
        let allowance = || state.weight_of_rows().saturating_sub(self.appended) * ALLOWANCE_PER_ROW;
        excess > *self.allowance.get_or_insert_with(allowance)
    }
}

impl State {
    /// The total weight of all rows, including those queued for appending.
    fn weight_of_rows(&self) -> u64 {
        let of_tables = self.tables.iter().map(|it| it.len() as u64 * u64::from(it.weight));
        let mut weight = of_tables.sum();
        self.queue.each_append_from(self.queue.start(), |row| {
            weight += u64::from(self.tables[row.table()].weight);
        });
        weight
    }
}

impl AnyRegistry {
    /// Sets how much work, in bytes, a chain of posts or of appends may do before it is stopped as
    /// endless. See [`DEFAULT_CHAIN_LIMIT`] for how work is counted.
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// struct Echo;
    ///
    /// #[system]
    /// fn echo(#[event] _: &Echo, mut cx: Context<Game>) {
    ///     cx.post(Echo);
    /// }
    /// # #[derive(Schema)] #[mangle(systems(echo))] struct Game;
    /// # let mut registry = Registry::<Game>::default();
    /// registry.set_chain_limit(1 << 20);
    /// assert!(registry.emit(Echo).is_err());
    /// ```
    pub fn set_chain_limit(&mut self, bytes: u64) {
        self.state.events.budget.limit = bytes;
    }
}
