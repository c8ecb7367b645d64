//! A *job*: the steps of one group on one large table, and the choice of their way.

use super::LARGE;
use super::blocks::Run;
use super::member::Member;
use super::tuner::Tuner;
use super::way::{self, FUSIONS, LANES, THREADS, Way};
use crate::host::Instant;
use crate::run::call::Call;
use crate::run::dispatch::Dispatcher;
use crate::run::lanes::{ABSENT, STRIDE};
use crate::run::reason::Reason;
use crate::run::schedule::Step;
use crate::run::state::State;
use crate::run::tuning::Choice;
use crate::run::ways::Ways;

/// A trial of a lane loop gives each way an eighth of the table, within these bounds.
const TRIAL_ROWS: [usize; 2] = [256, 16_384];

/// Whether the build has anything to choose. A debug build stays on one thread, in one order.
const HAS_OPTIONS: bool =
    ABSENT.is_none() || cfg!(all(feature = "parallel", not(debug_assertions)));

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

impl Job {
    #[cold]
    pub(super) fn new(state: &State, steps: &'static [Step], table: usize) -> Self {
        let tuning = &state.tuning;
        let members = Member::all_of(state, steps, table);
        let is_thread_safe =
            |member: &Member| member.step.system.info.why_not_thread_safe().is_none();
        let may_split = cfg!(feature = "parallel") && members.iter().all(is_thread_safe);

        let (mut set, mut possible) = (0, if may_split { THREADS } else { 0 });
        for member in &members {
            (set, possible) = (set | member.bit, possible | member.options);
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
            _ if option & self.forced == 0 && !HAS_OPTIONS => Err(Reason::DebugBuild),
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
