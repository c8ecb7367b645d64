//! Reports on one row or part: its fields, its parts and the systems that match its current value.

use std::fmt;

use super::fields::FieldReport;
use super::matching::{Binding, MatchReport, Mismatch, MismatchKind};
use super::path;
use super::planned::PlannedSystem;
use super::systems::SystemReport;
use crate::api::any_registry::AnyRegistry;
use crate::handle::AnyHandle;
use crate::model::shape::{Shape, UNBOUND};
use crate::plan::query::Role;
use crate::run::parts::reader::ReadCursor;

/// A row or one of its parts, as systems see it. The value is read in place, so its type needs no
/// serde traits. See the [module](super) for an example.
#[derive(Clone)]
pub struct StructureReport<'a>(pub(super) ReadCursor<'a>);

impl AnyRegistry {
    /// Reports on a row, or gives `None` if the row doesn't exist.
    pub fn inspect(&self, row: impl Into<AnyHandle>) -> Option<StructureReport<'_>> {
        let (table, row) = self.state.locate(row.into().raw)?;
        let mut cursor = ReadCursor::new(self, table, row..row + 1);
        cursor.next_row().map(|()| StructureReport(cursor))
    }

    /// Reports on the part of a row at a [`path`](StructureReport::path), if that part exists.
    pub fn inspect_part(
        &self,
        row: impl Into<AnyHandle>,
        path: &str,
    ) -> Option<StructureReport<'_>> {
        let mut report = self.inspect(row)?;
        path::follow(&mut report.0, path).map(|()| report)
    }
}

impl<'a> StructureReport<'a> {
    /// The row itself, or the row that owns this part.
    pub fn row(&self) -> AnyHandle {
        self.0.row()
    }

    /// The structure's type.
    pub fn shape(&self) -> &'static Shape {
        self.0.shape()
    }

    /// Whether the row is left out of saves and snapshots.
    pub fn is_transient(&self) -> bool {
        self.0.registry.state.tables[self.row().raw.table()].row_type.is_transient
    }

    /// The path from the row, such as `turrets[2].mode.Firing`, using the names in the Rust source.
    /// A `Box` or an `Option` adds nothing, and a row's own path is empty.
    pub fn path(&self) -> String {
        path::of(&self.0)
    }

    /// The parts that this structure owns directly, in the order that systems visit them.
    pub fn parts(&self) -> impl Iterator<Item = Self> + use<'a> {
        self.0.parts().map(Self)
    }

    /// The fields of the structure's [`shape`](Self::shape), with their flags.
    pub fn fields(&self) -> impl Iterator<Item = FieldReport> + use<'a> {
        let (cursor, path) = (self.0.clone(), self.path());
        (0..self.shape().fields.len()).map(move |field| FieldReport::new(&cursor, &path, field))
    }

    /// Whether each system that runs per match would match this structure. Unlike
    /// [`SystemReport::match_reports`], this also checks its `Option` fields and its owners.
    pub fn match_reports(&self) -> impl Iterator<Item = (SystemReport<'a>, MatchReport)> {
        self.0.registry.systems().filter(|system| !system.runs_once()).map(|system| {
            let mut report = system.planned.match_report(self.0.shape_index());
            if report.matches() {
                report.bindings.extend(self.owner_bindings(system.planned));
                report.mismatches.extend(self.value_mismatches(system.planned));
            }
            (system, report)
        })
    }

    /// The fields bound to the `#[owner]` entries of a system that matches this shape.
    fn owner_bindings(&self, system: PlannedSystem) -> impl Iterator<Item = Binding> {
        let owners = system.entries().filter(|(_, param)| matches!(param.role, Role::Owner));
        owners.filter_map(move |(entry, param)| match self.0.owner(system.bound, entry) {
            Some((shape, bound)) => {
                Some(Binding::new(param, shape, bound.fields[entry], bound.is_in_option(entry)))
            }
            None => param.optional.then(|| Binding::new(param, self.shape(), UNBOUND, false)),
        })
    }

    /// The reasons why a system that matches this shape skips this particular value.
    pub(super) fn value_mismatches(&self, system: PlannedSystem) -> impl Iterator<Item = Mismatch> {
        let (cursor, shape) = (&self.0, self.shape());
        let binding = &system.bound.plan.bindings[cursor.shape_index()];
        system.entries().filter_map(move |(entry, param)| {
            let (kind, field) = match param.role {
                Role::Owner if !param.optional && cursor.owner(system.bound, entry).is_none() => {
                    return Some(Mismatch::of_type(param, shape));
                }
                Role::Field if !param.optional && binding.is_in_option(entry) => {
                    let field = usize::from(binding.fields[entry]);
                    (MismatchKind::IsNone, (!cursor.is_some(field)?).then_some(field)?)
                }
                Role::Without if binding.is_in_option(entry) => {
                    let is_present = |&field: &usize| {
                        shape.fields[field].payload_key == param.key
                            && cursor.is_some(field) == Some(true)
                    };
                    (MismatchKind::IsSome, (0..shape.fields.len()).find(is_present)?)
                }
                _ => return None,
            };
            Some(Mismatch { kind, param, shape, field: Some(&shape.fields[field]) })
        })
    }
}

impl fmt::Debug for StructureReport<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut report = formatter.debug_struct("StructureReport");
        report.field("row", &self.row()).field("path", &self.path()).finish()
    }
}
