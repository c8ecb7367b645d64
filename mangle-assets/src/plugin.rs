//! The store as a part of a game.

use mangle_core::prelude::*;

use crate::Assets;

/// Gives a game its [`Assets`]. In the `First` stage it takes in the loads that have ended, and
/// posts an [`AssetEvent`](crate::AssetEvent) for each. With the `scene` feature it also serves
/// each `SceneInstance`.
///
/// ```
/// # use mangle_assets::*;
/// # use mangle_core::prelude::*;
/// #[derive(Schema)]
/// #[mangle(plugins(AssetPlugin))]
/// struct Game;
///
/// let registry = Registry::<Game>::default();
/// registry.extra_of::<Assets>().unwrap().set_source(Source::folder("data"));
/// ```
#[derive(Schema)]
#[mangle(extra(Assets), systems(update_assets))]
#[cfg_attr(feature = "scene", mangle(plugins(crate::scene::ScenePlugin)))]
pub struct AssetPlugin;

#[system(stage = First)]
fn update_assets(#[extra] assets: &Assets, mut cx: Context<AssetPlugin>) {
    for event in assets.update() {
        cx.post(event);
    }
}
