//! Notices that scenes need loading. Systems can't add rows of any type, so that waits for the end
//! of the frame.

use mangle_core::Restored;
use mangle_core::prelude::*;
use serde::{Deserialize, Serialize};

use super::record::Record;
use super::settle::settle;
use crate::{Assets, SceneInstance};

#[derive(Schema)]
#[mangle(plugin, extra(SceneInstances), systems(check_at_start, check_scenes, resume_scenes))]
pub(crate) struct ScenePlugin;

#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
#[mangle(leaf)]
#[serde(default)]
pub(crate) struct SceneInstances {
    /// In the order of their rows' ranks.
    pub(super) records: Vec<Record>,
    /// Saved, because a save may be made between the check and the work that it asks for.
    pub(super) fields_changed: bool,
    /// The store's, when the records last looked.
    #[serde(skip)]
    pub(super) revision: Option<u64>,
    #[serde(skip)]
    has_warned: bool,
}

impl SceneInstances {
    fn place(&self, row: AnyHandle) -> Result<usize, usize> {
        self.records.binary_search_by_key(&row.rank(), |record| record.row.rank())
    }

    pub(super) fn get(&self, row: AnyHandle) -> Option<&Record> {
        Some(&self.records[self.place(row).ok()?]).filter(|record| record.row == row)
    }

    pub(super) fn get_mut(&mut self, row: AnyHandle) -> Option<&mut Record> {
        let index = self.place(row).ok()?;
        Some(&mut self.records[index]).filter(|record| record.row == row)
    }

    /// It replaces that of any dropped row whose rank this one has.
    pub(super) fn insert(&mut self, record: Record) {
        match self.place(record.row) {
            Ok(index) => self.records[index] = record,
            Err(index) => self.records.insert(index, record),
        }
    }

    pub(super) fn of<'a, R: Schema>(world: &'a mut World<R>) -> &'a mut Self {
        world.extra_of_mut().expect("the plugin lists it")
    }
}

pub(super) fn assets<'a, R: Schema>(world: &'a World<R>) -> &'a Assets {
    world.extra_of().expect("the plugin that lists this one lists it")
}

#[system(stage = PostInit)]
fn check_at_start<R: Schema>(world: World<R>) {
    check_scenes(world);
}

#[system(stage = Last)]
fn check_scenes<R: Schema>(mut world: World<R>) {
    let Some(all) = world.extra_of::<SceneInstances>() else { return };
    let (mut rows, mut fields_changed) = (0, false);
    for (instance, row, _) in world.iter::<(&SceneInstance, AnyHandle, Root)>() {
        rows += 1;
        fields_changed |=
            !instance.started || all.get(row).is_none_or(|record| record.scene != instance.scene);
    }
    fields_changed |= rows != all.records.len();
    let files_changed = rows > 0 && all.revision != Some(assets(&world).revision());

    if !all.has_warned && world.iter::<&SceneInstance>().count() > rows {
        log::warn!("a `SceneInstance` is in a part and not in a row, so it has no effect");
        SceneInstances::of(&mut world).has_warned = true;
    }
    if fields_changed || files_changed {
        SceneInstances::of(&mut world).fields_changed = fields_changed;
        world.after_frame(settle);
    }
}

#[system]
fn resume_scenes<R: Schema>(#[event] _: &Restored, mut world: World<R>) {
    let (assets, mut all) =
        (assets(&world).clone(), std::mem::take(SceneInstances::of(&mut world)));
    all.revision = None;
    for record in &mut all.records {
        record.resume(&assets);
        if let Some(instance) = world.find::<&mut SceneInstance>(record.row) {
            record.tell(instance);
        }
    }
    if all.fields_changed {
        world.after_frame(settle);
    }
    *SceneInstances::of(&mut world) = all;
}
