//! The joints of space.

use mangle_core::prelude::*;
use rapier3d::dynamics::{GenericJoint, JointAxesMask, JointAxis, MassProperties};
use rapier3d::math::Pose;

use super::common::joint::{Joint3d, direction, rope, slider, spring};
use crate::check;
use crate::error::Cause;

/// What a [`Joint3d`] allows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub enum JointKind3d {
    /// The anchors stay together, and the bodies turn in any way, as at a ball and socket.
    Point,
    /// The anchors stay within a distance.
    Rope {
        /// That distance.
        length: f32,
    },
    /// The anchors stay together, and the bodies turn about one axis.
    Hinge {
        /// That axis, in this body's own directions.
        axis: Vec3,
        /// The same in the other's directions, if it differs there.
        other_axis: Option<Vec3>,
        /// The least and the most that this body turns against the other, from -π to π. At zero,
        /// the shortest turn between the two axes takes the one's rotation to the other's.
        limits: Option<(f32, f32)>,
    },
    /// This body's anchor moves along a line through the other's, and the bodies don't turn against
    /// each other.
    Slider {
        /// The line's direction, in this body's own directions.
        axis: Vec3,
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

impl Joint3d {
    /// A [hinge](JointKind3d::Hinge) that turns all the way round.
    pub const fn hinge(axis: Vec3) -> Self {
        Self::new(JointKind3d::Hinge { axis, other_axis: None, limits: None })
    }

    /// A [hinge](JointKind3d::Hinge) that turns between two angles.
    pub const fn limited_hinge(axis: Vec3, least: f32, most: f32) -> Self {
        Self::new(JointKind3d::Hinge { axis, other_axis: None, limits: Some((least, most)) })
    }
}

impl JointKind3d {
    /// The other is rapier's first body, and `rotation` is this body's against it at rest.
    pub(super) fn build(self, rotation: Quat) -> Result<GenericJoint, Cause> {
        let (mut joint, axis, other_axis) = match self {
            Self::Point => return Ok(GenericJoint::new(JointAxesMask::LOCKED_SPHERICAL_AXES)),
            Self::Rope { length } => return rope(length),
            Self::Spring { length, frequency, damping } => {
                return spring(length, frequency, damping);
            }
            Self::Hinge { axis, other_axis, limits } => {
                let axis = direction("hinge", axis)?;
                let other_axis = other_axis.map(|it| direction("hinge", it)).transpose()?;
                let mut joint = GenericJoint::new(JointAxesMask::LOCKED_REVOLUTE_AXES);
                if let Some(limits) = limits {
                    joint.set_limits(JointAxis::AngX, check::limits(limits)?);
                }
                (joint, axis, other_axis)
            }
            Self::Slider { axis, limits } => (slider(limits)?, direction("slider", axis)?, None),
            Self::Weld => (GenericJoint::new(JointAxesMask::LOCKED_FIXED_AXES), Vec3::X, None),
        };
        let own = Quat::from_rotation_arc(Vec3::X, axis);
        let tilt = other_axis.map(|it| Quat::from_rotation_arc((rotation * axis).normalize(), it));
        joint.local_frame1.rotation = tilt.unwrap_or(Quat::IDENTITY) * rotation * own;
        joint.local_frame2.rotation = own;
        Ok(joint)
    }
}

/// The angle of a hinge whose frames differ by a turn about x.
pub(super) fn hinge_angle(turn: Quat) -> f32 {
    2.0 * (turn.x * turn.w.signum()).atan2(turn.w.abs())
}

/// A body's inertia about the hinge that has this frame in it.
pub(super) fn hinge_inertia(mass: &MassProperties, frame: Pose) -> f32 {
    let axis = frame.rotation * Vec3::X;
    let arm = axis.cross(mass.local_com - frame.translation);
    axis.dot(mass.reconstruct_inertia_matrix() * axis) + mass.mass() * arm.length_squared()
}
