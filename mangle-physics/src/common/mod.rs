//! All that is the same in 2D and 3D. It is compiled once for each, beside its `dimension`.
//!
//! Rows are the truth. The simulation keeps a record of what it last saw in each, and before a
//! step gives rapier only what differs. rapier is always told in a `RowOrder`, never in the order of a
//! walk or of handles.

pub(super) mod body;
pub(super) mod character;
pub(super) mod collider;
pub(super) mod collision;
pub(super) mod geometry;
pub(super) mod joint;
pub(super) mod outlines;
pub(super) mod physics;
pub(super) mod plugin;
pub(super) mod queries;

mod casts;
mod compare;
mod controller;
mod fields;
mod hooks;
mod interpolation;
mod motors;
mod neighbours;
mod parts;
mod pieces;
mod place;
mod record;
mod resume;
mod row_outlines;
mod rows;
#[cfg(feature = "scene")]
mod save;
mod seams;
mod separation;
mod settings;
mod simulation;
mod sync_bodies;
mod sync_colliders;
mod sync_joints;
mod touches;
mod unsaved;
mod write_back;

either_item! {
    mod ground;
    #[path = "no_ground.rs"]
    mod ground;
}
// rustfmt doesn't look into macros.
#[cfg(false)]
mod ground;
#[cfg(false)]
mod no_ground;

use super::dimension;
