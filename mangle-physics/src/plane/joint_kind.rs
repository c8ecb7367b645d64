//! The joints of the plane.

use rapier2d::dynamics::{GenericJoint, JointAxesMask, JointAxis};

use super::common::joint::{Joint2d, rope};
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
    pub(super) fn build(self) -> Result<GenericJoint, Cause> {
        let mut joint = GenericJoint::new(JointAxesMask::LOCKED_REVOLUTE_AXES);
        match self {
            Self::Point | Self::Hinge { limits: None } => Ok(joint),
            Self::Rope { length } => rope(length),
            Self::Hinge { limits: Some(limits) } => {
                Ok(*joint.set_limits(JointAxis::AngX, check::limits(limits)?))
            }
        }
    }
}
