//! Values as compact bytes, which take about as much memory as the data that they describe.
//!
//! A value is a tag byte and its payload. Long strings and long containers (lists, maps and
//! structs) are kept in a [`Store`]. A long container is split into blocks, so no buffer grows
//! large or is copied whole. Only a [`Packer`] writes these bytes, and they never leave the
//! process, so reading them can't fail.

mod packer;
mod pool;
mod serializer;
mod stored;

use std::sync::Arc;

pub(crate) use self::packer::{Container, Open, Packer};
pub(crate) use self::stored::Stored;
use super::node::{Entries, Fields, Items, Node, View};
use crate::handle::AnyHandle;

/// A tag below [`UNIT`](tag::UNIT) is itself an integer value. Lengths and indices are LEB128.
mod tag {
    pub(super) const UNIT: u8 = 128;
    pub(super) const FALSE: u8 = 129;
    pub(super) const TRUE: u8 = 130;
    pub(super) const NONE: u8 = 131;
    /// An integer from 128 to 255, in one byte.
    pub(super) const BYTE: u8 = 132;
    pub(super) const F32: u8 = 133;
    pub(super) const F64: u8 = 134;
    /// These five tags are followed by one number, which for `INT` is zigzag-encoded.
    pub(super) const INT: u8 = 135;
    pub(super) const BIG_INT: u8 = 136;
    pub(super) const CHAR: u8 = 137;
    pub(super) const SHARED_STRING: u8 = 138;
    pub(super) const SHARED_BYTES: u8 = 139;
    /// These three tags are followed by an index into the store's containers.
    pub(super) const LONG_LIST: u8 = 140;
    pub(super) const LONG_MAP: u8 = 141;
    pub(super) const LONG_STRUCT: u8 = 142;
    /// Followed by two numbers: the slot index, and `RawHandle::tag` (the generation and table).
    pub(super) const HANDLE: u8 = 143;
    /// These six tags are followed by a length in bytes, and then the bytes.
    pub(super) const STRING: u8 = 144;
    pub(super) const BYTES: u8 = 145;
    /// A list with one byte for each item.
    pub(super) const BYTE_LIST: u8 = 146;
    /// The bytes of these three containers start with a count of values, keys and names included.
    pub(super) const LIST: u8 = 147;
    pub(super) const MAP: u8 = 148;
    pub(super) const STRUCT: u8 = 149;
    /// A value follows.
    pub(super) const SOME: u8 = 150;
    /// A name follows.
    pub(super) const UNIT_VARIANT: u8 = 151;
    /// A name and a value follow.
    pub(super) const VARIANT: u8 = 152;
    /// The tag `FIRST_NAME + i` stands for `Store::strings[i]`, so a common name takes one byte.
    pub(super) const FIRST_NAME: u8 = 153;
}

/// The data that packed values refer to by index.
#[derive(Default)]
pub(crate) struct Store {
    /// Interned field and variant names, and long strings.
    strings: Vec<Arc<str>>,
    bytes: Vec<Box<[u8]>>,
    containers: Vec<LongContainer>,
}

struct LongContainer {
    len: usize,
    blocks: Vec<Block>,
}

/// A run of a long container's values. No value is split between blocks.
struct Block {
    bytes: Arc<[u8]>,
    /// Whether each byte is an integer, with no tag.
    is_raw: bool,
}

/// Iterates over the values in a container.
#[derive(Clone)]
pub(crate) struct Cursor<'a> {
    bytes: &'a [u8],
    is_raw: bool,
    /// The blocks that follow `bytes`, in a long container.
    later: &'a [Block],
    pub(super) left: usize,
    store: &'a Store,
}

impl<'a> Cursor<'a> {
    fn over(bytes: &'a [u8], left: usize, store: &'a Store) -> Self {
        Self { bytes, is_raw: false, later: &[], left, store }
    }

    pub(super) fn next(&mut self) -> Option<Node<'a>> {
        self.left = self.left.checked_sub(1)?;
        if self.bytes.is_empty() {
            let block = self.later.split_off_first()?;
            (self.bytes, self.is_raw) = (&block.bytes, block.is_raw);
        }
        if self.is_raw {
            return self.bytes.split_off_first().map(|&byte| Node::Byte(byte));
        }
        let node = Node::Packed(self.bytes, self.store);
        skip(&mut self.bytes);
        Some(node)
    }
}

