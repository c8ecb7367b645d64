//! A readable account of what every system binds.

use std::fmt::{self, Display};

use super::matching::{Binding, MatchReport};
use super::planned::Planned;
use crate::api::registry::Registry;
use crate::api::schema::Schema;
use crate::model::shape::Shape;
use crate::plan::extra::ExtraPlace;
use crate::plan::query::Role;
use crate::run::compiled::Compiled;
use crate::run::record::SystemList;
use crate::schema::declaration::Model;

struct Explanation {
    model: &'static Model,
    system_list: &'static SystemList,
}

impl Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Planned::all(self.model, self.system_list).try_for_each(|system| explain(system, out))
    }
}

fn explain(system: Planned, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    let info = system.record.info;
    let stage = info.stage.map_or("receiver".to_owned(), |stage| format!("{stage:?}"));
    writeln!(out, "{} ({stage}, from {})", info.name(), system.schema.label)?;
    for extra in system.extras() {
        writeln!(out, "  extra {extra}")?;
    }
    for (entry, want) in system.entries() {
        if let (Role::Extra, ExtraPlace::Nowhere) = (want.role, system.record.extras.places[entry])
        {
            writeln!(out, "  extra {} = None", want.name)?;
        }
    }
    if !system.record.traits.per_match {
        return writeln!(out, "  runs once");
    }
    let (matches, misses): (Vec<_>, Vec<_>) =
        system.match_reports().partition(MatchReport::matches);
    for fit in matches {
        writeln!(out, "  matches {}{}", name(fit.shape), listed(&fit.bindings))?;
    }
    for bindings in system.owners() {
        writeln!(out, "  reads the owner {}{}", name(bindings[0].shape), listed(&bindings))?;
    }
    for fit in misses {
        if let [reason] = &fit.mismatches[..] {
            writeln!(out, "  misses {}, which {reason}", name(fit.shape))?;
        }
    }
    Ok(())
}

fn listed(bindings: &[Binding]) -> String {
    let separators = std::iter::once(": ").chain(std::iter::repeat(", "));
    separators.zip(bindings).map(|(separator, bound)| format!("{separator}{bound}")).collect()
}

fn name(shape: &Shape) -> String {
    format!("{shape}{}", if shape.is_row() { "" } else { " (owned)" })
}

impl<R: Schema> Registry<R> {
    /// Says which system binds which field of which type, and which types it misses by one field.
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
        Explanation { model: R::MODEL, system_list: <R::Compiled>::SCHEDULE.system_list }
            .to_string()
    }
}
