//! Creates temporary files, and removes any that a killed process left behind.
//!
//! A writer holds a lock on its file, and the system drops that lock when the process ends. So a
//! file that can be locked has been abandoned.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::NamedTempFile;

const PREFIX: &str = ".mangle-";
const SUFFIX: &str = ".tmp";
const RANDOM_LETTERS: usize = 8;

/// Creates and locks a temporary file, after removing the folder's abandoned ones.
pub(super) fn create_in(folder: &Path) -> io::Result<NamedTempFile> {
    remove_abandoned(folder);
    let mut names = tempfile::Builder::new();
    names.prefix(PREFIX).suffix(SUFFIX).rand_bytes(RANDOM_LETTERS);
    // The file is opened here, because only its owner could read a file that tempfile opened.
    names.make_in(folder, |path| {
        let file = File::create_new(path)?;
        // On a file system without locks, `remove_abandoned` fails to lock too and removes nothing.
        _ = file.lock();
        // Another writer may have removed the unlocked file. tempfile retries on this error.
        if path.exists() { Ok(file) } else { Err(io::ErrorKind::AlreadyExists.into()) }
    })
}

fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let random = name.to_str().and_then(|name| name.strip_prefix(PREFIX)?.strip_suffix(SUFFIX));
        if random.is_some_and(|random| random.len() == RANDOM_LETTERS)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::options().write(true).open(entry.path())
            && file.try_lock().is_ok()
        {
            _ = fs::remove_file(entry.path());
        }
    }
}
