//! Tells each part where its owner is.

use mangle_core::prelude::*;

use crate::Transform2d;

/// Keeps [`Transform2d::world`] right for owned parts.
///
/// It looks at the owners before each fixed step, before the game's `Update` systems, and before
/// its `Render` systems. To look again in between, list [`follow_owner`].
#[derive(Schema)]
#[mangle(systems(follow_before_step, forget_owner, follow_owner, follow_before_render))]
pub struct TransformPlugin;

/// Tells each part where its owner is now. A game lists it between an `Update` system that moves
/// owners and one that needs their parts' places in the world.
#[system(optional)]
pub fn follow_owner(transform: &mut Transform2d, #[owner] owner: &Transform2d) {
    transform.set_owner(owner.world());
}

#[system(optional, stage = PreFixedUpdate)]
fn follow_before_step(transform: &mut Transform2d, #[owner] owner: &Transform2d) {
    follow_owner(transform, owner);
}

#[system(optional, stage = Render)]
fn follow_before_render(transform: &mut Transform2d, #[owner] owner: &Transform2d) {
    follow_owner(transform, owner);
}

/// For a copy of a part's transform that now has no owner. In `Update` it can share blocks of rows
/// with the game's first systems, and so costs no trip to memory of its own.
#[system(optional)]
fn forget_owner(transform: &mut Transform2d, #[owner] owner: Option<&Transform2d>) {
    if owner.is_none() && transform.is_part {
        transform.is_part = false;
    }
}
