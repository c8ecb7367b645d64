//! The typed name of an asset.

use std::any::TypeId;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::path::Path;
use std::{fmt, io};

use mangle_core::Mangle;
use smol_str::SmolStr;

/// The name of a `T` in an [`Assets`](crate::Assets) store: usually the path of its file.
///
/// It is only a name, so making one loads nothing, and holding one keeps nothing alive. Handles are
/// equal if they are spelt alike. With the `scene` feature, one is saved as a plain string.
///
/// ```
/// # use mangle_assets::Asset;
/// # struct Image;
/// const SHIP: Asset<Image> = Asset::new("ships/red.png");
///
/// let colour = "red";
/// assert_eq!(Asset::from(format!("ships/{colour}.png")), SHIP);
/// ```
#[derive(Mangle)]
#[mangle(leaf)]
pub struct Asset<T> {
    id: u64,
    path: SmolStr,
    kind: PhantomData<fn() -> T>,
}

impl<T> Asset<T> {
    /// Names the asset at `path`. For a path made at run time, convert a `String`.
    pub const fn new(path: &'static str) -> Self {
        Self { id: fnv1a(path), path: SmolStr::new_static(path), kind: PhantomData }
    }

    /// Names a file wherever it lies, such as one from the command line. A relative `path` starts
    /// from the current folder. Only a [`Source`](crate::Source) with a folder can read it.
    ///
    /// # Errors
    ///
    /// The path is empty or isn't Unicode, or the current folder is gone.
    pub fn from_file(path: impl AsRef<Path>) -> io::Result<Self> {
        let text = std::path::absolute(path)?.into_os_string().into_string();
        text.map(Self::from).map_err(|path| {
            io::Error::new(io::ErrorKind::InvalidFilename, format!("{path:?} is not Unicode"))
        })
    }

    /// The path, as it was given.
    #[inline]
    pub fn path(&self) -> &str {
        &self.path
    }

    /// A hash of the path, worked out beforehand. It is the same for every `T` and in every run, but may
    /// differ in another release.
    #[inline]
    pub const fn id(&self) -> u64 {
        self.id
    }
}

/// Written out because no hasher of the standard library runs in a `const`.
const fn fnv1a(text: &str) -> u64 {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    let mut bytes = text.as_bytes();
    while let [byte, rest @ ..] = bytes {
        hash = (hash ^ *byte as u64).wrapping_mul(0x100_0000_01b3);
        bytes = rest;
    }
    hash
}

impl<T> From<&'static str> for Asset<T> {
    fn from(path: &'static str) -> Self {
        Self::new(path)
    }
}

impl<T> From<String> for Asset<T> {
    fn from(path: String) -> Self {
        Self { id: fnv1a(&path), path: path.into(), kind: PhantomData }
    }
}

impl<T> From<&Asset<T>> for Asset<T> {
    fn from(asset: &Self) -> Self {
        asset.clone()
    }
}

impl<T> Clone for Asset<T> {
    #[inline]
    fn clone(&self) -> Self {
        Self { id: self.id, path: self.path.clone(), kind: PhantomData }
    }
}

impl<T> PartialEq for Asset<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.path == other.path
    }
}

impl<T> Eq for Asset<T> {}

impl<T> Hash for Asset<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.id);
    }
}

impl<T> fmt::Debug for Asset<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Asset").field(&self.path).finish()
    }
}

impl<T> fmt::Display for Asset<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.path)
    }
}

#[cfg(feature = "scene")]
impl<T> serde::Serialize for Asset<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.path)
    }
}

#[cfg(feature = "scene")]
impl<'de, T> serde::Deserialize<'de> for Asset<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_string(PathOf(std::any::type_name::<T>())).map(Self::from)
    }
}

/// Reads a path, and names the type of asset to errors and to a `ValueType`.
#[cfg(feature = "scene")]
struct PathOf(&'static str);

#[cfg(feature = "scene")]
impl serde::de::Visitor<'_> for PathOf {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (path, _) = self.0.split_once('<').unwrap_or((self.0, ""));
        let name = &self.0[path.rfind("::").map_or(0, |at| at + 2)..];
        write!(f, "a string with the path of an `Asset<{name}>`")
    }

    fn visit_str<E: serde::de::Error>(self, path: &str) -> Result<String, E> {
        Ok(path.to_owned())
    }
}

/// A handle with its kind as a value, so that all kinds share one table.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    kind: TypeId,
    name: Asset<()>,
}

/// By path first, so that assets which reload together do so in the same order in every run.
impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.path(), self.kind).cmp(&(other.path(), other.kind))
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Key {
    pub(crate) fn of<T: 'static>(asset: &Asset<T>) -> Self {
        let name = Asset { id: asset.id, path: asset.path.clone(), kind: PhantomData };
        Self { kind: TypeId::of::<T>(), name }
    }

    pub(crate) fn path(&self) -> &str {
        self.name.path()
    }

    pub(crate) fn typed<T: 'static>(&self) -> Option<Asset<T>> {
        let Asset { id, path, .. } = self.name.clone();
        (self.kind == TypeId::of::<T>()).then_some(Asset { id, path, kind: PhantomData })
    }
}
