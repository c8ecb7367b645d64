//! Finding a row's place at once, and changing its parent without moving it.

use std::convert::Infallible;

use mangle_core::prelude::*;
use mangle_core::{RelationError, Relatives};

use crate::frames::{Frame, Frames, Keep, Origin, Rows};
use crate::rows::{Own, OwnMut};
use crate::{PlacedRows, Transform};

/// Methods of a `Registry`, a `World` and a `Match` that go by a row's and its ancestors'
/// transforms as they are now, whenever the plugin last looked.
///
/// A call walks the ancestors. With the plugin listed, a run of calls walks each ancestor once, as
/// long as nothing else lends a field mutably or changes a relation in between.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_transform::{Hierarchy, Transform2d, Transform2dPlugin};
///
/// #[derive(Mangle)] struct Thing(Transform2d);
///
/// #[derive(Schema)]
/// #[mangle(types(Thing), plugins(Transform2dPlugin))]
/// struct Game;
///
/// let mut registry = Registry::<Game>::default();
/// let raft = registry.add(Thing(Transform2d::at(vec2(100.0, 0.0))));
/// let swimmer = registry.add(Thing(Transform2d::at(vec2(103.0, 0.0))));
/// registry.set_parent_in_place(swimmer, raft)?;
/// let transform = registry.peek::<&Transform2d>(swimmer).unwrap();
/// assert_eq!((transform.position.x, transform.world_position().x), (3.0, 103.0));
/// # Ok::<(), mangle_core::RelationError>(())
/// ```
pub trait Hierarchy: sealed::Sealed {
    /// Where a row is in the world, if it has a transform of the type `T`, and neither it nor an
    /// ancestor is waiting for the flush.
    fn placement_of<T: Transform>(&self, row: impl Into<AnyHandle>) -> Option<T::Placement>;

    /// Like `set_parent`, and changes the child's transform so that it stays where it is.
    ///
    /// If the child has no transform, its outermost descendants and parts stay where they are. The
    /// plugin changes those parts before the next stage, as it does all transforms if a row is still
    /// waiting for the flush. Any skew is lost, and under a parent whose scale is zero the
    /// transform is left alone.
    ///
    /// # Errors
    ///
    /// As for `set_parent`. Nothing is changed.
    fn set_parent_in_place(
        &mut self,
        child: impl Into<AnyHandle>,
        parent: impl Into<AnyHandle>,
    ) -> Result<(), RelationError>;

    /// Like `remove_parent`, and changes the child's transform so that it stays where it is.
    fn remove_parent_in_place(&mut self, child: impl Into<AnyHandle>);
}

mod sealed {
    pub trait Sealed {}
}

/// The three types have the same methods, but no trait for them.
macro_rules! implement {
    ($(impl<$($name:ident: $bound:ident),*> for $type:ty;)*) => {$(
        impl<$($name: $bound),*> Rows for $type {
            fn has(&self, row: AnyHandle) -> bool {
                self.contains(row)
            }

            fn parent_of(&self, row: AnyHandle) -> Option<AnyHandle> {
                self.parent(row)
            }

            fn children_of(&self, row: AnyHandle) -> Relatives<'_> {
                self.children(row)
            }

            fn current_revision(&self) -> u64 {
                self.revision()
            }

            fn own<T: Transform>(&self, row: AnyHandle) -> Option<T> {
                Some(*self.peek::<Own<T>>(row)?.transform)
            }

            fn own_mut<T: Transform>(&mut self, row: AnyHandle) -> Option<&mut T> {
                Some(self.find::<OwnMut<T>>(row)?.transform)
            }

            fn placed<T: Transform>(&self) -> Option<&PlacedRows<T>> {
                self.extra_of()
            }

            fn placed_mut<T: Transform>(&mut self) -> Option<&mut PlacedRows<T>> {
                self.extra_of_mut()
            }
        }

        impl<$($name: $bound),*> sealed::Sealed for $type {}

        impl<$($name: $bound),*> Hierarchy for $type {
            fn placement_of<T: Transform>(
                &self,
                row: impl Into<AnyHandle>,
            ) -> Option<T::Placement> {
                let row = row.into();
                let mut transform = self.own::<T>(row)?;
                let frame = Frames::<T>::with(self, |frames| frames.around(self, row));
                frame.place(&mut transform);
                frame.is_known.then(|| transform.world())
            }

            fn set_parent_in_place(
                &mut self,
                child: impl Into<AnyHandle>,
                parent: impl Into<AnyHandle>,
            ) -> Result<(), RelationError> {
                let (child, parent) = (child.into(), parent.into());
                keeping_places(self, child, Some(parent), |rows| rows.set_parent(child, parent))
            }

            fn remove_parent_in_place(&mut self, child: impl Into<AnyHandle>) {
                let child = child.into();
                let Ok(()) = keeping_places(self, child, None, |rows| {
                    rows.remove_parent(child);
                    Ok::<_, Infallible>(())
                });
            }
        }
    )*};
}

