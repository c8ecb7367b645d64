//! Keeps the files that scripts name among the game's assets.

use mangle_assets::Assets;
use mangle_core::prelude::*;

use crate::{Script, ScriptPlugin};

/// A script can put any path in any field that holds an asset. A game that has the plugin only for
/// its console is left as it is.
#[system(stage = PreInit)]
pub(crate) fn confine_assets(world: World<ScriptPlugin>) {
    if world.extra().limits().confines_assets
        && world.row_counts().any(|(shape, _)| Script::is_in(shape))
        && let Some(assets) = world.extra_of::<Assets>()
    {
        assets.set_confined(true);
    }
}
