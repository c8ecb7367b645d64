//! Recreates or drops a scene's transient objects after a save is loaded. A save doesn't hold them.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use super::expand::Expanded;
use super::row_reader::RowReader;
use super::type_names::object_tables;
use super::{LoadedScene, Scene};
use crate::api::any_registry::AnyRegistry;
use crate::data::catalogue::Catalogue;
use crate::data::insert::{predict_handles, replace_rows};
use crate::events::saving::Reparented;
use crate::file::error::FileError;
use crate::handle::{AnyHandle, RawHandle};

/// A slot index for dead handles, which a table reaches only with 2³² − 1 slots in all.
const NO_SLOT: u32 = u32::MAX - 1;

impl AnyRegistry {
    /// Recreates a scene's missing transient objects after a save is loaded. An object is recreated
    /// if it has no parent, its parent passes `is_restored`, or its parent is recreated too. A
    /// saved object that lost its transient parent in the load is put back under that parent, and
    /// receives [`Reparented`].
    ///
    /// If the scene has been edited, its objects are matched to `loaded` by name, and otherwise in
    /// order within each type. `mangle-assets` does all this for a `SceneInstance`.
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// # use mangle_core::{LoadedScene, Scene};
    /// # use serde::{Deserialize, Serialize};
    /// #[derive(Mangle, Serialize, Deserialize)] struct Rock;
    /// #[derive(Mangle, Deserialize)] #[mangle(transient)] struct Grass;
    /// #[derive(Mangle, Default, Serialize, Deserialize)] struct Level { loaded: LoadedScene }
    /// # #[derive(Schema)] #[mangle(types(Rock, Grass), extra(Level))] struct Game;
    /// let meadow = Scene::parse("meadow.ron", "(version: 1, objects: [Rock, Grass])")?;
    /// let mut first = Registry::<Game>::default();
    /// first.extra_mut().loaded = first.load_scene(&meadow)?;
    ///
    /// let mut second = Registry::<Game>::default();
    /// second.load(&first.save()?)?;
    /// let mut loaded = second.extra().loaded.clone();
    /// second.refill_scene(&mut loaded, &meadow, |_| true)?;
    /// assert_eq!((second.len::<Rock>(), second.len::<Grass>()), (1, 1));
    /// second.unload_transient_objects(&loaded);
    /// assert_eq!((second.len::<Rock>(), second.len::<Grass>()), (1, 0));
    /// # Ok::<(), mangle_core::FileError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// An object doesn't fit its type. Nothing was added.
    pub fn refill_scene(
        &mut self,
        loaded: &mut LoadedScene,
        scene: &Scene,
        is_restored: impl Fn(AnyHandle) -> bool,
    ) -> Result<(), FileError> {
        let (scene, types) = (&*scene.0, &Catalogue::of(&self.state).clone().rows);
        let tables = object_tables(scene, types)?;
        let places = match_objects(loaded, scene, &tables, |table| types[table].is_transient);

        // An object with no row needs a dead handle of its own type, since others may name it.
        let handle = |(place, &table): (&Option<usize>, _)| {
            let row = place.map(|place| loaded.rows[place]).filter(|it| it.raw != RawHandle::DEAD);
            let dead = RawHandle::from_parts(table, NO_SLOT, 1).expect("the table exists");
            row.unwrap_or_else(|| self.state.any_handle(dead))
        };
        let mut handles: Vec<_> = places.iter().zip(&tables).map(handle).collect();
        let root = loaded.parent;
        let parent_of = |index, handles: &[AnyHandle]| scene.parent_row(index, handles).or(root);

        let mut is_new = vec![false; handles.len()];
        for (index, object) in scene.objects.iter().enumerate() {
            let has_parent = object.parent.is_some_and(|parent| is_new[parent as usize])
                || parent_of(index, &handles)
                    .is_none_or(|parent| self.contains(parent) && is_restored(parent));
            let is_missing = types[tables[index]].is_transient && !self.contains(handles[index]);
            is_new[index] = is_missing && has_parent;
        }
        let new: Vec<_> = (0..handles.len()).filter(|&index| is_new[index]).collect();
        let predicted =
            new.iter().map(|&index| tables[index]).map(predict_handles(&mut self.state));
        new.iter().zip(predicted).for_each(|(&index, handle)| handles[index] = handle);
        let reader = RowReader { scene, types, handles: &handles };
        let rows = reader.read_all(new.iter().copied())?;

        let link = |index: usize| Some((handles[index], parent_of(index, &handles)?));
        let links: Vec<_> = new.iter().copied().filter_map(link).collect();
        replace_rows(&mut self.state, &[], rows, &links);
        loaded.record_rows(scene, &new, &places, &handles);
        for (index, object) in scene.objects.iter().enumerate() {
            if let Some((child, parent)) = link(index)
                && self.is_transient(parent)
                && (object.parent.is_some_and(|above| is_new[above as usize])
                    || is_restored(parent))
                && self.is_orphan_of(child, parent)
            {
                self.reparent(child, Some(parent));
            }
        }
        Ok(())
    }

