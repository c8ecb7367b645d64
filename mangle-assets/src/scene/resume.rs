//! Carries instances across a load or a restore, which replaces the records and the saved rows, but
//! no transient row, be that an instance's own or one of its objects.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use mangle_core::prelude::*;
use mangle_core::{LoadedScene, Restored, Restoring};

use super::plugin::assets;
use super::record::Record;
use super::records::SceneInstances;
use super::settle::{settle, settle_records};
use crate::{Assets, SceneInstance};

#[derive(Schema)]
#[mangle(plugin, extra(InterruptedScenes), systems(interrupt_scenes, resume_scenes))]
pub(crate) struct ResumeScenesPlugin;

/// The instances as they were just before a load.
#[derive(Mangle, Default)]
#[mangle(leaf, transient)]
pub(crate) struct InterruptedScenes {
    instances: Vec<Interrupted>,
    home: Arc<()>,
}

struct Interrupted {
    record: Record,
    /// Its saved objects that had been dropped.
    dropped: Vec<AnyHandle>,
}

#[system]
fn interrupt_scenes<R: Schema>(#[event] _: &Restoring, mut world: World<R>) {
    let all: &SceneInstances = world.extra_of().expect("the plugin lists it");
    let interrupt = |record: &Record| Interrupted {
        record: record.clone(),
        dropped: saved_objects(record, &world).filter(|&row| !world.contains(row)).collect(),
    };
    let mut held: Vec<_> = all.records().iter().filter(|record| !record.is_vacant()).collect();
    // Outer instances first, since an inner one may go with the outer one's objects.
    held.sort_by_cached_key(|record| all.sources(record).count());
    let instances = held.into_iter().map(interrupt).collect();
    let home = all.home.clone().unwrap_or_default();
    *interrupted(&mut world) = InterruptedScenes { instances, home };
}

#[system]
fn resume_scenes<R: Schema>(#[event] _: &Restored, mut world: World<R>) {
    let InterruptedScenes { instances: before, home } = std::mem::take(interrupted(&mut world));
    let mut all = std::mem::take(SceneInstances::of(&mut world));
    // A snapshot's handles are plain copies, so another registry's could name this one's rows.
    if all.home.replace(home.clone()).is_some_and(|restored| !Arc::ptr_eq(&restored, &home)) {
        let forget = |record: &mut Record| record.forget(|row| world.is_transient(row));
        all.rebuild(|records| records.iter_mut().for_each(forget));
    }
    let assets = assets(&world).clone();
    let mut resumption =
        Resumption { world: &mut world, assets, stale: Vec::new(), doomed: HashSet::new() };
    resumption.merge(&mut all, before);
    let stale = resumption.stale;

    let mut needs_refill = false;
    for record in all.held_mut() {
        needs_refill |= record.back.is_some();
        if let Some(instance) = world.find::<&mut SceneInstance>(record.row) {
            record.tell(instance);
        }
    }
    if !stale.is_empty() {
        world.after_frame(move |registry| {
            stale.iter().for_each(|loaded| registry.unload_transient_objects(loaded));
            Ok(())
        });
    }
    if all.fields_changed {
        world.after_frame(settle);
    } else if needs_refill {
        world.after_frame(settle_records);
    }
    all.revision = None;
    *SceneInstances::of(&mut world) = all;
}

fn interrupted<'a, R: Schema>(world: &'a mut World<R>) -> &'a mut InterruptedScenes {
    world.extra_of_mut().expect("the plugin lists it")
}

/// A transient row of another registry loads as the default handle.
fn is_saved<R: Schema>(row: AnyHandle, world: &World<R>) -> bool {
    row != AnyHandle::default() && !world.is_transient(row)
}

fn saved_objects<R: Schema>(record: &Record, world: &World<R>) -> impl Iterator<Item = AnyHandle> {
    record.objects().iter().copied().filter(|&row| is_saved(row, world))
}

struct Resumption<'a, 'w, R: Schema> {
    world: &'a mut World<'w, R>,
    assets: Assets,
    /// The loadings that the restored game doesn't have, and their transient objects.
    stale: Vec<Arc<LoadedScene>>,
    doomed: HashSet<AnyHandle>,
}

