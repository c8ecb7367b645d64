//! Prints which fields every system binds, for `Registry::explain`.

use std::fmt;

use super::matching::{Binding, MatchReport};
use super::planned::PlannedSystem;
use crate::api::registry::Registry;
use crate::api::schema::Schema;
use crate::model::shape::Shape;
use crate::plan::extra::ExtraPlace;
use crate::plan::query::Role;
use crate::run::constants::Compiled;

fn explain(system: PlannedSystem, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    let info = system.bound.info;
    let stage = info.stage.map_or("receiver".to_owned(), |stage| format!("{stage:?}"));
    writeln!(out, "{} ({stage}, from {})", info.name(), system.schema.ty)?;
    for extra in system.extras() {
        writeln!(out, "  extra {extra}")?;
    }
    for (entry, param) in system.entries() {
        if let (Role::Extra, ExtraPlace::Nowhere) = (param.role, system.bound.extras.places[entry])
        {
            writeln!(out, "  extra {} = None", param.name)?;
        }
    }
    if !system.bound.mode.per_match {
        return writeln!(out, "  runs once");
    }
    let (matches, misses): (Vec<_>, Vec<_>) =
        system.match_reports().partition(MatchReport::matches);
    for report in matches {
        writeln!(out, "  matches {}{}", name(report.shape), listed(&report.bindings))?;
    }
    for bindings in system.owners() {
        writeln!(out, "  reads the owner {}{}", name(bindings[0].shape), listed(&bindings))?;
    }
    for report in misses {
        if let [reason] = &report.mismatches[..] {
            writeln!(out, "  misses {}, which {reason}", name(report.shape))?;
        }
    }
    Ok(())
}

/// Formats `: a = x, b = y`, or nothing if there are no bindings.
fn listed(bindings: &[Binding]) -> String {
    let separators = std::iter::once(": ").chain(std::iter::repeat(", "));
    separators.zip(bindings).map(|(separator, bound)| format!("{separator}{bound}")).collect()
}

fn name(shape: &Shape) -> String {
    format!("{shape}{}", if shape.is_row() { "" } else { " (owned)" })
}

impl<R: Schema> Registry<R> {
    /// Lists each system's matching types and bound fields, and the types that fail only one entry.
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// # #[derive(Alias)] struct Position(Vec2);
    /// # #[derive(Alias)] struct Velocity(Vec2);
    /// #[derive(Mangle)] struct Ball { at: Position, speed: Velocity }
    /// #[derive(Mangle)] struct Wall { at: Position }
    /// #[system] fn roll(position: &mut Position, velocity: &Velocity) { *position += *velocity }
    /// # #[derive(Schema)] #[mangle(types(Ball, Wall), systems(roll))] struct Game;
    ///
    /// assert_eq!(Registry::<Game>::explain(), "\
    /// roll (Update, from Game)
    ///   matches Ball: position = at, velocity = speed
    ///   misses Wall, which has no `Velocity` field
    /// ");
    /// ```
    pub fn explain() -> String {
        let systems = PlannedSystem::all(R::MODEL, <R::Compiled>::SCHEDULE.system_list);
        systems.map(|system| fmt::from_fn(|out| explain(system, out)).to_string()).collect()
    }
}
