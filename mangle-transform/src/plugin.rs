//! Tells each part where its owner is.

use mangle_core::prelude::*;

use crate::Transform2d;

/// Keeps [`Transform2d::world`] right for owned parts.
///
/// It looks at the owners before each fixed step, before the game's `Update` systems, and before
/// its `Render` systems. To look again in between, list [`follow_owner`].
#[derive(Schema)]
#[mangle(systems(follow_before_step, follow_owner, follow_before_render))]
pub struct TransformPlugin;

/// Tells each part where its owner is now. A game lists it between an `Update` system that moves
/// owners and one that needs their parts' places in the world.
#[system(optional)]
pub fn follow_owner(transform: &mut Transform2d, #[owner] owner: &Transform2d) {
    (transform.is_part, transform.owner) = (true, owner.world());
}

#[system(optional, stage = PreFixedUpdate)]
fn follow_before_step(transform: &mut Transform2d, #[owner] owner: &Transform2d) {
    follow_owner(transform, owner);
}

/// This one visits rows too, since a row may have been given a copy of a part's transform.
#[system(optional, stage = Render)]
fn follow_before_render(transform: &mut Transform2d, #[owner] owner: Option<&Transform2d>) {
    match owner {
        Some(owner) => follow_owner(transform, owner),
        // Most rows are only read, which halves the memory traffic.
        None if transform.is_part => transform.is_part = false,
        None => {}
    }
}
