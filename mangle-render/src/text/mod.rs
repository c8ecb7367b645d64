//! Text.

use mangle_core::prelude::*;

#[derive(Schema)]
#[mangle(plugins(crate::plugin::CanvasPlugin))]
pub(crate) struct TextPlugin;

#[derive(Default)]
pub(crate) struct Glyphs;
