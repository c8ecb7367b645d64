//! Finds embedded or packed files by path, as a folder would: ignoring case unless that is
//! ambiguous.

use std::collections::HashMap;
use std::io;

use crate::path::{fold, is_hidden, normalise, only_lookalike};

/// Files by normalised path, in groups whose paths differ only in case, by their folded path.
#[derive(Clone)]
pub(crate) struct PathIndex<T>(HashMap<String, HashMap<String, T>>);

impl<T: Copy> PathIndex<T> {
    pub(crate) fn new<'a>(files: impl IntoIterator<Item = (&'a str, T)>) -> Self {
        let mut all = Self(HashMap::new());
        for (path, file) in files {
            let path = normalise(path);
            all.0.entry(fold(&path)).or_default().insert(path, file);
        }
        all
    }

    pub(crate) fn list(&self) -> impl Iterator<Item = String> {
        self.0
            .values()
            .flat_map(HashMap::keys)
            .filter(|path| !path.split('/').any(is_hidden))
            .cloned()
    }

    pub(crate) fn find(&self, path: &str) -> io::Result<Option<T>> {
        let Some(alike) = self.0.get(&fold(path)) else { return Ok(None) };
        if let Some(&file) = alike.get(path) {
            return Ok(Some(file));
        }
        Ok(only_lookalike(path, alike.keys().cloned())?.map(|path| alike[&path]))
    }
}

#[cfg(feature = "include-dir")]
impl PathIndex<&'static [u8]> {
    pub(crate) fn of_folder(folder: &include_dir::Dir<'static>) -> Self {
        let (mut folders, mut files) = (vec![folder.entries()], Vec::new());
        while let Some(entries) = folders.pop() {
            folders.extend(entries.iter().map(include_dir::DirEntry::children));
            files.extend(entries.iter().filter_map(include_dir::DirEntry::as_file));
        }
        Self::new(files.into_iter().filter_map(|it| Some((it.path().to_str()?, it.contents()))))
    }
}
