//! The joints of the plane.

use mangle_core::prelude::*;
use rapier2d::dynamics::{GenericJoint, JointAxesMask, JointAxis, MassProperties};
use rapier2d::math::{Pose, Rotation as Rot2};

use super::common::joint::{Joint2d, direction, rope, slider, spring};
use crate::check;
use crate::error::Cause;

/// What a [`Joint2d`] allows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub enum JointKind2d {
    /// The anchors stay together, and the bodies turn freely.
    Point,
    /// The anchors stay within a distance.
    Rope {
        /// That distance.
        length: f32,
    },
    /// The anchors stay together, and the bodies turn within limits.
    Hinge {
        /// The least and the most that this body's rotation exceeds the other's, from -π to π.
        limits: Option<(f32, f32)>,
    },
    /// This body's anchor moves along a line through the other's, and the bodies don't turn against
    /// each other.
    Slider {
        /// The line's direction, in this body's own directions.
        axis: Vec2,
        /// The least and the most travel along the axis, in the world's units.
        limits: Option<(f32, f32)>,
    },
    /// The anchors are pulled or pushed towards a distance, and the bodies turn freely.
    Spring {
        /// That distance.
        length: f32,
        /// The stiffness, as swings a second of the joint's own two bodies.
        frequency: f32,
        /// 0 swings on, and 1 is the least that doesn't overshoot.
        #[cfg_attr(feature = "scene", serde(default))]
        damping: f32,
    },
    /// The anchors stay together, and the bodies don't turn against each other.
    Weld,
}

impl Joint2d {
    /// A [hinge](JointKind2d::Hinge) that turns all the way round.
    pub const fn hinge() -> Self {
        Self::new(JointKind2d::Hinge { limits: None })
    }

    /// A [hinge](JointKind2d::Hinge) that turns between two angles.
    pub const fn limited_hinge(least: f32, most: f32) -> Self {
        Self::new(JointKind2d::Hinge { limits: Some((least, most)) })
    }
}

impl JointKind2d {
    /// The other is rapier's first body, and `rotation` is this body's against it at rest.
    pub(super) fn build(self, rotation: Rot2) -> Result<GenericJoint, Cause> {
        let mut joint = GenericJoint::new(JointAxesMask::LOCKED_REVOLUTE_AXES);
        match self {
            Self::Point | Self::Hinge { limits: None } => {}
            Self::Rope { length } => return rope(length),
            Self::Spring { length, frequency, damping } => {
                return spring(length, frequency, damping);
            }
            Self::Hinge { limits: Some(limits) } => {
                joint.set_limits(JointAxis::AngX, check::limits(limits)?);
            }
            Self::Slider { axis, limits } => {
                let axis = direction("slider", axis)?;
                joint = slider(limits)?;
                joint.local_frame2.rotation = Rot2::from_cos_sin_unchecked(axis.x, axis.y);
            }
            Self::Weld => joint = GenericJoint::new(JointAxesMask::LOCKED_FIXED_AXES),
        }
        joint.local_frame1.rotation = rotation * joint.local_frame2.rotation;
        Ok(joint)
    }
}

/// The angle of a hinge whose frames differ by a turn.
pub(super) fn hinge_angle(turn: Rot2) -> f32 {
    super::dimension::from_turn(turn)
}

/// A body's inertia about the hinge that has this frame in it.
pub(super) fn hinge_inertia(mass: &MassProperties, frame: Pose) -> f32 {
    mass.principal_inertia() + mass.mass() * mass.local_com.distance_squared(frame.translation)
}
