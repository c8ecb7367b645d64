//! Finds the Rust type of a field that a save lacks.
//!
//! Behind `erased_serde`, a `u8` and a transparent wrapper of a `u8` look the same, though their
//! defaults may differ. This deserializer isn't erased: it steers a type's `Deserialize` straight
//! to the field, records the type requested there, and stops with an error.

use std::any::type_name;
use std::cell::Cell;

use serde::de::{self, DeserializeSeed, Deserializer, Error, Visitor};

use super::access::Name;
use super::reader::{Names, PathLink, Reader, Result, stop};
use super::{Node, Step, StepRef, ValueError};

/// The names of the types that were found, as [`type_name`] spells them.
#[derive(Clone, Copy, Default)]
pub(super) struct Types {
    /// The struct that has the field. `None` for a field of a variant.
    pub(super) owner: Option<&'static str>,
    pub(super) field: Option<&'static str>,
}

/// A deserializer that names the type at the end of a path.
#[derive(Clone, Copy)]
pub struct TypeFinder<'a> {
    /// The remaining path, with the next step last.
    steps: &'a [&'a PathLink<'a>],
    types: &'a Cell<Types>,
}

/// Reads through `erased_serde`, which reuses code already compiled for the type.
fn read_erased<'de, S: DeserializeSeed<'de>>(
    seed: S,
    from: impl Deserializer<'de>,
) -> Result<S::Value> {
    let mut from = <dyn erased_serde::Deserializer>::erase(from);
    seed.deserialize(&mut from as &mut dyn erased_serde::Deserializer<'de>).map_err(Error::custom)
}

impl<'a> TypeFinder<'a> {
    /// Finds the types at the end of the reader's path.
    pub(super) fn run(find: fn(TypeFinder<'_>), reader: &Reader<'_>) -> Types {
        let (steps, types) = (Vec::from_iter(reader.links()), Cell::default());
        find(TypeFinder { steps: &steps, types: &types });
        types.get()
    }

    fn step(self) -> Option<StepRef<'a>> {
        self.steps.last().map(|link| link.step)
    }

    /// The finder for the path after the next step.
    fn rest(self) -> Self {
        Self { steps: &self.steps[..self.steps.len().saturating_sub(1)], ..self }
    }

    fn enter<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        if self.steps.len() == 1 {
            self.types.set(Types { field: Some(type_name::<S::Value>()), ..self.types.get() });
            return stop();
        }
        // Fail even on success, or the visitor of a list or map would ask for items for ever.
        seed.deserialize(self.rest()).and_then(|_| stop())
    }

    /// Reads a real value that the visitor needs first: an earlier tuple item, or a map key.
    fn read<'de, S: DeserializeSeed<'de>>(
        self,
        step: StepRef<'_>,
        value: Node<'_>,
        seed: S,
    ) -> Result<S::Value> {
        let Some(link) = self.steps.last() else { return stop() };
        link.from.enter(step, value, |reader| read_erased(seed, reader))
    }

    fn visit_fields<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.steps.len() == 1 {
            self.types.set(Types { owner: Some(type_name::<V::Value>()), field: None });
        }
        visitor.visit_map(self)
    }

    fn visit_items<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(Items { finder: self, next: 0 })
    }
}

macro_rules! methods {
    ($($method:ident($($ignored:ty),*) => $visit:ident,)*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $ignored,)* visitor: V) -> Result<V::Value> {
            self.$visit(visitor)
        }
    )*};
}

macro_rules! stop_at {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, _: V) -> Result<V::Value> {
            stop()
        }
    )*};
}

impl<'de> Deserializer<'de> for TypeFinder<'_> {
    type Error = ValueError;

    methods! {
        deserialize_map() => visit_fields,
        deserialize_struct(&'static str, Names) => visit_fields,
        deserialize_seq() => visit_items,
        deserialize_tuple(usize) => visit_items,
        deserialize_tuple_struct(&'static str, usize) => visit_items,
    }

    stop_at! {
        deserialize_ignored_any deserialize_identifier deserialize_unit
        deserialize_bool deserialize_char deserialize_str deserialize_string deserialize_f32
        deserialize_f64 deserialize_bytes deserialize_byte_buf deserialize_i8 deserialize_i16
        deserialize_i32 deserialize_i64 deserialize_u8 deserialize_u16 deserialize_u32
        deserialize_u64
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.step() {
            Some(Step::Item(_)) => self.visit_items(visitor),
            _ => self.visit_fields(visitor),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, _: V) -> Result<V::Value> {
        stop()
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_some(if matches!(self.step(), Some(Step::Some)) { self.rest() } else { self })
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: Names, visitor: V) -> Result<V::Value> {
        visitor.visit_enum(self)
    }
}

struct Items<'a> {
    finder: TypeFinder<'a>,
    next: usize,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = ValueError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Self { finder, next } = *self;
        self.next += 1;
        match finder.steps.last() {
            Some(PathLink { step: Step::Item(wanted), from }) if next < *wanted => {
                let Some(item) = from.value.as_list().and_then(|mut it| it.nth(next)) else {
                    return stop();
                };
                finder.read(Step::Item(next), item, seed).map(Some)
            }
            _ => finder.enter(seed).map(Some),
        }
    }
}

impl<'de> de::MapAccess<'de> for TypeFinder<'_> {
    type Error = ValueError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        match self.step() {
            Some(Step::Field(name)) => read_erased(seed, Name(name)).map(Some),
            Some(Step::Entry(index, key)) => self.read(Step::Key(index), key, seed).map(Some),
            _ => self.enter(seed).map(Some),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.enter(seed)
    }
}

impl<'de> de::EnumAccess<'de> for TypeFinder<'_> {
    type Error = ValueError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        let Some(Step::Variant(name)) = self.step() else { return stop() };
        Ok((read_erased(seed, Name(name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for TypeFinder<'_> {
    type Error = ValueError;

    fn unit_variant(self) -> Result<()> {
        stop()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        self.enter(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.rest().visit_items(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: Names, visitor: V) -> Result<V::Value> {
        visitor.visit_map(self.rest())
    }
}
