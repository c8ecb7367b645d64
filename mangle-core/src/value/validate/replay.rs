//! The deserializer that replays a [`Recording`], optionally with one value replaced.
//!
//! It isn't used through `erased_serde`, which would hide both its error type, which validation
//! needs, and the Rust types being built, which [`Layouts`] needs. It is therefore compiled for
//! every type, so to limit code size each `deserialize_*` calls only the visitor methods that fit.

use std::any::TypeId;
use std::cell::{Cell, RefCell};
use std::vec;

use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, Expected, MapAccess, SeqAccess, Unexpected,
    VariantAccess, Visitor,
};

use super::probe::Rejection;
use super::recording::{Recording, Visit};
use crate::value::reader::Names;
use crate::value::skipped_fields::{Layouts, TypeOrField};

type Result<T> = std::result::Result<T, Rejection>;

/// `Settings::prunes` shortens a list with more descendants than this, or a map with more entries.
const LARGE: usize = 64;

/// How many entries at each end of a pruned map are kept.
const MAP_EDGE: usize = 16;

#[derive(Default)]
pub(super) struct Settings<'a> {
    /// Replayed in place of the value at `Replay::focus`, or of the whole entry if that is a key.
    pub(super) replacement: &'a [&'a Recording],
    /// Whether to leave out most of each large collection, so that a probe costs little.
    pub(super) prunes: bool,
    /// If set, records the types and fields that the replay builds.
    pub(super) layouts: Option<&'a RefCell<Layouts>>,
    /// The number of values queued for replay so far.
    pub(super) cost: Cell<usize>,
}

/// A deserializer of a recorded value.
#[derive(Clone, Copy)]
pub struct Replay<'a> {
    pub(super) recording: &'a Recording,
    /// The path from `recording` to the value that `Settings::replacement` replaces, as indices
    /// into `children`. Empty if nothing inside `recording` is replaced.
    pub(super) focus: &'a [usize],
    pub(super) settings: &'a Settings<'a>,
}

impl<'a> Replay<'a> {
    fn learn(self, update: impl FnOnce(&mut Layouts)) {
        if let Some(layouts) = self.settings.layouts {
            update(&mut layouts.borrow_mut());
        }
    }

