//! Tells each child where its parent is, and then each part where its owner is.

use mangle_core::prelude::*;

use crate::rows::{follow_and_confirm, follow_parents, release_copies};
use crate::{PlacedRows, Transform2d};

/// Keeps [`Transform2d::world`] right for owned parts, and for rows that have a parent.
///
/// It looks before each fixed step, before the game's `Update` systems, and before its `Render`
/// systems. To look again in between, list [`follow_parents`] and then [`follow_owner`].
// A copy of a part's or a child's transform still remembers an owner. Only `Update` can afford to
// look at every row for those. `Render` finds the copies that have parts, and drawing asks
// `PlacedRows::world` about the rest.
#[derive(Schema)]
#[mangle(extra(PlacedRows))]
#[mangle(systems(place_rows_for_step, place_parts_for_step))]
#[mangle(systems(follow_and_confirm, follow_or_forget))]
#[mangle(systems(place_rows, place_parts, when(found_copies => release_copies, place_parts_again)))]
pub struct TransformPlugin;

/// Tells each part where its owner is now. A game lists it between an `Update` system that moves
/// owners and one that needs their parts' places in the world.
#[system(optional)]
pub fn follow_owner(transform: &mut Transform2d, #[owner] owner: &Transform2d) {
    transform.set_owner(owner.world());
}

/// In `Update` it can share blocks of rows with the game's first systems, and so costs no trip to
/// memory of its own. That is why it takes no handle, and needs children to be confirmed.
#[system(optional)]
fn follow_or_forget(transform: &mut Transform2d, #[owner] owner: Option<&Transform2d>) {
    match owner {
        Some(owner) => {
            follow_owner(transform, owner);
            transform.is_confirmed = false;
        }
        None if transform.is_part => {
            transform.is_part = std::mem::take(&mut transform.is_confirmed)
        }
        None => {}
    }
}

fn found_copies(placed: &PlacedRows) -> bool {
    placed.found_copies()
}

#[system(stage = PreFixedUpdate)]
fn place_rows_for_step<R: Schema>(world: World<R>) {
    follow_parents(world);
}

#[system(optional, stage = PreFixedUpdate)]
fn place_parts_for_step(transform: &mut Transform2d, #[owner] owner: &Transform2d) {
    follow_owner(transform, owner);
}

#[system(stage = Render)]
fn place_rows<R: Schema>(world: World<R>) {
    follow_parents(world);
}

#[system(optional, stage = Render)]
fn place_parts(
    transform: &mut Transform2d,
    #[owner] owner: &Transform2d,
    row: AnyHandle,
    #[extra] placed: &mut PlacedRows,
) {
    placed.check_owner(owner, row);
    follow_owner(transform, owner);
}

#[system(optional, stage = Render)]
fn place_parts_again(transform: &mut Transform2d, #[owner] owner: &Transform2d) {
    follow_owner(transform, owner);
}
