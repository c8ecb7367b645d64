//! Writes packed values, one piece at a time.

use std::collections::HashMap;

use smallvec::SmallVec;

use super::pool::Pool;
use super::{Block, LongContainer, Store, Stored, tag};
use crate::handle::RawHandle;
use crate::value::Node;

/// A container, string or byte string longer than this is moved to the store.
const BLOCK_BYTES: usize = 16 << 10;

/// Limits on interning. A name beyond them is probably a map key, which is unlikely to repeat.
const MAX_NAMES: usize = 4096;
const MAX_NAME_BYTES: usize = 64;

/// Bytes reserved for a container's tag, length and count. A larger header shifts the contents.
const HEADER_BYTES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Container {
    List,
    Map,
    Struct,
}

/// A container that is being written.
pub(crate) struct Open {
    /// The position of its first value in the buffer.
    start: usize,
    len: usize,
    blocks: Vec<Block>,
}

#[derive(Default)]
pub(crate) struct Packer {
    buffer: Vec<u8>,
    store: Store,
    names: HashMap<Box<str>, usize>,
    pool: Pool,
    /// The fields that `skip_serializing_if` has left out since the caller last cleared this list.
    pub(crate) skipped: Vec<&'static str>,
}

impl Packer {
    /// Where the next value will start.
    pub(crate) fn position(&self) -> usize {
        self.buffer.len()
    }

