//! Tells each child where its parent is, and then each part where its owner is.

use mangle_core::prelude::*;

#[cfg(feature = "3d")]
use crate::Transform3d;
#[cfg(feature = "scene")]
use crate::anchors::{keep_place, note_anchors};
use crate::relink::{place_new_parts, place_relinked_parts, place_relinked_rows};
use crate::rows::{follow_and_confirm, follow_parents, release_copies};
use crate::{PlacedRows, Transform, Transform2d};

/// A schema can't be generic.
macro_rules! plugin {
    ($plugin:ident, $transform:ident, $follow_parents:ident, $follow_owner:ident) => {
        #[doc = concat!("Keeps [`", stringify!($transform), "::world`] right for owned parts, and")]
        /// for rows that have a parent.
        ///
        /// New rows, and rows whose ancestors have changed, are placed before the next stage. To
        /// follow what has moved, it looks before each fixed step, before the game's `Update`
        /// systems, and before its `Render` systems. To look again in between, list
        #[doc = concat!("[`", stringify!($follow_parents), "`] and then")]
        #[doc = concat!("[`", stringify!($follow_owner), "`].")]
        // A copy of a part's or a child's transform still remembers an owner. Only `Update` can
        // afford to look at every row for those. `Render` finds the copies that have parts, and
        // drawing asks `PlacedRows::world` about the rest.
        #[derive(Schema)]
        #[mangle(extra(PlacedRows<$transform>))]
        #[mangle(systems(place_rows_for_step::<$transform>, place_parts_for_step::<$transform>))]
        #[mangle(systems(follow_and_confirm::<$transform>, follow_or_forget::<$transform>))]
        #[mangle(systems(place_rows::<$transform>, place_parts::<$transform>))]
        #[mangle(systems(when(found_copies::<$transform> => release_copies::<$transform>)))]
        #[mangle(systems(when(found_copies::<$transform> => place_parts_again::<$transform>)))]
        #[mangle(systems(place_new_parts::<$transform>))]
        #[mangle(systems(place_relinked_rows::<$transform>, place_relinked_parts::<$transform>))]
        #[cfg_attr(feature = "scene", mangle(systems(note_anchors::<$transform>)))]
        #[cfg_attr(feature = "scene", mangle(systems(keep_place::<$transform>)))]
        pub struct $plugin;

        /// Tells each child row where its ancestors are now. A game lists it between an `Update`
        /// system that moves parents and one that needs their children's places in the world.
        #[doc = concat!("For the children's parts, [`", stringify!($follow_owner), "`] goes next.")]
        #[system]
        pub fn $follow_parents<R: Schema>(world: World<R>) {
            follow_parents::<$transform, R>(world);
        }

        /// Tells each part where its owner is now. A game lists it between an `Update` system that
        /// moves owners and one that needs their parts' places in the world.
        #[system(optional)]
        pub fn $follow_owner(transform: &mut $transform, #[owner] owner: &$transform) {
            transform.set_owner(owner.world());
        }
    };
}

plugin!(Transform2dPlugin, Transform2d, follow_parents_2d, follow_owner_2d);
#[cfg(feature = "3d")]
plugin!(Transform3dPlugin, Transform3d, follow_parents_3d, follow_owner_3d);

/// In `Update` it can share blocks of rows with the game's first systems, and so costs no trip to
/// memory of its own. That is why it takes no handle, and needs children to be confirmed.
#[system(optional, while_paused)]
fn follow_or_forget<T: Transform>(transform: &mut T, #[owner] owner: Option<&T>) {
    match owner {
        Some(owner) => {
            transform.set_owner(owner.world());
            transform.link_mut().is_confirmed = false;
        }
        None if transform.link().is_part => {
            let link = transform.link_mut();
            link.is_part = std::mem::take(&mut link.is_confirmed);
        }
        None => {}
    }
}

fn found_copies<T: Transform>(placed: &PlacedRows<T>) -> bool {
    placed.found_copies()
}

#[system(stage = PreFixedUpdate)]
fn place_rows_for_step<T: Transform, R: Schema>(world: World<R>) {
    follow_parents::<T, R>(world);
}

#[system(optional, stage = PreFixedUpdate)]
fn place_parts_for_step<T: Transform>(transform: &mut T, #[owner] owner: &T) {
    transform.set_owner(owner.world());
}

#[system(stage = Render)]
fn place_rows<T: Transform, R: Schema>(world: World<R>) {
    follow_parents::<T, R>(world);
}

#[system(optional, stage = Render)]
fn place_parts<T: Transform>(
    transform: &mut T,
    #[owner] owner: &T,
    row: AnyHandle,
    #[extra] placed: &mut PlacedRows<T>,
) {
    placed.check_owner(owner, row);
    transform.set_owner(owner.world());
}

#[system(optional, stage = Render)]
fn place_parts_again<T: Transform>(transform: &mut T, #[owner] owner: &T) {
    transform.set_owner(owner.world());
}
