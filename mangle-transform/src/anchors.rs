//! Keeps a saved row in its place when a load finds its transient parent gone.

use mangle_core::prelude::*;
use mangle_core::{Reparented, Saving};

use crate::frames::{Frames, Keep, Origin, Rows};
use crate::{PlacedRows, Transform};

/// The owner that a child remembers is as old as the last look, and its parent may have moved
/// since. Updating that here would let a save change the game, so the place is noted beside it.
#[system]
pub(crate) fn note_anchors<T: Transform, R: Schema>(#[event] _: &Saving, mut world: World<R>) {
    let mut anchors = Vec::new();
    Frames::<T>::with(&world, |frames| {
        for parent in world.parents().filter(|&row| world.is_transient(row)) {
            let mut saved =
                world.children(parent).filter(|&row| !world.is_transient(row)).peekable();
            if saved.peek().is_some()
                && let Some(above) = frames.below(&world, Some(parent)).above
            {
                anchors.extend(saved.map(|child| (child, above)));
            }
        }
    });
    PlacedRows::<T>::lend(&mut world, |_, placed| placed.set_anchors(anchors));
}

/// The `Relinked` that follows rewrites the transforms.
#[system]
pub(crate) fn keep_place<T: Transform, R: Schema>(
    #[event] _: &Reparented,
    mut world: World<R>,
    cx: Context<R>,
) {
    let row = cx.handle();
    PlacedRows::<T>::lend(&mut world, |world, placed| {
        let anchor = placed.anchor(row);
        let from = anchor.map_or(Origin::Remembered, |it| Origin::Known(Some(it)));
        let frames = placed.frames.get_mut();
        // Starting from the saved fields again, a parent that is back in its place changes no bit.
        if let (Some(&[saved, rewritten]), Some(own)) =
            (frames.rewritten.get(row), world.own_mut::<T>(row))
            && (own.local(), own.world()) == (rewritten.local(), rewritten.world())
        {
            *own = saved;
        }
        if world.contains(row) && frames.keeps.get(row).is_none() {
            frames.keeps.insert(row, Keep { from, to: None });
        }
        // If the row's `world()` stays the same, its parts and descendants keep their saved owners.
        // Newer ones would make the loaded game differ from the saved one until the next look.
        let stays =
            world.own::<T>(row).is_some_and(|own| anchor.is_none_or(|it| own.owner() == it));
        if stays && frames.unmoved.get(row).is_none() {
            for row in [row].into_iter().chain(world.descendants(row)) {
                if !world.is_transient(row) {
                    frames.unmoved.insert(row, world.parent(row));
                }
            }
        }
    });
}

pub(crate) fn note_rewrite<T: Transform>(
    placed: &mut PlacedRows<T>,
    row: AnyHandle,
    [mut saved, rewritten]: [T; 2],
) {
    if let Some(anchor) = placed.anchor(row) {
        saved.set_owner(anchor);
        placed.frames.get_mut().rewritten.insert(row, [saved, rewritten]);
    }
}
