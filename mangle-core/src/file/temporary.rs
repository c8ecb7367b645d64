//! Temporary files that don't stay for ever if their process is killed.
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

/// Makes a new file, and first removes those that were abandoned in the same folder.
pub(super) fn create_in(folder: &Path) -> io::Result<NamedTempFile> {
    remove_abandoned(folder);
    let mut names = tempfile::Builder::new();
    names.prefix(PREFIX).suffix(SUFFIX).rand_bytes(RANDOM_LETTERS);
    // Opened here, because tempfile's own files are private to their owner.
    names.make_in(folder, |path| {
        let file = File::create_new(path)?;
        // Where there are no locks, nothing is taken for abandoned either.
        _ = file.lock();
        // Another writer may have removed the file before it was locked. This error means "try again".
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
