//! The field that makes a row walk.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use mangle_core::prelude::*;

use super::dimension::Vector;
use crate::check;
use crate::error::Cause;

named! {
    /// Makes a row walk, jump and fall. The row's solid colliders give it a shape.
    ///
    /// The row needs a transform, and no body. Set the velocity in `FixedUpdate`, and the step moves
    /// the row as far as walls, slopes and steps allow. Writing the transform teleports it.
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// # use mangle_physics::prelude::*;
    /// #[system(stage = FixedUpdate)]
    #[doc = either!("fn hop(character: &mut Character2d) {", "fn hop(character: &mut Character3d) {")]
    #[doc = either!("    character.velocity.x = 90.0;", "    character.velocity.x = 3.0;")]
    ///     if character.is_on_wall() {
    #[doc = either!("        character.jump(300.0);", "        character.jump(5.0);")]
    ///     }
    /// }
    /// ```
    #[derive(Mangle, Clone, Debug, PartialEq)]
    #[mangle(leaf)]
    #[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
    #[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
    pub struct Character2d or Character3d as Character {
        /// In units a second, relative to its ground. A step adds gravity, and takes away what
        /// floors, ceilings and walls stop. On the ground y is zero, also on a slope.
        pub velocity: Vector,
        /// How much of the world's gravity it feels. At 0 or less it flies or swims.
        pub gravity_scale: f32,
        /// The fastest that it falls, in units a second. The default is 10,000.
        pub max_fall_speed: f32,
        /// The steepest slope that it stands on, in radians. The default is 45°.
        pub max_slope: f32,
        /// The highest step that it walks up. The default is a quarter of its height.
        pub step_height: Option<f32>,
        /// The deepest step that it walks down without leaving the ground. The default is a quarter
        /// of its height.
        pub snap_distance: Option<f32>,
        /// The greatest force with which it pushes dynamic bodies, as a multiple of its own weight.
        /// The default is 3. At 0 they are walls to it.
        pub push_strength: f32,
        /// For how many seconds it can still jump after walking off an edge. The default is 0.1.
        pub grace_time: f32,
        /// For how many seconds a jump waits for the ground. The default is 0.1.
        pub jump_buffer: f32,
        /// The share of its upward speed that a cut jump keeps. The default is 0.5.
        pub cut_jump_scale: f32,
        /// Whether it keeps the speed of a platform that it leaves, until it lands. The default is
        /// `true`.
        pub keeps_platform_speed: bool,
        /// The speed that [`jump`](Self::jump()) asked for. The next step sets this to zero.
        pub jump: f32,
        /// Whether [`cut_jump`](Self::cut_jump()) was called. The next step clears this.
        pub cut_jump: bool,
        /// Whether [`drop_through`](Self::drop_through()) was called. The next step clears this.
        pub drop_through: bool,
        pub(super) state: State,
    }
}

/// What a step found, and what it leaves for the next step.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub(super) struct State {
    pub(super) ground: Option<CharacterHit>,
    pub(super) hits: Vec<CharacterHit>,
    pub(super) air_time: f32,
    pub(super) just_jumped: bool,
    pub(super) just_landed: bool,
    pub(super) is_on_wall: bool,
    pub(super) is_on_ceiling: bool,
    pub(super) is_crushed: bool,
    pub(super) stance: Stance,
    /// It has not jumped, dropped or been launched since it last stood.
    pub(super) has_grace: bool,
    /// The speed of the jump that waits for the ground, or zero, and for how long it has waited.
    pub(super) buffered_jump: f32,
    pub(super) buffered_for: f32,
    /// A cut has been asked for since the last jump was.
    pub(super) is_cut: bool,
    /// The upward speed that the last step left, while an uncut jump rises. Otherwise zero.
    pub(super) jump_speed: f32,
    /// The level velocity of the platform that it has left.
    pub(super) drift: Vector,
}

/// How a character stands on its ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub(super) struct Stance {
    /// The normal of the surface to walk along. On an edge or in a wedge it is straight up.
    pub(super) floor: Vector,
    /// How far a round underside is below the edge or the slope that it stands on.
    pub(super) sunk: f32,
}

named! {
    /// A surface that a character stands on, ran into or was pushed by.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    #[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
    pub struct CharacterHit2d or CharacterHit3d as CharacterHit {
        /// The surface's row.
        pub row: AnyHandle,
        /// Its collider's tag.
        pub tag: u32,
        /// Where they touch, in the world.
        pub point: Vector,
        /// The way that the surface faces: up, for level ground.
        pub normal: Vector,
        /// How fast they were closing in, in units a second. On landing it is the speed of the fall.
        pub speed: f32,
    }
}

