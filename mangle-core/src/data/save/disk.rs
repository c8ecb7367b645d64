//! A save as a RON file. Only this module of saves touches the disk.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;

use ron::ser::PrettyConfig;

use super::encoding::Unchecked;
use super::source::Source;
use super::{Save, source, stream};
use crate::file::error::FileError;
use crate::file::{decode_text, replace_with};

/// The text of a longer file isn't kept in memory. That file is read again to place an error.
const CHUNK_BYTES: usize = 64 << 10;

impl Save {
    /// Reads a RON file. Errors from loading it will give their line and column.
    ///
    /// ```
    /// # use mangle_core::Save;
    /// assert!(Save::read("saves/never written.ron").unwrap_err().is_not_found());
    /// ```
    pub fn read(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let (path, name) = (path.as_ref(), path.as_ref().display().to_string());
        let parse = || {
            let text = read_text(path)?;
            Ok((source::parse(&text)?, text))
        };
        let in_file = |error: FileError| error.in_file(path.display());
        let (unchecked, source) = match stamp_of(path).filter(|it| it.0 > CHUNK_BYTES as u64) {
            None => {
                let (unchecked, text) = parse().map_err(in_file)?;
                let text = Arc::new(text);
                (unchecked, Source::new(name, move || Some(text.clone())))
            }
            stamp => {
                let unchecked = read_streaming(path).map_or_else(|| parse().map(|it| it.0), Ok);
                let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
                let text = move || (stamp_of(&path) == stamp).then(|| read_text(&path).ok())?;
                (unchecked.map_err(in_file)?, Source::new(name, move || text().map(Arc::new)))
            }
        };
        match unchecked.check() {
            Ok(save) => Ok(Self { source: Some(source), ..save }),
            Err(error) => Err(source.error(error)),
        }
    }

    /// Writes a RON file as [`replace`](crate::file::replace) does, so after an error or a crash the
    /// old one is whole, and a read-only one is left alone.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        let path = path.as_ref();
        // A row to a line.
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

/// What changes when a regular file does.
fn stamp_of(path: &Path) -> Option<(u64, std::time::SystemTime)> {
    let metadata = path.metadata().ok().filter(|it| it.is_file())?;
    Some((metadata.len(), metadata.modified().ok()?))
}

fn read_streaming(path: &Path) -> Option<Unchecked> {
    stream::parse(BufReader::with_capacity(CHUNK_BYTES, File::open(path).ok()?))
}

/// A long file gets its memory only once it looks like a save.
fn read_text(path: &Path) -> Result<String, FileError> {
    let (mut file, mut bytes) = (File::open(path).map_err(FileError::of_io)?, Vec::new());
    if read_chunk(&mut file, &mut bytes).map_err(FileError::new)? == CHUNK_BYTES {
        source::check_start(&encoding_rs::UTF_8.decode(&bytes).0)?;
        read_rest(&mut file, &mut bytes).map_err(FileError::new)?;
    }
    let mark = match decode_text(&bytes)? {
        Cow::Owned(text) => return Ok(text),
        Cow::Borrowed(text) => bytes.len() - text.len(),
    };
    bytes.drain(..mark);
    String::from_utf8(bytes).map_err(FileError::new)
}

fn read_chunk(file: &mut File, bytes: &mut Vec<u8>) -> io::Result<usize> {
    file.take(CHUNK_BYTES as u64).read_to_end(bytes)
}

fn read_rest(file: &mut File, bytes: &mut Vec<u8>) -> io::Result<()> {
    let metadata = file.metadata()?;
    if metadata.is_file() {
        // A sparse file can be far larger than the disk that it is on.
        let mut chunk = Vec::with_capacity(CHUNK_BYTES);
        while read_chunk(file, &mut chunk)? == CHUNK_BYTES {
            if chunk.iter().all(|&byte| byte == 0) {
                return Err(io::Error::other("this file is damaged: a part of it is all zeros"));
            }
            chunk.clear();
        }
        file.seek(SeekFrom::Start(bytes.len() as u64))?;
        let length = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
        (bytes.try_reserve_exact(length.saturating_sub(bytes.len())))
            .map_err(|_| io::Error::other("this file is larger than the memory"))?;
    }
    file.read_to_end(bytes).map(drop)
}
