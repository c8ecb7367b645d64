//! Finds a field of a saved value that its type ignores.
//!
//! serde skips such a field silently, and under `flatten` or in a tagged enum the deserializer
//! can't observe that. So the input is compared with what the built value serializes to.

use std::collections::{HashMap, HashSet};

use super::{Node, Step, StepRef, Value, ValueError, View};

/// Probes a suspect field by deserializing the input again with that field made invalid. The set
/// holds the paths already probed, so that a field which the type reads but doesn't write, such as
/// a serde alias, is probed only once.
#[derive(Default)]
pub(crate) struct IgnoredFieldCheck(HashSet<String>);

impl IgnoredFieldCheck {
    /// Fails if the type ignores a field of `value`. `rewritten` is `value` after deserializing and
    /// serializing it. `reads` tells whether a value deserializes.
    pub(crate) fn check<'a>(
        &mut self,
        value: impl Into<Node<'a>>,
        rewritten: impl Into<Node<'a>>,
        reads: impl Fn(&Value) -> bool,
    ) -> Result<(), ValueError> {
        let value = value.into();
        compare(value, rewritten.into(), &mut Vec::new(), &mut |path, known| {
            let Some(Step::Field(name)) = path.last() else { return Ok(()) };
            let named = path.iter().filter(|it| matches!(it, Step::Field(_) | Step::Variant(_)));
            // If the value still deserializes with an invalid field, nothing reads that field.
            if self.0.insert(named.map(|step| step.into_owned().to_string()).collect())
                && reads(&poisoned(value, path))
            {
                return Err(ValueError::unknown("field", name, known).inside(path));
            }
            Ok(())
        })
    }
}

type OnMissing<'a> = dyn FnMut(&[StepRef<'_>], &[&str]) -> Result<(), ValueError> + 'a;

/// Calls `on_missing` for each field that `value` has and `rewritten` lacks, with the field's path
/// and the field names of the corresponding struct in `rewritten`.
fn compare<'a>(
    value: Node<'a>,
    rewritten: Node<'a>,
    path: &mut Vec<StepRef<'a>>,
    on_missing: &mut OnMissing<'_>,
) -> Result<(), ValueError> {
    let mut counterparts = rewritten.view();
    if let (View::Option(Some(counterpart)), false) =
        (&counterparts, matches!(value.view(), View::Option(_)))
    {
        return compare(value, *counterpart, path, on_missing);
    }
    let (mut by_name, mut entry) = (None, None);
    let mut named = |name| by_name.get_or_insert_with(|| names_in(rewritten)).get(name).copied();
    value.try_for_each_child(|step, inner| {
        let step = match (step, &counterparts) {
            // The input gave a map where the type writes a struct or a variant.
            (Step::Entry(_, key), View::Struct(_) | View::Variant(..)) => {
                key.as_str().map_or(step, Step::Field)
            }
            _ => step,
        };
        let counterpart = match (step, &mut counterparts) {
            (Step::Field(_), View::Variant(_, counterpart))
            | (Step::Some, View::Option(counterpart)) => *counterpart,
            (Step::Variant(name), View::Variant(other, counterpart)) if name == *other => {
                *counterpart
            }
            (Step::Item(_), View::List(items)) => items.next(),
            // A map may be reordered, but its entries share a type, so they pair by position.
            (Step::Key(_), View::Map(entries)) => {
                entry = entries.next();
                entry.map(|(key, _)| key)
            }
            (Step::Entry(..), View::Map(_)) => entry.map(|(_, value)| value),
            (Step::Field(name), View::Struct(fields)) => match fields.next() {
                Some((other, counterpart)) if other == name => Some(counterpart),
                _ => named(name),
            },
            (Step::Field(name), View::Map(_)) => named(name),
            _ => None,
        };
        path.push(step);
        match (counterpart, step) {
            (Some(counterpart), _) => compare(inner, counterpart, path, on_missing)?,
            (None, Step::Field(_)) if let Some(fields) = rewritten.as_struct() => {
                on_missing(path, &fields.map(|field| field.0).collect::<Vec<_>>())?;
            }
            (None, _) => {}
        }
        path.pop();
        Ok(())
    })
}

fn names_in(value: Node<'_>) -> HashMap<&str, Node<'_>> {
    match value.view() {
        View::Struct(fields) => fields.collect(),
        View::Map(entries) => entries.filter_map(|(key, it)| Some((key.as_str()?, it))).collect(),
        _ => HashMap::new(),
    }
}

/// A copy of `value` that has, at the end of `path`, a value which no ordinary type accepts.
fn poisoned(value: Node<'_>, path: &[StepRef<'_>]) -> Value {
    let mut copy = value.to_value();
    let place = path.iter().try_fold(&mut copy, |value, step| match (step, value) {
        (Step::Field(name), value) => value.get_mut(name),
        (_, Value::Option(inner) | Value::Variant(_, inner)) => inner.as_deref_mut(),
        (Step::Item(at), Value::List(items)) => items.get_mut(*at),
        (Step::Key(at), Value::Map(entries)) => entries.get_mut(*at).map(|entry| &mut entry.0),
        (Step::Entry(at, _), Value::Map(entries)) => entries.get_mut(*at).map(|it| &mut it.1),
        _ => None,
    });
    if let Some(place) = place {
        *place = Value::Map(vec![(Value::F32(f32::NAN), Value::Bytes(vec![0xff]))]);
    }
    copy
}
