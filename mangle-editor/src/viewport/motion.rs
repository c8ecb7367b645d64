//! Moving, turning and scaling rows, in the plane and in space alike.

use mangle_core::prelude::*;
use mangle_transform::Transform2d;
#[cfg(feature = "3d")]
use mangle_transform::Transform3d;

use crate::Editor;

/// A row's transform.
#[derive(Clone, Copy)]
pub(super) enum Pose {
    Plane(Transform2d),
    #[cfg(feature = "3d")]
    Space(Transform3d),
}

/// What a drag has done so far.
#[derive(Clone, Copy)]
pub(super) enum Motion {
    Move(Vec3),
    Turn {
        pivot: Vec3,
        axis: Vec3,
        angle: f32,
    },
    /// Along each row's own axes.
    Scale(Vec3),
}

impl Pose {
    pub(super) fn of_each(
        editor: &mut Editor,
        is_3d: bool,
        rows: &[AnyHandle],
    ) -> Vec<(AnyHandle, Self)> {
        editor.world(|world| {
            let pose = |row| match is_3d {
                #[cfg(feature = "3d")]
                true => world.peek::<&Transform3d>(row).copied().map(Self::Space),
                _ => world.peek::<&Transform2d>(row).filter(|_| !is_3d).copied().map(Self::Plane),
            };
            rows.iter().filter_map(|&row| Some((row, pose(row)?))).collect()
        })
    }

    /// How many rows have one, if any type does.
    pub(super) fn count(editor: &Editor, is_3d: bool) -> Option<usize> {
        let is_one = |field: &mangle_core::Field| match is_3d {
            #[cfg(feature = "3d")]
            true => field.is::<Transform3d>(),
            _ => !is_3d && field.is::<Transform2d>(),
        };
        let types =
            editor.registry().row_counts().filter(|(shape, _)| shape.fields().iter().any(is_one));
        types.map(|(_, count)| count).reduce(|a, b| a + b)
    }

    /// In the world.
    pub(super) fn position(&self) -> Vec3 {
        match self {
            Self::Plane(transform) => transform.world_position().extend(0.0),
            #[cfg(feature = "3d")]
            Self::Space(transform) => transform.world_position(),
        }
    }

    pub(super) fn rotation(&self) -> Quat {
        match self {
            Self::Plane(transform) => Quat::from_rotation_z(transform.world().rotation()),
            #[cfg(feature = "3d")]
            Self::Space(transform) => transform.world().rotation(),
        }
    }

    /// Sets a row to this pose after a motion. A position is rounded to about `unit`.
    pub(super) fn apply(&self, editor: &mut Editor, row: AnyHandle, motion: Motion, unit: f32) {
        let shift = match motion {
            Motion::Move(shift) => shift,
            Motion::Turn { pivot, axis, angle } => {
                let arm = self.position() - pivot;
                Quat::from_axis_angle(axis, angle) * arm - arm
            }
            Motion::Scale(_) => Vec3::ZERO,
        };
        // What hasn't moved keeps its digits, and an owner with no size lets nothing move.
        let changed = |old: Vec3, new: Vec3, unit: f32| {
            let is_moved = (new - old).abs().cmpgt(Vec3::splat(unit / 100.0));
            if new.is_finite() { Vec3::select(is_moved, tidy(new, unit), old) } else { old }
        };
        let factors = if let Motion::Scale(factors) = motion { factors } else { Vec3::ONE };
        match *self {
            Self::Plane(old) => editor.change(row, |new: &mut Transform2d| {
                let (inwards, position) =
                    (old.owner().to_affine().inverse(), old.position.extend(0.0));
                let shift = inwards.transform_vector2(shift.truncate()).extend(0.0);
                new.position =
                    changed(position, position + shift, unit * inwards.x_axis.length()).truncate();
                new.scale = changed(old.scale.extend(0.0), old.scale.extend(0.0) * factors, FINE)
                    .truncate();
                if let Motion::Turn { angle, .. } = motion {
                    let turned = old.rotation + angle * inwards.matrix2.determinant().signum();
                    new.rotation =
                        changed(Vec3::splat(old.rotation), Vec3::splat(turned), FINE / 10.0).x;
                }
            }),
            #[cfg(feature = "3d")]
            Self::Space(old) => editor.change(row, |new: &mut Transform3d| {
                let inwards = old.owner().to_affine().inverse();
                let moved = old.position + inwards.transform_vector3(shift);
                new.position = changed(old.position, moved, unit * inwards.x_axis.length());
                new.scale = changed(old.scale, old.scale * factors, FINE);
                if let Motion::Turn { axis, angle, .. } = motion {
                    let turn =
                        Quat::from_axis_angle(old.owner().rotation().inverse() * axis, angle);
                    new.rotation =
                        if angle == 0.0 { old.rotation } else { (turn * old.rotation).normalize() };
                }
            }),
        };
    }
}

/// What scales are rounded to.
const FINE: f32 = 0.001;

/// Rounds to the power of ten that is nearest to `unit` from below, so that files get short numbers.
pub(super) fn tidy(point: Vec3, unit: f32) -> Vec3 {
    let digits = -(f64::from(unit) * 1.01).log10().floor().clamp(-6.0, 0.0);
    let scale = 10_f64.powf(digits);
    ((point.as_dvec3() * scale).round() / scale + 0.0).as_vec3()
}
