//! A readable account of what every system binds.

use std::fmt::{self, Display};

use super::bind::{Binding, SEVERAL, UNBOUND};
use super::extra::ExtraPlace;
use super::miss::Miss;
use super::model::Model;
use super::record::{Gated, Record, Roster};
use super::sentence::Sentence;
use super::shape::Shape;
use super::want::{Query, Role, Want};

pub(crate) struct Explanation {
    pub(crate) model: &'static Model,
    pub(crate) roster: &'static Roster,
}

impl Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rosters, len) = self.roster.joined();
        for roster in &rosters[..len] {
            for Gated(record, _) in roster.systems {
                write!(out, "{} (", record.info.name())?;
                match (record.info.stage, record.info.event) {
                    (Some(stage), _) => write!(out, "{stage:?}")?,
                    (None, _) => write!(out, "receiver")?,
                }
                writeln!(out, ", from {})", roster.schema.label)?;
                self.system(record, out)?;
            }
        }
        Ok(())
    }
}

impl Explanation {
    fn system(&self, record: &Record, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let query = Query::new(record.info.parameters);
        for (want, place) in query.entries().iter().zip(record.extras.places) {
            let (extra, field) = match place {
                ExtraPlace::Nowhere => continue,
                ExtraPlace::Whole { extra } => (extra, None),
                ExtraPlace::Field { extra, field, .. } => (extra, Some(usize::from(field))),
            };
            let shape = self.model.extra_shape(extra.into());
            write!(out, "  extra {} = {}", entry_name(want), shape.label)?;
            if let Some(field) = field {
                write!(out, ".{}", shape.fields[field].name)?;
            }
            writeln!(out)?;
        }
        if !query.per_match {
            return writeln!(out, "  runs once");
        }
        let shapes = self.model.shapes.iter().zip(record.plan.bindings);
        for (shape, binding) in shapes.clone().filter(|(_, binding)| binding.matches) {
            writeln!(
                out,
                "  matches {}{}",
                shape_name(shape),
                pairs(shape, binding, &query, false)
            )?;
        }
        for (shape, binding) in shapes.clone().filter(|(_, binding)| binding.descends) {
            let pairs = pairs(shape, binding, &query, true);
            if !pairs.is_empty() {
                writeln!(out, "  reads the owner {}{pairs}", shape_name(shape))?;
            }
        }
        for (shape, _) in shapes.filter(|(shape, binding)| shape.can_match() && !binding.matches) {
            let miss = Miss::of(shape, &query);
            if miss.distance == 1 {
                let mut reason = Sentence::new();
                miss.describe(shape, &query, &mut reason);
                writeln!(out, "  misses {}, which {}", shape_name(shape), reason.as_str())?;
            }
        }
        Ok(())
    }
}

/// Lists the fields of either the `#[owner]` entries or all the others.
fn pairs(shape: &Shape, binding: &Binding, query: &Query, owners: bool) -> String {
    let mut text = String::new();
    for (entry, want) in query.entries().iter().enumerate() {
        let field = binding.fields[entry];
        let pair = match want.role {
            role if matches!(role, Role::Owner) != owners => continue,
            Role::Field if field == UNBOUND => format!("{} = None", entry_name(want)),
            _ if field == UNBOUND => continue,
            _ if field == SEVERAL => format!("while every Option<{}> is None", want.label),
            Role::Without => format!("while {} is None", shape.fields[usize::from(field)].name),
            _ => {
                let condition = if binding.is_stand_in(entry) { " when Some" } else { "" };
                format!(
                    "{} = {}{condition}",
                    entry_name(want),
                    shape.fields[usize::from(field)].name
                )
            }
        };
        text += if text.is_empty() { ": " } else { ", " };
        text += &pair;
    }
    text
}

fn entry_name(want: &Want) -> String {
    match want.name {
        "" | "_" => want.label.to_string(),
        name => name.to_owned(),
    }
}

fn shape_name(shape: &Shape) -> String {
    let variant = shape.variant.map(|name| format!("::{name}")).unwrap_or_default();
    let owned = if shape.is_row() { "" } else { " (owned)" };
    format!("{}{variant}{owned}", shape.label)
}
