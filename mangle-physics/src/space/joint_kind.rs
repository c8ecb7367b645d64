//! The joints of space.

use mangle_core::prelude::*;
use rapier3d::dynamics::{GenericJoint, JointAxesMask, JointAxis};

use super::common::joint::{Joint3d, rope};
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
    /// The other is rapier's first body.
    pub(super) fn build(self) -> Result<GenericJoint, Cause> {
        match self {
            Self::Point => Ok(GenericJoint::new(JointAxesMask::LOCKED_SPHERICAL_AXES)),
            Self::Rope { length } => rope(length),
            Self::Hinge { axis, other_axis, limits } => {
                let (axis, other_axis) = (direction(axis)?, direction(other_axis.unwrap_or(axis))?);
                let mut joint = GenericJoint::new(JointAxesMask::LOCKED_REVOLUTE_AXES);
                let own = Quat::from_rotation_arc(Vec3::X, axis);
                joint.local_frame1.rotation = Quat::from_rotation_arc(axis, other_axis) * own;
                joint.local_frame2.rotation = own;
                if let Some(limits) = limits {
                    joint.set_limits(JointAxis::AngX, check::limits(limits)?);
                }
                Ok(joint)
            }
        }
    }
}

fn direction(axis: Vec3) -> Result<Vec3, Cause> {
    axis.try_normalize().ok_or_else(|| Cause::BadAxis { value: format!("{axis:?}") })
}