    /// The value at a position. Calling [`added`](Self::added) or [`close`](Self::close) for the
    /// value's container may move the value, and so invalidates the position.
    pub(crate) fn node(&self, position: usize) -> Node<'_> {
        Node::Packed(&self.buffer[position..], &self.store)
    }

    /// Removes and returns everything from a position on.
    pub(crate) fn cut(&mut self, position: usize) -> Box<[u8]> {
        self.buffer.drain(position..).as_slice().into()
    }

    /// Appends bytes that [`cut`](Self::cut) returned.
    pub(crate) fn paste(&mut self, bytes: &[u8]) {
        self.buffer.extend_from_slice(bytes);
    }

    pub(crate) fn truncate(&mut self, position: usize) {
        self.buffer.truncate(position);
    }

    /// Removes and returns the only value in the buffer.
    pub(crate) fn take(&mut self) -> Stored {
        Stored::packed(self.cut(0))
    }

    pub(crate) fn into_store(self) -> Store {
        self.store
    }

    /// Discards all values, before packing one that probably equals `model`. Long strings and
    /// blocks that are equal will be shared with `model`.
    pub(crate) fn restart(&mut self, model: Node<'_>) {
        self.buffer.clear();
        self.store.bytes.clear();
        self.store.containers.clear();
        if self.store.strings.len() > self.names.len() {
            *self = Self::default();
        }
        self.pool = Pool::default();
        self.pool.add(model);
    }

    pub(crate) fn unit(&mut self) {
        self.buffer.push(tag::UNIT);
    }

    pub(crate) fn bool(&mut self, value: bool) {
        self.buffer.push(if value { tag::TRUE } else { tag::FALSE });
    }

    pub(crate) fn int(&mut self, value: i128) {
        match u8::try_from(value) {
            Ok(small @ ..tag::UNIT) => self.buffer.push(small),
            Ok(byte) => self.buffer.extend_from_slice(&[tag::BYTE, byte]),
            Err(_) => self.numbered(tag::INT, (value << 1 ^ value >> 127) as u128),
        }
    }

    pub(crate) fn unsigned(&mut self, value: u128) {
        match value.try_into() {
            Ok(value) => self.int(value),
            Err(_) => self.numbered(tag::BIG_INT, value),
        }
    }

    pub(crate) fn f32(&mut self, value: f32) {
        self.buffer.push(tag::F32);
        self.buffer.extend_from_slice(&value.to_le_bytes());
    }

    pub(crate) fn f64(&mut self, value: f64) {
        self.buffer.push(tag::F64);
        self.buffer.extend_from_slice(&value.to_le_bytes());
    }

    pub(crate) fn char(&mut self, value: char) {
        self.numbered(tag::CHAR, value.into());
    }

    pub(crate) fn string(&mut self, text: &str) {
        if text.len() > BLOCK_BYTES {
            self.numbered(tag::SHARED_STRING, self.store.strings.len() as u128);
            return self.store.strings.push(self.pool.string(text));
        }
        self.numbered(tag::STRING, text.len() as u128);
        self.buffer.extend_from_slice(text.as_bytes());
    }

    /// Writes a string that is likely to repeat, and interns it.
    pub(crate) fn name(&mut self, name: &str) {
        let index = match self.names.get(name) {
            Some(&index) => index,
            None if self.names.len() >= MAX_NAMES || name.len() > MAX_NAME_BYTES => {
                return self.string(name);
            }
            None => {
                let index = self.store.strings.len();
                self.store.strings.push(name.into());
                self.names.insert(name.into(), index);
                index
            }
        };
        match u8::try_from(index + usize::from(tag::FIRST_NAME)) {
            Ok(tag) => self.buffer.push(tag),
            Err(_) => self.numbered(tag::SHARED_STRING, index as u128),
        }
    }

    pub(crate) fn bytes(&mut self, bytes: Vec<u8>) {
        if bytes.len() > BLOCK_BYTES {
            self.numbered(tag::SHARED_BYTES, self.store.bytes.len() as u128);
            return self.store.bytes.push(bytes.into());
        }
        self.numbered(tag::BYTES, bytes.len() as u128);
        self.buffer.extend_from_slice(&bytes);
    }

    pub(crate) fn none(&mut self) {
        self.buffer.push(tag::NONE);
    }

    /// Begins a `Some`. The caller must write its value next.
    pub(crate) fn some(&mut self) {
        self.buffer.push(tag::SOME);
    }

    /// Begins a variant. If `has_value`, the caller must write the payload next.
    pub(crate) fn variant(&mut self, name: &str, has_value: bool) {
        self.buffer.push(if has_value { tag::VARIANT } else { tag::UNIT_VARIANT });
        self.name(name);
    }

    pub(crate) fn handle(&mut self, handle: RawHandle) {
        self.numbered(tag::HANDLE, handle.index() as u128);
        leb128(handle.tag().into(), |byte| self.buffer.push(byte));
    }

    fn numbered(&mut self, tag: u8, number: u128) {
        self.buffer.push(tag);
        leb128(number, |byte| self.buffer.push(byte));
    }

    pub(crate) fn open(&mut self) -> Open {
        self.buffer.extend_from_slice(&[0; HEADER_BYTES]);
        Open { start: self.buffer.len(), len: 0, blocks: Vec::new() }
    }

    /// Counts the values just written as part of `open`. A key or a field's name counts as a value.
    pub(crate) fn added(&mut self, open: &mut Open, values: usize) {
        open.len += values;
        if self.buffer.len() - open.start > BLOCK_BYTES {
            self.flush_block(open);
        }
    }

    pub(crate) fn close(&mut self, mut open: Open, kind: Container) {
        let at = open.start - HEADER_BYTES;
        let (short, long) = match kind {
            Container::List => (tag::LIST, tag::LONG_LIST),
            Container::Map => (tag::MAP, tag::LONG_MAP),
            Container::Struct => (tag::STRUCT, tag::LONG_STRUCT),
        };
        if !open.blocks.is_empty() {
            self.flush_block(&mut open);
            self.buffer.truncate(at);
            self.numbered(long, self.store.containers.len() as u128);
            open.blocks.shrink_to_fit();
            self.store.containers.push(LongContainer { len: open.len, blocks: open.blocks });
            return;
        }
        let mut count = SmallVec::<[u8; 16]>::new();
        let is_raw = kind == Container::List && self.strip_tags(open.start);
        if !is_raw {
            leb128(open.len as u128, |byte| count.push(byte));
        }
        let mut header = SmallVec::<[u8; 16]>::new();
        header.push(if is_raw { tag::BYTE_LIST } else { short });
        leb128((self.buffer.len() - open.start + count.len()) as u128, |byte| header.push(byte));
        header.extend_from_slice(&count);
        match header.len() {
            HEADER_BYTES => self.buffer[at..open.start].copy_from_slice(&header),
            _ => drop(self.buffer.splice(at..open.start, header)),
        }
    }

    fn flush_block(&mut self, open: &mut Open) {
        if self.buffer.len() > open.start {
            let is_raw = self.strip_tags(open.start);
            open.blocks.push(Block { bytes: self.pool.block(&self.buffer[open.start..]), is_raw });
            self.buffer.truncate(open.start);
        }
    }

    /// If the values from `start` on are all integers from 0 to 255, rewrites them as one byte each
    /// and returns `true`.
    fn strip_tags(&mut self, start: usize) -> bool {
        let values = &mut self.buffer[start..];
        let mut read = 0;
        while let Some(&tag) = values.get(read) {
            read += match tag {
                ..tag::UNIT => 1,
                tag::BYTE => 2,
                _ => return false,
            };
        }
        let (mut read, mut written) = (0, 0);
        while let Some(&tag) = values.get(read) {
            read += if tag == tag::BYTE { 2 } else { 1 };
            values[written] = values[read - 1];
            written += 1;
        }
        self.buffer.truncate(start + written);
        true
    }
}

fn leb128(mut number: u128, mut push: impl FnMut(u8)) {
    while number >= 0x80 {
        push(number as u8 | 0x80);
        number >>= 7;
    }
    push(number as u8);
}
