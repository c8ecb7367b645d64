//! One system of a registry: when it runs, what it matches and what it costs.

use std::fmt;
use std::time::Duration;

use super::matching::{Binding, MatchReport};
use super::path::Trail;
use super::planned::Planned;
use super::structure::StructureReport;
use crate::api::any_registry::AnyRegistry;
use crate::api::lend::Reader;
use crate::api::schema::NoSchema;
use crate::model::label::without_paths;
use crate::run::parts::node::Node;
use crate::run::stage::Stage;

/// One system of a registry. See the [module](super) for an example.
#[derive(Clone, Copy)]
pub struct SystemReport<'a> {
    registry: &'a AnyRegistry,
    pub(super) planned: Planned,
    /// Its list in the schedule and its place there, unless it never runs.
    step: Option<(usize, usize)>,
}

impl AnyRegistry {
    /// Every system, as listed, plugins' first. The order is the same each time.
    pub fn systems(&self) -> impl Iterator<Item = SystemReport<'_>> {
        let mut lengths = [0; Stage::COUNT + 1];
        Planned::all(self.state.model, self.state.schedule.system_list).map(move |planned| {
            let info = planned.record.info;
            let lists = [info.stage.map(|stage| stage as usize), info.event.map(|_| Stage::COUNT)];
            let mut step = None;
            for list in lists.into_iter().flatten().filter(|_| planned.record.can_run()) {
                step.get_or_insert((list, lengths[list]));
                lengths[list] += 1;
            }
            SystemReport { registry: self, planned, step }
        })
    }
}

impl<'a> SystemReport<'a> {
    /// Its name, with any generic arguments and no paths.
    pub fn name(&self) -> String {
        without_paths(self.planned.record.info.name())
    }

    /// The schema that lists it.
    pub fn schema(&self) -> String {
        self.planned.schema.label.to_string()
    }

    /// When it runs, unless it is only a receiver.
    pub fn stage(&self) -> Option<Stage> {
        self.planned.record.info.stage
    }

    /// The type of event that it receives, without paths. Only `#[system]` records that.
    #[cfg(feature = "scene")]
    pub fn event(&self) -> Option<String> {
        self.planned.record.info.heard.map(|event| without_paths((event.type_name)()))
    }

    /// Whether it has no field entries, and so runs once and not for each match.
    pub fn runs_once(&self) -> bool {
        !self.planned.record.traits.per_match
    }

    /// Whether a `when` condition keeps it from running at present.
    pub fn is_held_back(&self) -> bool {
        let reader = || Reader::<NoSchema>::of(self.registry);
        self.step.is_some_and(|(list, index)| !reader().lets_run(list, index))
    }

    /// Its [`Timing`](crate::Timing) in the last frame, if those are being taken. A receiver has
    /// none, since its time counts towards the sender's.
    pub fn time(&self) -> Option<Duration> {
        let timers = &self.registry.state.timers;
        let (stage, (_, index)) = self.stage().zip(self.step).filter(|_| timers.on.get())?;
        Some(timers.of_step(stage, index).last())
    }

    /// What its `#[extra]` parameters get.
    pub fn extras(&self) -> impl Iterator<Item = Binding> + use<> {
        self.planned.extras()
    }

    /// What its `#[owner]` parameters can get, from each type of owner.
    pub fn owners(&self) -> impl Iterator<Item = Binding> + use<> {
        self.planned.owners().flatten()
    }

    /// How it fits each type of row and of part. A system that runs once has none.
    pub fn match_reports(&self) -> impl Iterator<Item = MatchReport> + use<> {
        self.planned.match_reports()
    }

    /// The rows and parts that it matches at present, in the order of their rows. `#[changed]`
    /// parameters and `when` conditions aren't asked.
    pub fn matches(&self) -> impl Iterator<Item = StructureReport<'a>> + use<'a> {
        let this = *self;
        self.tables().flat_map(move |table| {
            let rows = &this.registry.state.tables[table];
            (0..rows.len()).flat_map(move |index| {
                let mut trail = Trail::new(Node::of_row(this.registry, table, index));
                let mut is_at_row = true;
                std::iter::from_fn(move || {
                    let is_found = std::mem::take(&mut is_at_row) && this.admits(&trail)
                        || this.find_part(&mut trail);
                    let (registry, row) = (this.registry, rows.handle(index));
                    is_found.then(|| StructureReport { registry, row, trail: trail.clone() })
                })
            })
        })
    }

    /// How many [`matches`](Self::matches) it has. It visits them only where parts or `Option`s
    /// decide.
    pub fn count_matches(&self) -> usize {
        let count_in = |table: usize| {
            let binding = &self.planned.record.plan.bindings[table];
            let rows = self.registry.state.tables[table].len();
            if !binding.descends && binding.stand_ins == 0 {
                return rows;
            }
            let in_row = |row| {
                let mut trail = Trail::new(Node::of_row(self.registry, table, row));
                let mut count = usize::from(self.admits(&trail));
                while binding.descends && self.find_part(&mut trail) {
                    count += 1;
                }
                count
            };
            (0..rows).map(in_row).sum()
        };
        self.tables().map(count_in).sum()
    }

    fn tables(&self) -> impl Iterator<Item = usize> + use<> {
        self.planned.record.plan.tables.iter().map(|&table| usize::from(table))
    }

    fn admits(&self, trail: &Trail<'_>) -> bool {
        self.planned.record.plan.bindings[trail.end().index()].matches
            && trail.mismatches(self.planned).next().is_none()
    }

    fn find_part(&self, trail: &mut Trail<'_>) -> bool {
        let bindings = self.planned.record.plan.bindings;
        while trail.advance(1, |shape| bindings[shape].leads_to_match()) {
            if self.admits(trail) {
                return true;
            }
        }
        false
    }
}

impl fmt::Debug for SystemReport<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("SystemReport").field("name", &self.name()).finish_non_exhaustive()
    }
}
