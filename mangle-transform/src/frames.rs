//! Works out where a row's ancestors put it, from their transforms as they are now.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use mangle_core::Relatives;
use mangle_core::prelude::*;

use crate::row_map::RowMap;
use crate::transform::follow;
use crate::{PlacedRows, Transform};

/// A line of ancestors up to this long is quicker to walk again than to cache.
pub(crate) const SHALLOW: usize = 8;

/// What a `Registry`, a `World` and a `Match` have in common. The core has no trait for it.
pub(crate) trait Rows {
    fn has(&self, row: AnyHandle) -> bool;
    fn parent_of(&self, row: AnyHandle) -> Option<AnyHandle>;
    fn children_of(&self, row: AnyHandle) -> Relatives<'_>;
    fn current_revision(&self) -> u64;
    fn own<T: Transform>(&self, row: AnyHandle) -> Option<T>;
    fn own_mut<T: Transform>(&mut self, row: AnyHandle) -> Option<&mut T>;
    fn placed<T: Transform>(&self) -> Option<&PlacedRows<T>>;
    fn placed_mut<T: Transform>(&mut self) -> Option<&mut PlacedRows<T>>;
}

/// What a transform's fields were relative to before its row changed parents.
#[derive(Clone, Copy)]
pub(crate) enum Origin<P> {
    /// A placement, or the world.
    Known(Option<P>),
    /// The owner that each transform remembers.
    #[cfg(feature = "scene")]
    Remembered,
    /// A former parent, whose place isn't known until the flush.
    Under(AnyHandle),
}

/// A row's outermost transforms are yet to be rewritten so that they stay where they were.
#[derive(Clone, Copy)]
pub(crate) struct Keep<P> {
    pub(crate) from: Origin<P>,
    /// What they were relative to just after the change, if that was known.
    pub(crate) to: Option<Option<P>>,
}

/// What a row's transform is relative to.
#[derive(Clone, Copy)]
pub(crate) struct Frame<P> {
    /// Where the nearest ancestor with a transform is.
    pub(crate) above: Option<P>,
    /// It passes down through rows that have no transform.
    pub(crate) keep: Option<Keep<P>>,
    /// Not if it depends on a row that is waiting for the flush.
    pub(crate) is_known: bool,
}

impl<P: Copy + PartialEq> Frame<P> {
    pub(crate) const WORLD: Self = Self { above: None, keep: None, is_known: true };

    pub(crate) fn is_settled(&self) -> bool {
        self.is_known && self.keep.is_none()
    }

    /// What the transforms in this frame are relative to for now.
    pub(crate) fn origin(&self) -> Origin<P> {
        self.keep.map_or(Origin::Known(self.above), |keep| keep.from)
    }

    /// Puts a transform in the frame.
    pub(crate) fn place<T: Transform<Placement = P>>(&self, transform: &mut T) {
        if let Some(Keep { from, to }) = self.keep {
            if let Origin::Known(from) = from {
                follow(transform, from);
            }
            let (world, old_owner) = (transform.world(), transform.owner());
            follow(transform, to.unwrap_or(self.above));
            if transform.owner() != old_owner {
                transform.set_world(world);
            }
        }
        follow(transform, self.above);
    }
}

/// A [`Frame`] in half the room: it names the row whose `Keep` it has.
#[derive(Clone, Copy)]
struct Cached<P> {
    above: Option<P>,
    keeper: Option<AnyHandle>,
    is_known: bool,
}

/// The plugin's working memory. No save or snapshot needs any of it.
#[derive(Default)]
pub(crate) struct Frames<T: Transform> {
    /// The frames that deep rows give their children. With a row, all its ancestors are in here.
    cache: RowMap<Cached<T::Placement>>,
    /// The registry's revision for which `cache` holds.
    revision: u64,
    /// Empty between calls.
    path: Vec<AnyHandle>,
    /// What the next `Relinked` has to do.
    pub(crate) keeps: RowMap<Keep<T::Placement>>,
    /// What it has to do first, in order, to the parts of rows with no transform. Only a receiver
    /// can tell which parts are outermost.
    pub(crate) part_moves: RowMap<Vec<Frame<T::Placement>>>,
    /// The rows in `keeps` that have an `Origin::Under`, oldest first.
    pub(crate) unresolved: Vec<AnyHandle>,
    /// The frames of the rows in the current `Relinked` that have no transform, for their parts.
    pub(crate) bare: RowMap<Frame<T::Placement>>,
    /// The `part_moves` that the current `Relinked` is making.
    pub(crate) bare_moves: RowMap<Vec<Frame<T::Placement>>>,
    /// The rows that the last `Relinked` kept at their anchors: each transform as it was saved, and
    /// as it was rewritten.
    #[cfg(feature = "scene")]
    pub(crate) rewritten: RowMap<[T; 2]>,
    /// The saved rows that a load has left in place for the next `Relinked`, each with its parent.
    pub(crate) unmoved: RowMap<Option<AnyHandle>>,
    /// The `unmoved` of the current `Relinked`.
    pub(crate) passed_over: RowMap<Option<AnyHandle>>,
    /// During a look: for deep rows with no transform, whether an ancestor has one.
    pub(crate) is_covered: RowMap<bool>,
    /// The rows that `ignore_parent` has cut loose since the last look.
    pub(crate) loose: RowMap<()>,
}

