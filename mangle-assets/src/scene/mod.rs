//! Scenes as assets, and the rows that keep one loaded.

mod events;
mod instance;
mod plugin;
mod record;
mod records;
mod resume;
mod settle;

use mangle_core::{BoxError, Scene};

pub use self::events::{SceneFailed, SceneLoaded};
pub use self::instance::SceneInstance;
pub(crate) use self::plugin::ScenePlugin;
use crate::{AssetKind, Loader};

/// What it includes comes from the same source, and an edit to any of that reloads it.
impl AssetKind for Scene {
    fn load(bytes: &[u8], loader: &mut Loader) -> Result<Self, BoxError> {
        // The first file that it asks for is the one that has been read already.
        let (path, mut own) = (loader.path().to_owned(), Some(bytes.to_vec()));
        Ok(Self::read_with(&path, |file| own.take().map_or_else(|| loader.read_path(file), Ok))?)
    }
}
