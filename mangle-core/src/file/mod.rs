//! Reads and writes a player's files, such as settings: on disk, or in a browser's storage, where
//! `std::fs` only fails.
//!
//! ```
//! use mangle_core::file;
//!
//! let folder = file::user_folder("my-game");
//! # let temporary = tempfile::tempdir()?;
//! # let folder = temporary.path();
//! let path = folder.join("volume.txt");
//! file::replace(&path, b"0.8")?;
//! assert_eq!(file::read(&path)?, b"0.8");
//! assert_eq!(file::list(&folder)?, [path.clone()]);
//! file::remove(&path)?;
//! assert_eq!(file::read(&path).unwrap_err().kind(), std::io::ErrorKind::NotFound);
//! # Ok::<(), std::io::Error>(())
//! ```

#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "disk/mod.rs")]
pub(crate) mod backend;
mod encoding;
pub(crate) mod error;
mod path;
mod text;

use std::io;
use std::path::{Path, PathBuf};

pub use self::encoding::TextEncoding;
pub use self::path::resolve;
pub(crate) use self::text::decode_lossy;
pub use self::text::decode_text;
#[cfg(feature = "scene")]
pub(crate) use self::text::read_up_to;

/// The folder for a game's saves and settings. The first write creates the folder.
///
/// | Platform | Folder |
/// | --- | --- |
/// | Linux | `$XDG_DATA_HOME/GAME`, or else `~/.local/share/GAME` |
/// | Windows | `%APPDATA%\GAME` |
/// | macOS | `~/Library/Application Support/GAME` |
/// | a browser | `/GAME` in the site's storage |
///
/// For a user with no home folder, the result is `GAME` in the current folder.
pub fn user_folder(game: &str) -> PathBuf {
    backend::data_folder().join(game)
}

/// Reads a whole file.
pub fn read(path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
    backend::read(path.as_ref())
}

/// Writes a file, and any folders that it needs.
///
/// After an error or a crash the old file is intact. Permissions are kept, a symbolic link is
/// followed, and a read-only file is refused. If the process is killed while writing, the next call
/// for the same folder removes the temporary file.
pub fn replace(path: impl AsRef<Path>, bytes: &[u8]) -> io::Result<()> {
    backend::replace_with(path.as_ref(), |file| file.write_all(bytes))
}

/// Deletes a file.
pub fn remove(path: impl AsRef<Path>) -> io::Result<()> {
    backend::remove_file(path.as_ref())
}

/// The paths of the files directly in a folder, sorted, without the names that start with a dot.
/// A folder that doesn't exist has none.
pub fn list(folder: impl AsRef<Path>) -> io::Result<Vec<PathBuf>> {
    let mut files = backend::files_in(folder.as_ref())?;
    files
        .retain(|path| path.file_name().is_some_and(|it| !it.as_encoded_bytes().starts_with(b".")));
    files.sort();
    Ok(files)
}
