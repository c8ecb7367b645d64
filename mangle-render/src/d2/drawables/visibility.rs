//! Propagates markers such as `Hidden` and `OnScreen` from rows to their descendants, and detaches
//! the transforms of `OnScreen` structs from their owners and parents.

use mangle_core::prelude::*;
use mangle_transform::{Placement2d, Transform2d, follow_owner_2d, ignore_parent};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{ClipRect, Flash, Hidden, Layers, OnScreen};
use crate::canvas::Canvas;
use crate::d2::lights::Unlit;

/// The markers that a row inherits from its ancestors, or passes to its children.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Inherited {
    pub(crate) is_hidden: bool,
    pub(crate) is_unlit: bool,
    pub(crate) on_screen: Option<OnScreen>,
    /// From `Flash::pack`.
    pub(crate) flash: Option<u32>,
    pub(crate) layers: Option<Layers>,
    /// The nearest row that has a `ClipRect`, which is placed later in the frame.
    clip_row: Option<AnyHandle>,
}

/// The markers that each row inherits in this frame.
#[derive(Default)]
pub(crate) struct InheritedVisibility {
    rows: FxHashMap<AnyHandle, Inherited>,
    clips: FxHashMap<AnyHandle, ClipRect>,
    /// A bit for each of `rows`, in a list for each type of row. It spares other rows the hashing.
    bits: Vec<Vec<u64>>,
    /// Rows already visited in the search for the topmost marked ancestor. This field and the next
    /// two are scratch space.
    searched: FxHashSet<AnyHandle>,
    /// Depth-first stack of `(parent, the markers that the parent inherits)`.
    stack: Vec<(AnyHandle, Inherited)>,
    /// The parents that have their own `OnScreen`, each listed after its ancestors.
    on_screen: Vec<AnyHandle>,
    /// Whether an `on_screen` row was detached from its parent, so that parts must be placed again.
    any_detached: bool,
    /// Whether a following camera has moved its children, whose parts must be placed again too.
    pub(crate) any_followed: bool,
}

/// A row's list, word and mask in [`InheritedVisibility::bits`].
#[inline(always)]
fn bit_of(row: AnyHandle) -> (usize, usize, u64) {
    let (table, slot) = ((row.rank() >> u32::BITS) as usize, row.rank() as u32 as usize);
    (table, slot / 64, 1 << (slot % 64))
}

impl InheritedVisibility {
    /// Whether [`get`](Self::get) may find a marker.
    #[inline(always)]
    pub(crate) fn affects(&self, row: AnyHandle) -> bool {
        if self.rows.is_empty() {
            return false;
        }
        std::hint::cold_path();
        let (table, word, mask) = bit_of(row);
        self.bits.get(table).and_then(|words| words.get(word)).is_some_and(|word| word & mask != 0)
    }

    fn insert(&mut self, row: AnyHandle, inherited: Inherited) {
        let (table, word, mask) = bit_of(row);
        self.bits.resize_with(self.bits.len().max(table + 1), Vec::new);
        let words = &mut self.bits[table];
        words.resize(words.len().max(word + 1), 0);
        words[word] |= mask;
        self.rows.insert(row, inherited);
    }

    #[inline]
    pub(crate) fn get(&self, row: AnyHandle) -> Inherited {
        self.affects(row).then(|| self.rows.get(&row).copied()).flatten().unwrap_or_default()
    }

    pub(super) fn set_clip(&mut self, row: AnyHandle, clip: ClipRect) {
        self.clips.insert(row, clip);
    }

    pub(crate) fn clip(&self, inherited: &Inherited) -> Option<&ClipRect> {
        self.clips.get(&inherited.clip_row?)
    }

    /// Recomputes `rows`, by walking down from each topmost row that has a marker. Visits each row
    /// at most twice, however deeply the marked rows are nested.
    fn rebuild<R: Schema>(&mut self, world: &World<R>) {
        self.rows.clear();
        self.clips.clear();
        self.bits.iter_mut().for_each(Vec::clear);
        self.searched.clear();
        for row in world.parents().filter(|&row| own_markers(world, row).is_some()) {
            if self.rows.contains_key(&row) {
                continue;
            }
            // Stop at an already searched row: the markers above it have been propagated.
            let chain = std::iter::once(row).chain(world.ancestors(row));
            let chain = chain.take_while(|&row| self.searched.insert(row));
            if let Some(top) = chain.filter(|&row| own_markers(world, row).is_some()).last() {
                self.propagate_from(world, top);
            }
        }
    }

