//! The field that makes a row move.

use mangle_core::prelude::*;

use super::dimension::{NO_SPIN, Spin, Vector};
use crate::BodyKind;
use crate::check;
use crate::error::Cause;
use crate::words::differ;

named! {
    /// Makes a row that has a transform a rigid body. Its colliders give it a shape and a weight.
    ///
    /// Lengths are in the world's units, times in seconds, angles in radians and masses in
    /// kilograms. Directions are the world's, also in a row that has a parent.
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// # use mangle_physics::prelude::*;
    /// #[system(stage = FixedUpdate)]
    #[doc = either!("fn hover(body: &mut Body2d) {", "fn hover(body: &mut Body3d) {")]
    #[doc = either!(
        "    body.apply_force(Vec2::Y * 981.0 * body.mass());",
        "    body.apply_force(Vec3::Y * 9.81 * body.mass());",
    )]
    /// }
    /// ```
    #[derive(Mangle, Clone, Debug, PartialEq)]
    #[mangle(leaf)]
    #[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
    #[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
    pub struct Body2d or Body3d as Body {
        /// What moves it.
        pub kind: BodyKind,
        /// How fast its centre of mass moves; in a kinematic body, its origin.
        pub velocity: Vector,
        #[doc = either!("How fast it turns, anticlockwise.", "The axis that it turns about, times how fast.")]
        pub angular_velocity: Spin,
        /// How much of the world's gravity it feels.
        pub gravity_scale: f32,
        /// How quickly it slows down by itself. At 1 it loses about two thirds in a second.
        pub damping: f32,
        /// The same for its turning.
        pub angular_damping: f32,
        /// Keeps forces and contacts from turning it, as suits a character.
        pub locks_rotation: bool,
        /// Whether it falls asleep after half a second at rest.
        pub can_sleep: bool,
        /// Keeps it from passing through other moving bodies when it is fast, as suits a bullet.
        /// No body passes through a fixed one.
        pub continuous: bool,
        /// Pushes its centre of mass throughout the next step, which sets this to zero.
        pub force: Vector,
        /// Turns it throughout the next step, which sets this to zero.
        pub torque: Spin,
        /// Strikes its centre of mass at the start of the next step, which sets this to zero.
        pub impulse: Vector,
        /// Sets it turning at the start of the next step, which sets this to zero.
        pub angular_impulse: Spin,
        /// They wait for the step, which knows where the centre of mass is.
        pub(super) pushes: Vec<Push>,
        pub(super) mass: f32,
        pub(super) asleep: bool,
    }
}

/// A force and an impulse at a point of the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Push {
    pub(super) force: Vector,
    pub(super) impulse: Vector,
    pub(super) point: Vector,
}

impl Body {
    /// One of a kind, at rest.
    pub const fn new(kind: BodyKind) -> Self {
        Self {
            kind,
            velocity: Vector::ZERO,
            angular_velocity: NO_SPIN,
            gravity_scale: 1.0,
            damping: 0.0,
            angular_damping: 0.0,
            locks_rotation: false,
            can_sleep: true,
            continuous: false,
            force: Vector::ZERO,
            torque: NO_SPIN,
            impulse: Vector::ZERO,
            angular_impulse: NO_SPIN,
            pushes: Vec::new(),
            mass: 0.0,
            asleep: false,
        }
    }

    /// A [dynamic](BodyKind::Dynamic) one. This is the default.
    pub const fn dynamic() -> Self {
        Self::new(BodyKind::Dynamic)
    }

    /// A [kinematic](BodyKind::Kinematic) one.
    pub const fn kinematic() -> Self {
        Self::new(BodyKind::Kinematic)
    }

    /// A [fixed](BodyKind::Fixed), or static, one.
    pub const fn fixed() -> Self {
        Self::new(BodyKind::Fixed)
    }

