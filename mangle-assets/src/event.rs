//! What a game hears when a load ends.

use crate::handle::Key;
use crate::{Asset, AssetError};

/// A load has ended. [`AssetPlugin`](crate::AssetPlugin) posts these in the `First` stage.
///
/// ```
/// # use mangle_assets::*;
/// # use mangle_core::prelude::*;
/// const STORY: Asset<String> = Asset::new("story.txt");
///
/// #[system]
/// fn notice_edits(#[event] event: &AssetEvent) {
///     if event.is(&STORY) && *event.change() == AssetChange::Reloaded {
///         println!("{} has changed", event.path());
///     }
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AssetEvent {
    pub(crate) key: Key,
    pub(crate) change: AssetChange,
}

/// How a load ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AssetChange {
    /// The asset had no value, and has one now.
    Loaded,
    /// A new value has replaced the old.
    Reloaded,
    /// It failed. If there was a value, that stays.
    Failed(AssetError),
}

impl AssetEvent {
    /// What happened.
    pub fn change(&self) -> &AssetChange {
        &self.change
    }

    /// Whether it happened to `asset`: the same path, and the same kind.
    pub fn is<T: 'static>(&self, asset: &Asset<T>) -> bool {
        self.key == Key::of(asset)
    }

    /// The asset, if it is a `T`.
    pub fn asset<T: 'static>(&self) -> Option<Asset<T>> {
        self.key.typed()
    }

    /// The asset's path.
    pub fn path(&self) -> &str {
        self.key.path()
    }

    /// The error, if the load failed.
    pub fn error(&self) -> Option<&AssetError> {
        match &self.change {
            AssetChange::Failed(error) => Some(error),
            _ => None,
        }
    }
}
