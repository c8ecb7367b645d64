//! The order in which a registry's systems run.

use std::any::TypeId;

use super::bound_system::{BoundSystem, Condition, Conditional, SystemList};
use super::kernel::OnTables;
use super::stage::Stage;
use crate::events::posts::AnyEvent;
#[cfg(feature = "scene")]
use crate::events::saving::{Reparented, Restored, Restoring, Saving};
use crate::model::type_info::Key;
use crate::plan::query::take_first;
use crate::states::changes::Left;

/// The most systems that are interleaved in one group. Sets of steps are `u64` bit sets.
const MAX_GROUP: usize = 64;

/// The number of lists of steps: one for each stage, and one for the receivers.
const LISTS: usize = Stage::COUNT + 1;

/// One system's place in a stage, or among the receivers.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub(crate) system: &'static BoundSystem,
    /// The schema that lists the system.
    pub(crate) schema: Key,
    /// The conditions of the `when(..)` groups around the system in that schema.
    pub(crate) conditions: &'static [Condition],
    /// Whether any condition applies: the system's own, a group's or a plugin's.
    pub(crate) is_conditional: bool,
    /// The index in `Schedule::steps`.
    pub(crate) index: usize,
    /// The `index` of the first step of this step's *group*: consecutive steps of a stage that are
    /// row-local and not `parallel`, up to `MAX_GROUP`. Any other step is a group of its own.
    pub(crate) group: usize,
    pub(crate) group_len: usize,
    pub(crate) event: Option<TypeId>,
    /// `Kernels::dense`, if calling one of them on `tables` is all that the step needs: it has no
    /// condition or context, isn't parallel, and matches only rows, with no entry in an `Option`.
    pub(crate) direct: Option<[OnTables; 2]>,
    pub(crate) tables: &'static [u16],
}

impl Step {
    /// A step with no schema, conditions, group or direct loops.
    const fn new(system: &'static BoundSystem) -> Self {
        Self {
            system,
            schema: 0,
            conditions: &[],
            is_conditional: false,
            index: 0,
            group: 0,
            group_len: 1,
            event: system.info.event,
            direct: None,
            tables: system.plan.tables,
        }
    }

    /// The step's bit in a set of its group's steps.
    #[inline(always)]
    pub(crate) const fn bit(&self) -> u64 {
        1 << (self.index - self.group)
    }

    #[inline(always)]
    pub(crate) const fn ends_group(&self) -> bool {
        self.index + 1 == self.group + self.group_len
    }

    const fn joins_groups(&self) -> bool {
        self.system.mode.row_local && !self.system.mode.is_parallel && self.event.is_none()
    }

    #[inline]
    pub(crate) fn receives(&self, event: TypeId) -> bool {
        self.event == Some(event) || self.event == Some(TypeId::of::<AnyEvent>())
    }

    /// Whether the step receives a save or load event. These events ignore a plugin's `when`,
    /// because games are saved and loaded while paused, and the plugin's state must stay in sync.
    /// The event that drops a state's rows ignores it too.
    pub(super) fn ignores_plugin_conditions(&self) -> bool {
        #[cfg(feature = "scene")]
        let events = [
            TypeId::of::<Saving>(),
            TypeId::of::<Restoring>(),
            TypeId::of::<Reparented>(),
            TypeId::of::<Restored>(),
        ];
        #[cfg(not(feature = "scene"))]
        let events = [];
        self.event.is_some_and(|event| events.contains(&event) || event == TypeId::of::<Left>())
    }
}

/// Every system of a registry.
pub struct Schedule {
    pub(crate) system_list: &'static SystemList,
    pub(crate) steps: &'static [Step],
    /// The index in `steps` at which each list begins, and then the end of the last list.
    bounds: [usize; LISTS + 1],
    /// Whether the game or a plugin lists any `states(..)`.
    pub(crate) has_states: bool,
}