implement! {
    impl<R: Schema> for Registry<R>;
    impl<R: Schema> for World<'_, R>;
    impl<S: Signature, R: Schema> for Match<'_, S, R>;
}

/// Gives a row the `parent` by `change`, and keeps whichever transforms it has in their places.
fn keeping_places<W: Rows, E>(
    rows: &mut W,
    child: AnyHandle,
    parent: Option<AnyHandle>,
    change: impl FnOnce(&mut W) -> Result<(), E>,
) -> Result<(), E> {
    let in_plane = Move::<crate::Transform2d>::plan(rows, child, parent);
    #[cfg(feature = "3d")]
    let in_space = Move::<crate::Transform3d>::plan(rows, child, parent);
    change(rows)?;
    in_plane.carry_out(rows, child);
    #[cfg(feature = "3d")]
    in_space.carry_out(rows, child);
    // Last, or the write to one kind of transform would empty the other's cache.
    note_change::<crate::Transform2d>(rows, child);
    #[cfg(feature = "3d")]
    note_change::<crate::Transform3d>(rows, child);
    Ok(())
}

fn note_change<T: Transform>(rows: &impl Rows, child: AnyHandle) {
    if let Some(placed) = rows.placed::<T>() {
        placed.frames.with(|frames| frames.note_change(rows, child));
    }
}

/// What a change of parent does to one kind of transform.
enum Move<T: Transform> {
    Nothing,
    /// The outermost transforms are put in this frame at once.
    Now(Frame<T::Placement>),
    /// The next `Relinked` does it.
    Later(Keep<T::Placement>),
}

impl<T: Transform> Move<T> {
    fn plan(rows: &impl Rows, child: AnyHandle, parent: Option<AnyHandle>) -> Self {
        let (has_own, old_parent) = (rows.own::<T>(child).is_some(), rows.parent_of(child));
        if !has_own && rows.placed::<T>().is_none() {
            return Self::Nothing;
        }
        Frames::<T>::with(rows, |frames| {
            let (before, after) = (frames.around(rows, child), frames.below(rows, parent));
            let from = match (frames.keeps.get(child), old_parent) {
                (Some(earlier), _) => earlier.from,
                (None, Some(old_parent)) if !before.is_known => Origin::Under(old_parent),
                (None, _) => before.origin(),
            };
            let keep = Keep { from, to: after.is_known.then_some(after.above) };
            let is_settled = before.is_settled() && after.is_settled();
            let is_needless = parent == old_parent || is_settled && before.above == after.above;
            match is_settled {
                true if has_own || !is_needless => Self::Now(Frame { keep: Some(keep), ..after }),
                false if !is_needless => Self::Later(keep),
                _ => Self::Nothing,
            }
        })
    }

    fn carry_out(self, rows: &mut impl Rows, child: AnyHandle) {
        match self {
            Self::Nothing => {}
            Self::Now(frame) => {
                let (mut next, mut waiting) = (Some(child), Vec::new());
                while let Some(row) = next {
                    if place_now::<T>(rows, row, frame) {
                        waiting.extend(rows.children_of(row));
                    }
                    next = waiting.pop();
                }
            }
            Self::Later(keep) => {
                let Some(placed) = rows.placed_mut::<T>() else { return };
                let frames = placed.frames.get_mut();
                let is_new = frames.keeps.insert(child, keep);
                if is_new && matches!(keep.from, Origin::Under(_)) {
                    frames.unresolved.push(child);
                }
            }
        }
    }
}

/// Returns whether the row has no transform, so that its children are in the same frame.
fn place_now<T: Transform>(
    rows: &mut impl Rows,
    row: AnyHandle,
    frame: Frame<T::Placement>,
) -> bool {
    let (is_there, has_own) = (rows.has(row), rows.own::<T>(row).is_some());
    if let Some(frames) = rows.placed_mut::<T>().map(|placed| placed.frames.get_mut()) {
        if let Some(earlier) = frames.keeps.get_mut(row) {
            earlier.to = Some(frame.above);
            return false;
        } else if !is_there {
            frame.keep.into_iter().for_each(|keep| _ = frames.keeps.insert(row, keep));
            return false;
        } else if !has_own {
            match frames.part_moves.get_mut(row) {
                Some(moves) => moves.push(frame),
                None => _ = frames.part_moves.insert(row, vec![frame]),
            }
            return true;
        }
    }
    rows.own_mut::<T>(row).into_iter().for_each(|own| frame.place(own));
    false
}
