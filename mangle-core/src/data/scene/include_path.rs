//! Finds and reads included files, and makes include paths relative.

use std::io;
use std::path::{Component, Path, PathBuf};

use super::limits::FILE_BYTES;
use crate::file::{read_up_to, resolve};

pub(super) fn read_include(folder: &Path, path: &str) -> io::Result<Vec<u8>> {
    let mut found = folder.join(path);
    if !found.exists() {
        found = Path::new(path).components().fold(folder.to_owned(), join_ignoring_case);
    }
    // Opening a pipe could wait for ever.
    if found.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(io::Error::other("it is not a file"));
    }
    read_up_to(&found, FILE_BYTES)
}

/// Appends a path component, ignoring case if exactly one entry then matches. A scene written on a
/// case-insensitive file system thus loads everywhere.
fn join_ignoring_case(folder: PathBuf, name: Component) -> PathBuf {
    let exact = folder.join(name);
    if exact.exists() {
        return exact;
    }
    let lower = |name: &std::ffi::OsStr| name.to_string_lossy().to_lowercase();
    let names = folder.join(".").read_dir().into_iter().flatten().flatten();
    let mut alike = names.filter(|other| lower(&other.file_name()) == lower(name.as_os_str()));
    match (alike.next(), alike.next()) {
        (Some(only), None) => folder.join(only.file_name()),
        _ => exact,
    }
}

/// The include path by which `file` refers to `target`. Both are paths returned by `resolve`.
pub(super) fn relative(file: &str, target: &str) -> String {
    // An absolute path is the same from any folder.
    if resolve("elsewhere/", target) == target {
        return target.to_owned();
    }
    let (from, to): (Vec<_>, Vec<_>) = (file.split('/').collect(), target.split('/').collect());
    let folders = &from[..from.len() - 1];
    let shared = folders.iter().zip(&to[..to.len() - 1]).take_while(|(a, b)| a == b).count();
    "../".repeat(folders.len() - shared) + &to[shared..].join("/")
}
