//! Writes a file all at once or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// As on Linux.
const MAX_LINKS: usize = 40;

/// Writes a file, and any folders that it needs.
///
/// The file is replaced in one step, so after an error or a crash the old one is whole. It keeps its
/// permissions, and a symbolic link is followed.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("scores/best.txt");
/// mangle_core::file::replace(&path, b"9000")?;
/// assert_eq!(std::fs::read(path)?, b"9000");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn replace(path: impl AsRef<Path>, bytes: &[u8]) -> io::Result<()> {
    let path = follow_links(std::path::absolute(path)?)?;
    let old = fs::metadata(&path).ok();
    let Some(folder) = path.parent().filter(|_| old.as_ref().is_none_or(|old| old.is_file()))
    else {
        return Err(io::Error::other("this is not a file"));
    };
    fs::create_dir_all(folder)?;
    // Opened here, because tempfile's own files are private to their owner.
    let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.write_all(bytes)?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    // This makes the rename durable where folders can be synced. The file is in place either way.
    _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Unlike `canonicalize`, it also follows a link to a file that isn't there yet.
fn follow_links(mut path: PathBuf) -> io::Result<PathBuf> {
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its symbolic links go round in a circle"))
}
