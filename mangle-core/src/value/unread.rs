//! Finds a field of a value that its type takes no notice of.
//!
//! serde passes over such a field in silence, and under `flatten` or a tag not even a deserializer
//! sees it happen. So the value is compared with what the type writes back.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::{Step, Value, ValueError};

/// The fields that a type reads though it doesn't write them: aliases, and those that it skips.
#[derive(Default)]
pub(crate) struct Heeded(HashSet<String>);

impl Heeded {
    /// `again` is `value` once it has been read and written. `reads` tells whether a value can be
    /// read at all.
    pub(crate) fn check(
        &mut self,
        value: &Value,
        again: &Value,
        reads: impl Fn(&Value) -> bool,
    ) -> Result<(), ValueError> {
        compare(value, again, &mut Vec::new(), &mut |path, known| {
            let named = path.iter().filter(|it| matches!(it, Step::Field(_) | Step::Variant(_)));
            let Some(Step::Field(name)) = path.last() else { return Ok(()) };
            // If nonsense can go in the field and the whole is still read, nothing reads the field.
            if self.0.insert(named.map(Step::to_string).collect()) && reads(&spoil(value, path)) {
                return Err(ValueError::unknown("field", name, known).inside(path));
            }
            Ok(())
        })
    }
}

type Lost<'a> = dyn FnMut(&[Step<'_>], &[&str]) -> Result<(), ValueError> + 'a;

/// Calls `lost` with each field that `again` lacks, and those that it has there.
fn compare<'a>(
    value: &'a Value,
    again: &Value,
    path: &mut Vec<Step<'a>>,
    lost: &mut Lost<'_>,
) -> Result<(), ValueError> {
    let mut by_name: Option<HashMap<_, _>> = None;
    for (index, (step, inner)) in value.inside().into_iter().enumerate() {
        let step = match (step, again) {
            // A map has stood in for a struct or a variant.
            (Step::Entry(_, Cow::Borrowed(key)), Value::Struct(_) | Value::Variant(..))
                if let Some(name) = key.as_str() =>
            {
                Step::field(name)
            }
            (step, _) => step,
        };
        let twin = match (&step, again) {
            (Step::Field(_), Value::Variant(_, twin)) => twin.as_deref(),
            // Neither a map nor a set need keep its order, but any entry shows what fields there are.
            (Step::Key(at), Value::Map(entries)) => entries.get(*at).map(|entry| &entry.0),
            (Step::Entry(at, _), Value::Map(entries)) => entries.get(*at).map(|entry| &entry.1),
            (Step::Field(name), Value::Struct(fields)) => match fields.get(index) {
                Some(field) if field.0 == *name => Some(&field.1),
                _ => (by_name
                    .get_or_insert_with(|| fields.iter().map(|it| (&*it.0, &it.1)).collect()))
                .get(&**name)
                .copied(),
            },
            (Step::Field(name), Value::Map(entries)) => {
                let named = entries.iter().filter_map(|(key, it)| Some((key.as_str()?, it)));
                by_name.get_or_insert_with(|| named.collect()).get(&**name).copied()
            }
            _ => step.take(again),
        };
        path.push(step);
        match (twin, again) {
            (Some(twin), _) => compare(inner, twin, path, lost)?,
            (None, Value::Struct(fields)) => {
                lost(path, &fields.iter().map(|field| &*field.0).collect::<Vec<_>>())?;
            }
            (None, Value::Option(Some(twin))) => {
                path.pop();
                return compare(value, twin, path, lost);
            }
            (None, _) => {}
        }
        path.pop();
    }
    Ok(())
}

/// A copy that has, at the end of the path, a value that no type takes.
fn spoil(value: &Value, path: &[Step<'_>]) -> Value {
    let mut copy = value.clone();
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
