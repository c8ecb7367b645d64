//! Files that are part of the program.

use std::collections::HashMap;
use std::io;

use crate::path::{fold, is_hidden, normalise, only_lookalike};

/// Bytes by normalised path, in groups whose paths differ only in case, by their folded path.
#[derive(Clone, Default)]
pub(crate) struct Embedded(HashMap<String, HashMap<String, &'static [u8]>>);

impl Embedded {
    pub(crate) fn new<'a>(files: impl Iterator<Item = (&'a str, &'static [u8])>) -> Self {
        let mut all = Self::default();
        for (path, bytes) in files {
            let path = normalise(path);
            all.0.entry(fold(&path)).or_default().insert(path, bytes);
        }
        all
    }

    #[cfg(feature = "include-dir")]
    pub(crate) fn of_folder(folder: &include_dir::Dir<'static>) -> Self {
        let (mut folders, mut files) = (vec![folder.entries()], Vec::new());
        while let Some(entries) = folders.pop() {
            folders.extend(entries.iter().map(include_dir::DirEntry::children));
            files.extend(entries.iter().filter_map(include_dir::DirEntry::as_file));
        }
        Self::new(files.into_iter().filter_map(|it| Some((it.path().to_str()?, it.contents()))))
    }

    pub(crate) fn list(&self) -> impl Iterator<Item = String> {
        self.0
            .values()
            .flat_map(HashMap::keys)
            .filter(|path| !path.split('/').any(is_hidden))
            .cloned()
    }

    pub(crate) fn find(&self, path: &str) -> io::Result<Option<&'static [u8]>> {
        let Some(alike) = self.0.get(&fold(path)) else { return Ok(None) };
        if let Some(bytes) = alike.get(path) {
            return Ok(Some(bytes));
        }
        Ok(only_lookalike(path, alike.keys().cloned())?.map(|path| alike[&path]))
    }
}
