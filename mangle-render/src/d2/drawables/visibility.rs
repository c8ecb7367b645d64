//! Passes `Hidden` and `OnScreen` down from rows to their descendants, and cuts what is on the
//! screen loose from what is above it.

use mangle_core::prelude::*;
use mangle_transform::{PlacedRows, Placement2d, Transform2d, follow_owner_2d, ignore_parent};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Hidden, OnScreen};
use crate::canvas::Canvas;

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
    /// The rows that were searched for the topmost gift. This and the next two are scratch space.
    climbed: FxHashSet<AnyHandle>,
    /// A depth-first stack of parents, each with what it inherits.
    waiting: Vec<(AnyHandle, Inherited)>,
    /// The parents that have an `OnScreen` of their own, each after its ancestors.
    on_screen: Vec<AnyHandle>,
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

/// What a row itself passes on, if anything.
fn gift_of<R: Schema>(world: &World<R>, row: AnyHandle) -> Option<Inherited> {
    let marks = world.peek::<Marks>(row)?;
    let (is_hidden, on_screen) = (marks.hidden.is_some(), marks.on_screen.copied());
    (is_hidden || on_screen.is_some()).then_some(Inherited { is_hidden, on_screen })
}

impl Heirs {
    /// Visits each row at most twice, however deeply the rows that pass something on are nested.
    fn find<R: Schema>(&mut self, world: &World<R>) {
        self.rows.clear();
        self.climbed.clear();
        for row in world.parents().filter(|&row| gift_of(world, row).is_some()) {
            if self.rows.contains_key(&row) {
                continue;
            }
            // Any gift above a row that was climbed earlier has been passed down already.
            let line = std::iter::once(row).chain(world.ancestors(row));
            let line = line.take_while(|&row| self.climbed.insert(row));
            if let Some(top) = line.filter(|&row| gift_of(world, row).is_some()).last() {
                self.pass_down_from(world, top);
            }
        }
    }

    fn pass_down_from<R: Schema>(&mut self, world: &World<R>, top: AnyHandle) {
        self.waiting.push((top, Inherited::default()));
        while let Some((parent, mut inherited)) = self.waiting.pop() {
            if let Some(gift) = gift_of(world, parent) {
                inherited.is_hidden |= gift.is_hidden;
                inherited.on_screen = gift.on_screen.or(inherited.on_screen);
                self.on_screen.extend(gift.on_screen.map(|_| parent));
            }
            for child in world.children(parent) {
                self.rows.insert(child, inherited);
                self.waiting.extend(world.children(child).next().map(|_| (child, inherited)));
            }
        }
    }
}

#[system(stage = Render)]
pub(crate) fn pass_down<R: Schema>(mut world: World<R>) {
    let mut found = std::mem::take(heirs(&mut world));
    found.find(&world);
    found.have_moved = false;
    // Deepest first, so that no row is placed twice.
    while let Some(row) = found.on_screen.pop() {
        found.have_moved |= ignore_parent::<Transform2d, _>(&mut world, row);
    }
    found.matter = !found.rows.is_empty()
        || world.extra_of().is_some_and(|it| !PlacedRows::<Transform2d>::is_empty(it));
    *heirs(&mut world) = found;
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
