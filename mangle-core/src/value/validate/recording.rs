//! Records the calls that a deserializer makes to a type's visitors, so that they can be replayed.

use std::cell::RefCell;
use std::fmt;

use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, Expected, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

use crate::value::erased::{Build, Source, read_from};
use crate::value::reader::Names;

/// The visitor method that was called, and its argument.
#[derive(Default)]
pub(super) enum Visit {
    #[default]
    Unit,
    Bool(bool),
    I64(i64),
    U64(u64),
    I128(i128),
    U128(u128),
    F32(f32),
    F64(f64),
    Char(char),
    Str(String),
    Bytes(Vec<u8>),
    None,
    Some,
    Newtype,
    Seq,
    /// The children are keys and values in turn.
    Map,
    /// The children are the variant's name and, unless it is a unit variant, its payload.
    Enum,
}

/// One recorded value.
#[derive(Default)]
pub(crate) struct Recording {
    pub(super) visit: Visit,
    pub(super) children: Vec<Recording>,
    /// The number of its descendants.
    pub(super) size: usize,
    /// Whether it was read with no type: buffered by serde, or ignored.
    pub(super) is_untyped: bool,
    /// The field names, if it was read as a struct.
    pub(super) fields: Option<Names>,
    /// Where a scalar is in the source.
    pub(super) offset: usize,
}

/// Whether this is the visitor that serde buffers a value with, for `flatten` and for tagged and
/// untagged enums.
pub(crate) fn is_buffering(visitor: &dyn Expected) -> bool {
    visitor.to_string() == "any value"
}

impl Recording {
    /// Records the input that `build` takes from `source`. `offset` returns the source position of
    /// the latest scalar.
    pub(crate) fn record<'de>(
        source: Source<'_, 'de>,
        build: Build<'de>,
        offset: &dyn Fn() -> usize,
    ) -> Option<Self> {
        let recorder = Recorder { open: RefCell::new(vec![Self::default()]), offset };
        read_from(recorder.wrap(source), build).ok()?;
        recorder.open.into_inner().pop()?.children.pop()
    }

    pub(super) fn scalar(visit: Visit) -> Self {
        Self { visit, ..Self::default() }
    }

    pub(super) fn as_str(&self) -> Option<&str> {
        if let Visit::Str(text) = &self.visit { Some(text) } else { None }
    }

    pub(crate) fn has_infinite_f32(&self) -> bool {
        matches!(self.visit, Visit::F32(value) if value.is_infinite())
            || self.children.iter().any(Self::has_infinite_f32)
    }
}

struct Recorder<'a> {
    /// The values that are being read, outermost first.
    open: RefCell<Vec<Recording>>,
    offset: &'a dyn Fn() -> usize,
}

impl Recorder<'_> {
    fn wrap<T>(&self, inner: T) -> Recorded<'_, T> {
        Recorded { inner, recorder: self }
    }

    fn value<T>(&self, recording: Recording, read: impl FnOnce() -> T) -> T {
        self.open.borrow_mut().push(recording);
        let result = read();
        let mut open = self.open.borrow_mut();
        if let (Some(recording), Some(parent)) = (open.pop(), open.last_mut()) {
            parent.size += recording.size + 1;
            parent.children.push(recording);
        }
        result
    }

    fn record_visit(&self, visit: Visit) {
        if let Some(recording) = self.open.borrow_mut().last_mut() {
            (recording.visit, recording.offset) = (visit, (self.offset)());
        }
    }
}

/// A deserializer, visitor, seed or accessor that reports to a recorder.
struct Recorded<'a, T> {
    inner: T,
    recorder: &'a Recorder<'a>,
}

