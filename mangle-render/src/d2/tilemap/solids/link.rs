//! Offers the maps' shapes to physics, in a game that has it.

use std::sync::Arc;

use mangle_assets::Assets;
use mangle_core::prelude::*;
use mangle_transform::ground::{Ground, GroundLink, GroundSource};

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
fn connect<R: Schema>(link: Option<&mut GroundLink>) -> bool {
    link.is_some_and(|link| link.connect(GroundSource::<R> { rows, wait, ground }))
}

/// For an `Option<Tilemap>` that has been set.
#[system(optional, stage = First)]
fn offer_maps<R: Schema>(_: &Tilemap, #[extra] link: Option<&mut GroundLink>, _cx: Context<R>) {
    connect::<R>(link);
}

#[system(optional)]
fn offer_new_map<R: Schema>(
    #[event] _: &Added,
    _: &Tilemap,
    #[extra] link: Option<&mut GroundLink>,
    _cx: Context<R>,
) {
    connect::<R>(link);
}

#[cfg(feature = "scene")]
#[system(optional)]
fn offer_restored_map<R: Schema>(
    #[event] _: &mangle_core::Restored,
    _: &Tilemap,
    #[extra] link: Option<&mut GroundLink>,
    mut cx: Context<R>,
) {
    if connect::<R>(link) {
        cx.post(mangle_transform::ground::GroundConnected);
    }
}

fn rows<R: Schema>(world: &World<'_, R>) -> Vec<(AnyHandle, bool)> {
    let rows = world.iter::<Shown>().filter(|it| it.tilemap.collides != Some(false));
    rows.map(|it| (it.row, it.tilemap.collides.is_some())).collect()
}

fn wait<R: Schema>(world: &mut World<'_, R>, row: AnyHandle) {
    if world.peek::<Shown>(row).is_some_and(|it| it.tilemap.lacks_file())
        && let Some(assets) = world.extra_of::<Assets>().cloned()
        && let Some(it) = world.find::<Loading>(row)
    {
        it.tilemap.wait(&assets);
    }
}

fn ground<R: Schema>(world: &World<'_, R>, row: AnyHandle) -> Option<Arc<Ground>> {
    let tilemap = world.peek::<Shown>(row)?.tilemap;
    let file = std::fmt::from_fn(|formatter| match tilemap.asset() {
        Some(asset) => write!(formatter, "`{asset}`"),
        None => formatter.write_str("a map"),
    });
    tilemap.ground.of(tilemap.shared_map()?, &file)
}
