//! Turns a scene's objects into rows, all or none.

use std::any::Any;
use std::collections::HashSet;

use super::expand::{Expanded, Object};
use super::row_reader::RowReader;
use super::type_names::TypeNames;
use super::{LoadedScene, Scene};
use crate::api::any_registry::AnyRegistry;
use crate::data::contents::Kept;
use crate::data::scanner::token::Head;
use crate::file::error::FileError;
use crate::handle::{AnyHandle, RawHandle};

impl AnyRegistry {
    /// Adds a row for each of the scene's objects, in order. When all are there, with their parents,
    /// each hears [`Added`](crate::Added). See [`Scene`] for an example.
    ///
    /// # Errors
    ///
    /// An object doesn't fit its type, or names an object that isn't there. Nothing was added.
    pub fn load_scene(&mut self, scene: &Scene) -> Result<LoadedScene, FileError> {
        self.load_in_place_of(&[], None, scene)
    }

    /// Like [`load_scene`](Self::load_scene), and makes its top objects children of `parent`.
    ///
    /// # Errors
    ///
    /// As for `load_scene`, or the parent is gone.
    pub fn load_scene_under(
        &mut self,
        parent: impl Into<AnyHandle>,
        scene: &Scene,
    ) -> Result<LoadedScene, FileError> {
        self.load_in_place_of(&[], Some(parent.into()), scene)
    }

    /// Gives the error that [`load_scene`](Self::load_scene) would, and changes nothing.
    pub fn check_scene(&self, scene: &Scene) -> Result<(), FileError> {
        // The rows are thrown away, so any handles will do that differ and have the right types.
        let mut index = 0;
        let stand_in = |table| {
            index += 1;
            self.state.any_handle(RawHandle::from_parts(table, index, 1).expect("the table exists"))
        };
        make_rows(&scene.0, &self.state.row_types(), stand_in).map(drop)
    }

    /// Drops those of a scene's rows that are still there, and with them their children.
    pub fn unload_scene(&mut self, loaded: &LoadedScene) {
        self.state.add_together(&loaded.rows, Vec::new(), &[]);
    }

    /// Unloads one scene and loads another, under the same parent. No old handle reaches a new row.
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
        self.load_in_place_of(&loaded.rows, loaded.parent, scene).map(|new| *loaded = new)
    }

    fn load_in_place_of(
        &mut self,
        old: &[AnyHandle],
        parent: Option<AnyHandle>,
        scene: &Scene,
    ) -> Result<LoadedScene, FileError> {
        if let Some(cause) = parent.and_then(|parent| self.unfit_parent(parent, old)) {
            let cause = format_args!("the row to load it under {cause}");
            return Err(FileError::new(cause).in_file(scene.name()));
        }
        let (scene, kept) = (&*scene.0, self.state.row_types());
        let mut foresight = self.state.foresee();
        let rows = make_rows(scene, &kept, |table| foresight.next(table))?;
        let handles: Vec<_> = rows.iter().map(|&(handle, _)| handle).collect();
        let link = |(object, &child): (&Object, _)| {
            Some((child, object.parent.map(|parent| handles[parent as usize]).or(parent)?))
        };
        let links: Vec<_> = scene.objects.iter().zip(&handles).filter_map(link).collect();
        self.state.add_together(old, rows, &links);
        Ok(LoadedScene { rows: handles, names: scene.names.clone(), parent })
    }

    fn unfit_parent(&self, parent: AnyHandle, old: &[AnyHandle]) -> Option<&'static str> {
        if !self.contains(parent) {
            return Some("is gone");
        } else if old.is_empty() {
            return None;
        }
        let above: HashSet<_> = self.ancestors(parent).collect();
        old.iter().any(|row| above.contains(row)).then_some("hangs from the scene that would go")
    }
}

type Row = (AnyHandle, Box<dyn Any>);

/// `next_handle` gives that of one more row in a table.
fn make_rows(
    scene: &Expanded,
    kept: &[Kept],
    mut next_handle: impl FnMut(usize) -> AnyHandle,
) -> Result<Vec<Row>, FileError> {
    let (mut types, mut handles) = (TypeNames::new(kept), Vec::with_capacity(scene.objects.len()));
    for object in &scene.objects {
        handles.push(next_handle(table_of(scene, object, &mut types)?));
    }
    let reader = RowReader { scene, kept, handles: &handles };
    let mut rows = Vec::with_capacity(handles.len());
    for (object, &handle) in handles.iter().enumerate() {
        rows.push((handle, reader.read(object, |_, _| ())?));
    }
    Ok(rows)
}

pub(super) fn table_of<'a>(
    scene: &'a Expanded,
    object: &'a Object,
    types: &mut TypeNames<'a>,
) -> Result<usize, FileError> {
    let head = Head::at(scene.text(object), 0);
    let refuse = |cause| scene.error(scene.origin(object, 0), cause);
    let Some((stated, origin)) = scene.stated_type(object) else {
        return types.find(head.name()).map_err(refuse);
    };
    let table = types.find(stated).map_err(|cause| scene.error(origin, cause))?;
    if !types.is_called(table, head.name()) {
        return Err(refuse(format!("{} is not the entry's `type`, `{stated}`", head.quote())));
    }
    Ok(table)
}