/// Methods that read one value. A name after `=>` is the argument that lists a struct's fields.
macro_rules! requests {
    ($($method:ident($($argument:ident: $type:ty),*) $(=> $fields:ident)?)*) => {$(
        fn $method<V: Visitor<'de>>(
            self,
            $($argument: $type,)*
            visitor: V,
        ) -> Result<V::Value, Self::Error> {
            let Self { inner, recorder } = self;
            let recording = Recording { $(fields: Some($fields),)? ..Recording::default() };
            recorder.value(recording, || inner.$method($($argument,)* recorder.wrap(visitor)))
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Recorded<'_, D> {
    type Error = D::Error;

    requests! {
        deserialize_bool() deserialize_char() deserialize_str() deserialize_string()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_f64() deserialize_bytes() deserialize_byte_buf()
        deserialize_option() deserialize_unit() deserialize_seq() deserialize_map()
        deserialize_identifier() deserialize_tuple(length: usize)
        deserialize_unit_struct(name: &'static str) deserialize_newtype_struct(name: &'static str)
        deserialize_tuple_struct(name: &'static str, length: usize)
        deserialize_enum(name: &'static str, variants: Names)
        deserialize_struct(name: &'static str, fields: Names) => fields
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        let Self { inner, recorder } = self;
        recorder.value(Recording::default(), || {
            let value = inner.deserialize_f32(recorder.wrap(visitor));
            // Record the `f32` that the visitor converts the number to.
            if let Some(recording) = recorder.open.borrow_mut().last_mut()
                && let Visit::F64(wide) = recording.visit
            {
                recording.visit = Visit::F32(wide as f32);
            }
            value
        })
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        let recording = Recording { is_untyped: is_buffering(&visitor), ..Recording::default() };
        self.recorder.value(recording, || self.inner.deserialize_any(self.recorder.wrap(visitor)))
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        let recording = Recording { is_untyped: true, ..Recording::default() };
        self.recorder.value(recording, || self.inner.deserialize_ignored_any(visitor))
    }
}

macro_rules! scalars {
    ($($method:ident($type:ty) => $visit:ident,)*) => {$(
        fn $method<E: Error>(self, value: $type) -> Result<V::Value, E> {
            self.recorder.record_visit(Visit::$visit(value.into()));
            self.inner.$method(value)
        }
    )*};
}

macro_rules! containers {
    ($($method:ident($bound:ident) => $visit:ident,)*) => {$(
        fn $method<A: $bound<'de>>(self, children: A) -> Result<V::Value, A::Error> {
            self.recorder.record_visit(Visit::$visit);
            self.inner.$method(self.recorder.wrap(children))
        }
    )*};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Recorded<'_, V> {
    type Value = V::Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.expecting(formatter)
    }

    // serde's default methods forward narrower integers and owned strings to these methods.
    scalars! {
        visit_bool(bool) => Bool,
        visit_i64(i64) => I64,
        visit_u64(u64) => U64,
        visit_i128(i128) => I128,
        visit_u128(u128) => U128,
        visit_f32(f32) => F32,
        visit_f64(f64) => F64,
        visit_char(char) => Char,
        visit_str(&str) => Str,
        visit_borrowed_str(&'de str) => Str,
        visit_bytes(&[u8]) => Bytes,
    }

    containers! {
        visit_some(Deserializer) => Some,
        visit_newtype_struct(Deserializer) => Newtype,
        visit_seq(SeqAccess) => Seq,
        visit_map(MapAccess) => Map,
        visit_enum(EnumAccess) => Enum,
    }

    fn visit_unit<E: Error>(self) -> Result<V::Value, E> {
        self.inner.visit_unit()
    }

    fn visit_none<E: Error>(self) -> Result<V::Value, E> {
        self.recorder.record_visit(Visit::None);
        self.inner.visit_none()
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Recorded<'_, S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<S::Value, D::Error> {
        self.inner.deserialize(self.recorder.wrap(source))
    }
}

/// An accessor's method that reads the next child with a seed `S`.
macro_rules! next_child {
    ($method:ident -> $output:ty) => {
        fn $method<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<$output, A::Error> {
            self.inner.$method(self.recorder.wrap(seed))
        }
    };
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Recorded<'_, A> {
    type Error = A::Error;

    next_child!(next_element_seed -> Option<S::Value>);
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Recorded<'_, A> {
    type Error = A::Error;

    next_child!(next_key_seed -> Option<S::Value>);
    next_child!(next_value_seed -> S::Value);
}

impl<'a, 'de, A: EnumAccess<'de>> EnumAccess<'de> for Recorded<'a, A> {
    type Error = A::Error;
    type Variant = Recorded<'a, A::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), A::Error> {
        let Self { inner, recorder } = self;
        let (variant, inner) = inner.variant_seed(recorder.wrap(seed))?;
        Ok((variant, Recorded { inner, recorder }))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Recorded<'_, A> {
    type Error = A::Error;

    requests! { tuple_variant(length: usize) struct_variant(fields: Names) => fields }

    fn unit_variant(self) -> Result<(), A::Error> {
        self.inner.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        self.inner.newtype_variant_seed(self.recorder.wrap(seed))
    }
}