impl Default for Character {
    fn default() -> Self {
        Self {
            velocity: Vector::ZERO,
            gravity_scale: 1.0,
            max_fall_speed: 1e4,
            max_slope: FRAC_PI_4,
            step_height: None,
            snap_distance: None,
            push_strength: 3.0,
            grace_time: 0.1,
            jump_buffer: 0.1,
            cut_jump_scale: 0.5,
            keeps_platform_speed: true,
            jump: 0.0,
            cut_jump: false,
            drop_through: false,
            state: State::default(),
        }
    }
}

impl Character {
    setters! {
        with_velocity => velocity: Vector,
        with_gravity_scale => gravity_scale: f32,
        with_max_fall_speed => max_fall_speed: f32,
        with_max_slope => max_slope: f32,
        with_step_height => step_height: f32 as Some,
        with_snap_distance => snap_distance: f32 as Some,
        with_push_strength => push_strength: f32,
        with_grace_time => grace_time: f32,
        with_jump_buffer => jump_buffer: f32,
        with_cut_jump_scale => cut_jump_scale: f32,
        with_keeps_platform_speed => keeps_platform_speed: bool,
    }

    /// Jumps at this speed in the next step, if it is on the ground or left an edge within
    /// [`grace_time`](Self::grace_time). Otherwise it jumps if it lands within
    /// [`jump_buffer`](Self::jump_buffer). The jump is `speed² / (2 * gravity)` high.
    pub const fn jump(&mut self, speed: f32) {
        (self.jump, self.cut_jump) = (speed, false);
    }

    /// Shortens the jump that is rising or waiting, once. Call it whenever the button isn't held.
    /// It does nothing once the game has written another upward velocity.
    pub const fn cut_jump(&mut self) {
        self.cut_jump = true;
    }

    /// Falls through the one-way collider that it stands on. On other ground it does nothing.
    pub const fn drop_through(&mut self) {
        self.drop_through = true;
    }

    /// Whether the last step left it standing.
    pub const fn is_grounded(&self) -> bool {
        self.state.ground.is_some()
    }

    /// What it stands on.
    pub const fn ground(&self) -> Option<CharacterHit> {
        self.state.ground
    }

    /// What it met in the last step, in order, with the ground last.
    pub fn hits(&self) -> &[CharacterHit] {
        &self.state.hits
    }

    /// For how many seconds it has been off the ground.
    pub const fn air_time(&self) -> f32 {
        self.state.air_time
    }

    /// Whether a jump began in the last step.
    pub const fn just_jumped(&self) -> bool {
        self.state.just_jumped
    }

    /// Whether it came out of the air in the last step.
    pub const fn just_landed(&self) -> bool {
        self.state.just_landed
    }

    /// Whether it met a wall, or a slope too steep to stand on, in the last step.
    pub const fn is_on_wall(&self) -> bool {
        self.state.is_on_wall
    }

    /// Whether it met a ceiling in the last step.
    pub const fn is_on_ceiling(&self) -> bool {
        self.state.is_on_ceiling
    }

    /// Whether the last step found no room for it, as between a wall and a kinematic body.
    pub const fn is_crushed(&self) -> bool {
        self.state.is_crushed
    }

    pub(super) fn check(&self) -> Result<(), Cause> {
        check::number("character's velocity", self.velocity)?;
        check::number("character's gravity scale", self.gravity_scale)?;
        check::within("character's max fall speed", self.max_fall_speed, 0.0, f32::INFINITY)?;
        check::within("character's max slope", self.max_slope, 0.0, FRAC_PI_2)?;
        check::length("character's step height", self.step_height.unwrap_or(0.0))?;
        check::length("character's snap distance", self.snap_distance.unwrap_or(0.0))?;
        check::not_negative("character's push strength", self.push_strength)?;
        check::not_negative("character's grace time", self.grace_time)?;
        check::not_negative("character's jump buffer", self.jump_buffer)?;
        check::within("character's cut jump scale", self.cut_jump_scale, 0.0, 1.0)?;
        check::not_negative("character's jump speed", self.jump)?;
        check::not_negative("character's buffered jump", self.state.buffered_jump)?;
        check::number("character's stance", self.state.stance.floor)?;
        check::number("character's stance", self.state.stance.sunk)?;
        check::number("character's drift", self.state.drift).map(drop)
    }

    pub(super) fn forget_requests(&mut self) {
        (self.jump, self.cut_jump, self.drop_through) = (0.0, false, false);
    }
}