impl<R: Schema> Resumption<'_, '_, R> {
    /// Makes the restored records agree with the transient rows that are there.
    fn merge(&mut self, all: &mut SceneInstances, before: Vec<Interrupted>) {
        let order: Vec<_> = before.iter().map(|it| it.record.row).collect();
        let mut before: HashMap<_, _> = before.into_iter().map(|it| (it.record.row, it)).collect();
        all.rebuild(|records| {
            records.retain_mut(|record| {
                record.resume(&self.assets);
                if is_saved(record.row, self.world) || self.stays(record.row) {
                    self.inherit(record, before.remove(&record.row));
                    return true;
                }
                let is_there = |&row: &AnyHandle| is_saved(row, self.world) || self.stays(row);
                let source =
                    record.source.map(|row| Some(row).filter(is_there).unwrap_or_default());
                record.move_to(AnyHandle::default(), source);
                saved_objects(record, self.world).any(|row| self.world.contains(row))
            });
        });
        for earlier in order.into_iter().filter_map(|row| before.remove(&row)) {
            let Record { row, source, .. } = earlier.record;
            if !self.stays(row) {
                self.discard(&earlier.record);
            } else if let Some(adopted) = all.adopt(&earlier.record, self.world) {
                self.inherit(adopted, Some(earlier));
                adopted.refill_all();
            } else if self.is_all_transient(&earlier.record) {
                all.push(earlier.record);
            } else {
                // The row is newer than the save, so the load took its saved objects.
                self.discard(&earlier.record);
                all.push(Record::new(row, earlier.record.scene, source));
            }
        }
    }

    /// Keeps the transient objects that the row had before, if they are of the restored loading.
    fn inherit(&mut self, record: &mut Record, earlier: Option<Interrupted>) {
        let Some(Interrupted { record: earlier, dropped }) = earlier else {
            return self.refill(record);
        };
        if [&*record, &earlier].into_iter().all(|it| self.is_all_transient(it)) {
            *record = earlier;
        } else if self.is_same_loading(record, &earlier) {
            let revived = dropped.into_iter().filter(|&row| self.world.contains(row));
            let back: HashSet<_> = revived.chain(earlier.back.iter().flatten().copied()).collect();
            let has_other_rows = record.loaded != earlier.loaded;
            record.loaded = earlier.loaded;
            if has_other_rows {
                record.refill_all();
            } else if !back.is_empty() && self.has_transient_rows(record) {
                record.back = Some(back);
            }
        } else {
            self.discard(&earlier);
            self.refill(record);
        }
    }

    fn refill(&mut self, record: &mut Record) {
        if self.has_transient_rows(record) {
            record.refill_all();
        }
        // A transient field isn't restored, and if it asked for another scene the objects would go.
        if self.world.is_transient(record.row)
            && let Some(instance) = self.world.find::<&mut SceneInstance>(record.row)
        {
            (instance.scene, instance.started) = (record.scene.clone(), true);
        }
    }

    fn discard(&mut self, record: &Record) {
        self.doomed.extend(record.objects().iter().filter(|&&row| self.world.is_transient(row)));
        if self.has_transient_rows(record) {
            self.stale.extend(record.loaded.clone());
        }
    }

    /// Whether the row is transient, and outlives the load.
    fn stays(&self, row: AnyHandle) -> bool {
        self.world.is_transient(row) && self.world.contains(row) && !self.doomed.contains(&row)
    }

    /// Also true of another registry's loading, if the two games began alike.
    fn is_same_loading(&self, restored: &Record, earlier: &Record) -> bool {
        let is_alike = || {
            (earlier.scene == restored.scene && !earlier.is_waiting && restored.loaded.is_some())
                && saved_objects(restored, self.world).eq(saved_objects(earlier, self.world))
        };
        restored.loaded == earlier.loaded || is_alike()
    }

    fn is_all_transient(&self, record: &Record) -> bool {
        self.world.is_transient(record.row) && saved_objects(record, self.world).next().is_none()
    }

    fn has_transient_rows(&self, record: &Record) -> bool {
        record.objects().iter().chain([&record.row]).any(|&row| !is_saved(row, self.world))
    }
}
