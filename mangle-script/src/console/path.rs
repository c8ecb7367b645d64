//! The way into a field, such as `turrets[0].aim.x`.

use std::fmt::Write as _;

use mangle_core::{Reflect, Value, ValueError};

use super::failure::{Failure, Kind};
use super::message::Target;

pub(super) struct Path {
    /// The first is a name.
    pub(super) steps: Vec<Step>,
}

pub(super) enum Step {
    Name(String),
    /// An index, or a map's key.
    Key(Value),
}

/// The field that a path begins with, and the steps inside it.
struct Root<'a> {
    name: String,
    value: Result<Value, ValueError>,
    rest: &'a [Step],
}

impl Path {
    pub(super) fn spelt(&self) -> String {
        spell(&self.steps)
    }
}

impl Target {
    pub(super) fn get(&self, world: &Reflect<'_>) -> Result<Value, Failure> {
        let Root { value, rest, .. } = self.root(world)?;
        let mut value = value.map_err(Failure::of_name)?;
        self.follow(&mut value, rest, false).map(std::mem::take)
    }

    /// Writes the whole field, so it is checked as a whole.
    pub(super) fn set(&self, world: &mut Reflect<'_>, mut new: Value) -> Result<(), Failure> {
        let Root { name, value, rest } = self.root(world)?;
        let kind = if value.is_ok() { Kind::Value } else { Kind::Name };
        if !rest.is_empty() {
            let mut whole = value.map_err(Failure::of_name)?;
            *self.follow(&mut whole, rest, true)? = new;
            new = whole;
        }
        let outcome = match self.row {
            Some(row) => world.set_field(row, &name, &new),
            None => world.set_extra(&name, &new),
        };
        outcome.map_err(|error| Failure::new(kind, error))
    }

    /// A field's own name can take up to three steps, as `Session.body.mass` does.
    fn root(&self, world: &Reflect<'_>) -> Result<Root<'_>, Failure> {
        let steps = &self.path.steps[..];
        let names = steps.iter().take(3).take_while(|step| matches!(step, Step::Name(_))).count();
        let root = |length: usize| {
            let name = spell(&steps[..length]);
            let value = self.row.map_or_else(|| world.extra(&name), |row| world.field(row, &name));
            Root { name, value, rest: &steps[length..] }
        };
        if let Some(root) = (1..=names).rev().map(root).find(|root| root.value.is_ok()) {
            return Ok(root);
        }
        match (self.row, steps) {
            (None, [Step::Name(owner), Step::Name(name), ..])
                if let Ok(known) = world.field_names(owner) =>
            {
                match known.clone().any(|known| known == name) {
                    true => Ok(root(2)),
                    false => Err(unknown_field(&steps[..1], name, known)),
                }
            }
            _ => Ok(root(1)),
        }
    }

    /// With `adds`, the last step may be to an entry that isn't there yet.
    fn follow<'v>(
        &self,
        mut value: &'v mut Value,
        rest: &[Step],
        adds: bool,
    ) -> Result<&'v mut Value, Failure> {
        let steps = &self.path.steps;
        for at in steps.len() - rest.len()..steps.len() {
            value = enter(value, &steps[..at], &steps[at], adds && at + 1 == steps.len())?;
        }
        Ok(value)
    }
}

fn enter<'v>(
    value: &'v mut Value,
    before: &[Step],
    step: &Step,
    adds: bool,
) -> Result<&'v mut Value, Failure> {
    let refuse = |cause: String| Failure::new(Kind::Name, format!("{}: {cause}", spell(before)));
    let key = match step {
        Step::Name(name) => &Value::from(name.as_str()),
        Step::Key(key) => key,
    };
    match value {
        Value::Option(Some(inner)) => enter(inner, before, step, adds),
        Value::Variant(name, Some(inner)) => match name_in(key) == Some(name) {
            true => Ok(inner),
            false => enter(inner, before, step, adds),
        },
        Value::Struct(fields) => {
            let name = name_in(key).ok_or_else(|| refuse(format!("it has no field {key}")))?;
            let at = fields.iter().position(|field| field.0 == name);
            if at.is_none() && !adds {
                return Err(unknown_field(before, name, fields.iter().map(|field| &*field.0)));
            }
            // Its type may leave out a field that has its default.
            let at = at.unwrap_or_else(|| push(fields, (name.to_owned().into(), Value::Unit)));
            Ok(&mut fields[at].1)
        }
        Value::Map(entries) => {
            let is_wanted = |it: &Value| {
                it == key || name_in(it).is_some_and(|name| name_in(key) == Some(name))
            };
            let at = entries.iter().position(|entry| is_wanted(&entry.0));
            let at = at.or_else(|| adds.then(|| push(entries, (key.clone(), Value::Unit))));
            Ok(&mut entries[at.ok_or_else(|| refuse(format!("it has no key {key}")))?].1)
        }
        Value::List(items) => {
            let is_vector = items.len() <= 4 && items.iter().all(|item| item.as_f64().is_some());
            let axis = ["x", "y", "z", "w"].iter().position(|&axis| key.as_str() == Some(axis));
            let at = key.as_i64().and_then(|at| at.try_into().ok()).or(axis.filter(|_| is_vector));
            let length = items.len();
            at.and_then(|at| items.get_mut(at))
                .ok_or_else(|| refuse(format!("it has {length} items, and none at {key}")))
        }
        other => Err(refuse(format!("it is {other}, which has no {key}"))),
    }
}

fn push<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}

fn name_in(key: &Value) -> Option<&str> {
    if let Value::Variant(name, None) = key { Some(name) } else { key.as_str() }
}

fn unknown_field<'a>(before: &[Step], name: &str, known: impl Iterator<Item = &'a str>) -> Failure {
    let error = ValueError::unknown("field", name, &Vec::from_iter(known));
    Failure::new(Kind::Name, format!("{}: {error}", spell(before)))
}

fn spell(steps: &[Step]) -> String {
    steps.iter().fold(String::new(), |mut text, step| {
        let _ = match step {
            Step::Name(name) if text.is_empty() => write!(text, "{name}"),
            Step::Name(name) => write!(text, ".{name}"),
            Step::Key(key) => write!(text, "[{key}]"),
        };
        text
    })
}
