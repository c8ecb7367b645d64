//! A deserializer that leads a type's `Deserialize` to one place inside it, and stops there.
//!
//! Nothing around that place is ever finished, so the type's checks of the whole don't get in the way.

use std::any::Any;
use std::cell::{Cell, RefCell};

use serde::de::value::SeqDeserializer;
use serde::de::{DeserializeSeed, Deserializer, Expected, Visitor};

use super::ValueForm;
use super::access::{Entry, Held, Items, Variant, Whole};
use crate::handle::HANDLE_TOKEN;
use crate::handle::{AnyHandle, RawHandle};
use crate::value::reader::Result;
use crate::value::{ReadContext, Step, Value, ValueError};

pub(crate) type Make = fn(
    &mut dyn erased_serde::Deserializer<'static>,
) -> std::result::Result<Box<dyn Any>, erased_serde::Error>;

/// One step into a type. For `Step::Item` it holds values for the preceding items, which the type's
/// visitor insists on reading first. `Step::Field` also selects an enum's variant.
pub(super) type Hop = (Step, Vec<Value>);

/// The form and name of what is at the end of the hops.
pub(super) fn look(make: Make, hops: &[Hop]) -> (ValueForm, Option<String>) {
    let notes = Notes::of_run(make, hops, None);
    let form = notes.form.get().unwrap_or(ValueForm::Any);
    let name = match (form, notes.outcome.into_inner()) {
        (ValueForm::Handle, Some(Err(refusal))) => quoted(&refusal.0.cause),
        (ValueForm::Handle, _) => None,
        _ => notes.name.into_inner(),
    };
    (form, name)
}

/// Whether what is at the end of the hops takes a value.
pub(super) fn offer(make: Make, hops: &[Hop], value: &Value) -> Result<()> {
    let outcome = Notes::of_run(make, hops, Some(value)).outcome.into_inner();
    outcome.unwrap_or_else(|| Err(ValueError::new("its type has no such place")))
}

/// What stands between the first two backticks.
pub(super) fn quoted(text: &str) -> Option<String> {
    Some(text.split_once('`')?.1.split_once('`')?.0.to_owned())
}

fn stop<T>() -> Result<T> {
    Err(ValueError::new(""))
}

pub(super) fn read<'de, S: DeserializeSeed<'de>>(value: &Value, seed: S) -> Result<S::Value> {
    ReadContext::default().read(value, None, |reader| seed.deserialize(reader))
}

#[derive(Default)]
struct Notes {
    form: Cell<Option<ValueForm>>,
    name: RefCell<Option<String>>,
    outcome: RefCell<Option<Result<()>>>,
    /// Counted, or a type that is only a newtype of itself would never end.
    newtypes: Cell<usize>,
}

impl Notes {
    fn of_run(make: Make, hops: &[Hop], offered: Option<&Value>) -> Self {
        let notes = Self::default();
        // It always fails, and what matters is in the notes.
        let _ = Tracer { hops, offered, notes: &notes }.enter(Whole(make));
        notes
    }
}

#[derive(Clone, Copy)]
pub(super) struct Tracer<'a> {
    hops: &'a [Hop],
    offered: Option<&'a Value>,
    notes: &'a Notes,
}

impl Tracer<'_> {
    pub(super) fn enter<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        let outcome = match (self.hops, self.offered) {
            ([], Some(value)) => read(value, seed),
            ([], None) => seed.deserialize(self),
            // It ends well only if the place isn't there, and a list or a map would then go on for ever.
            _ => return seed.deserialize(self).and_then(|_| stop()),
        };
        self.notes.outcome.replace(Some(outcome.map(drop)));
        stop()
    }

    fn name(self, name: Option<String>) {
        if self.hops.is_empty() && name.as_ref().is_some_and(|name| !name.is_empty()) {
            self.notes.name.replace(name);
        }
    }

    /// Notes the form if this is the place, and otherwise takes the next hop.
    fn meet<'de, V: Visitor<'de>>(self, form: ValueForm, name: &str, to: V) -> Result<V::Value> {
        use ValueForm::{Any, Enum, List, Map, Struct, Tuple};
        let Some(((step, before), hops)) = self.hops.split_first() else {
            let expected = || quoted(&(&to as &dyn Expected).to_string());
            self.name(if name.is_empty() { expected() } else { Some(name.to_owned()) });
            self.notes.form.set(Some(form));
            return stop();
        };
        let rest = Self { hops, ..self };
        match (step, form) {
            (Step::Field(name), Enum(_)) => to.visit_enum(Variant(name, rest)),
            (Step::Field(name), Any | Map | Struct(_)) => {
                to.visit_map(Entry(Some(&name.as_str().into()), rest))
            }
            (Step::Entry(_, key), Map) => to.visit_map(Entry(Some(key), rest)),
            (Step::Key(_), Map) => to.visit_map(Entry(None, rest)),
            (Step::Item(_), List | Tuple(_)) => to.visit_seq(Items(before, rest)),
            (Step::Some, ValueForm::Option) => rest.enter(Held::Some(to)),
            _ => stop(),
        }
    }
}

macro_rules! forms {
    ($($method:ident => $form:expr,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.meet($form, "", visitor)
        }
    )*};
}

macro_rules! integers {
    ($($method:ident $ty:ident)*) => {
        forms! { $($method => ValueForm::Int { min: $ty::MIN as i128, max: $ty::MAX as u128 },)* }
    };
}

pub(super) type Names = &'static [&'static str];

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

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        // A struct with a flattened field is known only by what it says that it expects.
        match (&visitor as &dyn Expected).to_string().strip_prefix("struct ") {
            Some(name) => self.meet(ValueForm::Any, name, visitor),
            None => self.meet(ValueForm::Map, "", visitor),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, name: &str, to: V) -> Result<V::Value> {
        self.meet(ValueForm::Unit, name, to)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &str, to: V) -> Result<V::Value> {
        if self.notes.newtypes.replace(self.notes.newtypes.get() + 1) > Value::MAX_DEPTH {
            return stop();
        }
        if name != HANDLE_TOKEN {
            self.name(Some(name.to_owned()));
            return to.visit_newtype_struct(self);
        }
        let (Some(raw), []) = (RawHandle::from_parts(0, 0, 1), self.hops) else { return stop() };
        self.notes.form.set(Some(ValueForm::Handle));
        // A typed handle refuses a row of no type, and says which it wants.
        let (raw, kind) = AnyHandle { raw, kind: 0 }.to_bits();
        to.visit_newtype_struct(SeqDeserializer::new([raw, kind.into()].into_iter()))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, to: V) -> Result<V::Value> {
        self.meet(ValueForm::Tuple(length), "", to)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &str,
        length: usize,
        to: V,
    ) -> Result<V::Value> {
        self.meet(ValueForm::Tuple(length), name, to)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, name: &str, of: Names, to: V) -> Result<V::Value> {
        self.meet(ValueForm::Struct(of), name, to)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, name: &str, of: Names, to: V) -> Result<V::Value> {
        self.meet(ValueForm::Enum(of), name, to)
    }
}