impl Schedule {
    /// The steps of the stage with this index or, for `Stage::COUNT`, the receivers.
    #[inline(always)]
    pub(crate) const fn list(&self, list: usize) -> &'static [Step] {
        self.steps.split_at(self.bounds[list + 1]).0.split_at(self.bounds[list]).1
    }

    #[inline(always)]
    pub(crate) fn receivers(&self) -> &'static [Step] {
        self.list(Stage::COUNT)
    }

    /// The index of the stage that the step is in, or `None` for a receiver.
    pub(crate) fn stage_of(&self, step: &Step) -> Option<usize> {
        (0..Stage::COUNT).find(|&stage| step.index < self.bounds[stage + 1])
    }

    /// The steps of this step's group.
    pub(crate) fn group_of(&self, step: &Step) -> &'static [Step] {
        &self.steps[step.group..][..step.group_len]
    }

    /// Whether an event that is sent to a row of this table has any receiver.
    pub(crate) fn reaches(&self, event: TypeId, table: usize) -> bool {
        let matches = |BoundSystem { mode, plan, .. }: &BoundSystem| {
            !mode.per_match || plan.tables.binary_search(&(table as u16)).is_ok()
        };
        self.receivers().iter().any(|step| step.receives(event) && matches(step.system))
    }

    pub(crate) const fn has_systems_in(&self, first: Stage, last: Stage) -> bool {
        self.bounds[first as usize] < self.bounds[last as usize + 1]
    }
}

/// The array that a [`Schedule`] borrows.
pub(super) struct Steps<const CAPACITY: usize> {
    steps: [Step; CAPACITY],
    bounds: [usize; LISTS + 1],
    has_states: bool,
}

impl<const CAPACITY: usize> Steps<CAPACITY> {
    /// Sorts the systems of the game (`host`) and its plugins by stage. `filler` pads the array.
    pub(super) const fn of(host: &'static SystemList, filler: &'static BoundSystem) -> Self {
        let mut this = Self {
            steps: [Step::new(filler); CAPACITY],
            bounds: [0; LISTS + 1],
            has_states: false,
        };
        let (lists, list_count) = host.joined();
        let (mut len, mut used) = (0, [false; LISTS]);
        count!(index in 0, list_count => {
            mark_used(lists[index], &mut used);
            this.has_states |= !lists[index].states.is_empty();
        });
        count!(list in 0, LISTS => {
            let (start, lists_to_search) = (len, if used[list] { list_count } else { 0 });
            count!(index in 0, lists_to_search => { this.add_list(host, lists[index], list, &mut len) });
            this.mark_groups(start, len);
            this.bounds[list + 1] = len;
        });
        this
    }

    /// Appends those systems of one schema that belong in `list`.
    const fn add_list(
        &mut self,
        host: &SystemList,
        system_list: &'static SystemList,
        list: usize,
        len: &mut usize,
    ) {
        let schema = system_list.schema.ty.key;
        let mut systems = system_list.systems;
        while let [Conditional(system, conditions), rest @ ..] = systems {
            let belongs = match list {
                Stage::COUNT => system.info.event.is_some(),
                _ => system.info.stages() >> list & 1 != 0,
            };
            if belongs && system.can_run() {
                let is_conditional = !conditions.is_empty()
                    || system.condition.is_some()
                    || system.state_condition.is_some()
                    || !host.always_reaches(schema);
                let is_direct = !(is_conditional
                    || system.mode.has_context
                    || system.mode.is_parallel
                    || system.plan.summary.needs_general_loop);
                let direct = if is_direct { system.kernels.dense } else { None };
                self.steps[*len] = Step {
                    schema,
                    conditions,
                    is_conditional,
                    index: *len,
                    direct,
                    ..Step::new(system)
                };
                *len += 1;
            }
            systems = rest;
        }
    }

    /// Divides the steps `start..end` into groups.
    const fn mark_groups(&mut self, mut start: usize, end: usize) {
        while start < end {
            let mut len = 1;
            while len < MAX_GROUP
                && start + len < end
                && self.steps[start].joins_groups()
                && self.steps[start + len].joins_groups()
            {
                len += 1;
            }
            count!(index in start, start + len => {
                (self.steps[index].group, self.steps[index].group_len) = (start, len);
            });
            start += len;
        }
    }

    pub(super) const fn schedule(&'static self, system_list: &'static SystemList) -> Schedule {
        Schedule {
            system_list,
            steps: self.steps.split_at(self.bounds[LISTS]).0,
            bounds: self.bounds,
            has_states: self.has_states,
        }
    }
}

const fn mark_used(system_list: &SystemList, used: &mut [bool; LISTS]) {
    let mut systems = system_list.systems;
    while let [Conditional(system, _), rest @ ..] = systems {
        let mut stages = system.info.stages();
        while let Some(stage) = take_first(&mut stages) {
            used[stage] = true;
        }
        used[Stage::COUNT] |= system.info.event.is_some();
        systems = rest;
    }
}
