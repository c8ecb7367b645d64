pub(super) mod game;

mod bodies;
mod casts;
mod characters;
mod collisions;
mod continuity;
mod crowds;
mod drawing;
mod errors;
mod families;
mod fields;
mod joints;
mod model;
mod motors;
mod one_way;
mod queries;
mod sandbox;
mod saves;
mod seams;
mod sizeless;
mod springs;
mod transient;

/// What every test needs.
mod all {
    pub(super) use mangle_physics::{BodyKind, CollisionPhase, Motor, QueryFilter};

    pub(super) use super::super::*;
}
