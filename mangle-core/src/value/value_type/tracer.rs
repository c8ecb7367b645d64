//! A deserializer that steers a type's `Deserialize` along a path, and stops at the path's end.
//!
//! No enclosing value is ever completed, so the type's own validation doesn't interfere.

use std::any::Any;
use std::cell::{Cell, RefCell};

use serde::de::value::SeqDeserializer;
use serde::de::{DeserializeSeed, Deserializer, Expected, Visitor};

use super::ValueForm;
use super::access::{Entry, Items, RootSeed, Variant, VisitorSeed};
use crate::handle::HANDLE_TOKEN;
use crate::handle::{AnyHandle, RawHandle};
use crate::value::reader::{Names, Result, stop};
use crate::value::{ReadContext, Step, Value, ValueError};

pub(crate) type Make = fn(
    &mut dyn erased_serde::Deserializer<'static>,
) -> std::result::Result<Box<dyn Any>, erased_serde::Error>;

/// One step into a type. For `Step::Item` it holds values for the preceding items, which the type's
/// visitor insists on reading first. `Step::Field` also selects an enum's variant.
pub(super) type TypeStep = (Step, Vec<Value>);

/// The form and name of the type at the end of a path.
pub(super) fn describe(make: Make, path: &[TypeStep]) -> (ValueForm, Option<String>) {
    let trace = Trace::run(make, path, None);
    let form = trace.form.get().unwrap_or(ValueForm::Any);
    let name = match (form, trace.outcome.into_inner()) {
        (ValueForm::Handle, Some(Err(error))) => quoted(&error.0.cause),
        (ValueForm::Handle, _) => None,
        _ => trace.name.into_inner(),
    };
    (form, name)
}

/// Deserializes `value` as the type at the end of a path.
pub(super) fn try_value(make: Make, path: &[TypeStep], value: &Value) -> Result<()> {
    let outcome = Trace::run(make, path, Some(value)).outcome.into_inner();
    outcome.unwrap_or_else(|| Err(ValueError::new("its type has no such place")))
}

/// The text between the first two backticks.
pub(super) fn quoted(text: &str) -> Option<String> {
    Some(text.split_once('`')?.1.split_once('`')?.0.to_owned())
}

pub(super) fn read<'de, S: DeserializeSeed<'de>>(value: &Value, seed: S) -> Result<S::Value> {
    ReadContext::default().read(value, None, |reader| seed.deserialize(reader))
}

/// What the tracer observed at the end of its path.
#[derive(Default)]
struct Trace {
    form: Cell<Option<ValueForm>>,
    name: RefCell<Option<String>>,
    outcome: RefCell<Option<Result<()>>>,
    /// The newtypes entered so far, limited so that `struct A(Box<A>)` can't recurse for ever.
    newtypes: Cell<usize>,
}

impl Trace {
    fn run(make: Make, path: &[TypeStep], candidate: Option<&Value>) -> Self {
        let trace = Self::default();
        // The tracer always stops with an error; its results are in `trace`.
        let _ = Tracer { path, candidate, trace: &trace }.enter(RootSeed(make));
        trace
    }
}

#[derive(Clone, Copy)]
pub(super) struct Tracer<'a> {
    path: &'a [TypeStep],
    candidate: Option<&'a Value>,
    trace: &'a Trace,
}

