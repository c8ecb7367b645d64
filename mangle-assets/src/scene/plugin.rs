//! Notices that scenes need loading. Systems can't add rows of any type, so that waits for the end
//! of the frame.

use mangle_core::log;
use mangle_core::prelude::*;

use super::records::SceneInstances;
use super::resume::ResumeScenesPlugin;
use super::settle::settle;
use crate::{Assets, SceneInstance};

#[derive(Schema)]
#[mangle(plugin, plugins(ResumeScenesPlugin), extra(SceneInstances))]
#[mangle(systems(check_at_start, check_scenes))]
pub(crate) struct ScenePlugin;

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
    fields_changed |= rows != all.row_count();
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
