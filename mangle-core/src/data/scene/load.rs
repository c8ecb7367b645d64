//! Loads a scene into a registry. Either every object is added or none is.

use std::collections::HashSet;

use super::row_reader::RowReader;
use super::type_names::object_tables;
use super::{LoadedScene, Scene};
use crate::api::any_registry::AnyRegistry;
use crate::data::catalogue::Catalogue;
use crate::data::insert::{predict_handles, replace_rows};
use crate::file::error::FileError;
use crate::handle::{AnyHandle, RawHandle};

impl AnyRegistry {
    /// Adds a row for each of the scene's objects, in order. Each row receives
    /// [`Added`](crate::Added) once all rows exist and have their parents. See [`Scene`] for an
    /// example.
    ///
    /// # Errors
    ///
    /// An object doesn't fit its type, or names an object that isn't there. Nothing was added.
    pub fn load_scene(&mut self, scene: &Scene) -> Result<LoadedScene, FileError> {
        self.replace_rows(&[], None, scene)
    }

    /// Like [`load_scene`](Self::load_scene), but makes the top-level objects children of `parent`.
    ///
    /// # Errors
    ///
    /// As for `load_scene`, or the parent is gone.
    pub fn load_scene_under(
        &mut self,
        parent: impl Into<AnyHandle>,
        scene: &Scene,
    ) -> Result<LoadedScene, FileError> {
        self.replace_rows(&[], Some(parent.into()), scene)
    }

    /// Returns the error that [`load_scene`](Self::load_scene) would, and changes nothing.
    pub fn check_scene(&self, scene: &Scene) -> Result<(), FileError> {
        let (scene, types) = (&*scene.0, &Catalogue::of(&self.state).rows);
        // The rows are discarded, so the handles need only be distinct and of the right types.
        let placeholder = |(table, index)| {
            self.state.any_handle(RawHandle::from_parts(table, index, 1).expect("the table exists"))
        };
        let tables = object_tables(scene, types)?;
        let handles: Vec<_> = tables.into_iter().zip(1..).map(placeholder).collect();
        RowReader { scene, types, handles: &handles }.read_all(0..handles.len()).map(drop)
    }

    /// Drops the scene's remaining rows, and with them their children.
    pub fn unload_scene(&mut self, loaded: &LoadedScene) {
        replace_rows(&mut self.state, &loaded.rows, Vec::new(), &[]);
    }

    /// Unloads one scene and loads another under the same parent. Handles to the old rows die.
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// # use mangle_core::Scene;
    /// #[derive(Mangle, serde::Deserialize)] struct Coin { value: u32 }
    /// # #[derive(Schema)] #[mangle(types(Coin))] struct Game;
    /// # let mut registry = Registry::<Game>::default();
    /// let scene = |objects| Scene::parse("a.ron", &format!("(version: 1, objects: [{objects}])"));
    /// let mut level = registry.load_scene(&scene("Coin(value: 1)")?)?;
    /// registry.swap_scene(&mut level, &scene("Coin(value: 2)")?)?;
    /// assert!(registry.swap_scene(&mut level, &scene("Coin(valeu: 3)")?).is_err());
    /// assert!(registry.iter::<&u32>().eq(&[2]));
    /// # Ok::<(), mangle_core::FileError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`load_scene_under`](Self::load_scene_under). The old scene stays.
    pub fn swap_scene(&mut self, loaded: &mut LoadedScene, scene: &Scene) -> Result<(), FileError> {
        self.replace_rows(&loaded.rows, loaded.parent, scene).map(|new| *loaded = new)
    }

    fn replace_rows(
        &mut self,
        old: &[AnyHandle],
        parent: Option<AnyHandle>,
        scene: &Scene,
    ) -> Result<LoadedScene, FileError> {
        if let Some(cause) = parent.and_then(|parent| self.parent_problem(parent, old)) {
            let cause = format_args!("the row to load it under {cause}");
            return Err(FileError::new(cause).in_file(scene.name()));
        }
        let (scene, types) = (&*scene.0, &Catalogue::of(&self.state).clone().rows);
        let tables = object_tables(scene, types)?;
        let handles: Vec<_> = tables.into_iter().map(predict_handles(&mut self.state)).collect();
        let rows = RowReader { scene, types, handles: &handles }.read_all(0..handles.len())?;
        let link = |index| Some((handles[index], scene.parent_row(index, &handles).or(parent)?));
        let links: Vec<_> = (0..handles.len()).filter_map(link).collect();
        replace_rows(&mut self.state, old, rows, &links);
        Ok(LoadedScene { rows: handles, names: scene.names.clone(), parent })
    }

    /// Why `parent` can't hold a scene that replaces the rows `old`, if it can't.
    fn parent_problem(&self, parent: AnyHandle, old: &[AnyHandle]) -> Option<&'static str> {
        if !self.contains(parent) {
            return Some("is gone");
        } else if old.is_empty() {
            return None;
        }
        let ancestors: HashSet<_> = self.ancestors(parent).collect();
        old.iter()
            .any(|row| ancestors.contains(row))
            .then_some("hangs from the scene that would go")
    }
}