    setters! {
        with_velocity => velocity: Vector,
        with_angular_velocity => angular_velocity: Spin,
        with_gravity_scale => gravity_scale: f32,
        with_damping => damping: f32,
        with_angular_damping => angular_damping: f32,
        with_locks_rotation => locks_rotation: bool,
        with_can_sleep => can_sleep: bool,
        with_continuous => continuous: bool,
    }

    /// Adds to its [`force`](Self::force). Call it in a fixed stage, so that each step gets it once.
    pub fn apply_force(&mut self, force: Vector) {
        self.force += force;
    }

    /// Adds to its [`torque`](Self::torque).
    pub fn apply_torque(&mut self, torque: Spin) {
        self.torque += torque;
    }

    /// Adds to its [`impulse`](Self::impulse).
    pub fn apply_impulse(&mut self, impulse: Vector) {
        self.impulse += impulse;
    }

    /// Adds to its [`angular_impulse`](Self::angular_impulse).
    pub fn apply_angular_impulse(&mut self, angular_impulse: Spin) {
        self.angular_impulse += angular_impulse;
    }

    /// Pushes it at a point of the world throughout the next step, which may also turn it.
    pub fn apply_force_at(&mut self, force: Vector, point: Vector) {
        self.pushes.push(Push { force, impulse: Vector::ZERO, point });
    }

    /// Strikes it at a point of the world, which may also set it turning.
    pub fn apply_impulse_at(&mut self, impulse: Vector, point: Vector) {
        self.pushes.push(Push { force: Vector::ZERO, impulse, point });
    }

    /// What it weighed in the last step. That is zero before its first, and unless it is dynamic.
    pub const fn mass(&self) -> f32 {
        self.mass
    }

    /// Whether it is dynamic, and at rest until something disturbs it.
    pub const fn is_asleep(&self) -> bool {
        self.asleep
    }

    /// Wakes it in the next step. Any change to it, its transform or its colliders does so too.
    pub const fn wake(&mut self) {
        self.asleep = false;
    }

    /// The settings that are `bool`s, as bytes that can be compared in one word.
    #[inline(always)]
    pub(super) fn switches(&self) -> [u8; 3] {
        [self.locks_rotation.into(), self.can_sleep.into(), self.continuous.into()]
    }

    /// The bits of the settings that are numbers.
    pub(super) fn print(&self) -> [u32; 3] {
        [self.gravity_scale, self.damping, self.angular_damping].map(f32::to_bits)
    }

    #[inline(always)]
    pub(super) fn is_pushed(&self) -> bool {
        let central = differ(self.force, Vector::ZERO)
            | differ(self.torque, NO_SPIN)
            | differ(self.impulse, Vector::ZERO)
            | differ(self.angular_impulse, NO_SPIN);
        // Without the sign, since a force of -0 is none.
        (central << 1 != 0) | !self.pushes.is_empty()
    }

    pub(super) fn forget_pushes(&mut self) {
        (self.force, self.impulse) = (Vector::ZERO, Vector::ZERO);
        (self.torque, self.angular_impulse) = (NO_SPIN, NO_SPIN);
        self.pushes.clear();
    }

    pub(super) fn check(&self) -> Result<(), Cause> {
        check::number("velocity", self.velocity)?;
        check::number("angular velocity", self.angular_velocity)?;
        check::number("gravity scale", self.gravity_scale)?;
        check::not_negative("damping", self.damping)?;
        check::not_negative("angular damping", self.angular_damping)?;
        check::number("force", self.force)?;
        check::number("torque", self.torque)?;
        check::number("impulse", self.impulse)?;
        check::number("angular impulse", self.angular_impulse)?;
        for push in &self.pushes {
            check::number("force", push.force)?;
            check::number("impulse", push.impulse)?;
            check::number("push's point", push.point)?;
        }
        Ok(())
    }
}

impl Default for Body {
    fn default() -> Self {
        Self::dynamic()
    }
}
