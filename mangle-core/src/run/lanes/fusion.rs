//! Fusion: one lane loop for several neighbouring systems, whose shared fields stay in registers.

use std::marker::PhantomData;

use super::ABSENT;
use super::bound_loop::{Block, LaneLoop};
use super::kernel::StaticPlan;
use super::plan::{LanePlan, MAX_MEMBERS};
use super::shared::WithShared;
use crate::api::schema::Schema;
use crate::run::bound_system::BoundSystem;
use crate::run::constants::HasSchedule;
use crate::run::schedule::Step;
use crate::run::stage::Stage;
use crate::schema::declaration::Model;

/// The most fused loops in a stage. Each adds to the compile time.
const MAX_FUSIONS: usize = 16;

/// Bounds the search, so that a huge schema stays within the compiler's const-evaluation limit.
/// Looking at a step costs 1, and planning it as a member `MEMBER_COST`.
const MAX_COST: usize = 200_000;
const MEMBER_COST: usize = 100;

/// Steps of one group that fit one loop over a table.
#[derive(Clone, Copy)]
pub(crate) struct Fusion {
    /// The `Step::group` of the members.
    group: usize,
    /// Bit set of the members, by `Step::bit`. The steps between them skip the table.
    pub(crate) set: u64,
    table: usize,
    systems: [Option<&'static BoundSystem>; MAX_MEMBERS],
    pub(crate) plan: LanePlan,
}

impl Fusion {
    /// Takes the steps of the next fusion for a table off the front of a group's steps. The fusion
    /// may have a single member, or none.
    pub(crate) const fn take(steps: &mut &[Step], table: usize, model: &Model) -> Self {
        let mut this = Self {
            group: steps[0].group,
            set: 0,
            table,
            systems: [None; _],
            plan: LanePlan::EMPTY,
        };
        while let [step, rest @ ..] = *steps {
            if step.system.plan.bindings[table].leads_to_match() && !this.add(step, model) {
                if this.set == 0 {
                    *steps = rest;
                }
                break;
            }
            *steps = rest;
        }
        this
    }

    /// Adds a step, unless it doesn't fit or shares no column with the members.
    const fn add(&mut self, step: &Step, model: &Model) -> bool {
        let system = step.system;
        if system.kernels.lanes.is_none() || system.plan.bindings[self.table].descends {
            return false;
        }
        let Ok(plan) = self.plan.with(system, self.table, model) else { return false };
        if self.set != 0 && !plan.last_uses_any_of(self.plan.column_count) {
            return false;
        }
        self.systems[self.plan.member_count] = Some(system);
        (self.set, self.plan) = (self.set | step.bit(), plan);
        true
    }

    const fn is_like(&self, other: &Self) -> bool {
        self.group == other.group && self.set == other.set && self.plan.is_like(&other.plan)
    }

    /// The compiled loop that fits this fusion.
    pub(crate) fn find_in<'a>(&self, loops: &'a StageLoops, model: &Model) -> Option<&'a LaneLoop> {
        loops.iter().flatten().find_map(|FusedLoop { group, set, lanes }| {
            let plan = || LanePlan::of(&self.systems, lanes.table.into(), model);
            ((*group, *set) == (self.group, self.set) && self.plan.is_like(&plan()))
                .then_some(lanes)
        })
    }
}

/// The different fusions of a stage.
const fn fusions_of(mut steps: &[Step], model: &Model) -> [Option<Fusion>; MAX_FUSIONS] {
    let (mut found, mut len, mut cost) = ([None; MAX_FUSIONS], 0, 0);
    while let [first, ..] = steps {
        let group;
        (group, steps) = steps.split_at(first.group_len);
        count!(table in 0, if group.len() > 1 { model.tables.len() } else { 0 } => {
            let mut left = group;
            cost += group.len();
            while left.len() > 1 {
                let fusion = Fusion::take(&mut left, table, model);
                cost += MEMBER_COST * fusion.plan.member_count;
                let mut is_new = fusion.plan.member_count > 1;
                count!(index in 0, if is_new { len } else { 0 } => {
                    is_new &= !matches!(&found[index], Some(known) if fusion.is_like(known));
                });
                if is_new {
                    found[len] = Some(fusion);
                    len += 1;
                }
                if len == MAX_FUSIONS || cost > MAX_COST {
                    return found;
                }
            }
        });
    }
    found
}

/// The compiled loop of a [`Fusion`].
#[derive(Clone, Copy)]
pub(crate) struct FusedLoop {
    group: usize,
    set: u64,
    lanes: LaneLoop,
}

/// The fused loops of one stage, padded with `None`.
pub(crate) type StageLoops = [Option<FusedLoop>; MAX_FUSIONS];

/// For each stage, a function that returns its fused loops.
pub(crate) type Fusions = [fn() -> &'static StageLoops; Stage::COUNT];

pub(crate) const fn of_schema<R: Schema>() -> Fusions {
    macro_rules! each {
        ($($stage:literal)*) => {
            [$(match <R::Order>::SCHEDULE.list($stage).len() {
                2.. if ABSENT.is_none() => Planned::<R, $stage>::loops,
                _ => none,
            }),*]
        };
    }
    each!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16)
}

fn none() -> &'static StageLoops {
    &[None; _]
}

struct Planned<R, const STAGE: usize>(PhantomData<R>);

impl<R: Schema, const STAGE: usize> Planned<R, STAGE> {
    const FUSIONS: &'static [Option<Fusion>; MAX_FUSIONS] =
        &fusions_of(<R::Order>::SCHEDULE.list(STAGE), R::MODEL);

    fn loops() -> &'static StageLoops {
        macro_rules! each {
            ($($index:literal)*) => {
                [$(match Self::FUSIONS[$index] {
                    Some(Fusion { group, set, table, .. }) => {
                        let lanes = LaneLoop::of::<Fused<R, STAGE, $index>>(table as u16);
                        Some(FusedLoop { group, set, lanes })
                    }
                    None => None,
                }),*]
            };
        }
        const { &each!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15) }
    }
}

/// One of a stage's fusions, as a type.
struct Fused<R, const STAGE: usize, const INDEX: usize>(PhantomData<R>);

impl<R: Schema, const STAGE: usize, const INDEX: usize> Fused<R, STAGE, INDEX> {
    const FUSION: &'static Fusion = Planned::<R, STAGE>::FUSIONS[INDEX].as_ref().unwrap();
}

#[expect(unsafe_code, reason = "passes on a call to a lane loop")]
impl<R: Schema, const STAGE: usize, const INDEX: usize> StaticPlan for Fused<R, STAGE, INDEX> {
    const SYSTEMS: &'static [Option<&'static BoundSystem>] = &Self::FUSION.systems;
    const PLAN: &'static LanePlan = &Self::FUSION.plan;

    /// The members are known only as values, so their shared values have no types.
    #[inline(always)]
    unsafe fn with_shared<L: WithShared>(block: &Block<'_>) {
        // SAFETY: promised by the caller.
        unsafe { L::run::<(), (), (), ()>(block) }
    }
}
