//! What the compiler decided for one system, with no registry at hand.

use super::matching::{Binding, MatchReport, Mismatch};
use crate::model::shape::UNBOUND;
use crate::plan::extra::ExtraPlace;
use crate::plan::miss::Miss;
use crate::plan::query::{ParamAccess, Query, Role};
use crate::run::record::{Gated, Record, SystemList};
use crate::schema::declaration::{Declaration, Model};

#[derive(Clone, Copy)]
pub(super) struct Planned {
    pub(super) model: &'static Model,
    /// The schema that lists it.
    pub(super) schema: &'static Declaration,
    pub(super) record: &'static Record,
}

impl Planned {
    /// As listed, plugins' first.
    pub(super) fn all(
        model: &'static Model,
        host: &'static SystemList,
    ) -> impl Iterator<Item = Self> {
        let (lists, len) = host.joined();
        lists.into_iter().take(len).flat_map(move |SystemList { schema, systems, .. }| {
            systems.iter().map(move |Gated(record, _)| Self { model, schema, record })
        })
    }

    /// Its parameters, and then the entries of its `Match`, each with its number.
    pub(super) fn entries(self) -> impl Iterator<Item = (usize, &'static ParamAccess)> {
        let parameters = self.record.info.parameters;
        let lent = parameters.iter().flat_map(|want| match want.role {
            Role::Lender(lent) => lent,
            _ => &[],
        });
        parameters.iter().chain(lent).enumerate()
    }

    pub(super) fn extras(self) -> impl Iterator<Item = Binding> {
        self.entries().filter_map(move |(entry, want)| {
            let (extra, field, stand_in) = match self.record.extras.places[entry] {
                ExtraPlace::Nowhere => return None,
                ExtraPlace::Whole { extra } => (extra, UNBOUND, false),
                ExtraPlace::Field { extra, field, stand_in } => (extra, field, stand_in),
            };
            Some(Binding::new(want, self.model.extra_shape(extra.into()), field, stand_in))
        })
    }

    /// One for each shape that could match. A system that runs once has none.
    pub(super) fn match_reports(self) -> impl Iterator<Item = MatchReport> {
        let shapes = self.model.shapes;
        (0..shapes.len())
            .filter(move |&shape| self.record.traits.per_match && shapes[shape].can_match())
            .map(move |shape| self.fit(shape))
    }

    pub(super) fn fit(self, index: usize) -> MatchReport {
        let shape = &self.model.shapes[index];
        if self.record.plan.bindings[index].matches {
            let bindings = self.bindings(index, |role| !matches!(role, Role::Owner));
            return MatchReport { shape, bindings, mismatches: Vec::new() };
        }
        let failed = Miss::of(shape, &Query::new(self.record.info.parameters)).entries;
        let failed = self.entries().filter(|(entry, _)| failed >> entry & 1 == 1);
        let mismatches = failed.map(|(_, want)| Mismatch::of_type(want, shape)).collect();
        MatchReport { shape, bindings: Vec::new(), mismatches }
    }

    /// For each shape that serves `#[owner]` entries, what they get from it.
    pub(super) fn owners(self) -> impl Iterator<Item = Vec<Binding>> {
        let bindings = self.record.plan.bindings;
        (0..bindings.len())
            .filter(move |&shape| bindings[shape].descends)
            .map(move |shape| self.bindings(shape, |role| matches!(role, Role::Owner)))
            .filter(|bound| !bound.is_empty())
    }

    fn bindings(self, index: usize, is_wanted: impl Fn(Role) -> bool) -> Vec<Binding> {
        let (shape, binding) = (&self.model.shapes[index], &self.record.plan.bindings[index]);
        let bound = self.entries().filter(|&(entry, want)| {
            is_wanted(want.role)
                && (binding.fields[entry] != UNBOUND || matches!(want.role, Role::Field))
        });
        bound
            .map(|(entry, want)| {
                Binding::new(want, shape, binding.fields[entry], binding.is_stand_in(entry))
            })
            .collect()
    }
}
