//! Maps of tiles.

use mangle_core::prelude::*;

#[derive(Schema)]
#[mangle(plugins(crate::plugin::CanvasPlugin))]
pub(crate) struct TilemapPlugin;
