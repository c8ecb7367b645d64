//! Particles in 2D and 3D.
//!
//! No particle is stored. An emitter records when and where runs of particles were born
//! (`progress`), and drawing derives each particle from its number and its age (`flight`). Only
//! optional systems reach this code, so a game with no emitter links none of it.

mod draw_2d;
#[cfg(feature = "3d")]
mod draw_3d;
mod emitter;
mod flight;
mod group;
mod lanes;
mod progress;
mod random;
mod schedule;
mod settings;
mod space;
mod systems;
mod wide;

use mangle_core::prelude::*;

use self::emitter::Emitter2d;
use crate::d2::SpritePlugin;
use crate::d2::drawables::{draw_each, warn_unplaced};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/particles.md")]
struct Manual;

/// The items that both the crate root and its prelude export.
pub(crate) mod prelude {
    #[cfg(feature = "3d")]
    pub use super::emitter::Emitter3d;
    pub use super::emitter::{Emitter, Emitter2d};
    pub use super::settings::{Between, Burst, SpawnShape, Trail};
    pub use super::systems::EmitterFinished;
}

#[derive(Schema)]
#[mangle(plugins(SpritePlugin))]
#[mangle(systems(systems::emit_2d, draw_each::<Emitter2d>, warn_unplaced::<Emitter2d>))]
pub(crate) struct Particles2dPlugin;

#[cfg(feature = "3d")]
#[derive(Schema)]
#[mangle(plugins(crate::d3::Draw3dPlugin))]
#[mangle(systems(
    systems::emit_3d,
    crate::d3::draw::draw_each_3d::<emitter::Emitter3d>,
    crate::d3::draw::warn_unplaced_3d::<emitter::Emitter3d>
))]
pub(crate) struct Particles3dPlugin;
