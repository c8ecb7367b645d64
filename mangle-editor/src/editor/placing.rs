//! Keeps objects where the user expects them, in the plane and in space alike.

use mangle_core::prelude::*;
use mangle_transform::{Placement2d, Transform, Transform2d, follow_parents_2d};
#[cfg(feature = "3d")]
use mangle_transform::{Placement3d, Transform3d, follow_parents_3d};

use super::Editor;
use crate::EditorPlugin;

/// Where a row is in the world, and where its parent is.
#[derive(Clone, Copy)]
pub(super) struct Whereabouts {
    plane: Option<[Placement2d; 2]>,
    #[cfg(feature = "3d")]
    space: Option<[Placement3d; 2]>,
}

impl Editor<'_> {
    /// Says where in the world new objects are put. In the plane, `z` is ignored.
    pub fn set_spawn_point(&mut self, point: Vec3) {
        self.state.spawn_point = point;
    }

    /// A row that has just been loaded or set doesn't know where its parent is.
    pub(super) fn follow_parents(&mut self) {
        let followed = self.registry.with_world(follow_parents_2d::<EditorPlugin>);
        #[cfg(feature = "3d")]
        let followed = followed.and(self.registry.with_world(follow_parents_3d::<EditorPlugin>));
        self.report(followed);
    }

    /// Moves rows together, so that the first is at the spawn point.
    pub(super) fn move_to_spawn_point(&mut self, rows: &[AnyHandle]) {
        let Some(first) = rows.first().map(|&row| self.whereabouts(row)) else { return };
        let goal = self.state.spawn_point;
        for &row in rows {
            if let Some([from, _]) = first.plane {
                self.change(row, |it: &mut Transform2d| {
                    let shift = goal.truncate() - from.position;
                    it.position += it.owner().to_affine().inverse().transform_vector2(shift);
                });
            }
            #[cfg(feature = "3d")]
            if let Some([from, _]) = first.space {
                self.change(row, |it: &mut Transform3d| {
                    let shift = goal - from.point(Vec3::ZERO);
                    it.position += it.owner().to_affine().inverse().transform_vector3(shift);
                });
            }
        }
    }

    pub(super) fn whereabouts(&mut self, row: AnyHandle) -> Whereabouts {
        Whereabouts {
            plane: self.placements::<Transform2d>(row),
            #[cfg(feature = "3d")]
            space: self.placements::<Transform3d>(row),
        }
    }

    /// Puts a row back where it was in the world, under whatever parent it now has.
    pub(super) fn return_to(&mut self, row: AnyHandle, whereabouts: Whereabouts) {
        self.keep_place::<Transform2d>(row, whereabouts.plane);
        #[cfg(feature = "3d")]
        self.keep_place::<Transform3d>(row, whereabouts.space);
    }

    fn placements<T: Transform>(&mut self, row: AnyHandle) -> Option<[T::Placement; 2]> {
        self.world(|world| world.peek::<&T>(row).map(|it| [it.world(), it.owner()]))
    }

    fn keep_place<T: Transform>(&mut self, row: AnyHandle, before: Option<[T::Placement; 2]>) {
        // Under a parent in the same place, rounding would change the text for nothing.
        if let (Some([world, owner]), Some([_, now])) = (before, self.placements::<T>(row))
            && now != owner
        {
            self.change(row, |transform: &mut T| transform.set_world(world));
        }
    }
}
