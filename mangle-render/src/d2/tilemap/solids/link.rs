//! Offers the maps' shapes to physics, in a game that has it.

use std::sync::Arc;

use mangle_assets::Assets;
use mangle_core::prelude::*;
use mangle_transform::ground::{Ground, GroundLink, GroundSource, SharedWorld};

use crate::d2::tilemap::Tilemap;

#[derive(Schema)]
#[mangle(plugin, systems(offer_maps, offer_new_map))]
#[cfg_attr(feature = "scene", mangle(systems(offer_restored_map)))]
pub(in crate::d2::tilemap) struct GroundPlugin;

#[derive(Signature)]
struct Shown<'a> {
    tilemap: &'a Tilemap,
    row: AnyHandle,
    _root: Root,
}

#[derive(Signature)]
struct Loading<'a> {
    tilemap: &'a mut Tilemap,
}

/// Returns whether physics has just learnt of maps.
#[inline(always)]
fn connect(link: Option<&mut GroundLink>) -> bool {
    link.is_some_and(|link| link.0.replace(GroundSource { rows, wait, ground }).is_none())
}

/// For an `Option<Tilemap>` that has been set.
#[system(optional, stage = First)]
fn offer_maps(_: &Tilemap, #[extra] link: Option<&mut GroundLink>) {
    connect(link);
}

#[system(optional)]
fn offer_new_map(#[event] _: &Added, _: &Tilemap, #[extra] link: Option<&mut GroundLink>) {
    connect(link);
}

#[cfg(feature = "scene")]
#[system(optional)]
fn offer_restored_map<R: Schema>(
    #[event] _: &mangle_core::Restored,
    _: &Tilemap,
    #[extra] link: Option<&mut GroundLink>,
    mut cx: Context<R>,
) {
    if connect(link) {
        cx.post(mangle_transform::ground::GroundConnected);
    }
}

fn rows(world: &SharedWorld<'_>) -> Vec<(AnyHandle, bool)> {
    let rows = world.iter::<Shown>().filter(|it| it.tilemap.collides != Some(false));
    rows.map(|it| (it.row, it.tilemap.collides.is_some())).collect()
}

fn wait(mut world: SharedWorld<'_>, row: AnyHandle) {
    if world.peek::<Shown>(row).is_some_and(|it| it.tilemap.lacks_file())
        && let Some(assets) = world.extra_of::<Assets>().cloned()
        && let Some(it) = world.find::<Loading>(row)
    {
        it.tilemap.wait(&assets);
    }
}

fn ground(world: &SharedWorld<'_>, row: AnyHandle) -> Option<Arc<Ground>> {
    let tilemap = world.peek::<Shown>(row)?.tilemap;
    let file = std::fmt::from_fn(|formatter| match tilemap.asset() {
        Some(asset) => write!(formatter, "`{asset}`"),
        None => formatter.write_str("a map"),
    });
    tilemap.ground.of(tilemap.shared_map()?, &file)
}
