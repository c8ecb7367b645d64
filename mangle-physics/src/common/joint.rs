//! The field that ties a body to another, or to the world.

use mangle_core::prelude::*;

use super::dimension::rapier::dynamics::{
    GenericJoint, JointAxesMask, JointAxis, MotorModel, RopeJoint, SpringJoint,
};
use super::dimension::{JointKind, Rotation, UPRIGHT, Vector};
use crate::error::Cause;
use crate::motor::spring_rates;
use crate::{Motor, check};

named! {
    /// Ties its row's body to another row's, or to the world.
    ///
    /// A row, and each part that it owns, can have one, an `Option` of one, or a `Vec` of them.
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// # use mangle_physics::prelude::*;
    #[doc = either!(
        "let swing = Joint2d::rope(300.0).to_world(vec2(0.0, 400.0));",
        "let swing = Joint3d::rope(3.0).to_world(vec3(0.0, 4.0, 0.0));",
    )]
    /// assert_eq!(swing.other, None);
    /// ```
    #[derive(Mangle, Clone, Copy, Debug, PartialEq)]
    #[mangle(leaf)]
    #[non_exhaustive]
    #[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
    #[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
    pub struct Joint2d or Joint3d as Joint {
        /// What it allows.
        pub kind: JointKind,
        /// Where it holds this row, inside the row's transform.
        #[cfg_attr(feature = "scene", serde(default))]
        pub anchor: Vector,
        /// The row at its other end, which must have a body. With none, that is the world.
        pub other: Option<AnyHandle>,
        /// Where it holds the other, inside that row's transform or in the world.
        #[cfg_attr(feature = "scene", serde(default))]
        pub other_anchor: Vector,
        /// This body's rotation against the other's: always for a weld or a slider, and at a hinge's
        /// angle of zero.
        #[cfg_attr(feature = "scene", serde(default, with = "super::dimension::rotation"))]
        pub rotation: Rotation,
        /// What drives a hinge or a slider. It may change in every step.
        pub motor: Option<Motor>,
        /// Whether the two bodies collide with each other.
        #[cfg_attr(feature = "scene", serde(default))]
        pub collides: bool,
        /// A broken joint does nothing. A joint breaks when the other row is gone, when either row
        /// has no body, or when both ends are one row.
        #[cfg_attr(feature = "scene", serde(default))]
        pub broken: bool,
        /// A hinge's angle, from -π to π. Each step writes it, and none reads it.
        #[cfg_attr(feature = "scene", serde(default))]
        pub angle: f32,
        /// How far a slider is along its axis, or the distance between the anchors of a rope or a spring.
        /// Each step writes it, and none reads it.
        #[cfg_attr(feature = "scene", serde(default))]
        pub travel: f32,
    }
}

impl Joint {
    /// One from the row's origin to the world's.
    pub const fn new(kind: JointKind) -> Self {
        Self {
            kind,
            anchor: Vector::ZERO,
            other: None,
            other_anchor: Vector::ZERO,
            rotation: UPRIGHT,
            motor: None,
            collides: false,
            broken: false,
            angle: 0.0,
            travel: 0.0,
        }
    }

    /// A [point](JointKind::Point) joint.
    pub const fn point() -> Self {
        Self::new(JointKind::Point)
    }

    /// A [rope](JointKind::Rope).
    pub const fn rope(length: f32) -> Self {
        Self::new(JointKind::Rope { length })
    }

    /// A [slider](JointKind::Slider) that goes any distance.
    pub const fn slider(axis: Vector) -> Self {
        Self::new(JointKind::Slider { axis, limits: None })
    }

    /// A [slider](JointKind::Slider) whose travel stays between two distances.
    pub const fn limited_slider(axis: Vector, least: f32, most: f32) -> Self {
        Self::new(JointKind::Slider { axis, limits: Some((least, most)) })
    }

    /// A [spring](JointKind::Spring).
    pub const fn spring(length: f32, frequency: f32, damping: f32) -> Self {
        Self::new(JointKind::Spring { length, frequency, damping })
    }

    /// A [weld](JointKind::Weld).
    pub const fn weld() -> Self {
        Self::new(JointKind::Weld)
    }

    /// Sets the [`motor`](Self::motor).
    #[must_use]
    pub const fn with_motor(self, motor: Motor) -> Self {
        Self { motor: Some(motor), ..self }
    }

    /// Ties its other end to a point inside a row's transform.
    #[must_use]
    pub fn to_row(self, other: impl Into<AnyHandle>, other_anchor: Vector) -> Self {
        Self { other: Some(other.into()), other_anchor, broken: false, ..self }
    }

    /// Ties its other end to a point of the world.
    #[must_use]
    pub const fn to_world(self, point: Vector) -> Self {
        Self { other: None, other_anchor: point, broken: false, ..self }
    }

    setters! {
        with_anchor => anchor: Vector,
        with_rotation => rotation: Rotation,
        with_collides => collides: bool,
    }
}

pub(in super::super) fn rope(length: f32) -> Result<GenericJoint, Cause> {
    Ok(RopeJoint::new(check::length("rope's length", length)?.max(check::SMALLEST_SIZE)).into())
}

pub(in super::super) fn spring(
    length: f32,
    frequency: f32,
    damping: f32,
) -> Result<GenericJoint, Cause> {
    let [stiffness, damping] = spring_rates(frequency, damping)?;
    let mut joint = SpringJoint::new(check::length("spring's length", length)?, stiffness, damping);
    Ok((*joint.set_spring_model(MotorModel::AccelerationBased)).into())
}

/// A slider along the x axis of its frames.
pub(in super::super) fn slider(limits: Option<(f32, f32)>) -> Result<GenericJoint, Cause> {
    let mut joint = GenericJoint::new(JointAxesMask::LOCKED_PRISMATIC_AXES);
    if let Some((least, most)) = limits {
        check::offset("slider's first limit", least)?;
        check::within("slider's second limit", most, least, check::LARGEST_SIZE)?;
        joint.set_limits(JointAxis::LinX, [least, most]);
    }
    Ok(joint)
}

pub(in super::super) fn direction(joint: &'static str, axis: Vector) -> Result<Vector, Cause> {
    axis.try_normalize().ok_or_else(|| Cause::BadAxis { joint, value: format!("{axis:?}") })
}

impl JointKind {
    /// The axis that a motor drives, if the joint can have one.
    pub(super) const fn motor_axis(self) -> Option<JointAxis> {
        match self {
            Self::Hinge { .. } => Some(JointAxis::AngX),
            Self::Slider { .. } => Some(JointAxis::LinX),
            _ => None,
        }
    }
}
