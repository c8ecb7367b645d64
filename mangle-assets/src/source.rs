//! Where files come from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, io};

use crate::layer::{Bytes, Layer};
use crate::listings::Listings;
use crate::pack::Pack;
use crate::path::normalise;
use crate::path_index::PathIndex;
use crate::{AssetError, AssetErrorKind, folder};

/// Where a store looks for files: folders, packs and embedded files, in order.
///
/// The default is the first folder named `assets`, or else file named `assets.pack`, that exists:
/// beside the package's manifest under `cargo run`, beside the executable, or in the current
/// folder. If none does, it is all those folders. In a browser it is the page's `assets.pack`.
///
/// ```
/// use mangle_assets::{Asset, Assets, Source};
///
/// let assets = Assets::default();
/// assets.set_blocking(true);
/// assets.set_source(Source::folder("mods").or(Source::embedded(&[("name.txt", b"Ada")])));
/// assert_eq!(*assets.get(&Asset::<String>::new("name.txt")).unwrap(), "Ada");
/// ```
#[derive(Clone, Debug)]
pub struct Source {
    layers: Vec<Layer>,
    listings: Arc<Listings>,
}

/// A file's bytes, and where they were found.
pub(crate) struct Found {
    pub(crate) bytes: Bytes,
    pub(crate) place: String,
}

impl Source {
    /// The largest file that is read from a folder or a pack, in bytes: 1 GiB.
    pub const MAX_FILE_SIZE: u64 = 1 << 30;

    /// The files in a folder, which need not exist yet. A relative `path` starts from the folder
    /// that is current now. Asset paths may lead out of it, by `..` or by being absolute, unless
    /// the store is [confined](crate::Assets::set_confined).
    ///
    /// A shipped game has packs in place of folders. So if there is no folder `data` but there is a
    /// `data.pack`, beside the executable or in the current folder, this gives that pack.
    pub fn folder(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        if cfg!(target_family = "wasm") {
            return Self::pack(pack_path(path));
        }
        let packed = |home: PathBuf| Self::existing_pack(&home.join(path));
        let pack = (!path.is_dir()).then(|| program_folders().find_map(packed));
        pack.flatten().unwrap_or_else(|| Self::unpacked(path))
    }

    /// The files in a pack, as `cargo mangle dist` or a [`PackWriter`](crate::PackWriter) writes it.
    /// A relative `path` starts beside the executable if the pack is there, and otherwise in the
    /// current folder. A pack that doesn't exist has no files. Each read from a damaged pack fails
    /// with the cause.
    pub fn pack(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let found = program_folders().map(|home| home.join(path)).find(|file| file.is_file());
        Self::of(Layer::Pack(Arc::new(Pack::open(found.unwrap_or_else(|| path.to_owned())))))
    }

    fn unpacked(path: &Path) -> Self {
        let path = Path::new(".").join(path);
        Self::of(Layer::Folder(std::path::absolute(&path).unwrap_or(path)))
    }

    /// The pack that stands for `folder`, if there is one.
    fn existing_pack(folder: &Path) -> Option<Self> {
        let pack = Pack::open(pack_path(folder));
        pack.exists().then(|| Self::of(Layer::Pack(Arc::new(pack))))
    }

    /// Files that are part of the program, each with its path. [`embed!`](crate::embed) lists them.
    pub fn embedded(files: &'static [(&'static str, &'static [u8])]) -> Self {
        Self::of(Layer::Embedded(PathIndex::new(files.iter().copied())))
    }

    fn of(layer: Layer) -> Self {
        Self { layers: vec![layer], listings: Arc::default() }
    }

    /// Looks in `fallback` for the files that this source lacks. A broken file is not passed over.
    #[must_use]
    pub fn or(mut self, fallback: Self) -> Self {
        self.layers.extend(fallback.layers);
        self
    }

    /// Reads from the first layer that has `path`. Before each look on disk, `visit` gets the
    /// layer's folder and the file.
    pub(crate) fn read(
        &self,
        path: &str,
        confined: bool,
        mut visit: impl FnMut(&Path, &Path),
    ) -> Result<Found, AssetError> {
        let plain = normalise(path);
        let unreadable = |place: &str, error: io::Error| {
            AssetError::new(AssetErrorKind::Unreadable, path, place, error.into())
        };
        // Refused before any look on disk, which would tell what is there.
        if confined && self.is_left_by(&plain) {
            let cause = io::Error::other("it leads out of them, and the assets are confined");
            return Err(unreadable("the source's folders", cause));
        }
        let mut tried = Vec::new();
        for layer in self.layers.iter().filter(|layer| !confined || layer.encloses(&plain)) {
            let (place, bytes) = layer.read(&plain, &self.listings, &mut visit);
            match bytes.map_err(|error| unreadable(&place, error))? {
                Some(bytes) => return Ok(Found { bytes, place }),
                None => tried.push(place),
            }
        }
        let cause = io::Error::new(io::ErrorKind::NotFound, "there is no such file");
        Err(AssetError::new(AssetErrorKind::NotFound, path, &tried.join(" or "), cause.into()))
    }

