//! Keeps a saved row in its place when a load finds its transient parent gone.

use mangle_core::prelude::*;
use mangle_core::{Reparented, Saving};

use crate::frames::{Frames, Keep, Origin};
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
    #[extra] placed: &mut PlacedRows<T>,
    cx: Context<R>,
) {
    let row = cx.handle();
    let from = placed.anchor(row).map_or(Origin::Remembered, |above| Origin::Known(Some(above)));
    let keeps = &mut placed.frames.get_mut().keeps;
    if row != AnyHandle::default() && keeps.get(row).is_none() {
        keeps.insert(row, Keep { from, to: None });
    }
}
