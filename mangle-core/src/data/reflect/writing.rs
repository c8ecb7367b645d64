//! Builds and assigns typed values from [`Value`]s, through a type's [`Codec`].

use std::any::Any;
use std::cell::{LazyCell, RefCell};
use std::collections::HashSet;

use serde::de::Error as _;

use super::{no_deserialize, read};
use crate::model::codec::Codec;
use crate::value::erased::read_from;
use crate::value::skipped_fields::{Layouts, Merger, swap_any};
use crate::value::validate::{Finding, Mistake, Recording, overflows_f32};
use crate::value::{ReadContext, Value, ValueError};

/// Deserializes a value. Unlike serde, it always rejects unknown fields and `f32` overflows.
pub(crate) fn build(codec: Codec, value: &Value) -> Result<Box<dyn Any>, ValueError> {
    let (make, reading) = (codec.make.ok_or_else(no_deserialize)?, ReadContext::default());
    let built =
        reading.read(value, None, |reader| read_from(reader, make).map_err(ValueError::custom))?;
    // `reading` notices ignored fields only in a `Value::Struct`, but a map can fill a struct too.
    let needs_check = |value: &Value| match value {
        Value::Map(entries) => entries.iter().any(|(key, _)| key.as_str().is_some()),
        Value::F64(float) => overflows_f32(*float),
        _ => false,
    };
    if (reading.may_have_ignored_field() || descendants(value).any(needs_check))
        && let Some(recording) = record(codec, value)
    {
        recording.validate(make, || read(codec, &*built).ok()).map_err(describe)?;
    }
    Ok(built)
}

/// Builds a value and assigns it to `place`, keeping the old contents of fields that serde skips.
pub(super) fn write(
    codec: Codec,
    value: &Value,
    place: &mut dyn Any,
    layouts: &RefCell<Layouts>,
) -> Result<(), ValueError> {
    let mut built = build(codec, value)?;
    if let (Some(erase), Some(make)) = (codec.erase, codec.make) {
        let learn = &|example: &dyn Any| {
            if let Some(recording) = read(codec, example).ok().and_then(|it| record(codec, &it)) {
                recording.learn_layouts(make, layouts);
            }
        };
        let input_names = &LazyCell::new(|| field_names(value));
        Merger { layouts, erase, learn, input_names }.merge(place, &mut *built);
    }
    match swap_any(place, &mut *built) {
        true => Ok(()),
        false => {
            Err(ValueError::new("its alias wraps a type that doesn't implement `Deserialize`"))
        }
    }
}

fn record(codec: Codec, value: &Value) -> Option<Recording> {
    let make = codec.make?;
    let recorded = ReadContext::default().read(value, None, |reader| {
        Ok(read_from(reader, |source| Recording::record(source, make, &|| 0)))
    });
    recorded.ok()?
}

fn describe(Finding { path, mistake, .. }: Finding) -> ValueError {
    let error = match mistake {
        Mistake::UnknownField { name, known } => {
            ValueError::unknown("field", &name, &Vec::from_iter(known.iter().map(String::as_str)))
        }
        Mistake::TooLargeForF32(value) => {
            ValueError::new(format_args!("{value:?} is out of range for `f32`"))
        }
    };
    error.inside(&path)
}

/// Iterates over a value and all values nested in it.
fn descendants(value: &Value) -> impl Iterator<Item = &Value> {
    let (mut first, mut stack) = (Some(value), Vec::new());
    std::iter::from_fn(move || {
        let value = first.take().or_else(|| stack.pop())?;
        match value {
            Value::Option(inner) | Value::Variant(_, inner) => stack.extend(inner.as_deref()),
            Value::List(items) => stack.extend(items),
            Value::Map(entries) => stack.extend(entries.iter().flat_map(|(key, it)| [key, it])),
            Value::Struct(fields) => stack.extend(fields.iter().map(|field| &field.1)),
            _ => {}
        }
        Some(value)
    })
}

fn field_names(value: &Value) -> HashSet<&str> {
    let mut names = HashSet::new();
    for value in descendants(value) {
        match value {
            Value::Struct(fields) => names.extend(fields.iter().map(|field| &*field.0)),
            Value::Map(entries) => names.extend(entries.iter().filter_map(|it| it.0.as_str())),
            _ => {}
        }
    }
    names
}