impl<T: Transform> Frames<T> {
    /// Lends the plugin's frames, or else new ones, with nothing stale in the cache.
    pub(crate) fn with<U>(rows: &impl Rows, work: impl FnOnce(&mut Self) -> U) -> U {
        let Some(placed) = rows.placed::<T>() else { return work(&mut Self::default()) };
        placed.frames.with(|frames| {
            frames.check_cache(rows);
            work(frames)
        })
    }

    pub(crate) fn check_cache(&mut self, rows: &impl Rows) {
        let revision = rows.current_revision();
        if std::mem::replace(&mut self.revision, revision) != revision {
            self.cache.clear();
        }
    }

    /// The frame that a row is in.
    pub(crate) fn around(&mut self, rows: &impl Rows, row: AnyHandle) -> Frame<T::Placement> {
        let frame = self.below(rows, rows.parent_of(row));
        self.entered(frame, row)
    }

    /// The frame that a row gives its children. It takes constant time for each row that isn't cached.
    pub(crate) fn below(
        &mut self,
        rows: &impl Rows,
        row: Option<AnyHandle>,
    ) -> Frame<T::Placement> {
        let mut cached = None;
        for row in std::iter::successors(row, |&row| rows.parent_of(row)) {
            cached = self.cache.get(row).copied();
            if cached.is_some() {
                break;
            }
            self.path.push(row);
        }
        let is_deep = cached.is_some() || self.path.len() > SHALLOW;
        let (mut frame, mut keeper) = (Frame::WORLD, None);
        if let Some(cached) = cached {
            keeper = cached.keeper;
            let keep = keeper.and_then(|row| self.keeps.get(row)).copied();
            frame = Frame { above: cached.above, keep, is_known: cached.is_known };
        }
        while let Some(row) = self.path.pop() {
            frame = self.entered(frame, row);
            if self.keeps.get(row).is_some_and(|keep| !matches!(keep.from, Origin::Under(_))) {
                keeper = Some(row);
            }
            match rows.own::<T>(row) {
                Some(mut own) => {
                    frame.place(&mut own);
                    (frame.above, frame.keep, keeper) = (Some(own.world()), None, None);
                }
                None => frame.is_known &= rows.has(row),
            }
            // The last row is left out, since most rows that are asked about have no grandchildren.
            if is_deep && !self.path.is_empty() {
                self.cache
                    .insert(row, Cached { above: frame.above, keeper, is_known: frame.is_known });
            }
        }
        frame
    }

    fn entered(&self, frame: Frame<T::Placement>, row: AnyHandle) -> Frame<T::Placement> {
        match self.keeps.get(row) {
            None => frame,
            Some(Keep { from: Origin::Under(_), .. }) => Frame { is_known: false, ..frame },
            Some(&keep) => Frame { keep: Some(keep), ..frame },
        }
    }

    /// Keeps the cache through changes that were all to one row or its descendants.
    pub(crate) fn note_change(&mut self, rows: &impl Rows, row: AnyHandle) {
        if self.cache.remove(row) && rows.children_of(row).next().is_some() {
            self.cache.clear();
        }
        self.revision = rows.current_revision();
    }
}

/// Lets `placement_of` fill the cache through a shared reference. A clone is empty. The frames are
/// boxed on first use, since every look moves their holder.
#[derive(Default)]
pub(crate) struct SharedFrames<T: Transform>(Mutex<Option<Box<Frames<T>>>>);

impl<T: Transform> SharedFrames<T> {
    pub(crate) fn with<U>(&self, work: impl FnOnce(&mut Frames<T>) -> U) -> U {
        work(self.0.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_default())
    }

    #[inline]
    pub(crate) fn get_mut(&mut self) -> &mut Frames<T> {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).get_or_insert_default()
    }
}

impl<T: Transform> Clone for SharedFrames<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T: Transform> fmt::Debug for SharedFrames<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Frames").finish_non_exhaustive()
    }
}
