//! Where files come from.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::{env, fmt, io};

use crate::path::normalise;
use crate::{AssetError, AssetErrorKind, folder};

type Files = &'static [(&'static str, &'static [u8])];

/// Where a store looks for files: folders and embedded files, in order.
///
/// The default is the first folder named `assets` that exists: beside the package's manifest under
/// `cargo run`, beside the executable, or in the current folder.
#[derive(Clone, Debug)]
pub struct Source {
    layers: Vec<Layer>,
}

#[derive(Clone)]
enum Layer {
    Folder(PathBuf),
    Embedded(Files),
}

/// A file's bytes, and where they were found.
pub(crate) struct Found {
    pub(crate) bytes: Cow<'static, [u8]>,
    pub(crate) place: String,
}

impl Source {
    /// The largest file that is read from a folder, in bytes: 1 GiB.
    pub const MAX_FILE_SIZE: u64 = 1 << 30;

    /// The files in a folder, which need not exist yet. A relative `path` starts from the folder
    /// that is current now. Asset paths may lead out of it, by `..` or by being absolute.
    pub fn folder(path: impl AsRef<Path>) -> Self {
        let path = Path::new(".").join(path);
        Self { layers: vec![Layer::Folder(std::path::absolute(&path).unwrap_or(path))] }
    }

    /// Files that are part of the program, each with its path. [`embed!`](crate::embed) lists them.
    pub fn embedded(files: &'static [(&'static str, &'static [u8])]) -> Self {
        Self { layers: vec![Layer::Embedded(files)] }
    }

    /// Looks in `fallback` for the files that this source lacks. A broken file is not passed over.
    #[must_use]
    pub fn or(mut self, fallback: Self) -> Self {
        self.layers.extend(fallback.layers);
        self
    }

    /// Reads from the first layer that has `path`. Each place on disk goes to `visit` beforehand.
    pub(crate) fn read(
        &self,
        path: &str,
        mut visit: impl FnMut(&Path, &Path),
    ) -> Result<Found, AssetError> {
        let plain = normalise(path);
        let mut tried = Vec::new();
        for layer in &self.layers {
            let mut place = layer.to_string();
            let bytes = match layer {
                Layer::Embedded(files) => find_embedded(files, &plain),
                Layer::Folder(root) => folder::locate(root, &plain).and_then(|file| {
                    visit(root, &file);
                    place = file.display().to_string();
                    Ok(folder::read(&file)?.map(Cow::Owned))
                }),
            };
            let unreadable = |error: io::Error| {
                AssetError::new(AssetErrorKind::Unreadable, path, &place, error.into())
            };
            match bytes.map_err(unreadable)? {
                Some(bytes) => return Ok(Found { bytes, place }),
                None => tried.push(place),
            }
        }
        let cause = io::Error::new(io::ErrorKind::NotFound, "there is no such file");
        Err(AssetError::new(AssetErrorKind::NotFound, path, &tried.join(" or "), cause.into()))
    }
}

fn find_embedded(files: Files, path: &str) -> io::Result<Option<Cow<'static, [u8]>>> {
    let named = |wanted: &str| files.iter().find(|(name, _)| normalise(name) == wanted);
    let file = match named(path) {
        None => folder::only_lookalike(path, files.iter().map(|(name, _)| normalise(name)))?
            .and_then(|name| named(&name)),
        exact => exact,
    };
    Ok(file.map(|&(_, bytes)| Cow::Borrowed(bytes)))
}

impl Default for Source {
    fn default() -> Self {
        let manifest = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
        let executable = env::current_exe().ok().and_then(|file| Some(file.parent()?.to_owned()));
        let homes = [manifest, executable, env::current_dir().ok()];
        let folders: Vec<_> = homes.into_iter().flatten().map(|home| home.join("assets")).collect();
        let chosen = folders.iter().find(|folder| folder.is_dir()).or(folders.first());
        Self::folder(chosen.map_or(Path::new("assets"), PathBuf::as_path))
    }
}

impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(root) => root.display().fmt(f),
            Self::Embedded(_) => f.write_str("the embedded files"),
        }
    }
}

impl fmt::Debug for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A [`Source`] of files built into the program: `embed!("assets", ["ship.png", "maps/1.tmx"])`.
///
/// The folder is relative to the package's manifest, and the asset paths to the folder.
#[macro_export]
macro_rules! embed {
    ($folder:literal, [$($path:literal),* $(,)?] $(,)?) => {
        $crate::Source::embedded(&[$((
            $path,
            ::core::include_bytes!(::core::concat!(
                ::core::env!("CARGO_MANIFEST_DIR"), "/", $folder, "/", $path
            )),
        )),*])
    };
}
