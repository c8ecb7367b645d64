//! Finds two mistakes that serde accepts silently: an unknown field, and a number that overflows an
//! `f32`.
//!
//! Under `flatten` and in tagged and untagged enums, serde reads into a buffer, and the
//! deserializer can't see how the buffer is used. So the input is recorded, and replayed to the
//! type with each suspect value in turn replaced by an invalid *poison* value. If the type doesn't
//! object to the poison, it never read that value. The type needs only `Deserialize`.

mod probe;
pub(super) mod reaction;
mod recording;
mod replay;

use std::cell::{LazyCell, RefCell};

use self::probe::Prober;
use self::recording::Visit;
pub(crate) use self::recording::{Recording, is_buffering};
use self::replay::{Replay, Settings};
use super::erased::{Build, Source};
use super::skipped_fields::Layouts;
use super::{Step, StepRef, Value};

/// An unknown field name that is longer than this gets no search for typos.
const MAX_SUGGESTED_LEN: usize = 40;

/// A mistake in a [`Recording`], and its place.
pub(crate) struct Finding<'a> {
    pub(crate) path: Vec<StepRef<'a>>,
    /// The position in the source text, from the `offset` given to [`Recording::record`].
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

impl Recording {
    /// Looks for mistakes in this input. `serialize` returns the value that was built from it.
    pub(crate) fn validate(
        &self,
        build: Build<'static>,
        serialize: impl Fn() -> Option<Value>,
    ) -> Result<(), Finding<'_>> {
        let (prober, written) = (Prober::new(self, build), LazyCell::new(&serialize as _));
        Validator { prober, written, focus: Vec::new(), path: Vec::new() }.check(self)
    }

    /// Replays this input so that `layouts` learns how to merge the types in it
    /// (`skipped_fields/`).
    pub(crate) fn learn_layouts(&self, build: Build<'static>, layouts: &RefCell<Layouts>) {
        let settings = &Settings { layouts: Some(layouts), ..Settings::default() };
        drop(build(Source(&mut Replay { recording: self, focus: &[], settings })));
    }
}

struct Validator<'a, 's> {
    prober: Prober<'a>,
    /// The value that was built from the input, serialized again.
    written: LazyCell<Option<Value>, &'s dyn Fn() -> Option<Value>>,
    /// The path to the value being checked, as child indices in the recording.
    focus: Vec<usize>,
    path: Vec<StepRef<'a>>,
}

impl<'a> Validator<'a, '_> {
    fn check(&mut self, recording: &'a Recording) -> Result<(), Finding<'a>> {
        if let Visit::F64(value) = recording.visit
            && recording.is_untyped
            && overflows_f32(value)
            && self.prober.value(&self.focus).wants_f32 == Some(true)
        {
            return Err(self.finding(recording, Mistake::TooLargeForF32(value)));
        }
        for (index, child) in recording.children.iter().enumerate() {
            let key = index.checked_sub(1).map(|before| &recording.children[before]);
            let step = match (&recording.visit, key.and_then(Recording::as_str)) {
                (Visit::Map | Visit::Enum, _) if index % 2 == 0 => None,
                (Visit::Map | Visit::Enum, Some(name)) => Some(Step::Field(name)),
                (Visit::Map, None) => Some(Step::Item(index / 2)),
                (Visit::Seq, _) => Some(Step::Item(index)),
                _ => None,
            };
            let (depth, is_named) = (self.path.len(), matches!(step, Some(Step::Field(_))));
            self.path.extend(step);
            if is_named && child.is_untyped && matches!(recording.visit, Visit::Map) {
                self.check_field(recording, index - 1)?;
            }
            self.focus.push(index);
            self.check(child)?;
            self.focus.pop();
            self.path.truncate(depth);
        }
        Ok(())
    }

    /// Checks that the type reads a field. `index` is the position of its key among the map's
    /// children.
    fn check_field(&self, map: &Recording, index: usize) -> Result<(), Finding<'a>> {
        let (key, focus) = (&map.children[index], [&self.focus[..], &[index]].concat());
        let name = key.as_str().unwrap_or_default();
        let is_read = match map.fields {
            Some(fields) => fields.contains(&name),
            // A type that ignores poison in place of the whole map takes any value, as `ron::Value`
            // does, so none of its fields is unknown.
            None => self.prober.reads(&focus, name) || !self.prober.value(&self.focus).was_read,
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
                let guess = near_misses(name).find(|it| self.prober.reads(&focus, it));
                Vec::from_iter(guess.filter(|_| !self.prober.is_spent()))
            }
        };
        Err(self.finding(key, Mistake::UnknownField { name: name.to_owned(), known }))
    }

    /// Whether the built value serializes the current field. A type may write a field that it
    /// doesn't read, and its own output must be accepted.
    fn is_written(&self) -> bool {
        self.written.as_ref().and_then(|root| self.path.iter().try_fold(root, follow)).is_some()
    }

    fn finding(&self, at: &Recording, mistake: Mistake) -> Finding<'a> {
        Finding { path: self.path.clone(), offset: at.offset, mistake }
    }
}

fn follow<'v>(value: &'v Value, step: &StepRef<'_>) -> Option<&'v Value> {
    match (value, step) {
        (Value::Option(inner), _) => follow(inner.as_deref()?, step),
        (Value::Variant(variant, inner), Step::Field(name)) if variant == name => inner.as_deref(),
        (_, Step::Field(name)) => value.get(name),
        (Value::List(items), Step::Item(index)) => items.get(*index),
        (Value::Map(entries), Step::Item(index)) => entries.get(*index).map(|entry| &entry.1),
        _ => None,
    }
}

/// The names within one edit of `name`. serde doesn't list a buffered type's fields, so a
/// suggestion is found by trying each.
fn near_misses(name: &str) -> impl Iterator<Item = String> {
    let letters: Vec<_> = name.chars().collect();
    let (length, mut all) = (letters.len(), vec![name.to_lowercase()]);
    let mut edit = |at: usize, removed: usize, inserted: &[char]| {
        if let Some(rest) = letters.get(at + removed..) {
            all.push(letters[..at].iter().chain(inserted).chain(rest).collect());
        }
    };
    for at in (0..=length).filter(|_| length <= MAX_SUGGESTED_LEN) {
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
