//! A *job*: the steps of one group on one large table.
//!
//! All the steps run on one block of rows and then on the next, so that the block stays in the
//! cache. No step accesses another row or writes extra data, so the result is that of running the
//! steps in turn.
#![expect(unsafe_code, reason = "calls lane loops, and shares rows between threads")]

use std::ops::Range;

use super::LARGE;
use super::tuner::Tuner;
use super::way::{self, FUSIONS, LANES, THREADS, Way};
use crate::host::Instant;
use crate::run::call::Call;
use crate::run::dispatch::{Dispatcher, infallible};
use crate::run::lanes::ABSENT;
use crate::run::lanes::fusion::Fusion;
use crate::run::lanes::kernel::{BoundLoop, STRIDE};
use crate::run::lanes::plan::LanePlan;
use crate::run::reason::Reason;
use crate::run::schedule::Step;
use crate::run::state::State;
#[cfg(feature = "parallel")]
use crate::run::threads::{self, Grain};
use crate::run::tuning::Choice;
use crate::run::ways::Ways;

/// The rows in a block: few enough to stay in the first-level cache.
const BLOCK_ROWS: usize = 512;

/// A table with more rows than this is read from main memory. Shorter blocks then let the processor
/// prefetch the next block during the current one.
const CACHED_ROWS: usize = 1 << 17;
const UNCACHED_BLOCK_ROWS: usize = 128;

/// A trial of a lane loop gives each way an eighth of the table, within these bounds.
const TRIAL_ROWS: [usize; 2] = [256, 16_384];

/// Leaves the tuner out of a build that has nothing to choose, such as the browser's.
const HAS_OPTIONS: bool = ABSENT.is_none() || cfg!(feature = "parallel");

pub(super) struct Job {
    /// The `Step::index` of the first step that could be a member.
    pub(super) first: usize,
    table: usize,
    /// Bit set of the members, by `Step::bit`.
    pub(super) set: u64,
    members: Box<[Member]>,
    /// The options that the tuning says to use always, and those that it leaves to the tuner.
    forced: Way,
    options: Way,
    /// Whether every member may run on threads.
    may_split: bool,
    tuner: Tuner,
    /// The steps of the last run.
    last_steps: u64,
}

/// A step that matches the table's rows or their parts.
struct Member {
    step: &'static Step,
    lanes: Result<Box<BoundLoop>, Reason>,
    /// The set of the members that this one can be fused with, including itself.
    fusion: Result<u64, Reason>,
    /// Only the first member of a fusion holds its loop.
    fused: Option<Box<BoundLoop>>,
}

impl Job {
    #[cold]
    pub(super) fn new(state: &State, steps: &'static [Step], table: usize) -> Self {
        let tuning = &state.tuning;
        let on_table =
            steps.iter().filter(|step| step.system.plan.bindings[table].leads_to_match());
        let mut members: Box<[_]> = (on_table.map(|step| {
            let lanes = own_loop(state, step, table);
            let fusion = lanes.as_ref().map_err(|reason| *reason).and(match step.event {
                Some(_) => Err(Reason::Receives),
                None if !tuning.interleaves => Err(Reason::TurnedOff),
                None if step.system.plan.bindings[table].descends => Err(Reason::AlsoParts),
                None => Err(Reason::NoNeighbour),
            });
            Member { step, lanes, fusion, fused: None }
        }))
        .collect();
        if ABSENT.is_none() {
            fuse(state, steps, table, &mut members);
        }
        let is_thread_safe =
            |member: &Member| member.step.system.info.why_not_thread_safe().is_none();
        let may_split = cfg!(feature = "parallel") && members.iter().all(is_thread_safe);

        let (mut set, mut possible) = (0, if may_split { THREADS } else { 0 });
        for Member { step, lanes, fusion, .. } in &members {
            set |= step.bit();
            possible |=
                lanes.as_ref().map_or(0, |_| step.bit().into()) | fusion.map_or(0, way::fusion);
        }
        let chosen = |wanted: Choice| {
            let all = [(tuning.lanes, LANES), (tuning.fusion, FUSIONS), (tuning.threads, THREADS)];
            possible
                & all
                    .iter()
                    .fold(0, |way, &(choice, bits)| if choice == wanted { way | bits } else { way })
        };
        let (forced, options) = (chosen(Choice::Always), chosen(Choice::IfFaster));
        let (first, tuner) = (steps[0].index, Tuner::default());
        Self { first, table, set, members, forced, options, may_split, tuner, last_steps: 0 }
    }