    /// Records in [`Layouts`] the type that `V` builds. `read` is a struct's field names. Returns
    /// the type if `V` is a derived visitor whose fields should be recorded too.
    fn record_type<'de, V: Visitor<'de>>(self, read: Option<Names>) -> Option<Owner<'a>> {
        let type_id = self.settings.layouts?.borrow_mut().record_visitor::<V, V::Value>(read)?;
        Some(Owner { type_id, variant: "" })
    }

    /// The children to replay, after pruning and replacement. A list of up to `fixed_length` items
    /// may be a tuple, which needs all its items, so it is never pruned.
    fn children(self, fixed_length: usize, owner: Option<Owner<'a>>) -> Children<'a> {
        let (children, settings) = (&self.recording.children, self.settings);
        let width = if matches!(self.recording.visit, Visit::Map) { 2 } else { 1 };
        let (count, focused) = (children.len() / width, self.focus.first().map(|at| at / width));
        let kept: Vec<_> = match self.recording.visit {
            Visit::Seq
                if settings.prunes && count > fixed_length && self.recording.size > LARGE =>
            {
                vec![focused.unwrap_or(0)]
            }
            Visit::Map if settings.prunes && count > LARGE => {
                let middle = focused.filter(|at| (MAP_EDGE..count - MAP_EDGE).contains(at));
                (0..MAP_EDGE).chain(middle).chain(count - MAP_EDGE..count).collect()
            }
            _ => (0..count).collect(),
        };
        let mut items = Vec::with_capacity(kept.len() * width);
        let plain = |recording| Self { recording, focus: &[], settings };
        for first in kept.into_iter().map(|item| item * width) {
            for (index, recording) in children.iter().enumerate().skip(first).take(width) {
                match self.focus {
                    [at] if *at == index => {
                        items.extend(settings.replacement.iter().copied().map(plain));
                        break;
                    }
                    [at, focus @ ..] if *at == index => {
                        items.push(Self { recording, focus, settings })
                    }
                    _ => items.push(plain(recording)),
                }
            }
        }
        settings.cost.update(|cost| cost + items.len());
        Children { items: items.into_iter(), parent: self, owner, key: None, index: 0 }
    }

    fn only_child(self) -> Result<Self> {
        self.children(usize::MAX, None).next()
    }

    fn mismatch(self, expected: &dyn Expected) -> Rejection {
        match &self.recording.visit {
            Visit::Bytes(bytes) => Rejection::invalid_type(Unexpected::Bytes(bytes), expected),
            _ => Rejection,
        }
    }

    fn replay_seq<'de, V: Visitor<'de>>(
        self,
        fixed_length: usize,
        owner: Option<Owner<'a>>,
        visitor: V,
    ) -> Result<V::Value> {
        match self.recording.visit {
            Visit::Seq => visitor.visit_seq(self.children(fixed_length, owner)),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    fn replay_map<'de, V: Visitor<'de>>(
        self,
        owner: Option<Owner<'a>>,
        visitor: V,
    ) -> Result<V::Value> {
        match self.recording.visit {
            Visit::Map => visitor.visit_map(self.children(0, owner)),
            _ => Err(self.mismatch(&visitor)),
        }
    }
}

impl<'de> Deserializer<'de> for Replay<'_> {
    type Error = Rejection;

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.learn(|layouts| layouts.record_any(std::any::type_name::<V>()));
        match &self.recording.visit {
            Visit::Unit => visitor.visit_unit(),
            Visit::Bool(value) => visitor.visit_bool(*value),
            Visit::I64(value) => visitor.visit_i64(*value),
            Visit::U64(value) => visitor.visit_u64(*value),
            Visit::I128(value) => visitor.visit_i128(*value),
            Visit::U128(value) => visitor.visit_u128(*value),
            Visit::F32(value) => visitor.visit_f32(*value),
            Visit::F64(value) => visitor.visit_f64(*value),
            Visit::Char(value) => visitor.visit_char(*value),
            Visit::Str(value) => visitor.visit_str(value),
            Visit::Bytes(value) => visitor.visit_bytes(value),
            Visit::None => visitor.visit_none(),
            Visit::Some => visitor.visit_some(self.only_child()?),
            Visit::Newtype => visitor.visit_newtype_struct(self.only_child()?),
            Visit::Seq => visitor.visit_seq(self.children(4, None)),
            Visit::Map => self.replay_map(None, visitor),
            Visit::Enum => visitor.visit_enum(self.children(usize::MAX, None)),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match &self.recording.visit {
            Visit::Str(name) => visitor.visit_str(name),
            Visit::Bytes(name) => visitor.visit_bytes(name),
            _ => Err(Rejection),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.record_type::<V>(None);
        match self.recording.visit {
            Visit::None | Visit::Unit => visitor.visit_none(),
            Visit::Some => visitor.visit_some(self.only_child()?),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        let owner = self.record_type::<V>(None);
        match &self.recording.visit {
            // `Layouts` needs the type of the newtype's field. A derived visitor accepts the field
            // as a one-item sequence too, and then passes its type to `next_element_seed`.
            Visit::Newtype if owner.is_some() => {
                visitor.visit_seq(self.children(usize::MAX, owner))
            }
            Visit::Newtype => visitor.visit_newtype_struct(self.only_child()?),
            // ron's `RawValue` asks for a newtype, and is given its text as a string.
            Visit::Str(text) => visitor.visit_str(text),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.replay_seq(0, None, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.replay_seq(usize::MAX, self.record_type::<V>(None), visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.replay_map(self.record_type::<V>(None), visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value> {
        self.replay_map(self.record_type::<V>(Some(fields)), visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], to: V) -> Result<V::Value> {
        let owner = self.record_type::<V>(None);
        match self.recording.visit {
            Visit::Enum => to.visit_enum(self.children(usize::MAX, owner)),
            _ => Err(self.mismatch(&to)),
        }
    }
}

/// The struct or variant that a derived visitor is building.
#[derive(Clone, Copy)]
struct Owner<'a> {
    type_id: TypeId,
    variant: &'a str,
}

/// The children of a list, map or enum that are still to be replayed.
struct Children<'a> {
    items: vec::IntoIter<Replay<'a>>,
    parent: Replay<'a>,
    owner: Option<Owner<'a>>,
    /// The latest map key, if it is a string: the name of the field that is read next.
    key: Option<&'a str>,
    /// The position of that field.
    index: usize,
}

impl<'a> Children<'a> {
    fn next(&mut self) -> Result<Replay<'a>> {
        self.items.next().ok_or(Rejection)
    }

    fn record_field<S, T>(&mut self) {
        if let Some(Owner { type_id, variant }) = self.owner {
            let field =
                TypeOrField::field(type_id, variant, self.key.map(str::as_bytes), self.index);
            self.parent.learn(|layouts| layouts.record_field::<S, T>(field));
            self.index += 1;
        }
    }
}

impl<'de> SeqAccess<'de> for Children<'_> {
    type Error = Rejection;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.parent.learn(Layouts::record_lists::<S::Value>);
        let Some(item) = self.items.next() else { return Ok(None) };
        self.record_field::<S, S::Value>();
        seed.deserialize(item).map(Some)
    }
}

impl<'de> MapAccess<'de> for Children<'_> {
    type Error = Rejection;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(key) = self.items.next() else { return Ok(None) };
        self.key = key.recording.as_str();
        seed.deserialize(key).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.record_field::<S, S::Value>();
        seed.deserialize(self.next()?)
    }

    fn next_entry_seed<K: DeserializeSeed<'de>, V: DeserializeSeed<'de>>(
        &mut self,
        key: K,
        value: V,
    ) -> Result<Option<(K::Value, V::Value)>> {
        self.parent.learn(Layouts::record_maps::<K::Value, V::Value>);
        let Some(key) = self.next_key_seed(key)? else { return Ok(None) };
        Ok(Some((key, self.next_value_seed(value)?)))
    }
}

impl<'de> EnumAccess<'de> for Children<'_> {
    type Error = Rejection;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(mut self, seed: S) -> Result<(S::Value, Self)> {
        let name = self.next()?;
        self.owner =
            self.owner.zip(name.recording.as_str()).map(|(it, variant)| Owner { variant, ..it });
        Ok((seed.deserialize(name)?, self))
    }
}

impl<'de> VariantAccess<'de> for Children<'_> {
    type Error = Rejection;

    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(mut self, seed: S) -> Result<S::Value> {
        self.record_field::<S, S::Value>();
        seed.deserialize(self.next()?)
    }

    fn tuple_variant<V: Visitor<'de>>(mut self, _: usize, visitor: V) -> Result<V::Value> {
        self.next()?.replay_seq(usize::MAX, self.owner, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(mut self, _: &[&str], visitor: V) -> Result<V::Value> {
        self.next()?.replay_map(self.owner, visitor)
    }
}
