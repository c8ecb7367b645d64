//! A deserializer that steers a type's `Deserialize` along a path, and stops at the path's end.
//!
//! No enclosing value is ever completed, so the type's own validation doesn't interfere.
//!
//! The tracer has two uses: to describe a [`ValueType`](super::ValueType), and to find the Rust
//! type of a field that a save lacks. The second can't go through `erased_serde`, behind which a
//! `u8` and a transparent wrapper of a `u8` look the same. The tracer is therefore compiled for
//! every type, so to limit code size each `deserialize_*` calls only the visitor method that fits.

use std::any::type_name;
use std::cell::{Cell, RefCell};

use serde::de::{DeserializeSeed, Deserializer, Expected, Visitor};

use super::ValueForm;
use super::access::{Children, VisitorSeed, read_erased};
use crate::handle::HANDLE_TOKEN;
use crate::value::reader::{MAX_DEPTH, Names, Reader, Result};
use crate::value::{Step, ValueError};

/// Steps, each with a reader of the value that the step starts from. That value supplies the tuple
/// items which a visitor must read before the wanted item.
pub(super) type Path<'a> = &'a [(Step, Reader<'a>)];

/// Aborts a `Deserialize` that was run only to observe it. The error is discarded.
pub(super) fn stop<T>() -> Result<T> {
    Err(ValueError::new(""))
}

/// The text between the first two backticks.
pub(super) fn quoted(text: &str) -> Option<String> {
    Some(text.split_once('`')?.1.split_once('`')?.0.to_owned())
}

/// What the tracer observed at the end of its path.
#[derive(Default)]
pub(in crate::value) struct Trace {
    pub(super) form: Cell<Option<ValueForm>>,
    /// The serde name.
    pub(super) name: RefCell<Option<String>>,
    /// The result of deserializing the `candidate` given to [`Trace::run`].
    pub(super) outcome: RefCell<Option<Result<()>>>,
    /// The Rust type, as [`type_name`] spells it.
    pub(in crate::value) rust_type: Cell<Option<&'static str>>,
    /// The Rust type of the struct or map that the last step started from. `None` for a variant.
    pub(in crate::value) owner: Cell<Option<&'static str>>,
    /// The newtypes entered so far, limited so that `struct A(Box<A>)` can't recurse for ever.
    newtypes: Cell<usize>,
}

impl Trace {
    /// `deserialize` passes the tracer to the root type. With a `candidate`, the type at the end of
    /// the path deserializes that value.
    pub(super) fn run(
        path: Path<'_>,
        candidate: Option<Reader<'_>>,
        deserialize: impl FnOnce(Tracer<'_>),
    ) -> Self {
        let trace = Self::default();
        deserialize(Tracer { path, candidate, trace: &trace });
        trace
    }

    /// Traces the path that leads to a reader's value.
    pub(in crate::value) fn to(reader: &Reader<'_>, deserialize: fn(Tracer<'_>)) -> Self {
        let mut path = Vec::from_iter(reader.links().map(|link| match link.step {
            // A sequence's items share a type, and reaching the first needs no other item to be
            // read.
            Step::Element(_) => (Step::Item(0), *link.from),
            step => (step.into_owned(), *link.from),
        }));
        path.reverse();
        Self::run(&path, None, deserialize)
    }
}

/// A deserializer that observes the type at the end of a path.
#[derive(Clone, Copy)]
pub struct Tracer<'a> {
    path: Path<'a>,
    candidate: Option<Reader<'a>>,
    trace: &'a Trace,
}

impl<'a> Tracer<'a> {
    /// Runs `seed` on the rest of the path. Always returns an error, since after a success the
    /// visitor of a list or map would ask for items for ever.
    pub(super) fn enter<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        if self.path.is_empty() {
            self.trace.rust_type.set(Some(type_name::<S::Value>()));
            if let Some(candidate) = self.candidate {
                self.trace.outcome.replace(Some(read_erased(seed, candidate).map(drop)));
                return stop();
            }
        }
        seed.deserialize(self).and_then(|_| stop())
    }

    fn record_name(self, name: Option<String>) {
        if self.path.is_empty() && name.as_ref().is_some_and(|name| !name.is_empty()) {
            self.trace.name.replace(name);
        }
    }

    /// Takes the next step. At the end of the path, records `form` and `name`, and stops the trace.
    fn step(self, form: ValueForm, name: &str, visitor: &dyn Expected) -> Result<Children<'a>> {
        if let Some(((step, from), path)) = self.path.split_first() {
            return Ok(Children { step, from, rest: Self { path, ..self }, next: 0 });
        }
        let expected = || quoted(&visitor.to_string());
        self.record_name(if name.is_empty() { expected() } else { Some(name.to_owned()) });
        self.trace.form.set(Some(form));
        stop()
    }

    fn fields<'de, V: Visitor<'de>>(
        self,
        form: ValueForm,
        name: &str,
        visitor: V,
    ) -> Result<V::Value> {
        let is_variant = matches!(form, ValueForm::Struct(_)) && name.is_empty();
        if self.path.len() == 1 && !is_variant {
            self.trace.owner.set(Some(type_name::<V::Value>()));
        }
        self.step(form, name, &visitor).and_then(|fields| visitor.visit_map(fields))
    }
}