impl Tracer<'_> {
    pub(super) fn enter<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        let outcome = match (self.path, self.candidate) {
            ([], Some(value)) => read(value, seed),
            ([], None) => seed.deserialize(self),
            // Success means that the path doesn't exist. Fail anyway, or the visitor of a list or
            // map would ask for items for ever.
            _ => return seed.deserialize(self).and_then(|_| stop()),
        };
        self.trace.outcome.replace(Some(outcome.map(drop)));
        stop()
    }

    fn name(self, name: Option<String>) {
        if self.path.is_empty() && name.as_ref().is_some_and(|name| !name.is_empty()) {
            self.trace.name.replace(name);
        }
    }

    /// Records the form at the end of the path, and otherwise takes the next step.
    fn request<'de, V: Visitor<'de>>(
        self,
        form: ValueForm,
        name: &str,
        visitor: V,
    ) -> Result<V::Value> {
        use ValueForm::{Any, Enum, List, Map, Struct, Tuple};
        let Some(((step, before), path)) = self.path.split_first() else {
            let expected = || quoted(&(&visitor as &dyn Expected).to_string());
            self.name(if name.is_empty() { expected() } else { Some(name.to_owned()) });
            self.trace.form.set(Some(form));
            return stop();
        };
        let rest = Self { path, ..self };
        match (step, form) {
            (Step::Field(name), Enum(_)) => visitor.visit_enum(Variant(name, rest)),
            (Step::Field(name), Any | Map | Struct(_)) => {
                visitor.visit_map(Entry(Some(&name.as_str().into()), rest))
            }
            (Step::Entry(_, key), Map) => visitor.visit_map(Entry(Some(key), rest)),
            (Step::Key(_), Map) => visitor.visit_map(Entry(None, rest)),
            (Step::Item(_), List | Tuple(_)) => visitor.visit_seq(Items(before, rest)),
            (Step::Some, ValueForm::Option) => rest.enter(VisitorSeed::Some(visitor)),
            _ => stop(),
        }
    }
}

macro_rules! forms {
    ($($method:ident => $form:expr,)*) => {
        forms! { $($method() => $form, "";)* }
    };
    ($($method:ident($($argument:ident: $type:ty),*) => $form:expr, $name:expr;)*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value> {
            self.request($form, $name, visitor)
        }
    )*};
}

macro_rules! integers {
    ($($method:ident $ty:ident)*) => {
        forms! { $($method => ValueForm::Int { min: $ty::MIN as i128, max: $ty::MAX as u128 },)* }
    };
}

impl<'de> Deserializer<'de> for Tracer<'_> {
    type Error = ValueError;

    integers! {
        deserialize_i8 i8 deserialize_i16 i16 deserialize_i32 i32 deserialize_i64 i64
        deserialize_u8 u8 deserialize_u16 u16 deserialize_u32 u32 deserialize_u64 u64
        deserialize_i128 i128 deserialize_u128 u128
    }

    forms! {
        deserialize_any => ValueForm::Any,
        deserialize_identifier => ValueForm::Any,
        deserialize_ignored_any => ValueForm::Any,
        deserialize_unit => ValueForm::Unit,
        deserialize_bool => ValueForm::Bool,
        deserialize_f32 => ValueForm::F32,
        deserialize_f64 => ValueForm::F64,
        deserialize_char => ValueForm::Char,
        deserialize_str => ValueForm::String,
        deserialize_string => ValueForm::String,
        deserialize_bytes => ValueForm::Bytes,
        deserialize_byte_buf => ValueForm::Bytes,
        deserialize_option => ValueForm::Option,
        deserialize_seq => ValueForm::List,
    }

    forms! {
        deserialize_unit_struct(name: &str) => ValueForm::Unit, name;
        deserialize_tuple(length: usize) => ValueForm::Tuple(length), "";
        deserialize_tuple_struct(name: &str, length: usize) => ValueForm::Tuple(length), name;
        deserialize_struct(name: &str, fields: Names) => ValueForm::Struct(fields), name;
        deserialize_enum(name: &str, variants: Names) => ValueForm::Enum(variants), name;
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        // A struct with a flattened field can be recognized only by its `expecting` text.
        match (&visitor as &dyn Expected).to_string().strip_prefix("struct ") {
            Some(name) => self.request(ValueForm::Any, name, visitor),
            None => self.request(ValueForm::Map, "", visitor),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &str,
        visitor: V,
    ) -> Result<V::Value> {
        if self.trace.newtypes.replace(self.trace.newtypes.get() + 1) > Value::MAX_DEPTH {
            return stop();
        }
        if name != HANDLE_TOKEN {
            self.name(Some(name.to_owned()));
            return visitor.visit_newtype_struct(self);
        }
        let (Some(raw), []) = (RawHandle::from_parts(0, 0, 1), self.path) else { return stop() };
        self.trace.form.set(Some(ValueForm::Handle));
        // A typed handle rejects a handle of no type, with an error that names its row type.
        let (raw, kind) = AnyHandle { raw, kind: 0 }.to_bits();
        visitor.visit_newtype_struct(SeqDeserializer::new([raw, kind.into()].into_iter()))
    }
}
