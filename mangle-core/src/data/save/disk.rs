//! Reads and writes a save as a RON file.

use std::borrow::Cow;
use std::fs::Metadata;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;

use ron::ser::PrettyConfig;

use super::encoding::Unchecked;
use super::source::{GetText, Source};
use super::{Save, source, stream};
use crate::file::backend::{self, Reader, replace_with};
use crate::file::error::FileError;
use crate::file::{decode_lossy, decode_text};

/// A file longer than this is streamed, and is read again if an error needs a line and column.
const CHUNK_BYTES: usize = 64 << 10;

impl Save {
    /// Reads a RON file. Errors from loading it will give their line and column.
    ///
    /// ```
    /// # use mangle_core::Save;
    /// assert!(Save::read("saves/never written.ron").unwrap_err().is_not_found());
    /// ```
    pub fn read(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        let (unchecked, get_text) =
            parse_file(path).map_err(|error| error.in_file(path.display()))?;
        let source =
            Source { file: Some((path.display().to_string(), get_text)), renamed: Vec::new() };
        match unchecked.check() {
            Ok(save) => Ok(Self { source, ..save }),
            Err(error) => Err(source.error(error)),
        }
    }

    /// Writes a RON file as [`replace`](crate::file::replace) does: after an error or a crash the
    /// old file is intact, and a read-only file is refused.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        let path = path.as_ref();
        // This depth puts each row on one line.
        let style = PrettyConfig::new().depth_limit(5).indentor("  ").new_line("\n");
        let written = replace_with(path, |file| {
            let mut out = BufWriter::with_capacity(CHUNK_BYTES, file);
            source::options()
                .to_io_writer_pretty(&mut out, self, style)
                .map_err(io::Error::other)?;
            out.write_all(b"\n")?;
            out.flush()
        });
        written.map_err(|error| FileError::new(error).in_file(path.display()))
    }
}

fn parse_file(path: &Path) -> Result<(Unchecked, GetText), FileError> {
    let stamp = size_and_time(path).filter(|&(size, _)| size > CHUNK_BYTES as u64);
    if stamp.is_none() {
        let text = Arc::new(read_text(path)?);
        return Ok((source::parse(&text)?, Arc::new(move || Some(text.clone()))));
    }
    let input = backend::open(path).map(|file| BufReader::with_capacity(CHUNK_BYTES, file));
    let unchecked = match input.ok().and_then(stream::parse) {
        Some(unchecked) => unchecked,
        None => source::parse(&read_text(path)?)?,
    };
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let reread = move || (size_and_time(&path) == stamp).then(|| read_text(&path).ok())?;
    Ok((unchecked, Arc::new(move || reread().map(Arc::new))))
}

/// A regular file's size and modification time, which show whether it has changed.
fn size_and_time(path: &Path) -> Option<(u64, std::time::SystemTime)> {
    let metadata = path.metadata().ok().filter(Metadata::is_file)?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// Reads a whole file. A long one is allocated only if its first chunk could start a save.
fn read_text(path: &Path) -> Result<String, FileError> {
    let (mut file, mut bytes) = (backend::open(path).map_err(FileError::of_io)?, Vec::new());
    if read_chunk(&mut file, &mut bytes).map_err(FileError::new)? == CHUNK_BYTES {
        source::check_start(&decode_lossy(&bytes).0)?;
        read_rest(&mut file, &mut bytes).map_err(FileError::new)?;
    }
    // UTF-8 is converted in place, so that a long file isn't in memory twice.
    let bom_length = match decode_text(&bytes)? {
        Cow::Owned(text) => return Ok(text),
        Cow::Borrowed(text) => bytes.len() - text.len(),
    };
    bytes.drain(..bom_length);
    String::from_utf8(bytes).map_err(FileError::new)
}

fn read_chunk(file: &mut Reader, bytes: &mut Vec<u8>) -> io::Result<usize> {
    file.take(CHUNK_BYTES as u64).read_to_end(bytes)
}

fn read_rest(file: &mut Reader, bytes: &mut Vec<u8>) -> io::Result<()> {
    if let Some(length) = backend::length(file)? {
        // A sparse file can be far larger than its disk, so look for holes before allocating.
        let mut chunk = Vec::with_capacity(CHUNK_BYTES);
        while read_chunk(file, &mut chunk)? == CHUNK_BYTES {
            if chunk.iter().all(|&byte| byte == 0) {
                return Err(io::Error::other("this file is damaged: a part of it is all zeros"));
            }
            chunk.clear();
        }
        file.seek(SeekFrom::Start(bytes.len() as u64))?;
        let length = usize::try_from(length).unwrap_or(usize::MAX);
        (bytes.try_reserve_exact(length.saturating_sub(bytes.len())))
            .map_err(|_| io::Error::other("this file is larger than the memory"))?;
    }
    file.read_to_end(bytes).map(drop)
}
