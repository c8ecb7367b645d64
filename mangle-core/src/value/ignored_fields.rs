//! Finds a field of a value that its type takes no notice of.
//!
//! serde passes over such a field in silence, and under `flatten` or a tag not even a deserializer
//! sees it happen. So the value is compared with what the type writes back.

use std::collections::{HashMap, HashSet};

use super::{Node, Step, StepRef, Value, ValueError, View};

/// The fields that a type reads though it doesn't write them: aliases, and those that it skips.
#[derive(Default)]
pub(crate) struct IgnoredFieldCheck(HashSet<String>);

impl IgnoredFieldCheck {
    /// `again` is `value` once it has been read and written. `reads` tells whether a value can be
    /// read at all.
    pub(crate) fn check<'a>(
        &mut self,
        value: impl Into<Node<'a>>,
        again: impl Into<Node<'a>>,
        reads: impl Fn(&Value) -> bool,
    ) -> Result<(), ValueError> {
        let value = value.into();
        compare(value, again.into(), &mut Vec::new(), &mut |path, known| {
            let Some(Step::Field(name)) = path.last() else { return Ok(()) };
            let named = path.iter().filter(|it| matches!(it, Step::Field(_) | Step::Variant(_)));
            // If nonsense can go in the field and the whole is still read, nothing reads the field.
            if self.0.insert(named.map(|step| step.into_owned().to_string()).collect())
                && reads(&spoil(value, path))
            {
                return Err(ValueError::unknown("field", name, known).inside(path));
            }
            Ok(())
        })
    }
}

type Lost<'a> = dyn FnMut(&[StepRef<'_>], &[&str]) -> Result<(), ValueError> + 'a;

/// Calls `lost` with each field that `again` lacks, and those that it has there.
fn compare<'a>(
    value: Node<'a>,
    again: Node<'a>,
    path: &mut Vec<StepRef<'a>>,
    lost: &mut Lost<'_>,
) -> Result<(), ValueError> {
    let mut twins = again.view();
    if let (View::Option(Some(twin)), false) = (&twins, matches!(value.view(), View::Option(_))) {
        return compare(value, *twin, path, lost);
    }
    let (mut by_name, mut entry) = (None, None);
    let mut named = |name| by_name.get_or_insert_with(|| names_in(again)).get(name).copied();
    value.each_inside(|hop, inner| {
        let hop = match (hop, &twins) {
            // A map has stood in for a struct or a variant.
            (Step::Entry(_, key), View::Struct(_) | View::Variant(..)) => {
                key.as_str().map_or(hop, Step::Field)
            }
            _ => hop,
        };
        let twin = match (hop, &mut twins) {
            (Step::Field(_), View::Variant(_, twin)) | (Step::Some, View::Option(twin)) => *twin,
            (Step::Variant(name), View::Variant(other, twin)) if name == *other => *twin,
            (Step::Item(_), View::List(items)) => items.next(),
            // Neither a map nor a set need keep its order, but any entry shows what fields there are.
            (Step::Key(_), View::Map(entries)) => {
                entry = entries.next();
                entry.map(|(key, _)| key)
            }
            (Step::Entry(..), View::Map(_)) => entry.map(|(_, value)| value),
            (Step::Field(name), View::Struct(fields)) => match fields.next() {
                Some((other, twin)) if other == name => Some(twin),
                _ => named(name),
            },
            (Step::Field(name), View::Map(_)) => named(name),
            _ => None,
        };
        path.push(hop);
        match (twin, hop) {
            (Some(twin), _) => compare(inner, twin, path, lost)?,
            (None, Step::Field(_)) if let Some(fields) = again.as_struct() => {
                lost(path, &fields.map(|field| field.0).collect::<Vec<_>>())?;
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

/// A copy that has, at the end of the path, a value that no type takes.
fn spoil(value: Node<'_>, path: &[StepRef<'_>]) -> Value {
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
