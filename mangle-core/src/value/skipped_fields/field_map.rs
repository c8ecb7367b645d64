//! A serializer that records the address and the contents of each member of a value.

use std::any::{Any, TypeId};
use std::fmt::Error;
use std::ops::Range;
use std::panic::Location;

use serde::ser::{self, Serialize};

use super::BuiltType;
use crate::value::compound::{compound_methods, impl_compound};
use crate::value::{Container, Value};

type Result<T = ()> = std::result::Result<T, Error>;

/// Twice the limit of a `Value`, because newtypes count as a level here.
const MAX_DEPTH: usize = 2 * Value::MAX_DEPTH;

/// A reference that `Serialize` passed to the serializer. It may point to a temporary.
#[derive(Clone, Copy)]
pub(super) struct Reference {
    pub(super) address: usize,
    pub(super) size: usize,
    pub(super) type_id: TypeId,
}

/// A field, item, entry or payload. Its ranges are in [`FieldMap::bytes`].
#[derive(Default)]
pub(super) struct Member {
    /// `None` for an unsized value, and for a field that `skip_serializing_if` left out.
    pub(super) reference: Option<Reference>,
    pub(super) type_name: &'static str,
    /// The name that `Serialize` gave for a struct, or for the enum of a variant with fields.
    pub(super) container: &'static str,
    /// The variant's name, if the member is an externally tagged enum, and otherwise empty.
    pub(super) variant: &'static str,
    /// The location of the macro call that generated the member's `Serialize`, or `None` if that is
    /// hand-written. A macro's output begins and ends a struct at one location, and hand-written
    /// code at two. Also `None` for a map, since the entries that `flatten` writes may come from
    /// any code.
    pub(super) macro_call: Option<&'static Location<'static>>,
    /// Whether `skip_serializing_if` has left it out.
    pub(super) is_skipped: bool,
    /// A field's name or an entry's key. Empty for any other member.
    pub(super) key: Range<usize>,
    pub(super) content: Range<usize>,
    pub(super) children: Vec<Member>,
}

/// A value's members, and an encoding of the value in which equal members have equal bytes.
pub struct FieldMap {
    bytes: Vec<u8>,
    /// Where the strings, byte strings, field names and variant names are in `bytes`.
    names: Vec<Range<usize>>,
    /// Stack of the members being serialized. At the end it holds only the root.
    open: Vec<Member>,
    /// The key that the next member is to have.
    key: Range<usize>,
}

