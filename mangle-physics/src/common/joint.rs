//! The field that ties a body to another, or to the world.

use mangle_core::prelude::*;

use super::dimension::rapier::dynamics::{GenericJoint, RopeJoint};
use super::dimension::{JointKind, Vector};
use crate::check;
use crate::error::Cause;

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
        /// Whether the two bodies collide with each other.
        #[cfg_attr(feature = "scene", serde(default))]
        pub collides: bool,
        /// A broken joint does nothing. A joint breaks when the other row is gone, when either row
        /// has no body, or when both ends are one row.
        #[cfg_attr(feature = "scene", serde(default))]
        pub broken: bool,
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
            collides: false,
            broken: false,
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
        with_collides => collides: bool,
    }
}

pub(in super::super) fn rope(length: f32) -> Result<GenericJoint, Cause> {
    Ok(RopeJoint::new(check::length("rope's length", length)?.max(check::SMALLEST_SIZE)).into())
}
