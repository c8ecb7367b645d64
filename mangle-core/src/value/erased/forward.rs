//! Writes an [`Item`] to an ordinary serializer.

use std::mem::replace;

use serde::ser::{
    Error as _, Serialize, SerializeMap, SerializeSeq, SerializeStruct, SerializeStructVariant,
    SerializeTuple, SerializeTupleStruct, SerializeTupleVariant, Serializer,
};

use super::sink::{AnySerializer, Call, Compound, Scalar, Variant};
use super::{Error, Item, Result};

const MISUSED: &str = "`Serialize` didn't write exactly one value";

impl Serialize for Item<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut state = State::Ready(serializer);
        match (self.write_to(&mut state), state) {
            (Ok(()), State::Done(value)) => Ok(value),
            (Err(error), State::Failed(own)) if error.is_passed_on() => Err(own),
            (Err(error), _) => Err(S::Error::custom(error)),
            (Ok(()), _) => Err(S::Error::custom(MISUSED)),
        }
    }
}

/// A serializer, as it changes type in the course of one value.
enum State<S: Serializer> {
    Ready(S),
    Seq(S::SerializeSeq),
    Map(S::SerializeMap),
    Tuple(S::SerializeTuple),
    TupleStruct(S::SerializeTupleStruct),
    TupleVariant(S::SerializeTupleVariant),
    Struct(S::SerializeStruct),
    StructVariant(S::SerializeStructVariant),
    Busy,
    Done(S::Ok),
    Failed(S::Error),
}

type Outcome<T, S> = std::result::Result<T, <S as Serializer>::Error>;

impl<S: Serializer> AnySerializer for State<S> {
    // The work is split, since in a debug build every arm of a `match` adds to the stack frame, and
    // this function recurses as deeply as the value nests.
    fn call(&mut self, call: Call<'_>) -> Result<()> {
        let outcome = match call {
            Call::Element(item) => self.element(item),
            Call::Key(_) | Call::Field(..) | Call::SkipField(_) => self.named(call),
            Call::End => self.end(),
            _ => self.start(call),
        };
        outcome.map_err(|own| {
            let error = Error::passed_on(&own);
            *self = Self::Failed(own);
            error
        })
    }
}

impl<S: Serializer> State<S> {
    fn start(&mut self, call: Call<'_>) -> Outcome<(), S> {
        let Self::Ready(to) = replace(self, Self::Busy) else { return misused::<_, S>() };
        let value = match call {
            Call::Scalar(value) => scalar(to, value),
            Call::Some(item) => to.serialize_some(item),
            Call::Newtype(name, item) => to.serialize_newtype_struct(name, item),
            Call::NewtypeVariant(Variant(name, index, variant), item) => {
                to.serialize_newtype_variant(name, index, variant, item)
            }
            Call::Begin(compound) => return self.begin(to, compound),
            _ => misused::<_, S>(),
        };
        value.map(|value| *self = Self::Done(value))
    }

    fn begin(&mut self, to: S, compound: Compound) -> Outcome<(), S> {
        let begun = match compound {
            Compound::Seq(length) => to.serialize_seq(length).map(Self::Seq),
            Compound::Map(length) => to.serialize_map(length).map(Self::Map),
            Compound::Tuple(length) => to.serialize_tuple(length).map(Self::Tuple),
            Compound::Struct(name, length) => to.serialize_struct(name, length).map(Self::Struct),
            Compound::TupleStruct(name, length) => {
                to.serialize_tuple_struct(name, length).map(Self::TupleStruct)
            }
            Compound::TupleVariant(Variant(name, index, variant), length) => {
                to.serialize_tuple_variant(name, index, variant, length).map(Self::TupleVariant)
            }
            Compound::StructVariant(Variant(name, index, variant), length) => {
                to.serialize_struct_variant(name, index, variant, length).map(Self::StructVariant)
            }
        };
        begun.map(|state| *self = state)
    }

    fn element(&mut self, item: &Item<'_>) -> Outcome<(), S> {
        match self {
            Self::Seq(to) => to.serialize_element(item),
            Self::Map(to) => to.serialize_value(item),
            Self::Tuple(to) => to.serialize_element(item),
            Self::TupleStruct(to) => to.serialize_field(item),
            Self::TupleVariant(to) => to.serialize_field(item),
            _ => misused::<_, S>(),
        }
    }

    fn named(&mut self, call: Call<'_>) -> Outcome<(), S> {
        match (self, call) {
            (Self::Map(to), Call::Key(item)) => to.serialize_key(item),
            (Self::Struct(to), Call::Field(name, item)) => to.serialize_field(name, item),
            (Self::Struct(to), Call::SkipField(name)) => to.skip_field(name),
            (Self::StructVariant(to), Call::Field(name, item)) => to.serialize_field(name, item),
            (Self::StructVariant(to), Call::SkipField(name)) => to.skip_field(name),
            _ => misused::<_, S>(),
        }
    }

    fn end(&mut self) -> Outcome<(), S> {
        let value = match replace(self, Self::Busy) {
            Self::Seq(to) => to.end(),
            Self::Map(to) => to.end(),
            Self::Tuple(to) => to.end(),
            Self::TupleStruct(to) => to.end(),
            Self::TupleVariant(to) => to.end(),
            Self::Struct(to) => to.end(),
            Self::StructVariant(to) => to.end(),
            _ => misused::<_, S>(),
        };
        value.map(|value| *self = Self::Done(value))
    }
}

fn misused<T, S: Serializer>() -> Outcome<T, S> {
    Err(S::Error::custom(MISUSED))
}

fn scalar<S: Serializer>(to: S, value: Scalar<'_>) -> Outcome<S::Ok, S> {
    match value {
        Scalar::Bool(value) => to.serialize_bool(value),
        Scalar::I8(value) => to.serialize_i8(value),
        Scalar::I16(value) => to.serialize_i16(value),
        Scalar::I32(value) => to.serialize_i32(value),
        Scalar::I64(value) => to.serialize_i64(value),
        Scalar::I128(value) => to.serialize_i128(value),
        Scalar::U8(value) => to.serialize_u8(value),
        Scalar::U16(value) => to.serialize_u16(value),
        Scalar::U32(value) => to.serialize_u32(value),
        Scalar::U64(value) => to.serialize_u64(value),
        Scalar::U128(value) => to.serialize_u128(value),
        Scalar::F32(value) => to.serialize_f32(value),
        Scalar::F64(value) => to.serialize_f64(value),
        Scalar::Char(value) => to.serialize_char(value),
        Scalar::Str(value) => to.serialize_str(value),
        Scalar::Bytes(value) => to.serialize_bytes(value),
        Scalar::None => to.serialize_none(),
        Scalar::Unit => to.serialize_unit(),
        Scalar::UnitStruct(name) => to.serialize_unit_struct(name),
        Scalar::UnitVariant(Variant(name, index, variant)) => {
            to.serialize_unit_variant(name, index, variant)
        }
    }
}
