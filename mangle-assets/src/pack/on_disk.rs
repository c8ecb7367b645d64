//! The bytes of a pack that is a file on disk.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use parking_lot::Mutex;

pub(super) struct Storage(Mutex<File>);

impl Storage {
    /// Returns the storage and its length, or `None` if there is no such file.
    pub(super) fn open(path: &Path) -> io::Result<Option<(Self, u64)>> {
        if !path.is_file() {
            return Ok(None);
        }
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        Ok(Some((Self(Mutex::new(file)), length)))
    }

    pub(super) fn read_at(&self, offset: u64, length: usize) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (self.0.lock(), vec![0; length]);
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    }
}
