//! Writes packed values, one piece at a time.

use std::collections::HashMap;

use smallvec::SmallVec;

use super::pool::Pool;
use super::{Block, LongContainer, Store, Stored, tag};
use crate::handle::RawHandle;
use crate::value::Node;

/// A container, a string or bytes longer than this goes to the store.
const BLOCK_BYTES: usize = 16 << 10;

/// Beyond these a name is probably a key of a map, which sharing would only make larger.
const MAX_NAMES: usize = 4096;
const MAX_NAME_BYTES: usize = 64;

/// Room for a container's tag, length and count while they are small.
const HEADER_BYTES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Container {
    List,
    Map,
    Struct,
}

impl Container {
    /// Its tags while it is short, and once it is long.
    fn tags(self) -> (u8, u8) {
        match self {
            Self::List => (tag::LIST, tag::LONG_LIST),
            Self::Map => (tag::MAP, tag::LONG_MAP),
            Self::Struct => (tag::STRUCT, tag::LONG_STRUCT),
        }
    }
}

/// A container that is being written.
pub(crate) struct Open {
    /// Where its values start.
    start: usize,
    len: usize,
    blocks: Vec<Block>,
}

#[derive(Default)]
pub(crate) struct Packer {
    tape: Vec<u8>,
    store: Store,
    names: HashMap<Box<str>, usize>,
    pool: Pool,
    /// The fields that a type has left out with `skip_serializing_if`, since this was last cleared.
    pub(crate) skipped: Vec<&'static str>,
}

impl Packer {
    /// Where the next value will start.
    pub(crate) fn position(&self) -> usize {
        self.tape.len()
    }

    /// The value that starts at a position. It is there until its container is told of it.
    pub(crate) fn node(&self, position: usize) -> Node<'_> {
        Node::Packed(&self.tape[position..], &self.store)
    }

    /// Takes out all that was written from a position on.
    pub(crate) fn cut(&mut self, position: usize) -> Box<[u8]> {
        self.tape.drain(position..).as_slice().into()
    }

    /// Writes what [`cut`](Self::cut) took out.
    pub(crate) fn paste(&mut self, bytes: &[u8]) {
        self.tape.extend_from_slice(bytes);
    }

    pub(crate) fn truncate(&mut self, position: usize) {
        self.tape.truncate(position);
    }

    /// Takes out the one value that was written.
    pub(crate) fn take(&mut self) -> Stored {
        Stored::packed(self.cut(0))
    }

    pub(crate) fn into_store(self) -> Store {
        self.store
    }

    /// Forgets all values, in order to write one that is likely to equal `model`. The long parts
    /// that do are shared with it.
    pub(crate) fn restart(&mut self, model: Node<'_>) {
        self.tape.clear();
        self.store.bytes.clear();
        self.store.containers.clear();
        if self.store.strings.len() > self.names.len() {
            *self = Self::default();
        }
        self.pool = Pool::of(model);
    }

    pub(crate) fn unit(&mut self) {
        self.tape.push(tag::UNIT);
    }

    pub(crate) fn bool(&mut self, value: bool) {
        self.tape.push(if value { tag::TRUE } else { tag::FALSE });
    }

    pub(crate) fn int(&mut self, value: i128) {
        match u8::try_from(value) {
            Ok(small @ ..tag::UNIT) => self.tape.push(small),
            Ok(byte) => self.tape.extend_from_slice(&[tag::BYTE, byte]),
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
        self.tape.push(tag::F32);
        self.tape.extend_from_slice(&value.to_le_bytes());
    }

    pub(crate) fn f64(&mut self, value: f64) {
        self.tape.push(tag::F64);
        self.tape.extend_from_slice(&value.to_le_bytes());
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
        self.tape.extend_from_slice(text.as_bytes());
    }

    /// A string that is likely to be written again.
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
            Ok(tag) => self.tape.push(tag),
            Err(_) => self.numbered(tag::SHARED_STRING, index as u128),
        }
    }

    pub(crate) fn bytes(&mut self, bytes: Vec<u8>) {
        if bytes.len() > BLOCK_BYTES {
            self.numbered(tag::SHARED_BYTES, self.store.bytes.len() as u128);
            return self.store.bytes.push(bytes.into());
        }
        self.numbered(tag::BYTES, bytes.len() as u128);
        self.tape.extend_from_slice(&bytes);
    }

    pub(crate) fn none(&mut self) {
        self.tape.push(tag::NONE);
    }

    /// A value must follow.
    pub(crate) fn some(&mut self) {
        self.tape.push(tag::SOME);
    }

    /// If it `has_value`, that must follow.
    pub(crate) fn variant(&mut self, name: &str, has_value: bool) {
        self.tape.push(if has_value { tag::VARIANT } else { tag::UNIT_VARIANT });
        self.name(name);
    }

    pub(crate) fn handle(&mut self, handle: RawHandle) {
        self.numbered(tag::HANDLE, handle.index() as u128);
        leb128(handle.tag().into(), |byte| self.tape.push(byte));
    }

    fn numbered(&mut self, tag: u8, number: u128) {
        self.tape.push(tag);
        leb128(number, |byte| self.tape.push(byte));
    }

    pub(crate) fn open(&mut self) -> Open {
        self.tape.extend_from_slice(&[0; HEADER_BYTES]);
        Open { start: self.tape.len(), len: 0, blocks: Vec::new() }
    }

    /// Tells a container of the whole values that were just written. Keys and names count.
    pub(crate) fn added(&mut self, open: &mut Open, values: usize) {
        open.len += values;
        if self.tape.len() - open.start > BLOCK_BYTES {
            self.spill(open);
        }
    }

    pub(crate) fn close(&mut self, mut open: Open, kind: Container) {
        let (at, (short, long)) = (open.start - HEADER_BYTES, kind.tags());
        if !open.blocks.is_empty() {
            self.spill(&mut open);
            self.tape.truncate(at);
            self.numbered(long, self.store.containers.len() as u128);
            open.blocks.shrink_to_fit();
            return self
                .store
                .containers
                .push(LongContainer { len: open.len, blocks: open.blocks });
        }
        let mut count = SmallVec::<[u8; 16]>::new();
        let is_raw = kind == Container::List && self.strip_tags(open.start);
        if !is_raw {
            leb128(open.len as u128, |byte| count.push(byte));
        }
        let mut header = SmallVec::<[u8; 16]>::new();
        header.push(if is_raw { tag::BYTE_LIST } else { short });
        leb128((self.tape.len() - open.start + count.len()) as u128, |byte| header.push(byte));
        header.extend_from_slice(&count);
        match header.len() {
            HEADER_BYTES => self.tape[at..open.start].copy_from_slice(&header),
            _ => drop(self.tape.splice(at..open.start, header)),
        }
    }

    fn spill(&mut self, open: &mut Open) {
        if self.tape.len() > open.start {
            let is_raw = self.strip_tags(open.start);
            open.blocks.push(Block { bytes: self.pool.block(&self.tape[open.start..]), is_raw });
            self.tape.truncate(open.start);
        }
    }

    /// If the values from `start` on are all integers from 0 to 255, leaves one byte for each.
    fn strip_tags(&mut self, start: usize) -> bool {
        let values = &mut self.tape[start..];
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
        self.tape.truncate(start + written);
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
