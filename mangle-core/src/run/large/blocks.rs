//! Runs a job's members on a range of rows, in a given way.
//!
//! All the members run on one block of rows and then on the next, so that the block stays in the
//! cache. No member accesses another row or writes extra data, so the result is that of running the
//! members in turn.
#![expect(unsafe_code, reason = "calls systems' loops, and shares rows between threads")]

use std::ops::Range;

use super::member::Member;
#[cfg(feature = "parallel")]
use super::way::THREADS;
use super::way::{self, Way};
use crate::host::Instant;
use crate::run::call::Call;
use crate::run::dispatch::{Dispatcher, infallible};
use crate::run::lanes::ABSENT;
use crate::run::lanes::bound_loop::BoundLoop;
#[cfg(feature = "parallel")]
use crate::run::threads::{self, Grain};

/// The rows in a block: few enough to stay in the first-level cache.
const BLOCK_ROWS: usize = 512;

/// A table with more rows than this is read from main memory. Shorter blocks then let the processor
/// prefetch the next block during the current one.
const CACHED_ROWS: usize = 1 << 17;
const UNCACHED_BLOCK_ROWS: usize = 128;

/// One run of a job.
pub(super) struct Run<'a> {
    pub(super) dispatcher: Dispatcher<'a>,
    pub(super) table: usize,
    pub(super) members: &'a [Member],
    /// Bit set of the members that run.
    pub(super) steps: u64,
    pub(super) is_timed: bool,
    /// Whether any work is queued. Only the calling thread may ask the queue.
    pub(super) has_queued: bool,
}

impl Run<'_> {
    #[inline(always)]
    pub(super) fn rows(&self, call: &Call<'_>, way: Way, rows: Range<usize>) {
        if let ([only], 0, false) = (self.members, way, self.is_timed) {
            return infallible(self.dispatcher.run_table(call, only.step.system, self.table, rows));
        }
        #[cfg(feature = "parallel")]
        if way & THREADS != 0 && !rows.is_empty() {
            let is_parallel = self.members[0].step.system.mode.is_parallel;
            let grain = if is_parallel && way == THREADS { Grain::FINE } else { Grain::COARSE };
            // SAFETY: each chunk has its own rows. `THREADS` is set only if the parameters are
            // `Threaded` or have `Traits::is_sync`, and no outer system is paused.
            return unsafe {
                threads::split(call, rows, grain, &|call, rows| self.blocks(call, way, rows))
            };
        }
        self.blocks(call, way, rows);
    }

    fn blocks(&self, call: &Call<'_>, way: Way, rows: Range<usize>) {
        let state = self.dispatcher.state;
        let block = match state.tables[self.table].len() {
            _ if !self.needs_blocks(way) => usize::MAX,
            ..=CACHED_ROWS => BLOCK_ROWS,
            _ => UNCACHED_BLOCK_ROWS,
        };
        // Only one thread may use the timers, and its time is close to that of the whole run.
        let mut lap = (self.is_timed && call.is_on_calling_thread()).then(Instant::now);
        let mut start = rows.start;
        while start < rows.end {
            let end = rows.end.min(start.saturating_add(block));
            let mut left = self.steps;
            for (index, member) in self.members.iter().enumerate() {
                if member.bit & left == 0 {
                    continue;
                }
                if let (Some(dense), 0, None) = (member.dense, way & member.options, lap) {
                    // SAFETY: `State::new` checked the plan's types, and nothing is borrowed.
                    // `Member::new` checked the binding, and picked a copy for this processor.
                    infallible(unsafe { dense(call, &[self.table as u16], start, end) });
                    continue;
                }
                let (set, lanes) = self.pick(member, way);
                let members = self.members[index..].iter().filter(|it| it.bit & set != 0);
                let members = members.take(set.count_ones() as usize);
                self.block(call, members.clone(), lanes, start..end);
                if let Some(lap) = &mut lap {
                    let before = std::mem::replace(lap, Instant::now());
                    let share = (*lap - before) / set.count_ones();
                    members.for_each(|member| state.timers.add(member.step, share));
                }
                left &= !set;
            }
            start = end;
        }
    }

    /// One loop gains nothing from blocks, unless it takes `Live`: a row that is queued for dropping
    /// then takes only its own block out of lanes.
    fn needs_blocks(&self, way: Way) -> bool {
        self.members.iter().find(|member| member.bit & self.steps != 0).is_some_and(|first| {
            let (set, lanes) = self.pick(first, way);
            set != self.steps || lanes.is_some_and(BoundLoop::needs_live_rows)
        })
    }

    /// The set of members that run together when this member's turn comes, and their lane loop.
    #[inline(always)]
    fn pick<'m>(&self, member: &'m Member, way: Way) -> (u64, Option<&'m BoundLoop>) {
        match (member.fusion, &member.fused, member.bit) {
            (Ok(set), Some(fused), _) if way & way::fusion(set) != 0 && set & !self.steps == 0 => {
                (set, Some(fused))
            }
            (_, _, bit) => (bit, member.lanes.as_deref().ok().filter(|_| way as u64 & bit != 0)),
        }
    }

    /// Runs the members of one loop on a block. Rows that the lane loop leaves run one by one.
    #[inline(always)]
    fn block<'m>(
        &self,
        call: &Call<'_>,
        members: impl Iterator<Item = &'m Member>,
        lanes: Option<&BoundLoop>,
        rows: Range<usize>,
    ) {
        let (dispatcher, table) = (self.dispatcher, self.table);
        // SAFETY: `own_loop` and `fuse` bound the loop to this table, by a plan that `is_like` its
        // own. The rows exist, and nothing is borrowed while a dispatcher exists.
        let run = |lanes: &BoundLoop| unsafe {
            lanes.run(call, &dispatcher.state.tables[table], rows.clone(), self.has_queued)
        };
        let left = lanes.filter(|_| ABSENT.is_none()).map_or(rows.start, run)..rows.end;
        for system in members.map(|member| member.step.system) {
            if !left.is_empty() {
                infallible(dispatcher.run_rows(call, system, table, left.clone()));
            }
            infallible(dispatcher.run_parts(call, system, table, rows.clone()));
        }
    }
}