    fn propagate_from<R: Schema>(&mut self, world: &World<R>, top: AnyHandle) {
        self.stack.push((top, Inherited::default()));
        while let Some((parent, mut inherited)) = self.stack.pop() {
            if let Some(own) = own_markers(world, parent) {
                inherited.is_hidden |= own.is_hidden;
                inherited.is_unlit |= own.is_unlit;
                inherited.on_screen = own.on_screen.or(inherited.on_screen);
                inherited.flash = own.flash.or(inherited.flash);
                inherited.layers = own.layers.or(inherited.layers);
                inherited.clip_row = own.clip_row.or(inherited.clip_row);
                self.on_screen.extend(own.on_screen.map(|_| parent));
            }
            for child in world.children(parent) {
                self.insert(child, inherited);
                self.stack.extend(world.children(child).next().map(|_| (child, inherited)));
            }
        }
    }
}

#[derive(Signature)]
struct Markers<'a> {
    hidden: Option<&'a Hidden>,
    unlit: Option<&'a Unlit>,
    on_screen: Option<&'a OnScreen>,
    flash: Option<&'a Flash>,
    layers: Option<&'a Layers>,
    clip: Option<&'a ClipRect>,
}

fn visibility<'a, R: Schema>(world: &'a mut World<R>) -> &'a mut InheritedVisibility {
    &mut world.extra_of_mut::<Canvas>().expect("the plugin lists it").visibility
}

/// The row's own markers, or `None` if it has none.
fn own_markers<R: Schema>(world: &World<R>, row: AnyHandle) -> Option<Inherited> {
    let markers = world.peek::<Markers>(row)?;
    let own = Inherited {
        is_hidden: markers.hidden.is_some(),
        is_unlit: markers.unlit.is_some(),
        on_screen: markers.on_screen.copied(),
        flash: markers.flash.filter(|it| it.is_on()).map(Flash::pack),
        layers: markers.layers.copied(),
        clip_row: markers.clip.map(|_| row),
    };
    Some(own).filter(|own| *own != Inherited::default())
}

#[system(stage = Render)]
pub(crate) fn propagate_visibility<R: Schema>(mut world: World<R>) {
    let mut inherited = std::mem::take(visibility(&mut world));
    inherited.rebuild(&world);
    inherited.any_detached = std::mem::take(&mut inherited.any_followed);
    // Deepest first, so that no row is placed twice.
    while let Some(row) = inherited.on_screen.pop() {
        inherited.any_detached |= ignore_parent::<Transform2d, _>(&mut world, row);
    }
    *visibility(&mut world) = inherited;
}

pub(crate) fn any_parent_detached(canvas: &Canvas) -> bool {
    canvas.visibility.any_detached
}

/// Places parts again, after `propagate_visibility` has moved rows by ignoring their parents.
#[system(optional, stage = Render)]
pub(crate) fn follow_detached_owners(transform: &mut Transform2d, #[owner] owner: &Transform2d) {
    follow_owner_2d(transform, owner);
}

/// Makes an `OnScreen` struct's transform ignore its owner's.
#[system(optional, stage = Render)]
pub(crate) fn detach_on_screen(transform: &mut Transform2d, _on_screen: &OnScreen) {
    if transform.owner() != Placement2d::IDENTITY {
        transform.set_owner(Placement2d::IDENTITY);
    }
}

/// Places the parts of an `OnScreen` struct again, since `detach_on_screen` may have moved it.
#[system(optional, stage = Render)]
pub(crate) fn follow_on_screen(
    transform: &mut Transform2d,
    _: Without<OnScreen>,
    #[owner] owner: Option<&Transform2d>,
    #[owner] _owner_on_screen: &OnScreen,
) {
    transform.set_owner(owner.map_or(Placement2d::IDENTITY, Transform2d::world));
}