macro_rules! scalars {
    ($($method:ident => $form:expr,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.step($form, "", &visitor).and(stop())
        }
    )*};
}

macro_rules! integers {
    ($($method:ident $ty:ident)*) => {
        scalars! { $($method => ValueForm::Int { min: $ty::MIN as i128, max: $ty::MAX as u128 },)* }
    };
}

macro_rules! containers {
    ($($method:ident($($argument:ident: $type:ty),*) => $visit:ident($form:expr, $name:expr),)*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value> {
            self.step($form, $name, &visitor).and_then(|children| visitor.$visit(children))
        }
    )*};
}

impl<'de> Deserializer<'de> for Tracer<'_> {
    type Error = ValueError;

    serde::forward_to_deserialize_any! { ignored_any }

    integers! {
        deserialize_i8 i8 deserialize_i16 i16 deserialize_i32 i32 deserialize_i64 i64
        deserialize_u8 u8 deserialize_u16 u16 deserialize_u32 u32 deserialize_u64 u64
        deserialize_i128 i128 deserialize_u128 u128
    }

    scalars! {
        deserialize_identifier => ValueForm::Any,
        deserialize_unit => ValueForm::Unit,
        deserialize_bool => ValueForm::Bool,
        deserialize_f32 => ValueForm::F32,
        deserialize_f64 => ValueForm::F64,
        deserialize_char => ValueForm::Char,
        deserialize_str => ValueForm::String,
        deserialize_string => ValueForm::String,
        deserialize_bytes => ValueForm::Bytes,
        deserialize_byte_buf => ValueForm::Bytes,
    }

    containers! {
        deserialize_seq() => visit_seq(ValueForm::List, ""),
        deserialize_tuple(len: usize) => visit_seq(ValueForm::Tuple(len), ""),
        deserialize_tuple_struct(name: &str, len: usize) => visit_seq(ValueForm::Tuple(len), name),
        deserialize_enum(name: &str, all: Names) => visit_enum(ValueForm::Enum(all), name),
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.path {
            [(Step::Item(_), _), ..] => self.deserialize_seq(visitor),
            _ => self.fields(ValueForm::Any, "", visitor),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, name: &str, visitor: V) -> Result<V::Value> {
        self.step(ValueForm::Unit, name, &visitor).and(stop())
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let some = self.step(ValueForm::Option, "", &visitor)?;
        // A reader accepts a bare value for `Some`, and its path then has no such step.
        let inner = if matches!(some.step, Step::Some) { some.rest } else { self };
        inner.enter(VisitorSeed::Some(visitor))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value> {
        self.fields(ValueForm::Struct(fields), name, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        // A struct with a flattened field can be recognized only by its `expecting` text.
        match (&visitor as &dyn Expected).to_string().strip_prefix("struct ") {
            Some(name) => self.fields(ValueForm::Any, name, visitor),
            None => self.fields(ValueForm::Map, "", visitor),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &str,
        visitor: V,
    ) -> Result<V::Value> {
        if self.trace.newtypes.replace(self.trace.newtypes.get() + 1) > MAX_DEPTH {
            return stop();
        } else if name == HANDLE_TOKEN {
            return self.step(ValueForm::Handle, "", &visitor).and(stop());
        }
        self.record_name(Some(name.to_owned()));
        visitor.visit_newtype_struct(self)
    }
}
