//! Loads, swaps and unloads scenes until the rows have what their fields ask for.

use std::sync::Arc;

use mangle_core::prelude::*;
use mangle_core::{LoadedScene, Scene};

use super::plugin::{SceneInstances, ScenePlugin, assets};
use super::record::{News, Record};
use crate::{SceneFailed, SceneInstance, SceneLoaded};

type Rows<'a> = World<'a, ScenePlugin>;

/// Each round loads the instances that the last one brought. Any beyond wait for the next frame.
const MAX_ROUNDS: usize = 16;

/// Settles without the check at the end of a frame, so any field may have changed.
pub(super) fn settle_now(registry: &mut AnyRegistry) -> SystemResult {
    let all = registry.extra_of_mut::<SceneInstances>();
    all.ok_or("scenes can't be loaded in a game without `AssetPlugin`")?.fields_changed = true;
    settle(registry)
}

pub(super) fn settle(registry: &mut AnyRegistry) -> SystemResult {
    for _ in 0..MAX_ROUNDS {
        let (orphans, news) = registry.with_world(|mut rows: Rows| gather(&mut rows))?;
        orphans.iter().for_each(|loaded| registry.unload_scene(loaded));
        if news.is_empty() {
            break;
        }
        let nested = instances(registry).records.iter().filter(|record| record.source.is_some());
        let mut nested = nested.map(Record::object_count).sum();
        let answer = |(row, news)| Some((row, answer(registry, row, news, &mut nested)?));
        let outcomes: Vec<_> = news.into_iter().filter_map(answer).collect();
        // Only now may anything fail, so that no record is left half told.
        registry.with_world(|mut rows: Rows| {
            for (row, outcome) in outcomes {
                introduce(&mut rows, row, outcome.is_ok());
                match outcome {
                    Ok(loaded) => rows.post_to(row, loaded),
                    Err(failed) => rows.post_to(row, failed),
                }
            }
        })?;
        instances(registry).fields_changed = true;
    }
    instances(registry).fields_changed = false;
    Ok(())
}

fn instances(registry: &mut AnyRegistry) -> &mut SceneInstances {
    registry.extra_of_mut().expect("the plugin lists it")
}

/// The scenes whose fields are gone, and what is new for each other row.
fn gather(rows: &mut Rows) -> (Vec<Arc<LoadedScene>>, Vec<(AnyHandle, News)>) {
    let (assets, mut all) = (assets(rows).clone(), std::mem::take(SceneInstances::of(rows)));
    let mut orphans = Vec::new();
    if all.fields_changed {
        let is_gone = |record: &mut Record| rows.peek::<&SceneInstance>(record.row).is_none();
        let gone = all.records.extract_if(.., is_gone).filter(|record| rows.contains(record.row));
        orphans.extend(gone.filter_map(|record| record.loaded));
        rows.each::<(&mut SceneInstance, AnyHandle, Root)>(|(instance, row, _)| {
            match all.get_mut(row) {
                Some(record) if instance.started && record.scene == instance.scene => {}
                Some(record) => record.ask_for(&instance.scene),
                None => all.insert(Record::new(row, instance.scene.clone(), None)),
            }
            instance.started = true;
        });
    }
    all.revision = Some(assets.revision());
    let look = |record: &mut Record| Some((record.row, record.look(&assets)?));
    let news = all.records.iter_mut().filter_map(look).collect();
    for record in &all.records {
        rows.find::<&mut SceneInstance>(record.row).into_iter().for_each(|it| record.tell(it));
    }
    *SceneInstances::of(rows) = all;
    (orphans, news)
}

/// Gives the row's event, unless the row has gone with an outer scene meanwhile.
fn answer(
    registry: &mut AnyRegistry,
    row: AnyHandle,
    news: News,
    nested: &mut usize,
) -> Option<Result<SceneLoaded, SceneFailed>> {
    let record = instances(registry).get(row).cloned().filter(|_| registry.contains(row))?;
    let scene = record.scene.clone();
    let version = match news {
        News::Failure(message) => return Some(Err(SceneFailed { scene, message })),
        News::Version(version) => version,
    };
    let allowed = check_nesting(instances(registry), &record, *nested);
    let outcome = allowed.and_then(|()| load(registry, &record, &version));
    let record = instances(registry).get_mut(row)?;
    match outcome {
        Ok(loaded) => {
            if record.source.is_some() {
                *nested = nested.saturating_sub(record.object_count()) + loaded.rows().len();
            }
            let is_reload = !record.is_waiting;
            record.succeed(version, Arc::new(loaded));
            Some(Ok(SceneLoaded { scene, is_reload }))
        }
        Err(message) => {
            log::error!("{message}");
            record.refuse(&message);
            Some(Err(SceneFailed { scene, message }))
        }
    }
}

fn check_nesting(all: &SceneInstances, record: &Record, nested: usize) -> Result<(), String> {
    let (scene, most) = (&record.scene, SceneInstance::MAX_NESTED_OBJECTS);
    let source = |record: &Record| all.get(record.source?);
    // The count bounds the walk even in a save that was tampered with.
    let mut sources =
        std::iter::successors(source(record), |it| source(it)).take(all.records.len());
    if sources.any(|outer| outer.scene == *scene) {
        Err(format!("{scene}: the scene has an instance of itself inside it"))
    } else if record.source.is_some() && nested >= most {
        Err(format!("{scene}: instances inside other scenes have {most} objects already"))
    } else {
        Ok(())
    }
}

fn load(
    registry: &mut AnyRegistry,
    record: &Record,
    version: &Scene,
) -> Result<LoadedScene, String> {
    let loaded = match record.loaded.as_deref().cloned() {
        Some(mut loaded) => registry.swap_scene(&mut loaded, version).map(|()| loaded),
        None => registry.load_scene_under(record.row, version),
    };
    loaded.map_err(|error| error.to_string())
}

/// Tells a row's field how its load went, and notes the instances among its new objects.
fn introduce(rows: &mut Rows, row: AnyHandle, has_loaded: bool) {
    let Some(record) = SceneInstances::of(rows).get(row).cloned() else { return };
    rows.find::<&mut SceneInstance>(row).into_iter().for_each(|instance| record.tell(instance));
    for &object in record.loaded.iter().filter(|_| has_loaded).flat_map(|loaded| loaded.rows()) {
        if let Some(inner) = rows.peek::<&SceneInstance>(object) {
            let inner = Record::new(object, inner.scene.clone(), Some(row));
            SceneInstances::of(rows).insert(inner);
        }
    }
}
