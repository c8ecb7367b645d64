//! Reports on one system: when it runs, what it matches and how long it takes.

use std::fmt;
use std::time::Duration;

use super::matching::{Binding, MatchReport};
use super::planned::PlannedSystem;
use super::structure::StructureReport;
use crate::api::any_registry::AnyRegistry;
use crate::model::shape::Shape;
use crate::model::type_info::without_paths;
use crate::run::parts::reader::ReadCursor;
use crate::run::schedule::Step;
use crate::run::stage::Stage;
use crate::run::ways::Ways;

/// One system of a registry. See the [module](super) for an example.
#[derive(Clone, Copy)]
pub struct SystemReport<'a> {
    registry: &'a AnyRegistry,
    pub(super) planned: PlannedSystem,
    /// The system's `(list, index)` in the schedule, which has a list for each stage and then one
    /// for receivers. `None` if the system never runs.
    step: Option<(usize, usize)>,
}

impl AnyRegistry {
    /// Every system, always in the order listed, with plugins' systems first.
    pub fn systems(&self) -> impl Iterator<Item = SystemReport<'_>> {
        let mut lengths = [0; Stage::COUNT + 1];
        PlannedSystem::all(self.state.model, self.state.schedule.system_list).map(move |planned| {
            let info = planned.bound.info;
            let stages = (0..Stage::COUNT).filter(|stage| info.stages() >> stage & 1 != 0);
            let lists = stages.chain(info.event.map(|_| Stage::COUNT));
            let mut step = None;
            for list in lists.filter(|_| planned.bound.can_run()) {
                step.get_or_insert((list, lengths[list]));
                lengths[list] += 1;
            }
            SystemReport { registry: self, planned, step }
        })
    }
}

impl<'a> SystemReport<'a> {
    /// The system's name, with any generic arguments and without module paths.
    pub fn name(&self) -> String {
        without_paths(self.planned.bound.info.name())
    }

    /// The name of the schema that lists the system.
    pub fn schema(&self) -> String {
        self.planned.schema.ty.to_string()
    }

    /// The system's stage, or the first of several, or `None` if it only receives events.
    pub fn stage(&self) -> Option<Stage> {
        self.planned.bound.info.stage
    }

    /// The name of the event type that the system receives. A hand-written system gives `None`.
    #[cfg(feature = "scene")]
    pub fn event(&self) -> Option<String> {
        self.planned.bound.info.event_vtable.map(|event| without_paths((event.type_name)()))
    }

    /// Whether the system runs once instead of once per match, as when it takes only extra data.
    pub fn runs_once(&self) -> bool {
        !self.planned.bound.mode.per_match
    }

    /// Whether a `when` condition currently keeps the system from running.
    pub fn is_held_back(&self) -> bool {
        self.step.is_some_and(|(list, index)| !self.registry.reader().conditions_hold(list, index))
    }

    /// The system's [`Timing`](crate::Timing) in the last frame, if timing is on. A receiver gives
    /// `None`, because its time counts towards the sender's.
    pub fn time(&self) -> Option<Duration> {
        let timers = &self.registry.state.timers;
        Some(timers.last(self.step().filter(|_| self.stage().is_some() && timers.on.get())?))
    }

    /// How the system runs on each type that has rows: in lanes, fused or on threads, or why not.
    pub fn ways(&self) -> impl Iterator<Item = (&'static Shape, Ways)> + use<'a> {
        let (state, step) = (&self.registry.state, self.step());
        let tables = self.tables().filter(|&table| state.tables[table].len() > 0);
        tables.filter_map(move |table| Some((state.tables[table].shape, state.ways(step?, table))))
    }

    fn step(&self) -> Option<&'static Step> {
        self.step.map(|(list, index)| &self.registry.state.schedule.list(list)[index])
    }

    /// The data bound to the system's `#[extra]` parameters.
    pub fn extras(&self) -> impl Iterator<Item = Binding> + use<> {
        self.planned.extras()
    }

    /// The fields bound to the system's `#[owner]` parameters, for each type of owner.
    pub fn owners(&self) -> impl Iterator<Item = Binding> + use<> {
        self.planned.owners().flatten()
    }

    /// The name of each [`Query`](crate::Query) parameter, with the types that it matches.
    pub fn queries(&self) -> impl Iterator<Item = (&'static str, Vec<MatchReport>)> + use<> {
        self.planned.queries()
    }

    /// Whether the system matches each type of row and part. Empty for a system that runs once.
    pub fn match_reports(&self) -> impl Iterator<Item = MatchReport> + use<> {
        self.planned.match_reports()
    }

    /// The rows and parts that the system currently matches, in row order. `#[changed]` parameters
    /// and `when` conditions are ignored.
    pub fn matches(&self) -> impl Iterator<Item = StructureReport<'a>> + use<'a> {
        let this = *self;
        self.tables().flat_map(move |table| this.map_matches(table, StructureReport::clone))
    }

    /// The number of [`matches`](Self::matches). Rows are visited only if parts or `Option` fields
    /// affect the count.
    pub fn count_matches(&self) -> usize {
        let count_in = |table: usize| match &self.planned.bound.plan.bindings[table] {
            binding if binding.descends || binding.in_options != 0 => {
                self.map_matches(table, |_| ()).count()
            }
            _ => self.registry.state.tables[table].len(),
        };
        self.tables().map(count_in).sum()
    }

    fn tables(&self) -> impl Iterator<Item = usize> + use<> {
        self.planned.bound.plan.tables.iter().map(|&table| usize::from(table))
    }

    /// Calls `map` on each match in a table. `map` borrows the report, which is costly to clone.
    fn map_matches<T>(
        self,
        table: usize,
        map: impl Fn(&StructureReport<'a>) -> T,
    ) -> impl Iterator<Item = T> {
        let Self { registry, planned, .. } = self;
        let (rows, bindings) = (registry.state.tables[table].len(), planned.bound.plan.bindings);
        let mut report = StructureReport(ReadCursor::new(registry, table, 0..rows));
        std::iter::from_fn(move || {
            loop {
                report.0.next_part(bindings).or_else(|| report.0.next_row())?;
                if bindings[report.0.shape_index()].matches
                    && report.value_mismatches(planned).next().is_none()
                {
                    return Some(map(&report));
                }
            }
        })
    }
}

impl fmt::Debug for SystemReport<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("SystemReport").field("name", &self.name()).finish_non_exhaustive()
    }
}
