//! Passes `Hidden` and `OnScreen` down from rows to their descendants, and cuts what is on the
//! screen loose from what is above it.

use mangle_core::prelude::*;
use mangle_transform::{PlacedRows, Placement2d, Transform2d, follow_owner_2d, ignore_parent};
use rustc_hash::FxHashMap;

use crate::{Canvas, Hidden, OnScreen};

/// What a row has from its ancestors, or passes on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Inherited {
    pub(crate) is_hidden: bool,
    pub(crate) on_screen: Option<OnScreen>,
}

/// The rows that inherit anything in this frame.
#[derive(Default)]
pub(crate) struct Heirs {
    rows: FxHashMap<AnyHandle, Inherited>,
    /// The rows that pass something on, each after its number of ancestors. Kept for its memory.
    givers: Vec<(usize, AnyHandle, Inherited)>,
    /// Whether any left a parent in the world for the screen, so that their parts must follow.
    have_moved: bool,
    /// Whether any row is an heir, or is placed inside another.
    matter: bool,
}

impl Heirs {
    #[inline]
    pub(crate) fn get(&self, row: AnyHandle) -> Inherited {
        self.rows.get(&row).copied().unwrap_or_default()
    }
}

#[derive(Signature)]
struct Marks<'a> {
    hidden: Option<&'a Hidden>,
    on_screen: Option<&'a OnScreen>,
}

fn heirs<'a, R: Schema>(world: &'a mut World<R>) -> &'a mut Heirs {
    &mut world.extra_of_mut::<Canvas>().expect("the plugin lists it").heirs
}

#[system(stage = Render)]
pub(crate) fn pass_down<R: Schema>(mut world: World<R>) {
    let Heirs { mut rows, mut givers, .. } = std::mem::take(heirs(&mut world));
    rows.clear();
    givers.extend(world.parents().filter_map(|row| {
        let (hidden, on_screen) = world.peek::<Marks>(row).map(|it| (it.hidden, it.on_screen))?;
        let gift = Inherited { is_hidden: hidden.is_some(), on_screen: on_screen.copied() };
        (gift.is_hidden || on_screen.is_some()).then(|| (world.ancestors(row).count(), row, gift))
    }));
    // From the top down, so that the nearest `OnScreen` has the last word.
    givers.sort_unstable_by_key(|&(ancestors, ..)| ancestors);
    let mut have_moved = false;
    for (_, row, gift) in givers.drain(..) {
        have_moved |= gift.on_screen.is_some() && ignore_parent::<Transform2d, _>(&mut world, row);
        for heir in world.descendants(row) {
            let inherited = rows.entry(heir).or_default();
            inherited.is_hidden |= gift.is_hidden;
            inherited.on_screen = gift.on_screen.or(inherited.on_screen);
        }
    }
    let matter = !rows.is_empty()
        || world.extra_of().is_some_and(|it| !PlacedRows::<Transform2d>::is_empty(it));
    *heirs(&mut world) = Heirs { rows, givers, have_moved, matter };
}

pub(crate) fn sprites_need_care(canvas: &Canvas) -> bool {
    canvas.heirs.matter || canvas.picking.is_on
}

pub(crate) fn sprites_are_plain(canvas: &Canvas) -> bool {
    !sprites_need_care(canvas)
}

pub(crate) fn heirs_have_moved(canvas: &Canvas) -> bool {
    canvas.heirs.have_moved
}

#[system(optional, stage = Render)]
pub(crate) fn follow_heirs(transform: &mut Transform2d, #[owner] owner: &Transform2d) {
    follow_owner_2d(transform, owner);
}

#[system(optional, stage = Render)]
pub(crate) fn cut_loose(transform: &mut Transform2d, _on_screen: &OnScreen) {
    if transform.owner() != Placement2d::IDENTITY {
        transform.set_owner(Placement2d::IDENTITY);
    }
}

/// Places the parts of what was cut loose again.
#[system(optional, stage = Render)]
pub(crate) fn follow_on_screen(
    transform: &mut Transform2d,
    _: Without<OnScreen>,
    #[owner] owner: Option<&Transform2d>,
    #[owner] _owner_on_screen: &OnScreen,
) {
    transform.set_owner(owner.map_or(Placement2d::IDENTITY, Transform2d::world));
}
