//! Finding and reading a file on disk.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::Source;
use crate::listings::Listings;
use crate::path::is_hidden;

/// Where a list stops, since a link may lead to a whole disk.
const MAX_LISTED: usize = 100_000;

/// Where the normalised `path` leads from `folder`. Names that exist are spelt as on disk.
pub(crate) fn locate(folder: &Path, path: &str, listings: &Listings) -> io::Result<PathBuf> {
    let as_spelt = folder.join(path);
    if as_spelt.exists() {
        return Ok(as_spelt);
    }
    let mut place = folder.to_owned();
    for component in Path::new(path).components() {
        // A root or a drive replaces `folder`.
        let exact = place.join(component);
        let alike = match component {
            Component::Normal(name) if !exact.exists() => {
                listings.lookalike(&place, &name.to_string_lossy())?
            }
            _ => None,
        };
        place = alike.map_or(exact, |name| place.join(name));
    }
    Ok(place)
}

/// Whether the normalised `path` stays inside `folder`, going by its text alone.
pub(crate) fn contains(folder: &Path, path: &str) -> bool {
    let is_plain = |rest: &Path| rest.components().all(|it| matches!(it, Component::Normal(_)));
    folder.join(path).strip_prefix(folder).is_ok_and(is_plain)
}

/// The asset paths of the plain files in `folder`, at any depth.
pub(crate) fn list(folder: &Path) -> impl Iterator<Item = String> {
    // No asset path can name a file with a backslash in its name.
    let is_listed = |entry: &DirEntry| {
        entry.file_name().to_str().is_some_and(|name| !is_hidden(name) && !name.contains('\\'))
    };
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name();
    let entries = walk.into_iter().filter_entry(is_listed).take(MAX_LISTED).flatten();
    entries.filter(|entry| entry.file_type().is_file()).filter_map(move |entry| {
        Some(entry.path().strip_prefix(folder).ok()?.to_str()?.replace('\\', "/"))
    })
}

/// The file's bytes, or `None` if nothing is there.
pub(crate) fn read(file: &Path) -> io::Result<Option<Vec<u8>>> {
    use io::ErrorKind::{NotADirectory, NotFound};

    match read_plain_file(file) {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        result => result.map(Some),
    }
}

fn read_plain_file(file: &Path) -> io::Result<Vec<u8>> {
    // Asked before opening, because opening a pipe waits for a writer.
    let metadata = fs::metadata(file)?;
    if !metadata.is_file() {
        let what = if metadata.is_dir() { "a folder" } else { "a pipe, socket or device" };
        return Err(io::Error::other(format!("it is {what}, not a file")));
    }
    check_size(metadata.len())?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    // It may be growing.
    File::open(file)?.take(Source::MAX_FILE_SIZE + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

pub(crate) fn check_size(bytes: u64) -> io::Result<()> {
    let limit = Source::MAX_FILE_SIZE;
    if bytes > limit {
        return Err(io::Error::other(format!("it has {bytes} bytes, and the limit is {limit}")));
    }
    Ok(())
}
