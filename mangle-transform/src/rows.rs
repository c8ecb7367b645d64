//! Places rows inside their ancestors. Only those below a row with a transform are visited.

use mangle_core::prelude::*;

use crate::{PlacedRows, Placement2d, Transform2d};

/// The entries are named, so that they pick the same of two transforms as the systems do.
#[derive(Signature)]
pub(crate) struct Own<'a> {
    pub(crate) transform: &'a Transform2d,
}

#[derive(Signature)]
pub(crate) struct OwnMut<'a> {
    pub(crate) transform: &'a mut Transform2d,
}

/// Tells each child row where its ancestors are now. A game lists it, and then
/// [`follow_owner`](crate::follow_owner) for the children's parts, between an `Update` system that
/// moves parents and one that needs their children's places in the world.
#[system]
pub fn follow_parents<R: Schema>(world: World<R>) {
    follow_rows(world, false);
}

#[system]
pub(crate) fn follow_and_confirm<R: Schema>(world: World<R>) {
    follow_rows(world, true);
}

fn follow_rows<R: Schema>(mut world: World<R>, confirms: bool) {
    PlacedRows::lend(&mut world, |world, placed| {
        placed.doubt_all();
        let has_transform = |row| world.peek::<Own>(row).is_some();
        let tops = world.parents().filter(|&row| has_transform(row));
        let tops = tops.filter(|&row| !world.ancestors(row).any(has_transform));
        placed.waiting.extend(tops.map(|row| (row, None)));
        while let Some((row, above)) = placed.waiting.pop() {
            place_family(world, row, above, confirms, placed);
            if above.is_some() {
                placed.insert(row);
            }
        }
        placed.release(|row| set_free(world, row));
    });
}

#[system(stage = Render)]
pub(crate) fn release_copies<R: Schema>(mut world: World<R>) {
    PlacedRows::lend(&mut world, |world, placed| placed.release(|row| set_free(world, row)));
}

/// Places a row and its descendants as if it had no parent, until the plugin looks again. If that
/// moves any, it returns `true`, and their parts need [`follow_owner`](crate::follow_owner).
///
/// This is for plugins that place rows by a rule of their own, as drawing does on the screen.
pub fn ignore_parent<R: Schema>(world: &mut World<R>, row: AnyHandle) -> bool {
    PlacedRows::lend(world, |world, placed| {
        let is_placed = placed.contains(row);
        placed.waiting.extend(is_placed.then_some((row, None)));
        while let Some((row, above)) = placed.waiting.pop() {
            place_family(world, row, above, false, placed);
        }
        is_placed
    })
}

fn set_free<R: Schema>(world: &mut World<R>, row: AnyHandle) {
    place_row(world, row, None, false);
}

/// Places a row, and makes its children wait. With no recursion, any depth works.
fn place_family<R: Schema>(
    world: &mut World<R>,
    row: AnyHandle,
    above: Option<Placement2d>,
    confirms: bool,
    placed: &mut PlacedRows,
) {
    let mut children = world.children(row).peekable();
    let own = place_row(world, row, above, confirms);
    if children.peek().is_some() {
        let here = own.map(|own| own.world()).or(above);
        placed.waiting.extend(children.map(|child| (child, here)));
    }
}

/// Puts the row's own transform inside `above`, or else the world, and returns it.
#[inline(always)]
fn place_row<R: Schema>(
    world: &mut World<R>,
    row: AnyHandle,
    above: Option<Placement2d>,
    confirms: bool,
) -> Option<Transform2d> {
    let place = |transform: &mut Transform2d| {
        transform.follow(above);
        transform.is_confirmed = confirms && above.is_some();
    };
    if let Some(own) = world.find::<OwnMut>(row) {
        place(own.transform);
        return Some(*own.transform);
    }
    // Its outermost parts stand in. The others are put right when parts follow their owners.
    world.each_in::<OwnMut>(row, |part| place(part.transform));
    None
}
