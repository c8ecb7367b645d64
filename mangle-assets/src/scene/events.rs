//! What a row hears of its scene.

use mangle_core::Scene;

use crate::Asset;

/// The objects of a [`SceneInstance`](crate::SceneInstance) have arrived. This is sent to its row,
/// and the instance already knows them by name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SceneLoaded {
    /// The scene.
    pub scene: Asset<Scene>,
    /// Whether an edit to a file caused it, and not a new instance, another scene or a restart.
    pub is_reload: bool,
}

/// The scene of a [`SceneInstance`](crate::SceneInstance) can't be loaded. This is sent to its row,
/// which keeps the objects that it had. It is tried again after the next edit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SceneFailed {
    /// The scene.
    pub scene: Asset<Scene>,
    /// The file, the place in it and the cause. It has been logged too.
    pub message: String,
}
