//! Which rows take their place from another.

use mangle_core::prelude::*;

use crate::Transform;
use crate::frames::SharedFrames;
use crate::row_map::grown_to;

/// Extra data of the plugin for the transform `T`: the rows that had an ancestor with such a
/// transform when it last looked. It is for plugins that draw; a game has no need of it.
#[derive(Mangle, Clone, Debug, Default)]
#[mangle(leaf)]
#[cfg_attr(not(feature = "scene"), mangle(transient))]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, bound = ""))]
pub struct PlacedRows<T: Transform> {
    /// Saved, because one that has lost its parent since must be told so at the next look.
    rows: Vec<AnyHandle>,
    /// The same rows as bits: a list for each type, by the two halves of their ranks.
    #[cfg_attr(feature = "scene", serde(skip))]
    bits: Vec<Vec<u64>>,
    /// A rank, inverted so that zero is none.
    #[cfg_attr(feature = "scene", serde(skip))]
    last_checked: u64,
    #[cfg_attr(feature = "scene", serde(skip))]
    found_copies: bool,
    /// This and the next are empty between looks, and kept for their memory.
    #[cfg_attr(feature = "scene", serde(skip))]
    doubted: Vec<AnyHandle>,
    #[cfg_attr(feature = "scene", serde(skip))]
    pub(crate) waiting: Vec<(AnyHandle, Option<T::Placement>)>,
    #[cfg_attr(feature = "scene", serde(skip))]
    pub(crate) frames: SharedFrames<T>,
    /// From a save until the next look: each saved row that has a transient parent, with what its
    /// transform is relative to.
    #[cfg(feature = "scene")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    anchors: Vec<(AnyHandle, T::Placement)>,
    /// Whether a load has sorted the anchors by their rows, whose handles it may have changed.
    #[cfg(feature = "scene")]
    #[serde(skip)]
    are_anchors_sorted: bool,
}

#[inline(always)]
fn bit_of(row: AnyHandle) -> (usize, usize, u64) {
    let rank = row.rank();
    ((rank >> u32::BITS) as usize, (rank as u32 / u64::BITS) as usize, 1 << (rank % 64))
}

impl<T: Transform> PlacedRows<T> {
    /// Where a transform is, for a `Render` system that has its `#[owner]` and its row.
    ///
    /// [`Transform::world`] gives the same, except for a copy of a part's or a child's transform
    /// that a row got since `Update` began. That one still remembers the original's owner.
    #[inline(always)]
    pub fn world(&self, transform: &T, owner: Option<&T>, row: AnyHandle) -> T::Placement {
        let local = transform.local();
        let is_inside = owner.is_some() || transform.link().is_part && self.contains(row);
        if is_inside { transform.owner() * local } else { local }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    #[inline(always)]
    pub(crate) fn contains(&self, row: AnyHandle) -> bool {
        let (table, word, bit) = bit_of(row);
        self.bits.get(table).and_then(|words| words.get(word)).is_some_and(|word| word & bit != 0)
    }

    #[inline]
    pub(crate) fn insert(&mut self, row: AnyHandle) {
        let (table, word, bit) = bit_of(row);
        *grown_to(grown_to(&mut self.bits, table), word) |= bit;
        self.rows.push(row);
    }

    /// Takes each part's owner in turn. That of a row's first part has none itself, so if it
    /// remembers one, the row is a child or a copy.
    #[inline(always)]
    pub(crate) fn check_owner(&mut self, owner: &T, row: AnyHandle) {
        if std::mem::replace(&mut self.last_checked, !row.rank()) != !row.rank()
            && owner.link().is_part
        {
            self.doubt(row);
        }
    }

    #[cold]
    fn doubt(&mut self, row: AnyHandle) {
        if !self.contains(row) {
            self.doubted.push(row);
            self.found_copies = true;
        }
    }

    /// Whether [`check_owner`](Self::check_owner) has found any in this look.
    pub(crate) fn found_copies(&self) -> bool {
        self.found_copies
    }

    /// Makes a whole look for a game that has no parents, unless there is a row to set free.
    #[inline]
    pub(crate) fn skip_look(&mut self) -> bool {
        let is_idle = self.rows.is_empty() && self.doubted.is_empty();
        if is_idle {
            self.doubt_all();
        }
        is_idle
    }

    /// Begins a look, in which each row must be inserted again.
    pub(crate) fn doubt_all(&mut self) {
        (self.last_checked, self.found_copies) = (0, false);
        self.forget_anchors();
        self.doubted.append(&mut self.rows);
        self.bits.iter_mut().for_each(Vec::clear);
    }

    /// Ends a look, with the doubted rows that weren't inserted.
    pub(crate) fn release(&mut self, release: impl FnMut(AnyHandle)) {
        self.doubted.iter().copied().filter(|&row| !self.contains(row)).for_each(release);
        self.doubted.clear();
    }

    #[cfg(feature = "scene")]
    pub(crate) fn set_anchors(&mut self, anchors: Vec<(AnyHandle, T::Placement)>) {
        (self.anchors, self.are_anchors_sorted) = (anchors, false);
    }

    #[cfg(feature = "scene")]
    pub(crate) fn anchor(&mut self, row: AnyHandle) -> Option<T::Placement> {
        if !std::mem::replace(&mut self.are_anchors_sorted, true) {
            self.anchors.sort_unstable_by_key(|&(row, _)| row);
        }
        let index = self.anchors.binary_search_by_key(&row, |&(row, _)| row).ok()?;
        Some(self.anchors[index].1)
    }

    pub(crate) fn forget_anchors(&mut self) {
        #[cfg(feature = "scene")]
        self.anchors.clear();
    }

    /// Takes it out of the world for a while, so that both can be changed.
    pub(crate) fn lend<'w, R: Schema, U>(
        world: &mut World<'w, R>,
        work: impl FnOnce(&mut World<'w, R>, &mut Self) -> U,
    ) -> U {
        let mut placed = world.extra_of_mut().map(std::mem::take).unwrap_or_default();
        let result = work(world, &mut placed);
        if let Some(home) = world.extra_of_mut() {
            *home = placed;
        }
        result
    }
}
