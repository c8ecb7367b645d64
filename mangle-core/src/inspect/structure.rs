//! A row or an owned part, as it is now.

use std::fmt;

use super::fields::FieldReport;
use super::matching::MatchReport;
use super::path::Trail;
use super::systems::SystemReport;
use crate::api::any_registry::AnyRegistry;
use crate::handle::AnyHandle;
use crate::model::shape::Shape;
use crate::run::parts::node::Node;

/// A row or one of its owned parts, as systems see it. It is read in place, so its type needs none
/// of serde's traits. See the [module](super) for an example.
#[derive(Clone)]
pub struct StructureReport<'a> {
    pub(super) registry: &'a AnyRegistry,
    pub(super) row: AnyHandle,
    pub(super) trail: Trail<'a>,
}

impl AnyRegistry {
    /// Looks into a row, if it is there.
    pub fn inspect(&self, row: impl Into<AnyHandle>) -> Option<StructureReport<'_>> {
        let row = row.into();
        let (table, index) = self.state.locate(row.raw)?;
        Some(StructureReport {
            registry: self,
            row,
            trail: Trail::new(Node::of_row(self, table, index)),
        })
    }

    /// Looks into the part of a row that has this [`path`](StructureReport::path), if it is there.
    pub fn inspect_part(
        &self,
        row: impl Into<AnyHandle>,
        path: &str,
    ) -> Option<StructureReport<'_>> {
        let mut specimen = self.inspect(row)?;
        specimen.trail.follow(path).map(|()| specimen)
    }
}

impl<'a> StructureReport<'a> {
    /// The row that it is, or is in.
    pub fn row(&self) -> AnyHandle {
        self.row
    }

    /// Its type.
    pub fn shape(&self) -> &'static Shape {
        self.trail.end().shape()
    }

    /// Whether its row is left out of saves and snapshots.
    pub fn is_transient(&self) -> bool {
        self.registry.state.tables[self.row.raw.table()].stored.is_transient
    }

    /// The way from its row, such as `turrets[2].mode.Firing`, by the names in the Rust source. A
    /// `Box` or an `Option` adds nothing, and a row's own path is empty.
    pub fn path(&self) -> String {
        self.trail.path()
    }

    /// The parts that it owns, but not those that they do, in the order that systems visit them.
    pub fn parts(&self) -> impl Iterator<Item = Self> + use<'a> {
        let (mut walker, floor) = (self.clone(), self.trail.depth());
        std::iter::from_fn(move || {
            let part = walker.trail.advance(floor, |_| true).then(|| walker.clone())?;
            walker.trail.retreat();
            Some(part)
        })
    }

    /// The fields of its [`shape`](Self::shape), with their flags.
    pub fn fields(&self) -> impl Iterator<Item = FieldReport> + use<'a> {
        let (node, path) = (self.trail.end(), self.path());
        (0..node.shape().fields.len()).map(move |field| FieldReport::new(node, &path, field))
    }

    /// How each system that runs on matches fits it. Unlike [`SystemReport::match_reports`] this goes by its
    /// `Option`s and its owners too.
    pub fn match_reports(&self) -> impl Iterator<Item = (SystemReport<'a>, MatchReport)> {
        self.registry.systems().filter(|system| !system.runs_once()).map(|system| {
            let mut fit = system.planned.fit(self.trail.end().index());
            if fit.matches() {
                fit.bindings.extend(self.trail.owners(system.planned));
                fit.mismatches.extend(self.trail.mismatches(system.planned));
            }
            (system, fit)
        })
    }
}

impl fmt::Debug for StructureReport<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut specimen = formatter.debug_struct("StructureReport");
        specimen.field("row", &self.row).field("path", &self.path()).finish()
    }
}