    /// Runs the members that are in the set `steps` on every row. With `is_timed`, adds each
    /// member's time to the registry's timers.
    pub(super) fn run(
        &mut self,
        dispatcher: Dispatcher<'_>,
        call: &Call<'_>,
        steps: u64,
        is_timed: bool,
    ) {
        let (steps, len) = (steps & self.set, dispatcher.state.tables[self.table].len());
        let (table, has_queued) = (self.table, dispatcher.state.queue.end() > 0);
        let run = Run { dispatcher, table, members: &self.members, steps, is_timed, has_queued };
        let (forced, options) = self.choices(dispatcher, len);
        let is_steady = std::mem::replace(&mut self.last_steps, steps) == steps;

        let mut start = 0;
        if HAS_OPTIONS
            && !(is_steady && self.tuner.rests(len))
            && let usable = self.usable(forced | self.tuner.best, steps)
            && let Some(option) = self.tuner.next(options & usable, len)
        {
            // Other options are tried on one thread, which is less noisy.
            let allowed = if option == THREADS { options } else { options & !THREADS };
            let slice = trial_rows(option, len, self.tuner.best & options);
            self.tuner.try_option(|way| {
                let way = forced | way & allowed;
                let rows = (if way & THREADS == 0 { slice } else { len / 2 }) / STRIDE * STRIDE;
                let began = Instant::now();
                run.rows(call, way, start..start + rows);
                start += rows;
                began.elapsed().as_secs_f32() * len as f32 / rows as f32
            });
        }
        run.rows(call, forced | self.tuner.best & options, start..len);
    }

    /// `forced` and `options`, as they are for this run.
    #[inline(always)]
    #[cfg_attr(not(feature = "parallel"), expect(unused_variables))]
    fn choices(&self, dispatcher: Dispatcher<'_>, len: usize) -> (Way, Way) {
        #[cfg(feature = "parallel")]
        if let system = self.members[0].step.system
            && (system.mode.is_parallel || dispatcher.state.workers.held_back.get())
        {
            let threads = if dispatcher.must_split(system, len) { THREADS } else { 0 };
            return (self.forced & !THREADS | threads, self.options & !THREADS);
        }
        (self.forced, self.options)
    }

    /// The options that make a difference to `way` when these steps run.
    #[inline]
    fn usable(&self, way: Way, steps: u64) -> Way {
        let fusions = self.members.iter().filter_map(|member| member.fusion.ok());
        fusions.filter(|set| set & !steps == 0).fold(Way::from(steps) | THREADS, |usable, set| {
            let hidden = if way & way::fusion(set) != 0 { set } else { 0 };
            usable & !Way::from(hidden) | way::fusion(set)
        })
    }

    /// How a member runs, unless it is `parallel` and so asks for threads itself.
    pub(super) fn ways(&self, state: &State, step: &Step) -> Ways {
        let member = self.members.iter().find(|member| member.step.index == step.index);
        let member = member.expect("the step matches the table");
        let judge = |option: Way| match () {
            _ if option & (self.forced | self.options) == 0 => Err(Reason::TurnedOff),
            _ if state.tables[self.table].len() < LARGE => Err(Reason::FewRows),
            _ if option & (self.forced | self.tuner.best) != 0 => Ok(()),
            _ if option & self.tuner.timed == 0 => Err(Reason::NotTimed),
            _ if option == THREADS && self.tuner.has_little_work => Err(Reason::LittleWork),
            _ => Err(Reason::NoFaster),
        };
        let fusion = member.fusion.and_then(|set| {
            let is_whole = self.last_steps == 0 || set & !self.last_steps == 0;
            judge(way::fusion(set)).and(if is_whole { Ok(()) } else { Err(Reason::Neighbour) })
        });
        let lanes = member.lanes.as_ref().map_err(|reason| *reason);
        let threads = match step.system.info.why_not_thread_safe() {
            _ if !cfg!(feature = "parallel") => Err(Reason::NoFeature),
            Some(reason) => Err(reason),
            None if !self.may_split => Err(Reason::Neighbour),
            None => judge(THREADS),
        };
        Ways {
            lanes: fusion.or_else(|_| lanes.and_then(|_| judge(step.bit().into()))),
            fusion,
            threads,
        }
    }
}

