//! Searches for a minimal value that a type accepts.

use super::{ValueForm, ValueType, tracer};
use crate::handle::AnyHandle;
use crate::value::reader::{Names, Result};
use crate::value::{Step, Value, ValueError};

/// These limits end the search in a recursive type that has no finite value.
const MAX_ATTEMPTS: usize = 5000;
const MAX_PATH_LEN: usize = 24;

/// The largest number tried for a type that rejects 0. A height map needs 2 points on each axis.
const LARGEST_NUMBER: u8 = 2;

#[derive(Default)]
pub(super) struct Search {
    attempts: usize,
    /// The variant names of each enum on the current path.
    enums: Vec<&'static [&'static str]>,
}

/// A value, and the result of deserializing it.
type Attempt = (Value, Result<()>);

fn try_value(ty: &ValueType, value: Value) -> Attempt {
    let outcome = ty.try_value(&value);
    (value, outcome)
}

fn missing_field(outcome: &Result<()>) -> Option<String> {
    let fault = &outcome.as_ref().err()?.0;
    tracer::quoted(fault.cause.strip_prefix("missing field ").filter(|_| fault.path.is_empty())?)
}

/// Candidate values for a type of unknown form.
fn guesses(number: u8) -> [Value; 6] {
    let (list, fields) = (Value::List(Vec::new()), Value::Struct(Vec::new()));
    [number.into(), false.into(), "".into(), list, fields, Value::Unit]
}

impl Search {
    /// Finds a value that `ty` accepts. Its numbers are `least`; if the type rejects that, each
    /// larger number up to [`LARGEST_NUMBER`] is tried.
    pub(super) fn blank(&mut self, ty: &ValueType, least: u8) -> Result<Value> {
        self.attempts += 1;
        if self.attempts > MAX_ATTEMPTS || ty.path.len() > MAX_PATH_LEN {
            return Err(ValueError::new("its type has no plain value, as it contains itself"));
        }
        let (value, error) = match self.attempt(ty, least)? {
            (value, Ok(())) => return Ok(value),
            (value, Err(error)) => (value, error),
        };
        let mut found = self.with_optional_field(ty, &value, least);
        for number in least + 1..=LARGEST_NUMBER {
            found = found.or_else(|| match self.attempt(ty, number).ok()? {
                (value, Ok(())) => Some(value),
                (value, Err(_)) => self.with_optional_field(ty, &value, number),
            });
        }
        found.ok_or(error)
    }

    fn attempt(&mut self, ty: &ValueType, number: u8) -> Result<Attempt> {
        let value = match ty.form {
            ValueForm::Unit => Value::Unit,
            ValueForm::Bool => false.into(),
            ValueForm::Int { .. } => number.into(),
            ValueForm::F32 => f32::from(number).into(),
            ValueForm::F64 => f64::from(number).into(),
            ValueForm::Char => 'a'.into(),
            ValueForm::String => "a".repeat(number.into()).into(),
            ValueForm::Bytes => Value::Bytes(Vec::new()),
            ValueForm::Option => Value::Option(None),
            ValueForm::List if number > 0 => vec![self.blank(&ty.item(0), 0)?].into(),
            ValueForm::List => Value::List(Vec::new()),
            ValueForm::Map => Value::Map(Vec::new()),
            ValueForm::Handle => AnyHandle::default().into(),
            ValueForm::Tuple(length) => self.tuple(ty, length, number)?,
            ValueForm::Enum(variants) => self.variant(ty, variants, number)?,
            ValueForm::Struct(_) => return self.fields(ty, number),
            ValueForm::Any => {
                let mut plain = guesses(number).into_iter().map(|guess| try_value(ty, guess));
                return plain.find(|it| it.1.is_ok()).map_or_else(|| self.fields(ty, number), Ok);
            }
        };
        Ok(try_value(ty, value))
    }

    fn tuple(&mut self, ty: &ValueType, length: usize, number: u8) -> Result<Value> {
        let mut items = Vec::new();
        for index in 0..length {
            // A quaternion's `w` is 1, which makes it the identity.
            let is_one = index == 3 && matches!(ty.name(), Some("Quat" | "DQuat"));
            let item = self.blank(&ty.item_after(&items), number.max(is_one.into()));
            items.push(item.map_err(|error| error.inside(&[Step::Item(index)]))?);
        }
        Ok(items.into())
    }

    fn variant(&mut self, ty: &ValueType, names: Names, number: u8) -> Result<Value> {
        let mut found = Err(ValueError::new("none of its variants has a plain value"));
        // One repeat is allowed, since a generic enum may hold another instance of the same enum.
        if self.enums.iter().filter(|&&outer| outer == names).count() > 1 {
            return found;
        }
        self.enums.push(names);
        for &name in names {
            if let Ok(payload) = self.blank(&ty.field(name), number) {
                found = Ok(Value::Variant(
                    name.into(),
                    (payload != Value::Unit).then(|| payload.into()),
                ));
                break;
            }
        }
        self.enums.pop();
        found
    }

    /// Starts from an empty struct, and adds each field that the type reports as missing.
    fn fields(&mut self, ty: &ValueType, number: u8) -> Result<Attempt> {
        let mut tried = try_value(ty, Value::Struct(Vec::new()));
        while let Some(name) = missing_field(&tried.1).filter(|it| tried.0.get(it).is_none()) {
            let field = ty.field(&name);
            let with = |value| try_value(ty, with_field(&tried.0, &name, value));
            // serde buffers a flattened field, so the field alone accepts any value. Each guess is
            // therefore tested inside the whole struct.
            let is_unknown = ty.form == ValueForm::Any && field.form == ValueForm::Any;
            let guessed = (guesses(number).into_iter().filter(|_| is_unknown).map(with))
                .find(|(_, outcome)| outcome.is_ok() || missing_field(outcome).is_some());
            tried = match guessed {
                Some(guessed) => guessed,
                None => with(
                    self.blank(&field, number).map_err(|it| it.inside(&[Step::Field(&name)]))?,
                ),
            };
        }
        Ok(tried)
    }

    /// Tries `Some` in each optional field in turn, for a struct that needs at least one to be set.
    fn with_optional_field(&mut self, ty: &ValueType, value: &Value, number: u8) -> Option<Value> {
        let ValueForm::Struct(names) = ty.form else { return None };
        names.iter().find_map(|name| {
            let field = Some(ty.field(name)).filter(|it| it.form == ValueForm::Option)?;
            let some = Value::Option(Some(self.blank(&field.item(0), number).ok()?.into()));
            let (value, outcome) = try_value(ty, with_field(value, name, some));
            outcome.is_ok().then_some(value)
        })
    }
}

fn with_field(fields: &Value, name: &str, value: Value) -> Value {
    let mut fields = fields.clone();
    fields.insert(name, value);
    fields
}
