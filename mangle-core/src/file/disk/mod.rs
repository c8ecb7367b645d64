//! Files in the system's file system.

mod replace;
mod temporary;

use std::fs::{self, File};
pub(super) use std::fs::{read, remove_file};
use std::io;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy as _;

pub(crate) use self::replace::replace_with;

#[cfg(feature = "scene")]
pub(crate) type Reader = File;

#[cfg_attr(not(feature = "scene"), expect(dead_code, reason = "only scenes and saves stream"))]
pub(crate) fn open(path: &Path) -> io::Result<File> {
    File::open(path)
}

/// The length in bytes, or `None` for a pipe or a device.
#[cfg(feature = "scene")]
pub(crate) fn length(file: &Reader) -> io::Result<Option<u64>> {
    file.metadata().map(|metadata| metadata.is_file().then_some(metadata.len()))
}

pub(super) fn data_folder() -> PathBuf {
    etcetera::base_strategy::choose_native_strategy().map(|it| it.data_dir()).unwrap_or_default()
}

pub(super) fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(Path::new(".").join(folder)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?.collect::<io::Result<Vec<_>>>()?,
    };
    let paths = entries.into_iter().map(|entry| folder.join(entry.file_name()));
    Ok(paths.filter(|path| path.is_file()).collect())
}
