//! Reads the little-endian fields of a part of a file, and the parts inside that part.

use std::borrow::Cow;

use super::error::{AsepriteError, Result};

pub(super) struct Fields<'a> {
    pub(super) rest: &'a [u8],
    /// Where `rest` starts in the file.
    offset: usize,
    /// What is being read, for errors.
    part: &'static str,
}

impl<'a> Fields<'a> {
    pub(super) fn of_file(file: &'a [u8]) -> Self {
        Self { rest: file, offset: 0, part: "the file" }
    }

    pub(super) fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        let cut_short = AsepriteError::CutShort { offset: self.offset, part: self.part };
        let (taken, rest) = self.rest.split_at_checked(length).ok_or(cut_short)?;
        (self.rest, self.offset) = (rest, self.offset + length);
        Ok(taken)
    }

    pub(super) fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.take(N)?.as_chunks().0[0])
    }

    pub(super) fn byte(&mut self) -> Result<u8> {
        self.bytes().map(u8::from_le_bytes)
    }

    pub(super) fn word(&mut self) -> Result<u16> {
        self.bytes().map(u16::from_le_bytes)
    }

    pub(super) fn short(&mut self) -> Result<i32> {
        self.bytes().map(|bytes| i16::from_le_bytes(bytes).into())
    }

    pub(super) fn dword(&mut self) -> Result<u32> {
        self.bytes().map(u32::from_le_bytes)
    }

    pub(super) fn string(&mut self) -> Result<Cow<'a, str>> {
        let length = self.word()?;
        self.take(length.into()).map(String::from_utf8_lossy)
    }

    /// A frame or a chunk. Each starts with its length, which counts the length's own four bytes.
    pub(super) fn part(&mut self, part: &'static str) -> Result<Self> {
        let length = (self.dword()? as usize).saturating_sub(4);
        let offset = self.offset;
        Ok(Self { rest: self.take(length)?, offset, part })
    }

    pub(super) fn malformed<T>(&self, cause: &'static str) -> Result<T> {
        Err(AsepriteError::Malformed { offset: self.offset, cause })
    }
}
