//! Stands in for the `watch` module without the `hot-reload` feature, and in a browser.

use std::path::{Path, PathBuf};

use crate::handle::Key;

#[derive(Default)]
pub(crate) struct Watch;

impl Watch {
    pub(crate) fn track(&self, _: &Key, _root: &Path, _file: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    pub(crate) fn keep_only(&self, _: &Key, _places: &[PathBuf]) {}

    pub(crate) fn take_changed(&self) -> Vec<Key> {
        Vec::new()
    }
}