/// The rows that a trial runs on one thread. If the best way uses threads, they are so few that
/// the trial doesn't make the frame much longer.
fn trial_rows(option: Way, len: usize, best: Way) -> usize {
    let rows = if option == THREADS { len } else { (len / 8).clamp(TRIAL_ROWS[0], TRIAL_ROWS[1]) };
    let threads = match best & THREADS {
        #[cfg(feature = "parallel")]
        THREADS => rayon_core::current_num_threads(),
        _ => 1,
    };
    (rows.min(len / 2) / threads).max(STRIDE)
}

/// The lane loop that has this step as its only member.
fn own_loop(state: &State, step: &Step, table: usize) -> Result<Box<BoundLoop>, Reason> {
    ABSENT.map_or(Ok(()), Err)?;
    let plan_for = |table| LanePlan::EMPTY.with(step.system, table, state.model);
    let plan = plan_for(table)?;
    let mut variants = step.system.kernels.lanes.iter().flat_map(|loops| loops.variants).flatten();
    let found = variants.find(|it| plan_for(it.table.into()).is_ok_and(|its| plan.is_like(&its)));
    found.ok_or(Reason::TooManyLoops)?.bind(plan, &state.tuning).map(Box::new)
}

/// Finds the members' fusions, in the same way as the compiler did.
fn fuse(state: &State, mut steps: &[Step], table: usize, members: &mut [Member]) {
    let Some(stage) = steps[0].system.info.stage else { return };
    while steps.len() > 1 {
        let fusion = Fusion::take(&mut steps, table, state.model);
        if fusion.set.count_ones() < 2 {
            continue;
        }
        let found = fusion.find_in(state.jobs.fusions[stage as usize](), state.model);
        let fused =
            found.ok_or(Reason::TooManyLoops).and_then(|it| it.bind(fusion.plan, &state.tuning));
        let (set, mut fused) =
            (fused.as_ref().map(|_| fusion.set).map_err(|reason| *reason), fused.ok());
        for member in members.iter_mut().filter(|member| member.step.bit() & fusion.set != 0) {
            (member.fusion, member.fused) = (set, fused.take().map(Box::new));
        }
    }
}

/// One run of a job.
struct Run<'a> {
    dispatcher: Dispatcher<'a>,
    table: usize,
    members: &'a [Member],
    /// Bit set of the members that run.
    steps: u64,
    is_timed: bool,
    /// Whether any work is queued. Only the calling thread may ask the queue.
    has_queued: bool,
}

impl Run<'_> {
    #[inline(always)]
    fn rows(&self, call: &Call<'_>, way: Way, rows: Range<usize>) {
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
        let first = self.members.iter().find(|member| member.step.bit() & self.steps != 0);
        let block = match state.tables[self.table].len() {
            // One loop gains nothing from blocks, unless it takes `Live`: a row that is queued for
            // dropping then takes only its own block out of lanes.
            _ if first.is_some_and(|first| {
                matches!(self.pick(first, way),
                (set, lanes) if set == self.steps && !lanes.is_some_and(BoundLoop::needs_live_rows))
            }) =>
            {
                usize::MAX
            }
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
                if member.step.bit() & left == 0 {
                    continue;
                }
                let (set, lanes) = self.pick(member, way);
                let members = self.members[index..].iter().filter(|it| it.step.bit() & set != 0);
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

    /// The set of members that run together when this member's turn comes, and their lane loop.
    #[inline(always)]
    fn pick<'m>(&self, member: &'m Member, way: Way) -> (u64, Option<&'m BoundLoop>) {
        match (member.fusion, &member.fused, member.step.bit()) {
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
