//! The steps of a job, each with the loops that fit the job's table.

use super::way::{self, Way};
use crate::run::kernel::OnTables;
use crate::run::lanes::ABSENT;
use crate::run::lanes::bound_loop::BoundLoop;
use crate::run::lanes::fusion::Fusion;
use crate::run::lanes::plan::LanePlan;
use crate::run::reason::Reason;
use crate::run::schedule::Step;
use crate::run::state::State;

/// A step that matches the table's rows or their parts.
pub(super) struct Member {
    pub(super) step: &'static Step,
    /// `Step::bit`.
    pub(super) bit: u64,
    /// The options that would run the step in lanes, alone or fused.
    pub(super) options: Way,
    /// The step's dense loop, if that loop alone reaches all its matches in the table.
    pub(super) dense: Option<OnTables>,
    pub(super) lanes: Result<Box<BoundLoop>, Reason>,
    /// The set of the members that this one can be fused with, including itself.
    pub(super) fusion: Result<u64, Reason>,
    /// Only the first member of a fusion holds its loop.
    pub(super) fused: Option<Box<BoundLoop>>,
}

impl Member {
    /// The members among the steps of a group.
    pub(super) fn all_of(state: &State, steps: &'static [Step], table: usize) -> Box<[Self]> {
        let on_table =
            steps.iter().filter(|step| step.system.plan.bindings[table].leads_to_match());
        let mut members: Box<[_]> = on_table.map(|step| Self::new(state, step, table)).collect();
        if ABSENT.is_none() {
            fuse(state, steps, table, &mut members);
        }
        members
    }

    fn new(state: &State, step: &'static Step, table: usize) -> Self {
        let (binding, lanes) = (&step.system.plan.bindings[table], own_loop(state, step, table));
        let unfused = match (&lanes, step.event) {
            (Err(reason), _) => *reason,
            (_, Some(_)) => Reason::Receives,
            _ if !state.tuning.interleaves => Reason::TurnedOff,
            _ if binding.descends => Reason::AlsoParts,
            _ => Reason::NoNeighbour,
        };
        let dense =
            step.system.kernels.dense.filter(|_| !binding.descends && binding.in_options == 0);
        Self {
            step,
            bit: step.bit(),
            options: if lanes.is_ok() { step.bit().into() } else { 0 },
            dense: dense.map(|copies| copies[state.tuning.dense_index()]),
            lanes,
            fusion: Err(unfused),
            fused: None,
        }
    }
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
    let Some(stage) = state.schedule.stage_of(&steps[0]) else { return };
    while steps.len() > 1 {
        let fusion = Fusion::take(&mut steps, table, state.model);
        if fusion.set.count_ones() < 2 {
            continue;
        }
        let found = fusion.find_in(state.jobs.fusions[stage](), state.model);
        let fused =
            found.ok_or(Reason::TooManyLoops).and_then(|it| it.bind(fusion.plan, &state.tuning));
        let (set, mut fused) =
            (fused.as_ref().map(|_| fusion.set).map_err(|reason| *reason), fused.ok());
        for member in members.iter_mut().filter(|member| member.bit & fusion.set != 0) {
            (member.fusion, member.fused) = (set, fused.take().map(Box::new));
            member.options |= set.map_or(0, way::fusion);
        }
    }
}
