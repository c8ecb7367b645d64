//! Turns a system's compile-time plan into reports. This needs no registry.

use super::matching::{Binding, MatchReport, Mismatch};
use crate::model::shape::{Shape, UNBOUND};
use crate::plan::bind;
use crate::plan::extra::ExtraPlace;
use crate::plan::mismatch::FailedEntries;
use crate::plan::query::{ParamAccess, Request, Role};
use crate::run::bound_system::{BoundSystem, Conditional, SystemList};
use crate::schema::declaration::{Declaration, Model};

/// One system's plan, with the model whose shapes the plan refers to.
#[derive(Clone, Copy)]
pub(super) struct PlannedSystem {
    pub(super) model: &'static Model,
    /// The schema that lists the system.
    pub(super) schema: &'static Declaration,
    pub(super) bound: &'static BoundSystem,
}

impl PlannedSystem {
    /// Every system in the order listed, with plugins' systems first.
    pub(super) fn all(
        model: &'static Model,
        host: &'static SystemList,
    ) -> impl Iterator<Item = Self> {
        let (lists, len) = host.joined();
        lists.into_iter().take(len).flat_map(move |SystemList { schema, systems, .. }| {
            systems.iter().map(move |Conditional(bound, _)| Self { model, schema, bound })
        })
    }

    /// The system's parameters followed by the entries of its `Match`, each with its entry index.
    pub(super) fn entries(self) -> impl Iterator<Item = (usize, &'static ParamAccess)> {
        let parameters = self.bound.info.parameters;
        let lent = parameters.iter().flat_map(|param| match param.role {
            Role::Lender(lent) => lent,
            _ => &[],
        });
        parameters.iter().chain(lent).enumerate()
    }

    pub(super) fn extras(self) -> impl Iterator<Item = Binding> {
        self.entries().filter_map(move |(entry, param)| {
            let (extra, field, in_option) = match self.bound.extras.places[entry] {
                ExtraPlace::Nowhere => return None,
                ExtraPlace::Whole { extra } => (extra, UNBOUND, false),
                ExtraPlace::Field { extra, field, in_option } => (extra, field, in_option),
            };
            Some(Binding::new(param, self.model.extra_shape(extra.into()), field, in_option))
        })
    }

    /// One report for each shape of row or part. Empty for a system that runs once.
    pub(super) fn match_reports(self) -> impl Iterator<Item = MatchReport> {
        let shapes = self.model.shapes;
        (0..shapes.len())
            .filter(move |&shape| self.bound.mode.per_match && shapes[shape].can_match())
            .map(move |shape| self.match_report(shape))
    }

    pub(super) fn match_report(self, index: usize) -> MatchReport {
        let shape = &self.model.shapes[index];
        if self.bound.plan.bindings[index].matches {
            let bindings = self.bindings(index, |role| !matches!(role, Role::Owner));
            return MatchReport { shape, bindings, mismatches: Vec::new() };
        }
        let failed = FailedEntries::of(shape, &Request::new(self.bound.info.parameters)).entries;
        let failed = self.entries().filter(|(entry, _)| failed >> entry & 1 == 1);
        let mismatches = failed.map(|(_, param)| Mismatch::of_type(param, shape)).collect();
        MatchReport { shape, bindings: Vec::new(), mismatches }
    }

    /// The bindings of the `#[owner]` entries, grouped by the owner's shape.
    pub(super) fn owners(self) -> impl Iterator<Item = Vec<Binding>> {
        let bindings = self.bound.plan.bindings;
        (0..bindings.len())
            .filter(move |&shape| bindings[shape].descends)
            .map(move |shape| self.bindings(shape, |role| matches!(role, Role::Owner)))
            .filter(|bound| !bound.is_empty())
    }

    /// Each query's name, with a report for each shape that it matches.
    pub(super) fn queries(self) -> impl Iterator<Item = (&'static str, Vec<MatchReport>)> {
        self.bound.queries().map(move |(name, query)| {
            let shapes = self.model.shapes.iter().zip(query.plan.bindings);
            let reports = shapes.filter(|(_, binding)| binding.matches).map(|(shape, binding)| {
                let bindings = bound_fields(shape, binding, query.entries.iter().enumerate());
                MatchReport { shape, bindings, mismatches: Vec::new() }
            });
            (name, reports.collect())
        })
    }

    fn bindings(self, index: usize, is_wanted: impl Fn(Role) -> bool) -> Vec<Binding> {
        let entries = self.entries().filter(|(_, param)| is_wanted(param.role));
        bound_fields(&self.model.shapes[index], &self.bound.plan.bindings[index], entries)
    }
}

fn bound_fields(
    shape: &'static Shape,
    binding: &bind::Binding,
    entries: impl Iterator<Item = (usize, &'static ParamAccess)>,
) -> Vec<Binding> {
    entries
        .filter(|&(entry, param)| {
            binding.fields[entry] != UNBOUND || matches!(param.role, Role::Field)
        })
        .map(|(entry, param)| {
            Binding::new(param, shape, binding.fields[entry], binding.is_in_option(entry))
        })
        .collect()
}