    /// Drops a scene's transient objects, for use when a load has removed its saved objects. Saved
    /// rows below them aren't dropped: each loses its transient parent, and receives
    /// [`Reparented`]. See [`refill_scene`](Self::refill_scene) for an example.
    pub fn unload_transient_objects(&mut self, loaded: &LoadedScene) {
        let objects: Vec<_> =
            loaded.rows.iter().copied().filter(|&row| self.is_transient(row)).collect();
        let (mut stack, mut seen, mut saved) = (objects.clone(), HashSet::new(), Vec::new());
        while let Some(row) = stack.pop() {
            if !self.is_transient(row) {
                saved.push(row);
            } else if seen.insert(row) {
                stack.extend(self.children(row));
            }
        }
        // After a load, a handle in `loaded` may refer to an unrelated saved row, which the load
        // then put under the scene's transient parent. Such a row loses that parent too.
        let root = loaded.parent.filter(|&parent| self.is_transient(parent));
        let is_under_root = |&row: &AnyHandle| root.is_some() && self.parent(row) == root;
        saved.extend(
            loaded
                .rows
                .iter()
                .copied()
                .filter(is_under_root)
                .filter(|&row| !self.is_transient(row)),
        );
        saved.into_iter().for_each(|child| self.reparent(child, None));
        replace_rows(&mut self.state, &objects, Vec::new(), &[]);
    }

    /// Whether `row` is saved, and has no parent or is under an ancestor of `parent`. A load leaves
    /// a row there when its transient parent is gone.
    fn is_orphan_of(&self, row: AnyHandle, parent: AnyHandle) -> bool {
        let is_above = |other| self.ancestors(parent).any(|ancestor| ancestor == other);
        !self.is_transient(row) && self.parent(row).is_none_or(is_above)
    }

    /// Sets or removes a row's parent, and sends `Reparented` if the parent changed.
    fn reparent(&mut self, child: AnyHandle, parent: Option<AnyHandle>) {
        let has_moved = self.parent(child) != parent
            && match parent {
                Some(parent) => self.set_parent(child, parent).is_ok(),
                None => self.remove_parent(child).is_some(),
            };
        if has_moved {
            let outcome = self.send(Reparented, Some(child));
            self.state.leftovers.defer_error(outcome);
        }
    }
}

impl LoadedScene {
    /// Records the handles and names of the `new` objects. `places` is from `match_objects`.
    fn record_rows(
        &mut self,
        scene: &Expanded,
        new: &[usize],
        places: &[Option<usize>],
        handles: &[AnyHandle],
    ) {
        let mut taken = HashMap::new();
        for &index in new {
            let place = places[index].unwrap_or(self.rows.len());
            self.rows.resize(self.rows.len().max(place + 1), AnyHandle::default());
            self.rows[place] = handles[index];
            taken.insert(index as u32, place as u32);
        }
        for (name, object) in &scene.names.0 {
            if let Some(&place) = object.and_then(|object| taken.get(&object))
                && self.names.0.get(name) != Some(&Some(place))
            {
                Arc::make_mut(&mut self.names).0.insert(name.clone(), Some(place));
            }
        }
    }
}

/// For each of the scene's objects, its index in `loaded.rows`. Objects are matched by name, and
/// otherwise in order within each type.
fn match_objects(
    loaded: &LoadedScene,
    scene: &Expanded,
    tables: &[usize],
    is_transient: impl Fn(usize) -> bool,
) -> Vec<Option<usize>> {
    // A transient row of another registry loads as the default handle, which has no table.
    let table_of = |row: &AnyHandle| (row.raw != RawHandle::DEAD).then(|| row.raw.table());
    let mut places = vec![None; tables.len()];
    for (name, object) in &scene.names.0 {
        if let (Some(object), Some(&Some(place))) = (*object, loaded.names.0.get(name))
            && let Some(row) = loaded.rows.get(place as usize)
            && let table = tables[object as usize]
            && table_of(row).map_or(is_transient(table), |own| own == table)
        {
            places[object as usize] = Some(place as usize);
        }
    }
    let named: HashSet<_> = loaded.names.0.values().flatten().map(|&at| at as usize).collect();
    let mut unnamed: HashMap<_, VecDeque<_>> = HashMap::new();
    for (place, row) in loaded.rows.iter().enumerate().filter(|(at, _)| !named.contains(at)) {
        unnamed.entry(table_of(row)).or_default().push_back(place);
    }
    for (place, &table) in places.iter_mut().zip(tables).filter(|(place, _)| place.is_none()) {
        let mut take = |table| unnamed.get_mut(&table)?.pop_front();
        *place = take(Some(table)).or_else(|| is_transient(table).then(|| take(None))?);
    }
    places
}
