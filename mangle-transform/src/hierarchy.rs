//! Finding a row's place at once, and changing its parent without moving it.

use mangle_core::RelationError;
use mangle_core::prelude::*;

use crate::rows::{Own, OwnMut};
use crate::{PlacedRows, Placement2d, Transform2d};

/// Methods of a `Registry`, a `World` and a `Match` that go by a row's and its ancestors'
/// transforms as they are now, whenever the plugin last looked.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_transform::{Hierarchy2d, Transform2d, TransformPlugin};
///
/// #[derive(Mangle)] struct Thing(Transform2d);
///
/// #[derive(Schema)]
/// #[mangle(types(Thing), plugins(TransformPlugin))]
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
pub trait Hierarchy2d {
    /// Where a row is in the world, if it has a [`Transform2d`].
    fn placement_of(&self, row: impl Into<AnyHandle>) -> Option<Placement2d>;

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

/// The three types have the same methods, but no trait for them.
macro_rules! implement {
    ($(impl<$($name:ident: $bound:ident),*> for $type:ty;)*) => {$(
        impl<$($name: $bound),*> Hierarchy2d for $type {
            fn placement_of(&self, row: impl Into<AnyHandle>) -> Option<Placement2d> {
                let row = row.into();
                let mut transform = *self.peek::<Own>(row)?.transform;
                transform.follow(implement!(@above self, row));
                Some(transform.world())
            }

            fn set_parent_in_place(
                &mut self,
                child: impl Into<AnyHandle>,
                parent: impl Into<AnyHandle>,
            ) -> Result<(), RelationError> {
                let (child, parent) = (child.into(), parent.into());
                let before = implement!(@above self, child);
                self.set_parent(child, parent)?;
                let after = implement!(@above self, child);
                if self.contains(parent) && let Some(own) = self.find::<OwnMut>(child) {
                    keep_place(own.transform, before, after);
                    // So that it is set free at the next look if it has left again by then.
                    self.extra_of_mut::<PlacedRows>().into_iter().for_each(|it| it.insert(child));
                }
                Ok(())
            }

            fn remove_parent_in_place(&mut self, child: impl Into<AnyHandle>) {
                let child = child.into();
                let before = implement!(@above self, child);
                self.remove_parent(child);
                if let Some(own) = self.find::<OwnMut>(child) {
                    keep_place(own.transform, before, None);
                }
            }
        }
    )*};
    (@above $rows:ident, $row:ident) => {
        innermost($rows.ancestors($row).filter_map(|row| Some(*$rows.peek::<Own>(row)?.transform)))
    };
}

implement! {
    impl<R: Schema> for Registry<R>;
    impl<R: Schema> for World<'_, R>;
    impl<S: Signature, R: Schema> for Match<'_, S, R>;
}

/// Where the first of some transforms is, if each is inside the next.
fn innermost(line: impl Iterator<Item = Transform2d>) -> Option<Placement2d> {
    line.collect::<Vec<_>>().into_iter().rfold(None, |above, mut transform| {
        transform.follow(above);
        Some(transform.world())
    })
}

fn keep_place(
    transform: &mut Transform2d,
    before: Option<Placement2d>,
    after: Option<Placement2d>,
) {
    transform.follow(before);
    let (place, old_owner) = (transform.world(), transform.owner());
    transform.follow(after);
    if transform.owner() != old_owner {
        transform.move_to(place);
    }
}
