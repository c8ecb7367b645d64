//! The types and the sums that differ from those of space.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

pub(super) use mangle_core::glam::{Affine2 as Affine, Vec2 as Vector};
pub(super) use mangle_transform::{
    Placement2d as Placement, Transform2d as Transform, Transform2dPlugin as TransformPlugin,
};
use rapier::dynamics::MassProperties;
use rapier::math::Rotation as Turn;
pub(super) use rapier2d as rapier;

pub(super) use super::joint_kind::{JointKind2d as JointKind, hinge_angle, hinge_inertia};
pub(super) use super::normals::{each_face, exact_normals, flat_normal};
pub(super) use super::shape::Shape2d as Shape;
use crate::angle::wrapped;
use crate::check;
use crate::error::Cause;

/// As a transform has it. rapier's is a `Turn`.
pub(super) type Rotation = f32;
/// An angular velocity, or a torque.
pub(super) type Spin = f32;

pub(super) const UPRIGHT: Rotation = 0.0;
pub(super) const NO_SPIN: Spin = 0.0;
pub(super) const DIMENSIONS: i32 = 2;
pub(super) const UNITS_PER_METRE: f32 = 100.0;

/// In space, this keeps shapes up with other fields.
#[derive(mangle_core::Schema)]
pub(super) struct ShapesPlugin;

pub(super) fn checked_rotation(what: &'static str, rotation: Rotation) -> Result<Rotation, Cause> {
    check::number(what, rotation)
}

pub(super) fn to_turn(rotation: Rotation) -> Turn {
    Turn::new(rotation)
}

/// `atan2`, to within 10⁻⁶. The library's would take a seventh as long as rapier's whole step.
#[inline(always)]
pub(super) fn from_turn(turn: Turn) -> Rotation {
    let (x, y) = (turn.re.abs(), turn.im.abs());
    let (low, high) = if x < y { (x, y) } else { (y, x) };
    // Measured from the nearest multiple of 45°, the series soon ends.
    let diagonal = f32::from(low > high * (SQRT_2 - 1.0));
    let slope = (low - diagonal * high) / (high + diagonal * low);
    let square = slope * slope;
    let terms = [-1.0 / 15.0, 1.0 / 13.0, -1.0 / 11.0, 1.0 / 9.0, -1.0 / 7.0, 0.2, -1.0 / 3.0, 1.0];
    let series = terms[1..].iter().fold(terms[0], |sum, term| sum * square + term);
    let in_octant = diagonal * FRAC_PI_4 + slope * series;
    let in_quadrant = (f32::from(x < y) * FRAC_PI_2 - in_octant).abs();
    (f32::from(turn.re < 0.0) * PI - in_quadrant).copysign(turn.im)
}

pub(super) fn spun(rotation: Rotation, by: Spin) -> Rotation {
    wrapped(rotation + by)
}

/// Goes the short way round.
#[inline]
pub(super) fn between(from: Rotation, to: Rotation, fraction: f32) -> Rotation {
    from + wrapped(to - from) * fraction
}

pub(super) fn compose(scale: Vector, rotation: Rotation, position: Vector) -> Affine {
    Affine::from_scale_angle_translation(scale, rotation, position)
}

pub(super) fn decompose(map: Affine) -> (Vector, Rotation, Vector) {
    map.to_scale_angle_translation()
}

pub(super) fn origin(map: Affine) -> Vector {
    map.translation
}

pub(super) fn point_mass(mass: f32, inertia: f32) -> MassProperties {
    MassProperties::new(Vector::ZERO, mass, inertia)
}

/// In files it is a bare number, as a transform's is.
#[cfg(feature = "scene")]
pub(super) mod rotation {
    use serde::{Deserialize, Deserializer, Serializer};

    pub(crate) fn serialize<S: Serializer>(radians: &f32, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_f32(*radians)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
        f32::deserialize(from)
    }
}