impl FieldMap {
    /// Returns `None` if the value isn't a `T`, or fails to serialize.
    pub(crate) fn of<T: Serialize + 'static>(value: &dyn Any) -> Option<Self> {
        let value = value.downcast_ref::<T>()?;
        let mut map = Self::empty();
        let outcome = map.item(value);
        map.finish(outcome)
    }

    fn empty() -> Self {
        Self { bytes: Vec::new(), names: Vec::new(), open: vec![Member::default()], key: 0..0 }
    }

    fn finish(mut self, outcome: Result) -> Option<Self> {
        outcome.ok()?;
        self.open = self.open.pop()?.children;
        Some(self)
    }

    pub(super) fn root(&self) -> &Member {
        &self.open[0]
    }

    pub(super) fn key(&self, member: &Member) -> &[u8] {
        &self.bytes[member.key.clone()]
    }

    /// A field's name, or an entry's key if that is a string.
    pub(super) fn name(&self, member: &Member) -> Option<&[u8]> {
        self.key(member).strip_prefix(b"S")?.get(size_of::<usize>()..)
    }

    pub(super) fn content(&self, member: &Member) -> &[u8] {
        &self.bytes[member.content.clone()]
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.names.iter().map(|name| &self.bytes[name.clone()])
    }

    /// The bytes before a member's first child: its kind and variant, or the whole of a scalar.
    pub(super) fn header(&self, member: &Member) -> &[u8] {
        let end = member.children.first().map_or(member.content.end, |first| first.key.start);
        &self.bytes[member.content.start..end]
    }

    fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        let size = if const { size_of::<&T>() == size_of::<usize>() } {
            Some(size_of_val(value))
        } else {
            None
        };
        self.begin_item(value as *const T as *const u8, size, BuiltType::of::<T>())?;
        value.serialize(&mut *self)?;
        self.pop()
    }

    /// The part of `item` that isn't compiled for each type. `size` is `None` for an unsized value.
    fn begin_item(&mut self, value: *const u8, size: Option<usize>, ty: BuiltType) -> Result {
        let reference = size.map(|size| Reference { address: value.addr(), size, type_id: ty.id });
        self.push(Member { reference, type_name: ty.name, ..Member::default() })
    }

    fn push(&mut self, member: Member) -> Result {
        let here = self.bytes.len()..self.bytes.len();
        let key = Some(std::mem::take(&mut self.key)).filter(|key| !key.is_empty());
        self.open.push(Member { key: key.unwrap_or(here.clone()), content: here, ..member });
        if self.open.len() > MAX_DEPTH { Err(Error) } else { Ok(()) }
    }

    fn pop(&mut self) -> Result {
        let mut member = self.open.pop().ok_or(Error)?;
        member.content.end = self.bytes.len();
        self.open.last_mut().map(|parent| parent.children.push(member)).ok_or(Error)
    }

    fn write(&mut self, kind: u8, bytes: &[u8]) -> &mut Self {
        self.bytes.push(kind);
        if kind.is_ascii_uppercase() {
            self.bytes.extend(bytes.len().to_ne_bytes());
            self.names.push(self.bytes.len()..self.bytes.len() + bytes.len());
        }
        self.bytes.extend(bytes);
        self
    }

    fn write_name(&mut self, name: &str) {
        let start = self.bytes.len();
        self.write(b'S', name.as_bytes());
        self.key = start..self.bytes.len();
    }

    fn variant(&mut self, name: &'static str) -> &mut Self {
        if let Some(member) = self.open.last_mut() {
            member.variant = name;
        }
        self.write(b'V', name.as_bytes())
    }

    fn newtype_variant<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result {
        self.variant(name).item(value)
    }

    /// Begins a struct or a tuple. [`Self::close`] must follow.
    #[track_caller]
    fn begin(
        &mut self,
        kind: Container,
        container: &'static str,
        variant: Option<&'static str>,
        _: usize,
    ) -> Result<&mut Self> {
        if let Some(variant) = variant {
            self.variant(variant);
        }
        let member = self.open.last_mut().ok_or(Error)?;
        (member.container, member.macro_call) = (container, Some(Location::caller()));
        Ok(self.write(if kind == Container::Struct { b'{' } else { b'(' }, &[]))
    }

    #[track_caller]
    fn close(&mut self) -> Result {
        let (member, caller) = (self.open.last_mut().ok_or(Error)?, Location::caller());
        member.macro_call = member.macro_call.filter(|&begun| begun == caller);
        self.write(b')', &[]);
        Ok(())
    }

    fn field<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Result {
        self.write_name(name);
        self.item(value)
    }

    fn skip(&mut self, name: &str) -> Result {
        self.write_name(name);
        self.push(Member { is_skipped: true, ..Member::default() })?;
        self.write(b'-', &[]).pop()
    }

    fn entry_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result {
        self.item(key)?;
        self.key = self.open.last_mut().and_then(|map| map.children.pop()).ok_or(Error)?.content;
        Ok(())
    }

    fn entry_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        self.item(value)
    }
}

impl_compound!(#[track_caller] &mut FieldMap => (), Error);

macro_rules! scalars {
    ($($method:ident($($value:ident: $type:ty)?) => $kind:literal, $bytes:expr;)*) => {$(
        fn $method(self, $($value: $type)?) -> Result {
            self.write($kind, $bytes);
            Ok(())
        }
    )*};
}

macro_rules! numbers {
    ($($method:ident($type:ty) $kind:literal)*) => {
        scalars! { $($method(value: $type) => $kind, &value.to_ne_bytes();)* }
    };
}

/// Each value starts with a kind byte. An upper-case kind is followed by a length.
impl ser::Serializer for &mut FieldMap {
    type Ok = ();
    type Error = Error;

    compound_methods!(
        #[track_caller]
        Self
    );

    numbers! {
        serialize_i8(i8) 1 serialize_i16(i16) 2 serialize_i32(i32) 3 serialize_i64(i64) 4
        serialize_u8(u8) 5 serialize_u16(u16) 6 serialize_u32(u32) 7 serialize_u64(u64) 8
        serialize_i128(i128) 9 serialize_u128(u128) 10 serialize_f32(f32) 11 serialize_f64(f64) 12
    }

    scalars! {
        serialize_bool(value: bool) => b'b', &[value.into()];
        serialize_char(value: char) => b'c', &u32::from(value).to_ne_bytes();
        serialize_str(value: &str) => b'S', value.as_bytes();
        serialize_bytes(value: &[u8]) => b'B', value;
        serialize_none() => b'n', &[];
        serialize_unit() => b'u', &[];
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        self.write(b's', &[]).item(value)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &'static str) -> Result {
        self.variant(variant).serialize_unit()
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result {
        self.write(b'w', &[]).item(value)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self> {
        Ok(self.write(b'(', &[]))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self> {
        Ok(self.write(b'{', &[]))
    }
}
