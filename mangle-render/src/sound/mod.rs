//! Effects and music.

use mangle_core::prelude::*;

#[derive(Schema)]
pub(crate) struct SoundPlugin;
