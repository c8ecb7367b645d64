//! The field that keeps a scene loaded.

use std::sync::Arc;

use mangle_core::prelude::*;
use mangle_core::{LoadedScene, Scene};
use serde::{Deserialize, Serialize};

use super::settle::settle_now;
use crate::Asset;

/// As a field of a row, loads a scene's objects as that row's children, and swaps them when the
/// file is edited. They go when the row or the field does.
///
/// All that happens at the end of `PostInit` or of a frame, once the file is ready. The row then
/// hears [`SceneLoaded`](crate::SceneLoaded) or [`SceneFailed`](crate::SceneFailed).
///
/// ```
/// use mangle_assets::{AssetPlugin, Assets, SceneInstance, Source};
/// use mangle_core::prelude::*;
///
/// #[derive(Mangle)] struct Level(SceneInstance);
/// #[derive(Mangle, serde::Deserialize)] struct Door { locked: bool }
///
/// #[derive(Schema)]
/// #[mangle(types(Level, Door), plugins(AssetPlugin))]
/// struct Game;
///
/// let mut registry = Registry::<Game>::default();
/// let assets = registry.extra_of::<Assets>().unwrap();
/// const HALL: &[u8] = br#"(version: 1, objects: [(name: "exit", object: Door(locked: true))])"#;
/// assets.set_source(Source::embedded(&[("hall.ron", HALL)]));
/// assets.set_blocking(true);
///
/// let level = registry.add(Level(SceneInstance::new("hall.ron")));
/// registry.process(0.0)?;
/// let exit = registry.peek::<&SceneInstance>(level).unwrap().get("exit").unwrap();
/// assert_eq!(registry.peek::<&bool>(exit), Some(&true));
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[derive(Mangle, Clone, Debug, Serialize, Deserialize)]
#[mangle(leaf)]
#[serde(deny_unknown_fields)]
pub struct SceneInstance {
    /// What to load. Set another, and its objects replace the present ones when it is ready.
    pub scene: Asset<Scene>,
    /// Whether the plugin has seen it since it was made or restarted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) started: bool,
    /// Shared with the plugin's record, which is what a save holds.
    #[serde(skip)]
    pub(super) loaded: Option<Arc<LoadedScene>>,
    #[serde(skip)]
    pub(super) error: Option<Arc<str>>,
}

impl SceneInstance {
    /// The most objects that may come from instances which are themselves in an instance's scene.
    pub const MAX_NESTED_OBJECTS: usize = 1_000_000;

    /// For a scene, by its path among the assets or by its handle.
    pub fn new(scene: impl Into<Asset<Scene>>) -> Self {
        Self { scene: scene.into(), started: false, loaded: None, error: None }
    }

    /// Asks for the objects to be replaced by fresh ones. Assigning a new instance does the same.
    pub fn restart(&mut self) {
        self.started = false;
    }

    /// Whether it has objects, be they still those of an earlier scene.
    pub fn is_loaded(&self) -> bool {
        self.loaded.is_some()
    }

    /// What is wrong with its scene as the files now are, even if it has objects from before.
    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    /// The object of this name. The game may have dropped it since.
    pub fn get(&self, name: &str) -> Option<AnyHandle> {
        self.loaded()?.get(name)
    }

    /// Its objects, be they still those of an earlier scene.
    pub fn loaded(&self) -> Option<&LoadedScene> {
        self.loaded.as_deref()
    }

    /// Does at once, for every instance, what the end of the frame would: those that are new,
    /// changed or restarted, or whose scene has a new version in the store, get their objects.
    ///
    /// It doesn't wait for a file that is still loading. A scene that can't be loaded is that
    /// instance's [`error`](Self::error), and this fails only if the game has no
    /// [`AssetPlugin`](crate::AssetPlugin) or a handler of the events fails.
    pub fn load_now(registry: &mut AnyRegistry) -> SystemResult {
        settle_now(registry)
    }
}

/// Compares the scenes that they ask for.
impl PartialEq for SceneInstance {
    fn eq(&self, other: &Self) -> bool {
        self.scene == other.scene
    }
}
