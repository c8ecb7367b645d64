//! Reads a pack's index, and then single files on request.

use std::io;
use std::path::{Path, PathBuf};

use miniz_oxide::inflate::decompress_to_vec_with_limit;

use super::storage::Storage;
use super::{FORMAT, HEADER_BYTES, MAGIC, MAX_INDEX_BYTES, TRAILER_BYTES};
use crate::Source;
use crate::path_index::PathIndex;

pub(crate) struct Pack {
    pub(crate) path: PathBuf,
    /// `Ok(None)` if there is no such pack. An error is kept, and each read reports it.
    contents: Result<Option<Contents>, PackError>,
}

struct Contents {
    storage: Storage,
    index: PathIndex<Entry>,
}

#[derive(Clone, Copy)]
struct Entry {
    offset: u64,
    /// A file is deflated if this is less than `length`.
    stored_length: u32,
    length: u32,
    checksum: u32,
}

#[derive(Clone, Debug, thiserror::Error)]
enum PackError {
    #[error("it is not a pack of assets")]
    NotAPack,
    #[error("the pack has format {0}, and this engine reads only format {FORMAT}")]
    OtherFormat(u32),
    #[error("the pack is damaged: {0}; download the game again")]
    Damaged(&'static str),
    #[error("{1}")]
    Io(io::ErrorKind, String),
}

impl From<io::Error> for PackError {
    fn from(error: io::Error) -> Self {
        Self::Io(error.kind(), error.to_string())
    }
}

impl From<PackError> for io::Error {
    fn from(error: PackError) -> Self {
        let kind =
            if let PackError::Io(kind, _) = error { kind } else { io::ErrorKind::InvalidData };
        Self::new(kind, error)
    }
}

const CUT_SHORT: PackError = PackError::Damaged("it is cut short");
const BAD_INDEX: PackError = PackError::Damaged("its list of files is corrupt");
const BAD_FILE: PackError = PackError::Damaged("this file's bytes are corrupt");

impl Pack {
    pub(crate) fn open(path: PathBuf) -> Self {
        Self { contents: Contents::open(&path), path }
    }

    pub(crate) fn exists(&self) -> bool {
        !matches!(self.contents, Ok(None))
    }

    /// Fails if the pack is there and its index can't be read.
    pub(crate) fn check(&self) -> io::Result<()> {
        self.contents().map(drop)
    }

    pub(crate) fn list(&self) -> impl Iterator<Item = String> {
        self.contents.iter().flatten().flat_map(|contents| contents.index.list())
    }

    /// Whether reading `path` would surely find nothing.
    pub(crate) fn lacks(&self, path: &str) -> bool {
        matches!(self.find(path), Ok(None))
    }

    pub(crate) fn read(&self, path: &str) -> io::Result<Option<Vec<u8>>> {
        let Some((storage, entry)) = self.find(path)? else { return Ok(None) };
        let mut bytes = storage.read_at(entry.offset, entry.stored_length as usize)?;
        if entry.stored_length < entry.length {
            let limit = entry.length as usize;
            bytes = decompress_to_vec_with_limit(&bytes, limit).map_err(|_| BAD_FILE)?;
        }
        if crc32fast::hash(&bytes) == entry.checksum {
            Ok(Some(bytes))
        } else {
            Err(BAD_FILE.into())
        }
    }

    fn contents(&self) -> io::Result<Option<&Contents>> {
        self.contents.as_ref().map(Option::as_ref).map_err(|error| error.clone().into())
    }

    fn find(&self, path: &str) -> io::Result<Option<(&Storage, Entry)>> {
        let Some(Contents { storage, index }) = self.contents()? else { return Ok(None) };
        Ok(index.find(path)?.map(|entry| (storage, entry)))
    }
}

impl Contents {
    fn open(path: &Path) -> Result<Option<Self>, PackError> {
        let Some((storage, length)) = Storage::open(path)? else { return Ok(None) };
        let header = storage.read_at(0, length.min(HEADER_BYTES as u64) as usize)?;
        let (magic, mut format) = header.split_at(header.len().min(MAGIC.len()));
        if !MAGIC.starts_with(magic) {
            return Err(PackError::NotAPack);
        }
        match take_u32(&mut format).ok_or(CUT_SHORT)? {
            FORMAT => {}
            other => return Err(PackError::OtherFormat(other)),
        }

        let index_end = length.checked_sub(TRAILER_BYTES as u64).ok_or(CUT_SHORT)?;
        let trailer = storage.read_at(index_end, TRAILER_BYTES)?;
        let mut numbers = trailer.strip_suffix(&MAGIC).ok_or(CUT_SHORT)?;
        let index_length = take_u32(&mut numbers).filter(|&it| it as usize <= MAX_INDEX_BYTES);
        let index_length = index_length.ok_or(BAD_INDEX)?;
        let index_start = index_end.checked_sub(index_length.into()).ok_or(BAD_INDEX)?;
        let index = storage.read_at(index_start, index_length as usize)?;
        if Some(crc32fast::hash(&index)) != take_u32(&mut numbers) {
            return Err(BAD_INDEX);
        }
        let index = parse_index(&index, index_start).ok_or(BAD_INDEX)?;
        Ok(Some(Self { storage, index }))
    }
}

/// The files' bytes must fill the pack exactly, from the header to `index_start`.
fn parse_index(mut bytes: &[u8], index_start: u64) -> Option<PathIndex<Entry>> {
    let (mut entries, mut offset) = (Vec::new(), HEADER_BYTES as u64);
    while !bytes.is_empty() {
        let [stored_length, length, checksum, path_length] = [(); 4].map(|()| take_u32(&mut bytes));
        let (stored_length, length) = (stored_length?, length?);
        if stored_length > length || u64::from(length) > Source::MAX_FILE_SIZE {
            return None;
        }
        let path = str::from_utf8(bytes.split_off(..path_length? as usize)?).ok()?;
        entries.push((path, Entry { offset, stored_length, length, checksum: checksum? }));
        offset += u64::from(stored_length);
    }
    (offset == index_start).then(|| PathIndex::new(entries))
}

fn take_u32(bytes: &mut &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?))
}
