//! Writes a file atomically, by renaming a temporary file over it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::temporary;

/// The longest chain of symbolic links that is followed. Linux has the same limit.
const MAX_LINKS: usize = 40;

/// Like [`replace`](crate::file::replace), but `write` streams the contents into the new file.
pub(crate) fn replace_with(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let path = follow_links(std::path::absolute(path)?)?;
    let old = fs::metadata(&path).ok();
    let Some(folder) = path.parent().filter(|_| old.as_ref().is_none_or(|old| old.is_file()))
    else {
        return Err(io::Error::other("this is not a file"));
    };
    if old.as_ref().is_some_and(|old| is_read_only(&path, old)) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "this file is read-only"));
    }
    fs::create_dir_all(folder)?;
    let mut new = temporary::create_in(folder)?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    write(new.as_file_mut())?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    // Makes the rename durable. Not every system can sync a folder, so failure is ignored.
    _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Whether the file mustn't be written, which a rename over it wouldn't check. The read-only flag
/// is honoured even for the superuser.
fn is_read_only(path: &Path, metadata: &fs::Metadata) -> bool {
    let is_denied = |error: io::Error| error.kind() == io::ErrorKind::PermissionDenied;
    metadata.permissions().readonly()
        || File::options().write(true).open(path).is_err_and(is_denied)
}

/// Follows symbolic links to the file. Unlike with `canonicalize`, the file needn't exist yet.
fn follow_links(mut path: PathBuf) -> io::Result<PathBuf> {
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its symbolic links go round in a circle"))
}
