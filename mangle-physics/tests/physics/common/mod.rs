pub(super) mod game;

mod bodies;
mod collisions;
mod drawing;
mod errors;
mod families;
mod joints;
mod model;
mod queries;
mod saves;

/// What every test needs.
mod all {
    pub(super) use mangle_physics::{BodyKind, CollisionPhase, QueryFilter};

    pub(super) use super::super::*;
}
