//! Turning a file into a value.

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;

use mangle_core::BoxError;

use crate::handle::Key;
use crate::source::Found;
use crate::watch::Watch;
use crate::{AssetError, AssetErrorKind, Source};

/// A type that is made from a file. `Vec<u8>` and `String` are kinds already.
///
/// ```
/// use mangle_assets::{Asset, AssetKind, Assets, Loader, Source, decode_text};
///
/// struct Par(u32);
///
/// impl AssetKind for Par {
///     fn load(bytes: &[u8], _: &mut Loader) -> Result<Self, mangle_core::BoxError> {
///         Ok(Par(decode_text(bytes)?.trim().parse()?))
///     }
/// }
///
/// let assets = Assets::default();
/// assets.set_blocking(true);
/// assets.set_source(Source::embedded(&[("hole.par", b"4\r\n")]));
/// assert_eq!(assets.get(&Asset::<Par>::new("hole.par")).unwrap().0, 4);
/// ```
pub trait AssetKind: Sized + Send + Sync + 'static {
    /// Makes the value from the file's bytes, usually on the worker thread.
    ///
    /// An error need not name the file: the store adds that. A panic counts as an error.
    fn load(bytes: &[u8], loader: &mut Loader) -> Result<Self, BoxError>;
}

pub(crate) type Value = Arc<dyn Any + Send + Sync>;
pub(crate) type Decode = fn(&[u8], &mut Loader) -> Result<Value, BoxError>;

pub(crate) fn decode<T: AssetKind>(bytes: &[u8], loader: &mut Loader) -> Result<Value, BoxError> {
    Ok(Arc::new(T::load(bytes, loader)?))
}

/// What [`AssetKind::load`] knows of its file, and its way to the files that this one names.
pub struct Loader {
    key: Key,
    source: Arc<Source>,
    confined: bool,
    watch: Option<Arc<Watch>>,
    /// The places on disk that this load has come to depend on.
    pub(crate) watched: Vec<PathBuf>,
    pub(crate) warnings: Vec<String>,
}

impl Loader {
    pub(crate) fn new(
        key: Key,
        source: Arc<Source>,
        confined: bool,
        watch: Option<Arc<Watch>>,
    ) -> Self {
        Self { key, source, confined, watch, watched: Vec::new(), warnings: Vec::new() }
    }

    /// The path of the asset that is loading, as its handle spells it.
    pub fn path(&self) -> &str {
        self.key.path()
    }

    /// The asset path of a file that this one names: in `maps/1.tmx`, `../tiles/grass.png` is
    /// `tiles/grass.png`. An absolute path stays absolute.
    pub fn resolve(&self, relative: &str) -> String {
        mangle_core::file::resolve(self.path(), relative)
    }

    /// Reads a file that this one names. When that file changes or appears, this asset reloads.
    pub fn read(&mut self, relative: &str) -> Result<Vec<u8>, AssetError> {
        self.read_path(&self.resolve(relative))
    }

    /// Like [`read`](Self::read), for an asset path such as [`resolve`](Self::resolve) returns.
    pub fn read_path(&mut self, path: &str) -> Result<Vec<u8>, AssetError> {
        Ok(self.fetch(path)?.bytes.into_owned())
    }

    /// The sorted names of the files in this asset's folder, as far as the source lists them. A file
    /// that appears later causes no reload.
    pub fn siblings(&self) -> Vec<String> {
        let path = mangle_core::file::resolve("", self.path());
        let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
        let name = |path: String| Some(path.strip_prefix(folder)?.to_owned());
        self.source.list().into_iter().filter_map(name).filter(|it| !it.contains('/')).collect()
    }

    /// Tells the user of a flaw that doesn't stop the load. The message should name the file.
    ///
    /// It is logged once when the load ends, even if the store has to run the load twice.
    pub fn warn(&mut self, message: impl Into<String>) {
        self.warnings.push(message.into());
    }

    fn fetch(&mut self, path: &str) -> Result<Found, AssetError> {
        self.source.read(path, self.confined, |root, file| {
            if let Some(watch) = &self.watch {
                self.watched.extend(watch.track(&self.key, root, file));
            }
        })
    }

    pub(crate) fn run(&mut self, decode: Decode) -> Result<Value, AssetError> {
        let Found { bytes, place } = self.fetch(self.key.clone().path())?;
        catch_unwind(AssertUnwindSafe(|| decode(&bytes, self)))
            .unwrap_or_else(|panic| Err(describe_panic(&*panic).into()))
            .map_err(|cause| AssetError::new(AssetErrorKind::Invalid, self.path(), &place, cause))
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader").field("path", &self.path()).finish_non_exhaustive()
    }
}

fn describe_panic(panic: &(dyn Any + Send)) -> String {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    let message = formatted.or(panic.downcast_ref::<&str>().copied());
    format!("its loader panicked: {}", message.unwrap_or("no message"))
}
