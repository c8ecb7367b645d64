//! Places rows inside their ancestors. Only those below a row with a transform are visited.

use mangle_core::prelude::*;

use crate::frames::SHALLOW;
use crate::row_map::RowMap;
use crate::transform::follow;
use crate::{PlacedRows, Transform};

/// The entries are named, so that they pick the same of two transforms as the systems do.
#[derive(Signature)]
pub(crate) struct Own<'a, T: Transform> {
    pub(crate) transform: &'a T,
}

#[derive(Signature)]
pub(crate) struct OwnMut<'a, T: Transform> {
    pub(crate) transform: &'a mut T,
}

pub(crate) fn follow_parents<T: Transform, R: Schema>(world: World<R>) {
    follow_rows::<T, R>(world, false);
}

#[system(while_paused)]
pub(crate) fn follow_and_confirm<T: Transform, R: Schema>(world: World<R>) {
    follow_rows::<T, R>(world, true);
}

fn follow_rows<T: Transform, R: Schema>(mut world: World<R>, confirms: bool) {
    if world.parents().next().is_none()
        && world.extra_of_mut().is_some_and(PlacedRows::<T>::skip_look)
    {
        return;
    }
    PlacedRows::<T>::lend(&mut world, |world, placed| {
        placed.doubt_all();
        placed.frames.get_mut().loose.clear();
        let has_transform = |row| world.peek::<Own<T>>(row).is_some();
        let tops = world.parents().filter(|&row| has_transform(row));
        let is_covered = &mut placed.frames.get_mut().is_covered;
        let tops = tops.filter(|&row| {
            world.parent(row).is_none() || !any_ancestor(world, row, has_transform, is_covered)
        });
        placed.waiting.extend(tops.map(|row| (row, None)));
        is_covered.clear();
        while let Some((row, above)) = placed.waiting.pop() {
            place_family(world, row, above, confirms, placed);
            if above.is_some() {
                placed.insert(row);
            }
        }
        placed.release(|row| set_free::<T, R>(world, row));
    });
}

/// Remembers the answer for a long line of ancestors that fail the test, so that none is walked twice.
fn any_ancestor<R: Schema>(
    world: &World<R>,
    row: AnyHandle,
    test: impl Fn(AnyHandle) -> bool,
    answers: &mut RowMap<bool>,
) -> bool {
    let mut passed = 0;
    let answer = world.ancestors(row).find_map(|ancestor| {
        let answer = if test(ancestor) { Some(true) } else { answers.get(ancestor).copied() };
        passed += usize::from(answer.is_none());
        answer
    });
    let answer = answer.unwrap_or(false);
    if passed > SHALLOW {
        world.ancestors(row).take(passed).for_each(|it| _ = answers.insert(it, answer));
    }
    answer
}

#[system(stage = Render)]
pub(crate) fn release_copies<T: Transform, R: Schema>(mut world: World<R>) {
    PlacedRows::<T>::lend(&mut world, |world, placed| {
        placed.release(|row| set_free::<T, R>(world, row))
    });
}

/// Places a row and its descendants as if it had no parent, until the plugin looks again. If that
/// moves any, it returns `true`, and their parts need to follow their owners again.
///
/// This is for plugins that place rows by a rule of their own, as drawing does on the screen. A
/// descendant that already ignores its parent is passed over with its own descendants, so calls for
/// nested rows take linear time if the deepest come first.
pub fn ignore_parent<T: Transform, R: Schema>(world: &mut World<R>, row: AnyHandle) -> bool {
    PlacedRows::<T>::lend(world, |world, placed| {
        if !placed.contains(row) {
            return false;
        }
        place_family::<T, R>(world, row, None, false, placed);
        while let Some((row, above)) = placed.waiting.pop() {
            if placed.frames.get_mut().loose.get(row).is_none() {
                place_family(world, row, above, false, placed);
            }
        }
        placed.frames.get_mut().loose.insert(row, ());
        true
    })
}

fn set_free<T: Transform, R: Schema>(world: &mut World<R>, row: AnyHandle) {
    place_row::<T, R>(world, row, None, false);
}

/// Places a row, and makes its children wait. With no recursion, any depth works.
fn place_family<T: Transform, R: Schema>(
    world: &mut World<R>,
    row: AnyHandle,
    above: Option<T::Placement>,
    confirms: bool,
    placed: &mut PlacedRows<T>,
) {
    let mut children = world.children(row).peekable();
    let own = place_row::<T, R>(world, row, above, confirms);
    if children.peek().is_some() {
        let here = own.map(|own| own.world()).or(above);
        placed.waiting.extend(children.map(|child| (child, here)));
    }
}

/// Puts the row's own transform inside `above`, or else the world, and returns it.
#[inline(always)]
fn place_row<T: Transform, R: Schema>(
    world: &mut World<R>,
    row: AnyHandle,
    above: Option<T::Placement>,
    confirms: bool,
) -> Option<T> {
    let place = |transform: &mut T| {
        follow(transform, above);
        transform.link_mut().is_confirmed = confirms && above.is_some();
    };
    if let Some(own) = world.find::<OwnMut<T>>(row) {
        place(own.transform);
        return Some(*own.transform);
    }
    // Its outermost parts stand in. The others are put right when parts follow their owners.
    world.each_in::<OwnMut<T>>(row, |part| place(part.transform));
    None
}
