//! The serializer that packs a value. It mirrors the serializer behind [`Value::of`].

use serde::ser::{self, Serialize};

use super::{Container, Open, Packer};
use crate::handle::{AnyHandle, HANDLE_TOKEN, RawHandle};
use crate::value::compound::{compound_methods, impl_compound};
use crate::value::{Node, Value, ValueError, View};

type Result<T = ()> = std::result::Result<T, ValueError>;

/// Maps a handle in the value to the handle to store.
type Handles<'a> = &'a dyn Fn(AnyHandle) -> RawHandle;

impl Packer {
    /// Appends a value to the buffer. After an error the buffer is as it was.
    pub(crate) fn pack<T: Serialize + ?Sized>(
        &mut self,
        value: &T,
        handles: Handles<'_>,
    ) -> Result {
        let start = self.position();
        let outcome = value.serialize(Writer { packer: self, handles, depth: 0 });
        outcome.inspect_err(|_| self.truncate(start))
    }
}

struct Writer<'a> {
    packer: &'a mut Packer,
    handles: Handles<'a>,
    depth: usize,
}

impl<'a> Writer<'a> {
    fn reborrow(&mut self) -> Writer<'_> {
        Writer { packer: self.packer, handles: self.handles, depth: self.depth }
    }

    fn deeper(self, levels: usize) -> Result<Self> {
        Ok(Self { depth: ValueError::check_depth(self.depth + levels, Value::MAX_DEPTH)?, ..self })
    }

    fn variant(self, name: &str) -> Result<Self> {
        self.packer.variant(name, true);
        self.deeper(1)
    }

    fn newtype_variant<T: Serialize + ?Sized>(self, name: &str, value: &T) -> Result {
        value.serialize(self.variant(name)?)
    }

    #[inline]
    fn begin(
        self,
        kind: Container,
        _: &str,
        variant: Option<&str>,
        _: usize,
    ) -> Result<Compound<'a>> {
        match variant {
            Some(variant) => self.variant(variant)?.open(kind, 1),
            None => self.open(kind, 1),
        }
    }

    fn open(self, kind: Container, levels: usize) -> Result<Compound<'a>> {
        let writer = self.deeper(levels)?;
        let open = writer.packer.open();
        Ok(Compound { writer, open, kind, has_key: false, is_incomplete: false })
    }
}

fn handle_of(bits: Node<'_>) -> Option<AnyHandle> {
    let mut numbers = bits.as_list()?.map(|number| match number.view() {
        View::Int(number) => u64::try_from(number).ok(),
        _ => None,
    });
    AnyHandle::from_bits((numbers.next()??, numbers.next()??.try_into().ok()?))
}

macro_rules! scalars {
    ($($write:ident: $($method:ident($ty:ty))*;)*) => {$($(
        fn $method(self, value: $ty) -> Result {
            self.packer.$write(value.into());
            Ok(())
        }
    )*)*};
}

impl<'a> ser::Serializer for Writer<'a> {
    type Ok = ();
    type Error = ValueError;

    compound_methods!(Compound<'a>);

    scalars! {
        int: serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
            serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
            serialize_i128(i128);
        unsigned: serialize_u128(u128);
        bool: serialize_bool(bool);
        char: serialize_char(char);
        f32: serialize_f32(f32);
        f64: serialize_f64(f64);
        string: serialize_str(&str);
        bytes: serialize_bytes(&[u8]);
    }

    fn serialize_none(self) -> Result {
        self.packer.none();
        Ok(())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        self.packer.some();
        value.serialize(self.deeper(1)?)
    }

    fn serialize_unit(self) -> Result {
        self.packer.unit();
        Ok(())
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result {
        self.packer.variant(variant, false);
        Ok(())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(mut self, name: &str, value: &T) -> Result {
        if name != HANDLE_TOKEN {
            return value.serialize(self);
        }
        let start = self.packer.position();
        value.serialize(Writer { depth: 0, ..self.reborrow() })?;
        let handle = handle_of(self.packer.node(start));
        let handle = handle.ok_or_else(|| ValueError::new("this is not a handle"))?;
        self.packer.truncate(start);
        self.packer.handle((self.handles)(handle));
        Ok(())
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Compound<'a>> {
        self.open(Container::List, 1)
    }

    fn serialize_map(self, length: Option<usize>) -> Result<Compound<'a>> {
        // A struct with a flattened field serializes as a map of unknown length.
        self.open(if length.is_some() { Container::Map } else { Container::Struct }, 3)
    }
}

struct Compound<'a> {
    writer: Writer<'a>,
    open: Open,
    kind: Container,
    /// Whether a map key has been written without its value yet.
    has_key: bool,
    /// Whether writing an item failed. `close` then fails, even if `Serialize` ignored the error.
    is_incomplete: bool,
}

impl_compound!(Compound<'_> => (), ValueError);

impl Compound<'_> {
    /// Writes an item. `values` is 2 if a name or key was written before the item, and otherwise 1.
    fn add<T: Serialize + ?Sized>(&mut self, value: &T, values: usize) -> Result {
        value.serialize(self.writer.reborrow()).inspect_err(|_| self.is_incomplete = true)?;
        self.writer.packer.added(&mut self.open, values);
        Ok(())
    }

    fn close(self) -> Result {
        if self.has_key || self.is_incomplete {
            return Err(ValueError::new("a part of this value was not written"));
        }
        self.writer.packer.close(self.open, self.kind);
        Ok(())
    }

    fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        self.add(value, 1)
    }

    fn field<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Result {
        self.writer.packer.name(name);
        self.add(value, 2)
    }

    fn skip(&mut self, name: &'static str) -> Result {
        if !self.writer.packer.skipped.contains(&name) {
            self.writer.packer.skipped.push(name);
        }
        Ok(())
    }

    fn entry_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result {
        if std::mem::replace(&mut self.has_key, true) {
            return Err(ValueError::new("a key has no value"));
        }
        let start = self.writer.packer.position();
        key.serialize(self.writer.reborrow()).inspect_err(|_| self.is_incomplete = true)?;
        if self.kind == Container::Struct {
            let packer = &mut *self.writer.packer;
            match packer.node(start).as_str().map(str::to_owned) {
                Some(name) => {
                    packer.truncate(start);
                    packer.name(&name);
                }
                None => self.kind = Container::Map,
            }
        }
        Ok(())
    }

    fn entry_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        if !std::mem::take(&mut self.has_key) {
            return Err(ValueError::new("a value has no key"));
        }
        self.add(value, 2)
    }
}