fn take<'a>(bytes: &mut &'a [u8], count: usize) -> &'a [u8] {
    let taken;
    (taken, *bytes) = bytes.split_at(count);
    taken
}

fn number(bytes: &mut &[u8]) -> u128 {
    let (mut number, mut shift) = (0, 0);
    loop {
        let byte = take(bytes, 1)[0];
        number |= u128::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return number;
        }
        shift += 7;
    }
}

fn sized<'a>(bytes: &mut &'a [u8]) -> &'a [u8] {
    let length = number(bytes) as usize;
    take(bytes, length)
}

/// Advances `bytes` past one value.
fn skip(bytes: &mut &[u8]) {
    let mut left = 1;
    while left > 0 {
        left -= 1;
        match take(bytes, 1)[0] {
            tag::BYTE => _ = take(bytes, 1),
            tag::F32 => _ = take(bytes, 4),
            tag::F64 => _ = take(bytes, 8),
            tag::INT..=tag::LONG_STRUCT => _ = number(bytes),
            tag::HANDLE => _ = [number(bytes), number(bytes)],
            tag::STRING..=tag::STRUCT => _ = sized(bytes),
            tag::SOME | tag::UNIT_VARIANT => left += 1,
            tag::VARIANT => left += 2,
            _ => {}
        }
    }
}

const PACKED: &str = "a packer wrote these bytes";

pub(super) fn view<'a>(mut bytes: &'a [u8], store: &'a Store) -> View<'a> {
    let bytes = &mut bytes;
    match take(bytes, 1)[0] {
        small @ ..tag::UNIT => View::Int(small.into()),
        tag::UNIT => View::Unit,
        tag::FALSE => View::Bool(false),
        tag::TRUE => View::Bool(true),
        tag::NONE => View::Option(None),
        tag::BYTE => View::Int(bytes[0].into()),
        tag::F32 => View::F32(f32::from_le_bytes(*bytes.first_chunk().expect(PACKED))),
        tag::F64 => View::F64(f64::from_le_bytes(*bytes.first_chunk().expect(PACKED))),
        tag::INT => {
            let zigzag = number(bytes);
            View::Int((zigzag >> 1) as i128 ^ -((zigzag & 1) as i128))
        }
        tag::BIG_INT => View::BigInt(number(bytes)),
        tag::CHAR => View::Char(char::from_u32(number(bytes) as u32).expect(PACKED)),
        tag::SHARED_STRING => View::String(&store.strings[number(bytes) as usize]),
        tag::SHARED_BYTES => View::Bytes(&store.bytes[number(bytes) as usize]),
        long @ tag::LONG_LIST..=tag::LONG_STRUCT => {
            let LongContainer { len, blocks } = &store.containers[number(bytes) as usize];
            container(long, Cursor { later: blocks, ..Cursor::over(&[], *len, store) })
        }
        tag::HANDLE => {
            let bits = (number(bytes) << u32::BITS | number(bytes)) as u64;
            View::Handle(AnyHandle::in_save(AnyHandle::from_bits((bits, 0)).expect(PACKED).raw))
        }
        tag::STRING => View::String(str::from_utf8(sized(bytes)).expect(PACKED)),
        tag::BYTES => View::Bytes(sized(bytes)),
        tag::BYTE_LIST => {
            let items = sized(bytes);
            container(tag::LIST, Cursor { is_raw: true, ..Cursor::over(items, items.len(), store) })
        }
        short @ tag::LIST..=tag::STRUCT => {
            let mut values = sized(bytes);
            let len = number(&mut values) as usize;
            container(short, Cursor::over(values, len, store))
        }
        tag::SOME => View::Option(Some(Node::Packed(bytes, store))),
        variant @ (tag::UNIT_VARIANT | tag::VARIANT) => {
            let name = Node::Packed(bytes, store).as_str().expect(PACKED);
            skip(bytes);
            View::Variant(name, (variant == tag::VARIANT).then_some(Node::Packed(bytes, store)))
        }
        name @ tag::FIRST_NAME.. => {
            View::String(&store.strings[usize::from(name - tag::FIRST_NAME)])
        }
    }
}

fn container(kind: u8, cursor: Cursor<'_>) -> View<'_> {
    match kind {
        tag::LIST | tag::LONG_LIST => View::List(Items::Packed(cursor)),
        tag::MAP | tag::LONG_MAP => View::Map(Entries::Packed(cursor)),
        _ => View::Struct(Fields::Packed(cursor)),
    }
}
