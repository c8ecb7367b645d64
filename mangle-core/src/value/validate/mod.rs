//! Finds what serde passes over in silence: a field that nothing reads, and a number that overflows
//! an `f32`.
//!
//! Under `flatten` and in tagged and untagged enums, serde reads into a buffer, and no deserializer
//! sees what becomes of that. So the input is recorded, and replayed to the type with each doubtful
//! part replaced in turn. This needs only `Deserialize`.

mod probe;
mod recording;
mod replay;

use std::any::Any;
use std::cell::{OnceCell, RefCell};

use self::probe::Prober;
use self::recording::Visit;
pub(crate) use self::recording::{Tape, is_buffering};
pub(crate) use self::replay::Replay;
use self::replay::Settings;
use super::skipped_fields::Layouts;
use super::{Step, Value};
use crate::model::codec::Codec;

/// Runs a type's `Deserialize`, and gives whether it succeeded.
pub(crate) type Examine = fn(Replay<'_>) -> bool;

/// A longer name gets no suggestion from probing.
const LONGEST_GUESS: usize = 40;

pub(crate) struct Finding {
    pub(crate) path: Vec<Step<'static>>,
    /// As [`Tape::record`] was told.
    pub(crate) offset: usize,
    pub(crate) mistake: Mistake,
}

pub(crate) enum Mistake {
    UnknownField { name: String, known: Vec<String> },
    TooLargeForF32(f64),
}

pub(crate) fn overflows_f32(value: f64) -> bool {
    value.is_finite() && (value as f32).is_infinite()
}

impl Tape {
    /// Checks the input that `built` was made from.
    pub(crate) fn audit(&self, codec: Codec, built: &dyn Any) -> Result<(), Finding> {
        let Some(examine) = codec.examine else { return Ok(()) };
        let (prober, written) = (Prober::new(self, examine), OnceCell::new());
        Audit { prober, codec, built, written, focus: Vec::new(), path: Vec::new() }.check(self)
    }

    /// Notes how the types that read this value hold their parts.
    pub(crate) fn teach(&self, examine: Examine, layouts: &RefCell<Layouts>) {
        let settings = &Settings { layouts: Some(layouts), ..Settings::default() };
        examine(Replay { tape: self, focus: &[], settings });
    }
}

struct Audit<'a> {
    prober: Prober<'a>,
    codec: Codec,
    built: &'a dyn Any,
    /// What `built` serializes to.
    written: OnceCell<Option<Value>>,
    /// The way to the value being checked, as child indices and as steps.
    focus: Vec<usize>,
    path: Vec<Step<'a>>,
}

impl<'a> Audit<'a> {
    fn check(&mut self, tape: &'a Tape) -> Result<(), Finding> {
        if let Visit::F64(value) = tape.visit
            && tape.is_untyped
            && overflows_f32(value)
            && self.prober.value(&self.focus).wants_f32 == Some(true)
        {
            return Err(self.finding(tape, Mistake::TooLargeForF32(value)));
        }
        for (index, child) in tape.children.iter().enumerate() {
            let key = index.checked_sub(1).map(|before| &tape.children[before]);
            let step = match (&tape.visit, key.and_then(Tape::as_str)) {
                (Visit::Map | Visit::Enum, _) if index % 2 == 0 => None,
                (Visit::Map | Visit::Enum, Some(name)) => Some(Step::field(name)),
                (Visit::Map, None) => Some(Step::Item(index / 2)),
                (Visit::Seq, _) => Some(Step::Item(index)),
                _ => None,
            };
            let (depth, is_named) = (self.path.len(), matches!(step, Some(Step::Field(_))));
            self.path.extend(step);
            if is_named && child.is_untyped && matches!(tape.visit, Visit::Map) {
                self.check_field(tape, index - 1)?;
            }
            self.focus.push(index);
            self.check(child)?;
            self.focus.pop();
            self.path.truncate(depth);
        }
        Ok(())
    }

    /// `index` is that of the field's key.
    fn check_field(&self, map: &Tape, index: usize) -> Result<(), Finding> {
        let (key, focus) = (&map.children[index], [&self.focus[..], &[index]].concat());
        let name = key.as_str().unwrap_or_default();
        let is_read = match map.fields {
            Some(fields) => fields.contains(&name),
            // The second test passes a type that takes any value, such as `ron::Value`.
            None => self.prober.reads(&focus, name) || !self.prober.value(&self.focus).has_looked,
        };
        if is_read || self.is_written() {
            return Ok(());
        }
        let known = match map.fields {
            Some(fields) => fields.iter().map(|&field| field.to_owned()).collect(),
            None if !self.prober.ignores(&[&self.focus[..], &[index + 1]].concat()) => {
                return Ok(());
            }
            None => {
                let guess = respellings(name).find(|it| self.prober.reads(&focus, it));
                Vec::from_iter(guess.filter(|_| !self.prober.is_spent()))
            }
        };
        Err(self.finding(key, Mistake::UnknownField { name: name.to_owned(), known }))
    }

    /// A type may write a field that it doesn't read, and what it has written must be accepted.
    fn is_written(&self) -> bool {
        let written =
            self.written.get_or_init(|| crate::data::reflect::read(self.codec, self.built).ok());
        written.as_ref().and_then(|root| self.path.iter().try_fold(root, follow)).is_some()
    }

    fn finding(&self, at: &Tape, mistake: Mistake) -> Finding {
        Finding {
            path: self.path.iter().map(Step::to_static).collect(),
            offset: at.offset,
            mistake,
        }
    }
}

fn follow<'v>(value: &'v Value, step: &Step<'_>) -> Option<&'v Value> {
    match (value, step) {
        (Value::Option(inner), _) => follow(inner.as_deref()?, step),
        (Value::Variant(variant, inner), Step::Field(name)) if variant == name => inner.as_deref(),
        (_, Step::Field(name)) => value.get(name),
        (Value::List(items), Step::Item(index)) => items.get(*index),
        (Value::Map(entries), Step::Item(index)) => entries.get(*index).map(|entry| &entry.1),
        _ => None,
    }
}

/// The names that are one edit away. serde doesn't list the fields of a buffered type.
fn respellings(name: &str) -> impl Iterator<Item = String> {
    let letters: Vec<_> = name.chars().collect();
    let (length, mut all) = (letters.len(), vec![name.to_lowercase()]);
    let mut edit = |at: usize, removed: usize, inserted: &[char]| {
        if let Some(rest) = letters.get(at + removed..) {
            all.push(letters[..at].iter().chain(inserted).chain(rest).collect());
        }
    };
    for at in (0..=length).filter(|_| length <= LONGEST_GUESS) {
        if let Some(&[first, second]) = letters.get(at..at + 2) {
            edit(at, 2, &[second, first]);
        }
        edit(at, 1, &[]);
        for letter in ('a'..='z').chain(['_']) {
            edit(at, 0, &[letter]);
            edit(at, 1, &[letter]);
        }
    }
    all.into_iter()
}
