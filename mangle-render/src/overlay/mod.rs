//! The figures that F3 shows.

use mangle_core::prelude::*;

#[derive(Schema)]
#[mangle(plugins(crate::plugin::CanvasPlugin))]
pub(crate) struct OverlayPlugin;
