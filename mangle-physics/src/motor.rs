//! What drives a hinge or a slider, in both dimensions.

use crate::check;
use crate::error::Cause;

/// Drives a hinge or a slider.
///
/// For a hinge, positions are radians and `max_force` is a torque, in the units of `apply_torque`. For a
/// slider they are the world's units, and the units of `apply_force`. `max_force` may be infinite.
///
/// ```
/// use mangle_physics::Motor;
///
/// let wheel = Motor::speed(-12.0, 5e4);
/// let brake = Motor::speed(0.0, 2e5);
/// let drawbridge = Motor::target(1.2, 0.5, f32::INFINITY);
/// let saloon_door = Motor::spring(0.0, 1.5, 0.2);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub enum Motor {
    /// Keeps a speed. At zero it is a brake, or friction.
    Speed {
        /// How fast the joint's angle or travel grows.
        speed: f32,
        /// The greatest force. Under a greater load the motor gives way.
        #[cfg_attr(feature = "scene", serde(default = "unlimited"))]
        max_force: f32,
    },
    /// Goes to a position and holds it, like a servo. A hinge with no limits turns the shortest way.
    Target {
        /// That angle or travel.
        target: f32,
        /// The greatest speed on the way, which may be infinite.
        #[cfg_attr(feature = "scene", serde(default = "unlimited"))]
        speed: f32,
        /// The greatest force. Under a greater load the motor gives way.
        #[cfg_attr(feature = "scene", serde(default = "unlimited"))]
        max_force: f32,
    },
    /// Pulls towards a position, the harder the further away it is.
    Spring {
        /// The angle or travel at rest.
        #[cfg_attr(feature = "scene", serde(default))]
        target: f32,
        /// The stiffness, as swings a second of the joint's own two bodies.
        frequency: f32,
        /// 0 swings on, and 1 is the least that doesn't overshoot.
        #[cfg_attr(feature = "scene", serde(default))]
        damping: f32,
    },
}

#[cfg(feature = "scene")]
fn unlimited() -> f32 {
    f32::INFINITY
}

impl Motor {
    /// A motor that keeps a [speed](Self::Speed).
    pub const fn speed(speed: f32, max_force: f32) -> Self {
        Self::Speed { speed, max_force }
    }

    /// A motor that goes to a [target](Self::Target).
    pub const fn target(target: f32, speed: f32, max_force: f32) -> Self {
        Self::Target { target, speed, max_force }
    }

    /// A [spring](Self::Spring) along the joint.
    pub const fn spring(target: f32, frequency: f32, damping: f32) -> Self {
        Self::Spring { target, frequency, damping }
    }

    pub(crate) fn check(self) -> Result<(), Cause> {
        let greatest = |what, value| check::within(what, value, 0.0, f32::INFINITY).map(drop);
        match self {
            Self::Speed { speed, max_force } => {
                check::number("motor's speed", speed)?;
                greatest("motor's greatest force", max_force)
            }
            Self::Target { target, speed, max_force } => {
                check::offset("motor's target", target)?;
                greatest("motor's speed", speed)?;
                greatest("motor's greatest force", max_force)
            }
            Self::Spring { target, frequency, damping } => {
                check::offset("motor's target", target)?;
                spring_rates(frequency, damping).map(drop)
            }
        }
    }
}

/// A spring's stiffness and damping for each kilogram that it moves.
pub(crate) fn spring_rates(frequency: f32, damping: f32) -> Result<[f32; 2], Cause> {
    // rapier takes a spring with no stiffness and no damping for a rigid one.
    let rate = check::within("spring's frequency", frequency, 1e-3, 1e3)? * std::f32::consts::TAU;
    Ok([rate * rate, 2.0 * check::within("spring's damping", damping, 0.0, 1e3)? * rate])
}
