//! Prints which fields every system binds, and how it runs, for `explain`.

use std::fmt;

use super::matching::{Binding, MatchReport};
use super::planned::PlannedSystem;
use crate::api::any_registry::AnyRegistry;
use crate::api::registry::Registry;
use crate::api::schema::Schema;
use crate::model::shape::Shape;
use crate::plan::extra::ExtraPlace;
use crate::plan::query::Role;
use crate::run::constants::HasSchedule;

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
    for (query, reports) in system.queries() {
        if reports.is_empty() {
            writeln!(out, "  query {query} matches nothing")?;
        }
        for MatchReport { shape, bindings, .. } in reports {
            writeln!(out, "  query {query} matches {}{}", name(shape), listed(&bindings))?;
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
    /// As a method, [`registry.explain()`](AnyRegistry::explain) also tells how each system runs.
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
        let systems = PlannedSystem::all(R::MODEL, <R::Order>::SCHEDULE.system_list);
        systems.map(|system| fmt::from_fn(|out| explain(system, out)).to_string()).collect()
    }
}

impl AnyRegistry {
    /// Like [`Registry::explain`], and adds for each type that has rows whether the system runs on
    /// them in lanes, fused or on threads, and if not, why. The registry chooses by timing the first
    /// frames, so call this after a second of play, in a release build.
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// #[derive(Mangle)] struct Coin { value: u32 }
    /// #[derive(Mangle, Default)] struct Purse { total: u32 }
    /// #[system] fn count(value: &u32, #[extra] total: &mut u32) { *total += value }
    /// # #[derive(Schema)] #[mangle(types(Coin), systems(count), extra(Purse))] struct Game;
    /// # let mut registry = Registry::<Game>::default();
    /// registry.extend([1, 5].map(|value| Coin { value }));
    /// assert!(registry.explain().ends_with(
    ///     "runs on Coin: not in lanes, fused or on threads, because it writes the extra data `total`\n"
    /// ));
    /// ```
    pub fn explain(&self) -> String {
        let each = self.systems().map(|system| {
            fmt::from_fn(move |out| {
                explain(system.planned, out)?;
                system
                    .ways()
                    .try_for_each(|(shape, ways)| writeln!(out, "  runs on {shape}: {ways}"))
            })
        });
        each.map(|lines| lines.to_string()).collect()
    }
}