    /// The file on disk that `path` is read from, or would be once it was written.
    pub(crate) fn file(&self, path: &str) -> Option<PathBuf> {
        let plain = Some(normalise(path)).filter(|plain| !plain.is_empty())?;
        let mut first_vacancy = None;
        for layer in self.layers.iter().filter(|layer| layer.encloses(&plain)) {
            match layer {
                Layer::Folder(root) => match folder::locate(root, &plain, &self.listings).ok()? {
                    file if file.exists() => return Some(file),
                    file => first_vacancy = first_vacancy.or(Some(file)),
                },
                Layer::Embedded(files) if matches!(files.find(&plain), Ok(None)) => {}
                Layer::Pack(pack) if pack.lacks(&plain) => {}
                Layer::Embedded(_) | Layer::Pack(_) => break,
            }
        }
        first_vacancy
    }

    pub(crate) fn list(&self) -> Vec<String> {
        let mut paths = BTreeSet::new();
        for layer in &self.layers {
            match layer {
                Layer::Folder(root) => paths.extend(folder::list(root)),
                Layer::Embedded(files) => paths.extend(files.list()),
                Layer::Pack(pack) => paths.extend(pack.list()),
            }
        }
        paths.into_iter().collect()
    }

    pub(crate) fn check(&self) -> Result<(), AssetError> {
        self.layers.iter().try_for_each(|layer| {
            let Layer::Pack(pack) = layer else { return Ok(()) };
            let name = pack.path.file_name().unwrap_or_default().to_string_lossy();
            pack.check().map_err(|cause| {
                AssetError::new(AssetErrorKind::Unreadable, &name, &layer.to_string(), cause.into())
            })
        })
    }

    /// Whether there are folders, and the normalised `path` leads out of them all.
    fn is_left_by(&self, path: &str) -> bool {
        let mut folders =
            self.layers.iter().filter(|layer| matches!(layer, Layer::Folder(_))).peekable();
        folders.peek().is_some() && !folders.any(|layer| layer.encloses(path))
    }
}

/// Embeds a whole folder. Cargo rebuilds when one of its files changes, but not when one is added.
///
/// ```
/// use include_dir::{Dir, include_dir};
///
/// static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/files");
/// let source = mangle_assets::Source::default().or((&FILES).into());
/// ```
#[cfg(feature = "include-dir")]
impl From<&include_dir::Dir<'static>> for Source {
    fn from(folder: &include_dir::Dir<'static>) -> Self {
        Self::of(Layer::Embedded(PathIndex::of_folder(folder)))
    }
}

impl Default for Source {
    fn default() -> Self {
        if cfg!(target_family = "wasm") {
            return Self::folder("assets");
        }
        let manifest = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
        let mut folders = Vec::new();
        for folder in manifest.into_iter().chain(program_folders()).map(|it| it.join("assets")) {
            if folder.is_dir() {
                return Self::unpacked(&folder);
            } else if let Some(pack) = Self::existing_pack(&folder) {
                return pack;
            } else if !folders.contains(&folder) {
                folders.push(folder);
            }
        }
        // So that an error names every place that would have done.
        let all = folders.iter().map(|folder| Self::unpacked(folder)).reduce(Self::or);
        all.unwrap_or_else(|| Self::folder("assets"))
    }
}

/// Where a shipped game's files may be: beside the executable, in a macOS bundle's `Resources`, or
/// in the current folder.
fn program_folders() -> impl Iterator<Item = PathBuf> {
    let executable = env::current_exe().ok().and_then(|file| Some(file.parent()?.to_owned()));
    let bundled = executable.as_ref().filter(|folder| folder.ends_with("Contents/MacOS"));
    let resources = bundled.map(|folder| folder.with_file_name("Resources"));
    [executable, resources, env::current_dir().ok()].into_iter().flatten()
}

fn pack_path(folder: &Path) -> PathBuf {
    // Collecting drops a trailing slash.
    folder.components().collect::<PathBuf>().with_added_extension("pack")
}

/// A [`Source`] of files built into the program.
///
/// The folder is relative to the package's manifest, and the asset paths to the folder.
///
/// ```
/// use mangle_assets::{Source, embed};
///
/// let source = Source::default().or(embed!("tests/files", ["motto.txt", "levels/first.txt"]));
/// ```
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
