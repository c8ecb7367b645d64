//! Files that are part of the program.

use std::collections::HashMap;
use std::io;

use crate::path::{is_hidden, normalise, only_lookalike};

/// Bytes by normalised path.
#[derive(Clone)]
pub(crate) struct Embedded(HashMap<String, &'static [u8]>);

impl Embedded {
    pub(crate) fn new<'a>(files: impl Iterator<Item = (&'a str, &'static [u8])>) -> Self {
        Self(files.map(|(path, bytes)| (normalise(path), bytes)).collect())
    }

    #[cfg(feature = "include-dir")]
    pub(crate) fn of_folder(folder: &include_dir::Dir<'static>) -> Self {
        let files =
            folder.files().filter_map(|file| Some((file.path().to_str()?, file.contents())));
        let mut all = Self::new(files);
        all.0.extend(folder.dirs().flat_map(|inner| Self::of_folder(inner).0));
        all
    }

    pub(crate) fn list(&self) -> impl Iterator<Item = String> {
        self.0.keys().filter(|path| !path.split('/').any(is_hidden)).cloned()
    }

    pub(crate) fn find(&self, path: &str) -> io::Result<Option<&'static [u8]>> {
        if let Some(bytes) = self.0.get(path) {
            return Ok(Some(bytes));
        }
        Ok(only_lookalike(path, self.0.keys().cloned())?.map(|path| self.0[&path]))
    }
}
