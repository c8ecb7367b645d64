//! A store's files and assets whatever their kinds, for tools.

use std::path::PathBuf;
use std::sync::Arc;

use crate::{AssetError, AssetState, Assets, Source};

/// An asset that has been asked for or inserted, as [`Assets::known`] lists it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KnownAsset {
    /// Its path, as it was spelt.
    pub path: String,
    /// How far it has got.
    pub state: AssetState,
    /// Why its latest load failed, even if an older value is still there.
    pub error: Option<AssetError>,
}

impl Assets {
    /// Reads a file from the source, there and then. The bytes aren't kept, nor the file watched.
    ///
    /// ```
    /// # use mangle_assets::*;
    /// let assets = Assets::default();
    /// assets.set_source(Source::embedded(&[("signs/inn.txt", b"The Plough")]));
    /// assert_eq!(assets.list(), ["signs/inn.txt"]);
    /// assert_eq!(assets.read("signs/inn.txt")?, b"The Plough");
    /// assert_eq!(assets.file("signs/inn.txt"), None);
    /// # Ok::<(), AssetError>(())
    /// ```
    pub fn read(&self, path: &str) -> Result<Vec<u8>, AssetError> {
        let confined = self.store().confined;
        Ok(self.source().read(path, confined, |_, _| {})?.bytes.into_owned())
    }

    /// Where on disk the file of this path is, or must be written for the store to read it.
    ///
    /// It is `None` if the path leaves the source's folders, or no folder comes before the
    /// embedded file of that path.
    pub fn file(&self, path: &str) -> Option<PathBuf> {
        self.source().file(path)
    }

    /// The paths of the source's files, sorted. It reads the disk, so keep the answer.
    ///
    /// Names that start with `.`, links that loop and whatever can't be read are left out. Each
    /// folder of the source is searched up to its first 100,000 files and folders.
    pub fn list(&self) -> Vec<String> {
        self.source().list()
    }

    /// Fails if the source has a pack whose list of files can't be read, as after a broken
    /// download. An app calls this when it starts.
    pub fn check_source(&self) -> Result<(), AssetError> {
        self.source().check()
    }

    /// Every asset in the store, sorted by path. A path comes once for each of its kinds.
    pub fn known(&self) -> Vec<KnownAsset> {
        let store = self.store();
        let mut entries: Vec<_> = store.entries.iter().collect();
        entries.sort_by_key(|(key, _)| (key.path(), *key));
        let known = entries.into_iter().map(|(key, entry)| KnownAsset {
            path: key.path().to_owned(),
            state: entry.state(),
            error: entry.error.clone(),
        });
        known.collect()
    }

    fn source(&self) -> Arc<Source> {
        self.store().source.get_or_insert_default().clone()
    }
}
