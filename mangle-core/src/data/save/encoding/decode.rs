//! Deserializes a save's contents into packed form. Lengths in the input are never trusted.

use std::fmt;

use serde::de::{self, DeserializeSeed, Error, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{MAX_DEPTH, TAGS, Tag, literal};
use crate::value::{Container, Packer, ValueError, View};

#[derive(Default)]
pub(super) struct Decoded {
    pub(super) packer: Packer,
    /// The type name for each table index that the handles use.
    pub(super) types: Vec<String>,
}

impl<'de> Deserialize<'de> for Decoded {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut out = Self::default();
        Decoder { out: &mut out, depth: 0, role: Role::Value, tag: None }
            .deserialize(deserializer)?;
        Ok(out)
    }
}

/// What the next value encodes.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Value,
    /// The list of a map's entries.
    Pairs,
    /// The list of one entry's key and value.
    Pair,
    /// The list of the chunks of a long list of bytes.
    Chunks,
}

struct Decoder<'a> {
    out: &'a mut Decoded,
    depth: usize,
    role: Role,
    /// The type of the next value, once a binary format's tag has been read.
    tag: Option<Tag>,
}

impl Role {
    fn mismatch<E: Error>(self) -> E {
        match self {
            Self::Chunks => E::custom(format_args!("`{}` must list `#bytes`", literal::BYTE_LIST)),
            _ => E::custom(format_args!("`{}` must list pairs of a key and a value", literal::MAP)),
        }
    }
}

fn not_a_name<E: Error>(key: &str) -> E {
    E::custom(format_args!("`{key:.60}` can't be the name of a field"))
}

impl Decoder<'_> {
    fn inner(&mut self, role: Role) -> Decoder<'_> {
        Decoder { out: self.out, depth: self.depth + 1, role, tag: None }
    }

    fn check_depth<E: Error>(&self) -> Result<(), E> {
        if self.depth < MAX_DEPTH { Ok(()) } else { Err(E::custom(ValueError::too_deep())) }
    }

    /// The packer, for writing a value that isn't a list. Fails if the role requires a list.
    fn packer<E: Error>(&mut self) -> Result<&mut Packer, E> {
        if self.role == Role::Value { Ok(&mut self.out.packer) } else { Err(self.role.mismatch()) }
    }

    fn chunks<'de, A: de::SeqAccess<'de>>(mut self, mut access: A) -> Result<(), A::Error> {
        let mut list = self.out.packer.open();
        loop {
            let start = self.out.packer.position();
            if access.next_element_seed(self.inner(Role::Value))?.is_none() {
                self.out.packer.close(list, Container::List);
                return Ok(());
            }
            let packer = &mut self.out.packer;
            let View::Bytes(bytes) = packer.node(start).view() else {
                return Err(self.role.mismatch());
            };
            let bytes = bytes.to_vec();
            packer.truncate(start);
            for byte in bytes {
                packer.int(byte.into());
                packer.added(&mut list, 1);
            }
        }
    }
}

impl<'de> DeserializeSeed<'de> for Decoder<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(mut self, from: D) -> Result<(), D::Error> {
        match self.tag {
            None if from.is_human_readable() => return from.deserialize_any(self),
            None => return from.deserialize_enum("Value", TAGS, self),
            Some(Tag::Bool) => return from.deserialize_bool(self),
            Some(Tag::Int) => return from.deserialize_i64(self),
            Some(Tag::Word) => return from.deserialize_string(self),
            Some(Tag::List) => return from.deserialize_seq(self),
            Some(Tag::Fields) => return from.deserialize_map(self),
            Some(Tag::F32) => self.packer()?.f32(f32::from_bits(u32::deserialize(from)?)),
            Some(Tag::F64) => self.packer()?.f64(f64::from_bits(u64::deserialize(from)?)),
            Some(Tag::Bytes) => self.packer()?.bytes(Vec::deserialize(from)?),
        }
        Ok(())
    }
}

