//! Where the parts of a value are in memory, and what they hold, as its `Serialize` shows them.

use std::any::{TypeId, type_name};
use std::fmt::Error;
use std::ops::Range;
use std::panic::Location;

use serde::ser::{self, Serialize};

use crate::value::compound::{compound_methods, impl_compound};
use crate::value::{Container, Value};

type Result<T = ()> = std::result::Result<T, Error>;

/// Newtypes count here, and don't in a `Value`.
const MAX_DEPTH: usize = 2 * Value::MAX_DEPTH;

/// A reference that `Serialize` passed on. It may have been to a temporary.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) address: usize,
    pub(super) size: usize,
    pub(super) type_id: TypeId,
}

/// A field, item, entry or payload. Its ranges are in [`FieldMap::bytes`].
#[derive(Default)]
pub(super) struct Part {
    /// Absent for an unsized value, and for a skipped field.
    pub(super) place: Option<Place>,
    pub(super) type_name: &'static str,
    /// The name that `Serialize` gave for a struct, or for the enum of a variant with fields.
    pub(super) container: &'static str,
    /// Empty unless it is an externally tagged enum.
    pub(super) variant: &'static str,
    /// The macro call that generated its `Serialize`. All calls in a macro's output have that one
    /// location, whereas hand-written code begins and ends a struct at two. A map has none, since
    /// the entries that `flatten` writes may come from any code.
    pub(super) expansion: Option<&'static Location<'static>>,
    /// Whether `skip_serializing_if` has left it out.
    pub(super) is_skipped: bool,
    /// A field's name or an entry's key. Empty for any other part.
    pub(super) key: Range<usize>,
    pub(super) content: Range<usize>,
    pub(super) parts: Vec<Part>,
}

/// A value's parts, and an encoding in which equal parts have equal bytes.
pub struct FieldMap {
    bytes: Vec<u8>,
    /// Where the strings, field names and variant names are in `bytes`.
    names: Vec<Range<usize>>,
    /// The parts being written, outermost first. At the end, only the whole value.
    open: Vec<Part>,
    /// The key that the next part is to have.
    key: Range<usize>,
}

impl FieldMap {
    pub(crate) fn of<T: Serialize>(value: &T) -> Option<Self> {
        let mut survey =
            Self { bytes: Vec::new(), names: Vec::new(), open: vec![Part::default()], key: 0..0 };
        survey.item(value).ok()?;
        survey.open = survey.open.pop()?.parts;
        Some(survey)
    }

    pub(super) fn root(&self) -> &Part {
        &self.open[0]
    }

    pub(super) fn key(&self, part: &Part) -> &[u8] {
        &self.bytes[part.key.clone()]
    }

    /// A field's name, or an entry's key if that is a string.
    pub(super) fn name(&self, part: &Part) -> Option<&[u8]> {
        self.key(part).strip_prefix(b"S")?.get(size_of::<usize>()..)
    }

    pub(super) fn content(&self, part: &Part) -> &[u8] {
        &self.bytes[part.content.clone()]
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.names.iter().map(|name| &self.bytes[name.clone()])
    }

    /// What comes before its own parts: its kind and variant, or all of a scalar.
    pub(super) fn head(&self, part: &Part) -> &[u8] {
        let end = part.parts.first().map_or(part.content.end, |first| first.key.start);
        &self.bytes[part.content.start..end]
    }

    fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        let (address, size) = (std::ptr::from_ref(value).addr(), size_of_val(value));
        let is_sized = size_of::<&T>() == size_of::<usize>();
        let place = is_sized.then_some(Place { address, size, type_id: typeid::of::<T>() });
        self.push(Part { place, type_name: type_name::<T>(), ..Part::default() })?;
        value.serialize(&mut *self)?;
        self.pop()
    }

    fn push(&mut self, part: Part) -> Result {
        let here = self.bytes.len()..self.bytes.len();
        let key = Some(std::mem::take(&mut self.key)).filter(|key| !key.is_empty());
        self.open.push(Part { key: key.unwrap_or(here.clone()), content: here, ..part });
        if self.open.len() > MAX_DEPTH { Err(Error) } else { Ok(()) }
    }

    fn pop(&mut self) -> Result {
        let mut part = self.open.pop().ok_or(Error)?;
        part.content.end = self.bytes.len();
        self.open.last_mut().map(|parent| parent.parts.push(part)).ok_or(Error)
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
        if let Some(part) = self.open.last_mut() {
            part.variant = name;
        }
        self.write(b'V', name.as_bytes())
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
        let part = self.open.last_mut().ok_or(Error)?;
        (part.container, part.expansion) = (container, Some(Location::caller()));
        Ok(self.write(if kind == Container::Struct { b'{' } else { b'(' }, &[]))
    }

    #[track_caller]
    fn close(&mut self) -> Result {
        let (part, caller) = (self.open.last_mut().ok_or(Error)?, Location::caller());
        part.expansion = part.expansion.filter(|&begun| begun == caller);
        self.write(b')', &[]);
        Ok(())
    }

    fn field<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Result {
        self.write_name(name);
        self.item(value)
    }

    fn skip(&mut self, name: &str) -> Result {
        self.write_name(name);
        self.push(Part { is_skipped: true, ..Part::default() })?;
        self.write(b'-', &[]).pop()
    }

    fn entry_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result {
        self.item(key)?;
        self.key = self.open.last_mut().and_then(|map| map.parts.pop()).ok_or(Error)?.content;
        Ok(())
    }

    fn entry_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        self.item(value)
    }
}

impl_compound!(#[track_caller] &mut FieldMap => (), Error);

macro_rules! numbers {
    ($($method:ident($type:ty) $kind:literal)*) => {$(
        fn $method(self, value: $type) -> Result {
            self.write($kind, &value.to_ne_bytes());
            Ok(())
        }
    )*};
}

/// A kind in upper case is followed by a length.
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

    fn serialize_bool(self, value: bool) -> Result {
        self.write(b'b', &[value.into()]);
        Ok(())
    }

    fn serialize_char(self, value: char) -> Result {
        self.write(b'c', &u32::from(value).to_ne_bytes());
        Ok(())
    }

    fn serialize_str(self, value: &str) -> Result {
        self.write(b'S', value.as_bytes());
        Ok(())
    }

    fn serialize_bytes(self, value: &[u8]) -> Result {
        self.write(b'B', value);
        Ok(())
    }

    fn serialize_none(self) -> Result {
        self.write(b'n', &[]);
        Ok(())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        self.write(b's', &[]).item(value)
    }

    fn serialize_unit(self) -> Result {
        self.write(b'u', &[]);
        Ok(())
    }

    fn serialize_unit_struct(self, _: &str) -> Result {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &'static str) -> Result {
        self.variant(variant).serialize_unit()
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result {
        self.write(b'w', &[]).item(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result {
        self.variant(variant).item(value)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self> {
        Ok(self.write(b'(', &[]))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self> {
        Ok(self.write(b'{', &[]))
    }
}
