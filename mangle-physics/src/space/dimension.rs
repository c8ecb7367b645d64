//! The types and the sums that differ from those of the plane.

pub(super) use mangle_core::glam::{Affine3A as Affine, Quat as Rotation, Vec3 as Vector};
pub(super) use mangle_transform::{
    Placement3d as Placement, Transform3d as Transform, Transform3dPlugin as TransformPlugin,
};
use rapier::dynamics::MassProperties;
pub(super) use rapier3d as rapier;

pub(super) use super::joint_kind::{JointKind3d as JointKind, hinge_angle, hinge_inertia};
pub(super) use super::links::ShapesPlugin;
pub(super) use super::normals::{each_face, exact_normals, flat_normal};
pub(super) use super::shape::Shape3d as Shape;
#[cfg(feature = "scene")]
pub(super) use mangle_transform::rotation;

use crate::check;
use crate::error::Cause;

/// An angular velocity, or a torque.
pub(super) type Spin = Vector;

pub(super) const UPRIGHT: Rotation = Rotation::IDENTITY;
pub(super) const NO_SPIN: Spin = Vector::ZERO;
pub(super) const DIMENSIONS: i32 = 3;
pub(super) const UNITS_PER_METRE: f32 = 1.0;

/// One that was written by hand, or multiplied often, is seldom of length one.
pub(super) fn checked_rotation(what: &'static str, rotation: Rotation) -> Result<Rotation, Cause> {
    match check::number(what, rotation)?.length() {
        ..1e-6 => Err(Cause::ZeroRotation { what, value: format!("{rotation:?}") }),
        length => Ok(rotation / length),
    }
}

pub(super) fn to_turn(rotation: Rotation) -> Rotation {
    rotation
}

#[inline]
pub(super) fn from_turn(turn: Rotation) -> Rotation {
    turn
}

pub(super) fn spun(rotation: Rotation, by: Spin) -> Rotation {
    (Rotation::from_scaled_axis(by) * rotation).normalize()
}

/// Goes the short way round.
#[inline]
pub(super) fn between(from: Rotation, to: Rotation, fraction: f32) -> Rotation {
    if from == to { to } else { from.lerp(to, fraction) }
}

pub(super) fn compose(scale: Vector, rotation: Rotation, position: Vector) -> Affine {
    Affine::from_scale_rotation_translation(scale, rotation, position)
}

pub(super) fn decompose(map: Affine) -> (Vector, Rotation, Vector) {
    let (scale, rotation, position) = map.to_scale_rotation_translation();
    (scale, rotation.normalize(), position)
}

pub(super) fn origin(map: Affine) -> Vector {
    map.translation.into()
}

pub(super) fn point_mass(mass: f32, inertia: f32) -> MassProperties {
    MassProperties::new(Vector::ZERO, mass, Vector::splat(inertia))
}
