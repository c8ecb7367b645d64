//! The search for a plain value that a type takes.

use super::{ValueForm, ValueType, tracer};
use crate::handle::AnyHandle;
use crate::value::reader::Result;
use crate::value::{Step, Value, ValueError};

/// These end the search for a type that contains itself and has no plain value.
const MOST_STEPS: usize = 5000;
const MOST_HOPS: usize = 24;

/// A grid needs two points each way, and nothing common needs more.
const LARGEST_NUMBER: u8 = 2;

#[derive(Default)]
pub(super) struct Search {
    steps: usize,
    /// The enums that the search is inside.
    enums: Vec<&'static [&'static str]>,
}

/// A value, and whether its type takes it.
type Tried = (Value, Result<()>);

fn offer(kind: &ValueType, value: Value) -> Tried {
    let outcome = tracer::offer(kind.make, &kind.hops, &value);
    (value, outcome)
}

fn missing_field(outcome: &Result<()>) -> Option<String> {
    let fault = &outcome.as_ref().err()?.0;
    tracer::quoted(fault.cause.strip_prefix("missing field ").filter(|_| fault.path.is_empty())?)
}

/// What a type that doesn't say what it wants may take.
fn guesses(number: u8) -> [Value; 6] {
    let (list, fields) = (Value::List(Vec::new()), Value::Struct(Vec::new()));
    [number.into(), false.into(), "".into(), list, fields, Value::Unit]
}

impl Search {
    /// Its numbers are `least`, or as little more as the type takes.
    pub(super) fn blank(&mut self, kind: &ValueType, least: u8) -> Result<Value> {
        self.steps += 1;
        if self.steps > MOST_STEPS || kind.hops.len() > MOST_HOPS {
            return Err(ValueError::new("its type has no plain value, as it contains itself"));
        }
        let (value, refusal) = match self.attempt(kind, least)? {
            (value, Ok(())) => return Ok(value),
            (value, Err(refusal)) => (value, refusal),
        };
        let mut found = self.with_an_option(kind, &value, least);
        for number in least + 1..=LARGEST_NUMBER {
            found = found.or_else(|| match self.attempt(kind, number).ok()? {
                (value, Ok(())) => Some(value),
                (value, Err(_)) => self.with_an_option(kind, &value, number),
            });
        }
        found.ok_or(refusal)
    }

    fn attempt(&mut self, kind: &ValueType, number: u8) -> Result<Tried> {
        let value = match kind.form {
            ValueForm::Unit => Value::Unit,
            ValueForm::Bool => false.into(),
            ValueForm::Int { .. } => number.into(),
            ValueForm::F32 => f32::from(number).into(),
            ValueForm::F64 => f64::from(number).into(),
            ValueForm::Char => 'a'.into(),
            ValueForm::String => "a".repeat(number.into()).into(),
            ValueForm::Bytes => Value::Bytes(Vec::new()),
            ValueForm::Option => Value::Option(None),
            ValueForm::List if number > 0 => vec![self.blank(&kind.item(0), 0)?].into(),
            ValueForm::List => Value::List(Vec::new()),
            ValueForm::Map => Value::Map(Vec::new()),
            ValueForm::Handle => AnyHandle::default().into(),
            ValueForm::Tuple(length) => self.tuple(kind, length, number)?,
            ValueForm::Enum(variants) => self.variant(kind, variants, number)?,
            ValueForm::Struct(_) => return self.fields(kind, number),
            ValueForm::Any => {
                let mut plain = guesses(number).into_iter().map(|guess| offer(kind, guess));
                return plain.find(|it| it.1.is_ok()).map_or_else(|| self.fields(kind, number), Ok);
            }
        };
        Ok(offer(kind, value))
    }

    fn tuple(&mut self, kind: &ValueType, length: usize, number: u8) -> Result<Value> {
        let mut items = Vec::new();
        for index in 0..length {
            let is_one = index == 3 && matches!(kind.name(), Some("Quat" | "DQuat"));
            let item = self.blank(&kind.item_after(&items), number.max(is_one.into()));
            items.push(item.map_err(|error| error.inside(&[Step::Item(index)]))?);
        }
        Ok(items.into())
    }

    fn variant(&mut self, kind: &ValueType, names: tracer::Names, number: u8) -> Result<Value> {
        let mut found = Err(ValueError::new("none of its variants has a plain value"));
        // Once isn't yet recursion: a generic enum may hold another of its kind.
        if self.enums.iter().filter(|&&outer| outer == names).count() > 1 {
            return found;
        }
        self.enums.push(names);
        for &name in names {
            if let Ok(held) = self.blank(&kind.field(name), number) {
                found = Ok(Value::Variant(name.into(), (held != Value::Unit).then(|| held.into())));
                break;
            }
        }
        self.enums.pop();
        found
    }

    /// Adds each field that the type says is missing.
    fn fields(&mut self, kind: &ValueType, number: u8) -> Result<Tried> {
        let mut tried = offer(kind, Value::Struct(Vec::new()));
        while let Some(name) = missing_field(&tried.1).filter(|it| tried.0.get(it).is_none()) {
            let field = kind.field(&name);
            let with = |value| offer(kind, with_field(&tried.0, &name, value));
            // A flattened field takes anything at first, so only its owner can judge it.
            let is_unknown = kind.form == ValueForm::Any && field.form == ValueForm::Any;
            let guessed = (guesses(number).into_iter().filter(|_| is_unknown).map(with))
                .find(|(_, outcome)| outcome.is_ok() || missing_field(outcome).is_some());
            tried = match guessed {
                Some(guessed) => guessed,
                None => with(
                    self.blank(&field, number).map_err(|it| it.inside(&[Step::field(&name)]))?,
                ),
            };
        }
        Ok(tried)
    }

    /// For a struct that needs one of its optional fields.
    fn with_an_option(&mut self, kind: &ValueType, value: &Value, number: u8) -> Option<Value> {
        let ValueForm::Struct(names) = kind.form else { return None };
        names.iter().find_map(|name| {
            let field = Some(kind.field(name)).filter(|it| it.form == ValueForm::Option)?;
            let some = Value::Option(Some(self.blank(&field.item(0), number).ok()?.into()));
            let (value, outcome) = offer(kind, with_field(value, name, some));
            outcome.is_ok().then_some(value)
        })
    }
}

fn with_field(fields: &Value, name: &str, value: Value) -> Value {
    let mut fields = fields.clone();
    fields.insert(name, value);
    fields
}
