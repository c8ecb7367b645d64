//! Finding a row's place at once, and changing its parent without moving it.

use std::convert::Infallible;

use mangle_core::RelationError;
use mangle_core::prelude::*;

use crate::rows::{Own, OwnMut};
use crate::transform::follow;
use crate::{PlacedRows, Transform};

/// Methods of a `Registry`, a `World` and a `Match` that go by a row's and its ancestors'
/// transforms as they are now, whenever the plugin last looked.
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
    /// Where a row is in the world, if it has a transform of the type `T`.
    fn placement_of<T: Transform>(&self, row: impl Into<AnyHandle>) -> Option<T::Placement>;

    /// Like `set_parent`, and changes the child's transform so that it stays where it is.
    ///
    /// Any skew is lost. The transform is left alone under a parent whose scale is zero, and if
    /// either row is still waiting for the flush.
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
            fn own<T: Transform>(&mut self, row: AnyHandle) -> Option<&mut T> {
                Some(self.find::<OwnMut<T>>(row)?.transform)
            }

            fn above<T: Transform>(&self, row: AnyHandle) -> Option<T::Placement> {
                let own = |row| Some(*self.peek::<Own<T>>(row)?.transform);
                innermost(self.ancestors(row).filter_map(own))
            }

            fn placed<T: Transform>(&mut self) -> Option<&mut PlacedRows<T>> {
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
                let mut transform = *self.peek::<Own<T>>(row)?.transform;
                follow(&mut transform, self.above::<T>(row));
                Some(transform.world())
            }

            fn set_parent_in_place(
                &mut self,
                child: impl Into<AnyHandle>,
                parent: impl Into<AnyHandle>,
            ) -> Result<(), RelationError> {
                let (child, parent) = (child.into(), parent.into());
                if !self.contains(parent) {
                    return self.set_parent(child, parent);
                }
                keeping_places(self, child, |rows| rows.set_parent(child, parent))
            }

            fn remove_parent_in_place(&mut self, child: impl Into<AnyHandle>) {
                let child = child.into();
                let Ok(_) = keeping_places(self, child, |rows| {
                    Ok::<_, Infallible>(rows.remove_parent(child))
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

trait Rows {
    fn own<T: Transform>(&mut self, row: AnyHandle) -> Option<&mut T>;
    /// Where the row's nearest ancestor with a transform is.
    fn above<T: Transform>(&self, row: AnyHandle) -> Option<T::Placement>;
    fn placed<T: Transform>(&mut self) -> Option<&mut PlacedRows<T>>;
}

/// Where the first of some transforms is, if each is inside the next.
fn innermost<T: Transform>(line: impl Iterator<Item = T>) -> Option<T::Placement> {
    line.collect::<Vec<_>>().into_iter().rfold(None, |above, mut transform| {
        follow(&mut transform, above);
        Some(transform.world())
    })
}

/// Changes a row's parent by `change`, and then whichever transforms it has.
fn keeping_places<W: Rows, U, E>(
    rows: &mut W,
    child: AnyHandle,
    change: impl FnOnce(&mut W) -> Result<U, E>,
) -> Result<U, E> {
    #[cfg(feature = "3d")]
    let change = |rows: &mut W| keeping_place::<crate::Transform3d, W, U, E>(rows, child, change);
    keeping_place::<crate::Transform2d, W, U, E>(rows, child, change)
}

fn keeping_place<T: Transform, W: Rows, U, E>(
    rows: &mut W,
    child: AnyHandle,
    change: impl FnOnce(&mut W) -> Result<U, E>,
) -> Result<U, E> {
    let before = rows.above::<T>(child);
    let outcome = change(rows)?;
    let after = rows.above::<T>(child);
    let Some(transform) = rows.own::<T>(child) else { return Ok(outcome) };
    follow(transform, before);
    let (place, old_owner) = (transform.world(), transform.owner());
    follow(transform, after);
    if transform.owner() != old_owner {
        transform.set_world(place);
    }
    // So that it is set free at the next look if it has left again by then.
    if let Some(placed) = rows.placed::<T>().filter(|_| after.is_some()) {
        placed.insert(child);
    }
    Ok(outcome)
}
