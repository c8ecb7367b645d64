//! A serializer that records the address and the contents of each member of a value.

use std::any::TypeId;
use std::ops::Range;
use std::panic::Location;

use crate::value::Value;
use crate::value::erased::sink::{AnySerializer, Call, Compound, Scalar, Variant};
use crate::value::erased::{Error, Item, Result};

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
pub(super) struct FieldMap {
    bytes: Vec<u8>,
    /// Where the strings, byte strings, field names and variant names are in `bytes`.
    names: Vec<Range<usize>>,
    /// Stack of the members being serialized. At the end it holds only the root.
    open: Vec<Member>,
    /// The key that the next member is to have.
    key: Range<usize>,
}

impl FieldMap {
    /// Returns `None` if the value fails to serialize.
    pub(super) fn of(value: &Item<'_>) -> Option<Self> {
        let open = vec![Member::default()];
        let mut map = Self { bytes: Vec::new(), names: Vec::new(), open, key: 0..0 };
        // A `Serialize` that ignores a member's error leaves that member open.
        map.item(value).ok().filter(|()| map.open.len() == 1)?;
        map.open = map.open.pop()?.children;
        Some(map)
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

    fn item(&mut self, value: &Item<'_>) -> Result<()> {
        let (type_id, type_name) = (value.ty().id(), value.ty().name());
        let reference = value.extent().map(|(address, size)| Reference { address, size, type_id });
        self.push(Member { reference, type_name, ..Member::default() })?;
        value.write_to(self)?;
        self.pop()
    }

    /// The member that is being serialized.
    fn current(&mut self) -> Result<&mut Member> {
        self.open.last_mut().ok_or_else(stop)
    }

    fn push(&mut self, member: Member) -> Result<()> {
        let here = self.bytes.len()..self.bytes.len();
        let key = Some(std::mem::take(&mut self.key)).filter(|key| !key.is_empty());
        self.open.push(Member { key: key.unwrap_or(here.clone()), content: here, ..member });
        if self.open.len() > MAX_DEPTH { Err(stop()) } else { Ok(()) }
    }

    fn pop(&mut self) -> Result<()> {
        let mut member = self.open.pop().ok_or_else(stop)?;
        member.content.end = self.bytes.len();
        self.current().map(|parent| parent.children.push(member))
    }

    /// Each value starts with a kind byte. An upper-case kind is followed by a length.
    fn write(&mut self, kind: u8, bytes: &[u8]) -> &mut Self {
        self.bytes.push(kind);
        if kind.is_ascii_uppercase() {
            self.bytes.extend(bytes.len().to_ne_bytes());
            self.names.push(self.bytes.len()..self.bytes.len() + bytes.len());
        }
        self.bytes.extend(bytes);
        self
    }

    fn write_name(&mut self, name: &str) -> &mut Self {
        let start = self.bytes.len();
        self.write(b'S', name.as_bytes());
        self.key = start..self.bytes.len();
        self
    }

    fn variant(&mut self, Variant(_, _, name): Variant) -> &mut Self {
        if let Some(member) = self.open.last_mut() {
            member.variant = name;
        }
        self.write(b'V', name.as_bytes())
    }

    fn scalar(&mut self, value: Scalar<'_>) {
        match value {
            Scalar::I8(value) => self.write(1, &value.to_ne_bytes()),
            Scalar::I16(value) => self.write(2, &value.to_ne_bytes()),
            Scalar::I32(value) => self.write(3, &value.to_ne_bytes()),
            Scalar::I64(value) => self.write(4, &value.to_ne_bytes()),
            Scalar::U8(value) => self.write(5, &value.to_ne_bytes()),
            Scalar::U16(value) => self.write(6, &value.to_ne_bytes()),
            Scalar::U32(value) => self.write(7, &value.to_ne_bytes()),
            Scalar::U64(value) => self.write(8, &value.to_ne_bytes()),
            Scalar::I128(value) => self.write(9, &value.to_ne_bytes()),
            Scalar::U128(value) => self.write(10, &value.to_ne_bytes()),
            Scalar::F32(value) => self.write(11, &value.to_ne_bytes()),
            Scalar::F64(value) => self.write(12, &value.to_ne_bytes()),
            Scalar::Bool(value) => self.write(b'b', &[value.into()]),
            Scalar::Char(value) => self.write(b'c', &u32::from(value).to_ne_bytes()),
            Scalar::Str(value) => self.write(b'S', value.as_bytes()),
            Scalar::Bytes(value) => self.write(b'B', value),
            Scalar::None => self.write(b'n', &[]),
            Scalar::Unit | Scalar::UnitStruct(_) => self.write(b'u', &[]),
            Scalar::UnitVariant(variant) => self.variant(variant).write(b'u', &[]),
        };
    }

    fn begin(&mut self, compound: Compound, caller: &'static Location<'static>) -> Result<()> {
        let (kind, container, variant) = match compound {
            Compound::Seq(_) => (b'(', None, None),
            Compound::Map(_) => (b'{', None, None),
            Compound::Tuple(_) => (b'(', Some(""), None),
            Compound::TupleStruct(name, _) => (b'(', Some(name), None),
            Compound::Struct(name, _) => (b'{', Some(name), None),
            Compound::TupleVariant(variant, _) => (b'(', Some(variant.0), Some(variant)),
            Compound::StructVariant(variant, _) => (b'{', Some(variant.0), Some(variant)),
        };
        if let Some(variant) = variant {
            self.variant(variant);
        }
        if let Some(container) = container {
            let member = self.current()?;
            (member.container, member.macro_call) = (container, Some(caller));
        }
        self.write(kind, &[]);
        Ok(())
    }

    fn end(&mut self, caller: &'static Location<'static>) -> Result<()> {
        let member = self.write(b')', &[]).current()?;
        member.macro_call = member.macro_call.filter(|&begun| begun == caller);
        Ok(())
    }

    fn skip(&mut self, name: &str) -> Result<()> {
        self.write_name(name).push(Member { is_skipped: true, ..Member::default() })?;
        self.write(b'-', &[]).pop()
    }

    fn entry_key(&mut self, key: &Item<'_>) -> Result<()> {
        self.item(key)?;
        self.key = self.current()?.children.pop().ok_or_else(stop)?.content;
        Ok(())
    }
}

/// An error that is only ever discarded.
fn stop() -> Error {
    Error::new(&"")
}

impl AnySerializer for FieldMap {
    fn call(&mut self, call: Call<'_>) -> Result<()> {
        match call {
            Call::Scalar(value) => {
                self.scalar(value);
                Ok(())
            }
            Call::Some(item) => self.write(b's', &[]).item(item),
            Call::Newtype(_, item) => self.write(b'w', &[]).item(item),
            Call::NewtypeVariant(variant, item) => self.variant(variant).item(item),
            Call::Begin(compound) => self.begin(compound, Location::caller()),
            Call::Element(item) => self.item(item),
            Call::Key(key) => self.entry_key(key),
            Call::Field(name, item) => self.write_name(name).item(item),
            Call::SkipField(name) => self.skip(name),
            Call::End => self.end(Location::caller()),
        }
    }
}