macro_rules! scalars {
    ($($method:ident($ty:ty) => $write:ident,)*) => {$(
        fn $method<E: Error>(mut self, value: $ty) -> Result<(), E> {
            self.packer().map(|packer| packer.$write(value.into()))
        }
    )*};
}

impl<'de> Visitor<'de> for Decoder<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a boolean, a number, a string, a list or a map")
    }

    scalars! {
        visit_bool(bool) => bool,
        visit_i64(i64) => int,
        visit_u64(u64) => int,
        visit_i128(i128) => int,
        visit_u128(u128) => unsigned,
    }

    fn visit_f64<E: Error>(mut self, value: f64) -> Result<(), E> {
        let narrow = value as f32;
        if !value.is_finite() {
            return Err(E::custom("this number is out of range"));
        } else if literal::is_plain_float(narrow) && (narrow == 0.0) == (value == 0.0) {
            self.packer()?.f32(narrow);
        } else {
            self.packer()?.f64(value);
        }
        Ok(())
    }

    fn visit_str<E: Error>(mut self, text: &str) -> Result<(), E> {
        self.packer()?;
        literal::parse(text, &mut self.out.types, &mut self.out.packer).map_err(E::custom)
    }

    fn visit_none<E: Error>(mut self) -> Result<(), E> {
        self.packer().map(Packer::none)
    }

    fn visit_some<D: Deserializer<'de>>(mut self, from: D) -> Result<(), D::Error> {
        self.check_depth()?;
        self.packer()?.some();
        self.inner(Role::Value).deserialize(from)
    }

    fn visit_enum<A: de::EnumAccess<'de>>(self, access: A) -> Result<(), A::Error> {
        let (tag, payload) = access.variant()?;
        payload.newtype_variant_seed(Self { tag: Some(tag), ..self })
    }

    fn visit_seq<A: de::SeqAccess<'de>>(mut self, mut access: A) -> Result<(), A::Error> {
        if self.role != Role::Chunks {
            self.check_depth()?;
        }
        let (role, values, kind) = match self.role {
            Role::Value => (Role::Value, 1, Container::List),
            Role::Pairs => (Role::Pair, 2, Container::Map),
            Role::Chunks => return self.chunks(access),
            Role::Pair => {
                for is_wanted in [true, true, false] {
                    if access.next_element_seed(self.inner(Role::Value))?.is_some() != is_wanted {
                        return Err(self.role.mismatch());
                    }
                }
                return Ok(());
            }
        };
        let mut open = self.out.packer.open();
        while access.next_element_seed(self.inner(role))?.is_some() {
            self.out.packer.added(&mut open, values);
        }
        self.out.packer.close(open, kind);
        Ok(())
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut access: A) -> Result<(), A::Error> {
        self.check_depth()?;
        let mut key = String::new();
        let mut has_key = access.next_key_seed(Key(&mut key))?.is_some();
        let packer = self.packer()?;
        let role = if key == literal::MAP {
            Role::Pairs
        } else if key == literal::BYTE_LIST {
            Role::Chunks
        } else if key == literal::SOME {
            packer.some();
            Role::Value
        } else if let Some(name) = key.strip_prefix(literal::VARIANT) {
            packer.variant(name, true);
            Role::Value
        } else {
            let mut open = packer.open();
            while has_key {
                self.out.packer.name(literal::unescape(&key).ok_or_else(|| not_a_name(&key))?);
                access.next_value_seed(self.inner(Role::Value))?;
                self.out.packer.added(&mut open, 2);
                has_key = access.next_key_seed(Key(&mut key))?.is_some();
            }
            self.out.packer.close(open, Container::Struct);
            return Ok(());
        };
        access.next_value_seed(self.inner(role))?;
        match access.next_key::<String>()? {
            Some(_) => Err(not_a_name(&key)),
            None => Ok(()),
        }
    }
}

/// Reads a key into a buffer that is reused for all of a struct's keys.
struct Key<'a>(&'a mut String);

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        String::deserialize_in_place(from, self.0)
    }
}
