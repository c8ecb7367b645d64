//! The records of all instances, which saves and snapshots hold.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use mangle_core::Scene;
use mangle_core::prelude::*;
use serde::{Deserialize, Serialize};

use super::record::Record;
use crate::Asset;

#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
#[mangle(leaf)]
#[serde(default)]
pub(crate) struct SceneInstances {
    /// Oldest first. The order of handles would change with the order of the schema's types.
    records: Vec<Record>,
    /// Saved, because a save may be made between the check and the work that it asks for.
    pub(super) fields_changed: bool,
    /// The store's, when the records last looked.
    #[serde(skip)]
    pub(super) revision: Option<u64>,
    #[serde(skip)]
    pub(super) has_warned: bool,
    /// Its address stands for the registry, and a snapshot keeps it.
    #[serde(skip)]
    pub(super) home: Option<Arc<()>>,
    /// The index of each row's record.
    #[serde(skip)]
    by_row: HashMap<AnyHandle, usize>,
    /// The indices of the records that wait for a transient row to adopt them.
    #[serde(skip)]
    vacant: HashMap<Vacancy, VecDeque<usize>>,
}

/// A scene, and the row whose own scene held the instance: the default handle if that row was
/// transient and is gone too.
type Vacancy = (Asset<Scene>, Option<AnyHandle>);

impl SceneInstances {
    pub(super) fn of<'a, R: Schema>(world: &'a mut World<R>) -> &'a mut Self {
        world.extra_of_mut().expect("the plugin lists it")
    }

    pub(super) fn records(&self) -> &[Record] {
        &self.records
    }

    /// All but the vacant records.
    pub(super) fn held_mut(&mut self) -> impl Iterator<Item = &mut Record> {
        self.records.iter_mut().filter(|record| !record.is_vacant())
    }

    /// How many rows have a record.
    pub(super) fn row_count(&self) -> usize {
        self.by_row.len()
    }

    pub(super) fn get(&self, row: AnyHandle) -> Option<&Record> {
        Some(&self.records[*self.by_row.get(&row)?])
    }

    pub(super) fn get_mut(&mut self, row: AnyHandle) -> Option<&mut Record> {
        Some(&mut self.records[*self.by_row.get(&row)?])
    }

    /// The records of the instances whose scenes this one is in, from the nearest outwards.
    pub(super) fn sources(&self, record: &Record) -> impl Iterator<Item = &Record> {
        let source = |record: &Record| self.get(record.source?);
        // The count bounds the walk even in a save that was tampered with.
        std::iter::successors(source(record), move |it| source(it)).take(self.records.len())
    }

    /// Lets `change` add and remove records, or change their rows.
    pub(super) fn rebuild<T>(&mut self, change: impl FnOnce(&mut Vec<Record>) -> T) -> T {
        let outcome = change(&mut self.records);
        self.by_row.clear();
        self.vacant.clear();
        for (index, record) in self.records.iter().enumerate() {
            if record.is_vacant() {
                let vacancy = (record.scene.clone(), record.source);
                self.vacant.entry(vacancy).or_default().push_back(index);
            } else {
                self.by_row.insert(record.row, index);
            }
        }
        outcome
    }

    /// For a row that has no record.
    pub(super) fn push(&mut self, record: Record) {
        self.home.get_or_insert_default();
        self.by_row.insert(record.row, self.records.len());
        self.records.push(record);
    }

    /// Gives a transient row the saved objects that a load brought back for a row like it, if there
    /// are any, so that the scene isn't loaded a second time. Returns the row's record if so.
    pub(super) fn adopt<R: Schema>(
        &mut self,
        new: &Record,
        world: &World<R>,
    ) -> Option<&mut Record> {
        if self.vacant.is_empty() || !world.is_transient(new.row) {
            return None;
        }
        let mut take = |source| self.vacant.get_mut(&(new.scene.clone(), source))?.pop_front();
        let is_source_transient = new.source.is_some_and(|row| world.is_transient(row));
        let index = take(new.source)
            .or_else(|| is_source_transient.then(|| take(Some(AnyHandle::default())))?)?;
        self.by_row.insert(new.row, index);
        self.records[index].move_to(new.row, new.source);
        Some(&mut self.records[index])
    }

    /// Adds the record of a new instance, unless its row can [adopt](Self::adopt) one.
    pub(super) fn start<R: Schema>(&mut self, new: Record, world: &World<R>) {
        match self.adopt(&new, world) {
            Some(adopted) => adopted.refill_all(),
            None => self.push(new),
        }
    }
}
