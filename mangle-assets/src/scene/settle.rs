//! Loads, swaps and unloads scenes until the rows have what their fields ask for.

use std::sync::Arc;

use mangle_core::prelude::*;
use mangle_core::{FileError, LoadedScene, Scene, log};

use super::plugin::{ScenePlugin, assets};
use super::record::{News, Record};
use super::records::SceneInstances;
use crate::{Asset, SceneFailed, SceneInstance, SceneLoaded};

type Rows<'a> = World<'a, ScenePlugin>;

/// Each round loads the instances that the last one brought. Any beyond wait for the next frame.
const MAX_ROUNDS: usize = 16;

/// Why an instance can't load a scene that was read without error.
#[derive(Debug, thiserror::Error)]
enum LoadError {
    #[error("{0}: the scene has an instance of itself inside it")]
    Recursive(Asset<Scene>),
    #[error("{scene}: instances inside other scenes have {limit} objects already")]
    TooManyNested { scene: Asset<Scene>, limit: usize },
    #[error(transparent)]
    File(#[from] FileError),
}

/// Settles without the check at the end of a frame, so any field may have changed.
pub(super) fn settle_now(registry: &mut AnyRegistry) -> SystemResult {
    let all = registry.extra_of_mut::<SceneInstances>();
    all.ok_or("scenes can't be loaded in a game without `AssetPlugin`")?.fields_changed = true;
    settle(registry)
}

pub(super) fn settle(registry: &mut AnyRegistry) -> SystemResult {
    settle_in_rounds(registry, true)
}

/// Leaves new and changed fields for the end of the frame, as if there had been no load.
pub(super) fn settle_records(registry: &mut AnyRegistry) -> SystemResult {
    settle_in_rounds(registry, false)
}

fn settle_in_rounds(registry: &mut AnyRegistry, reads_fields: bool) -> SystemResult {
    for _ in 0..MAX_ROUNDS {
        let (orphans, news) = registry.with_world(|mut rows: Rows| gather(&mut rows))?;
        orphans.iter().for_each(|loaded| registry.unload_scene(loaded));
        if news.is_empty() {
            break;
        }
        let nested = instances(registry).records().iter().filter(|record| record.source.is_some());
        let mut nested = nested.map(|record| record.objects().len()).sum();
        let answer = |(row, news)| Some((row, answer(registry, row, news, &mut nested)?));
        let outcomes: Vec<_> = news.into_iter().filter_map(answer).collect();
        // Only now may anything fail, so that no record is left half told.
        registry.with_world(|mut rows: Rows| {
            for (row, outcome) in outcomes {
                introduce(&mut rows, row, outcome.is_ok());
                match outcome {
                    Ok(Some(loaded)) => rows.post_to(row, loaded),
                    Ok(None) => {}
                    Err(failed) => rows.post_to(row, failed),
                }
            }
        })?;
        instances(registry).fields_changed = reads_fields;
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
        let is_gone = |record: &mut Record| match record.is_vacant() {
            true => !record.objects().iter().any(|&row| rows.contains(row)),
            false => rows.peek::<&SceneInstance>(record.row).is_none(),
        };
        orphans = all.rebuild(|records| {
            let gone = records.extract_if(.., is_gone).filter(|record| rows.contains(record.row));
            gone.filter_map(|record| record.loaded).collect()
        });
        let mut new = Vec::new();
        rows.each::<(&mut SceneInstance, AnyHandle, Root)>(|(instance, row, _)| {
            match all.get_mut(row) {
                Some(record) if instance.started && record.scene == instance.scene => {}
                Some(record) => record.ask_for(&instance.scene),
                None => new.push(Record::new(row, instance.scene.clone(), None)),
            }
            instance.started = true;
        });
        new.into_iter().for_each(|record| all.start(record, rows));
    }
    all.revision = Some(assets.revision());
    let mut news = Vec::new();
    for record in all.held_mut() {
        news.extend(record.look(&assets).map(|news| (record.row, news)));
        rows.find::<&mut SceneInstance>(record.row).into_iter().for_each(|it| record.tell(it));
    }
    *SceneInstances::of(rows) = all;
    (orphans, news)
}

/// Gives the row's event, of which a refill has none, unless the row has gone with an outer scene.
fn answer(
    registry: &mut AnyRegistry,
    row: AnyHandle,
    news: News,
    nested: &mut usize,
) -> Option<Result<Option<SceneLoaded>, SceneFailed>> {
    let record = instances(registry).get(row).cloned().filter(|_| registry.contains(row))?;
    let scene = record.scene.clone();
    let outcome = match news {
        News::Failure(message) => return Some(Err(SceneFailed { scene, message })),
        News::Refill(version) => {
            let outcome = refill(registry, &record, &version);
            let record = instances(registry).get_mut(row)?;
            record.back = None;
            outcome.map(|loaded| record.loaded = loaded).map(|()| None)
        }
        News::Version(version) => {
            let allowed = check_nesting(instances(registry), &record, *nested);
            let outcome = allowed.and_then(|()| load(registry, &record, &version));
            let record = instances(registry).get_mut(row)?;
            outcome.map(|loaded| {
                if record.source.is_some() {
                    *nested = nested.saturating_sub(record.objects().len()) + loaded.rows().len();
                }
                let is_reload = !record.is_waiting;
                record.succeed(version, Arc::new(loaded));
                Some(SceneLoaded { scene: scene.clone(), is_reload })
            })
        }
    };
    Some(match outcome {
        Ok(event) => Ok(event),
        Err(error) => {
            let message = error.to_string();
            log::error!("{message}");
            instances(registry).get_mut(row)?.refuse(&message);
            Err(SceneFailed { scene, message })
        }
    })
}

fn check_nesting(all: &SceneInstances, record: &Record, nested: usize) -> Result<(), LoadError> {
    let (scene, limit) = (&record.scene, SceneInstance::MAX_NESTED_OBJECTS);
    if all.sources(record).any(|outer| outer.scene == *scene) {
        Err(LoadError::Recursive(scene.clone()))
    } else if record.source.is_some() && nested >= limit {
        Err(LoadError::TooManyNested { scene: scene.clone(), limit })
    } else {
        Ok(())
    }
}

fn load(
    registry: &mut AnyRegistry,
    record: &Record,
    version: &Scene,
) -> Result<LoadedScene, LoadError> {
    Ok(match record.loaded.as_deref().cloned() {
        Some(mut loaded) => registry.swap_scene(&mut loaded, version).map(|()| loaded)?,
        None => registry.load_scene_under(record.row, version)?,
    })
}

fn refill(
    registry: &mut AnyRegistry,
    record: &Record,
    version: &Scene,
) -> Result<Option<Arc<LoadedScene>>, LoadError> {
    let (Some(mut loaded), Some(back)) = (record.loaded.clone(), &record.back) else {
        return Ok(record.loaded.clone());
    };
    registry.refill_scene(Arc::make_mut(&mut loaded), version, |row| back.contains(&row))?;
    Ok(Some(loaded))
}

/// Tells a row's field how its load went, and notes the instances among its new objects.
fn introduce(rows: &mut Rows, row: AnyHandle, has_loaded: bool) {
    let Some(record) = SceneInstances::of(rows).get(row).cloned() else { return };
    rows.find::<&mut SceneInstance>(row).into_iter().for_each(|instance| record.tell(instance));
    let mut all = std::mem::take(SceneInstances::of(rows));
    for &object in record.objects().iter().filter(|_| has_loaded) {
        if all.get(object).is_none()
            && let Some(inner) = rows.find::<&mut SceneInstance>(object)
        {
            inner.started = true;
            all.start(Record::new(object, inner.scene.clone(), Some(row)), rows);
        }
    }
    *SceneInstances::of(rows) = all;
}
