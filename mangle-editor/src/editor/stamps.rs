//! Notices that files have changed. The store's own watcher can't, since the edited scene has
//! taken its file's place there.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::SystemTime;

use mangle_render::assets::{AssetError, Assets};
use serde::{Deserialize, Serialize};

use crate::hash::hash;

/// Files as they were when they were read.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Stamps(HashMap<String, Stamp>);

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Stamp {
    /// While this stays the same, the file isn't read.
    outside: Option<(SystemTime, u64)>,
    contents: u64,
}

impl Stamps {
    pub(super) fn read(&mut self, assets: &Assets, path: &str) -> Result<Vec<u8>, AssetError> {
        let (outside, bytes) = (outside(assets, path), assets.read(path)?);
        self.0.insert(path.to_owned(), Stamp { outside, contents: hash(&bytes) });
        Ok(bytes)
    }

    /// Whether any has other bytes than at the last call. One that can't be read has no news.
    pub(super) fn have_changed(&mut self, assets: &Assets, trusts_times: bool) -> bool {
        let mut have_changed = false;
        for (path, stamp) in &mut self.0 {
            let now = outside(assets, path);
            if !(trusts_times && now == stamp.outside)
                && let Ok(bytes) = assets.read(path)
            {
                let before =
                    std::mem::replace(stamp, Stamp { outside: now, contents: hash(&bytes) });
                have_changed |= before.contents != stamp.contents;
            }
        }
        have_changed
    }
}

/// Where an asset is on disk, or would be. A game may also be given a scene by its whole path.
pub(super) fn file_of(assets: &Assets, path: &str) -> Option<PathBuf> {
    assets.file(path).or_else(|| Some(PathBuf::from(path)).filter(|file| file.is_absolute()))
}

fn outside(assets: &Assets, path: &str) -> Option<(SystemTime, u64)> {
    let metadata = file_of(assets, path)?.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
