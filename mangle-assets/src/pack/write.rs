//! Writes a pack, one file at a time.

use std::io::{self, Write};

use miniz_oxide::deflate::compress_to_vec;

use super::{FORMAT, MAGIC, MAX_INDEX_BYTES};
use crate::folder::check_size;

/// Writes a pack, which [`Source::pack`](crate::Source::pack) reads. `cargo mangle dist` uses this.
///
/// ```
/// use mangle_assets::{Assets, PackWriter, Source};
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("extras.pack");
/// let mut pack = PackWriter::new(std::fs::File::create(&path)?)?;
/// pack.add("signs/inn.txt", b"The Plough")?;
/// pack.finish()?;
///
/// let assets = Assets::default();
/// assets.set_source(Source::pack(path));
/// assert_eq!(assets.read("signs/inn.txt")?, b"The Plough");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use = "a pack can't be read until it is finished"]
pub struct PackWriter<W> {
    out: W,
    index: Vec<u8>,
}

impl<W: Write> PackWriter<W> {
    /// Starts a pack.
    pub fn new(mut out: W) -> io::Result<Self> {
        out.write_all(&[&MAGIC[..], &FORMAT.to_le_bytes()].concat())?;
        Ok(Self { out, index: Vec::new() })
    }

    /// Adds a file of at most [`MAX_FILE_SIZE`](crate::Source::MAX_FILE_SIZE) bytes. Of two files
    /// with one path, readers get the later.
    pub fn add(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        const LEVEL: u8 = 9;
        check_size(bytes.len() as u64)?;
        if self.index.len() + 16 + path.len() > MAX_INDEX_BYTES {
            return Err(io::Error::other("a pack's list of files may have at most 64 MiB"));
        }
        let deflated = compress_to_vec(bytes, LEVEL);
        let stored = if deflated.len() < bytes.len() { &deflated } else { bytes };
        self.out.write_all(stored)?;
        let checksum = crc32fast::hash(bytes);
        let numbers = [stored.len() as u32, bytes.len() as u32, checksum, path.len() as u32];
        self.index.extend(numbers.map(u32::to_le_bytes).as_flattened());
        self.index.extend(path.as_bytes());
        Ok(())
    }

    /// Writes the list of files, and returns the output.
    pub fn finish(mut self) -> io::Result<W> {
        let numbers = [self.index.len() as u32, crc32fast::hash(&self.index)].map(u32::to_le_bytes);
        self.out.write_all(&[&self.index, numbers.as_flattened(), &MAGIC].concat())?;
        self.out.flush().map(|()| self.out)
    }
}
