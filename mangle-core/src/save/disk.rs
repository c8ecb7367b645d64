//! A save as a RON file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ron::ser::PrettyConfig;

use super::Save;
use super::encoding::Unchecked;
use super::source::{self, Source};
use crate::FileError;
use crate::file::{decode, read_up_to};

/// As on Linux.
const MAX_LINKS: usize = 40;

impl Save {
    /// The size of the largest file that is read or written: 256 MiB.
    pub const MAX_BYTES: usize = 256 << 20;

    /// Reads a RON file. Errors from loading it will give their line and column.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        let in_file = |error: FileError| error.in_file(path.display());
        let bytes = read_up_to(path, Self::MAX_BYTES).map_err(FileError::new).map_err(in_file)?;
        check_size(bytes.len()).map_err(in_file)?;
        let source = Source::new(path, decode(&bytes).map_err(in_file)?);
        drop(bytes);
        match source.parse::<Unchecked>()?.check() {
            Ok(save) => Ok(Self { source: Some(source), ..save }),
            Err(error) => Err(source.error(error)),
        }
    }

    /// Writes a RON file, and any folders that it needs.
    ///
    /// The file is replaced in one step, so after an error or a crash the old one is whole. It keeps
    /// its permissions, and a symbolic link is followed.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        let path = path.as_ref();
        // A row to a line.
        let style = PrettyConfig::new().depth_limit(5).indentor("  ").new_line("\n");
        let write = || {
            let text = source::options().to_string_pretty(self, style).map_err(FileError::new)?;
            let text = text + "\n";
            check_size(text.len())?;
            replace(path, text.as_bytes()).map_err(FileError::new)
        };
        write().map_err(|error| error.in_file(path.display()))
    }
}

fn check_size(bytes: usize) -> Result<(), FileError> {
    if bytes > Save::MAX_BYTES {
        let limit = Save::MAX_BYTES >> 20;
        return Err(FileError::new(format!("this save is larger than the limit of {limit} MiB")));
    }
    Ok(())
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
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
    // This makes the rename durable where folders can be synced. The save is in place either way.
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
