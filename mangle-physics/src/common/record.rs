//! What the simulation keeps of a row that has a body or a collider.
//!
//! It is in two lists, so that the walks of each step read as little memory as they can.

use std::sync::Arc;

use mangle_core::prelude::*;

use super::body::Body;
use super::dimension::rapier::dynamics::RigidBodyHandle;
use super::dimension::{NO_SPIN, Rotation, Spin, UPRIGHT, Vector};
use super::place::Place;
use super::settings::Settings;
use super::sync_colliders::Attached;
use super::sync_joints::Tie;
use crate::BodyKind;
use crate::words::{join, unlike};

/// What every step needs. Its numbers are as the last step left them in the row.
#[derive(Clone)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub(super) struct Motion {
    // The fields that each step compares come first, in the order they have in a body.
    pub(super) place: Place,
    pub(super) velocity: Vector,
    pub(super) angular_velocity: Spin,
    pub(super) mass: f32,
    pub(super) switches: [u8; 3],
    pub(super) is_asleep: bool,
    /// Handles are saved apart, where a load can translate them.
    #[cfg_attr(feature = "scene", serde(skip))]
    pub(super) row: AnyHandle,
    /// The rest of the row's fields. `None` makes the next step read the row in full.
    #[cfg_attr(feature = "scene", serde(skip))]
    pub(super) settings: Option<Arc<Settings>>,
    pub(super) moved_at: u32,
    pub(super) kind: Option<BodyKind>,
    pub(super) is_shown: bool,
    pub(super) is_child: bool,
    /// Its kind is then kinematic.
    pub(super) is_character: bool,
    /// Its row was dropped, or is at fault.
    pub(super) is_gone: bool,
    /// Its position and rotation before the step in which it last moved. A dynamic child's are in
    /// the world.
    pub(super) before: (Vector, Rotation),
}

impl Motion {
    pub(super) fn new(row: AnyHandle, now: u32) -> Self {
        Self {
            row,
            settings: None,
            place: Place::IDENTITY,
            before: (Vector::ZERO, UPRIGHT),
            velocity: Vector::ZERO,
            angular_velocity: NO_SPIN,
            mass: 0.0,
            moved_at: now.wrapping_sub(1),
            kind: None,
            switches: [0; 3],
            is_asleep: false,
            is_shown: false,
            is_child: false,
            is_character: false,
            is_gone: false,
        }
    }

    #[inline(always)]
    pub(super) fn is_dynamic(&self) -> bool {
        matches!(self.kind, Some(BodyKind::Dynamic))
    }

    /// Such a one moves in the world, whatever its parent does. A character counts as one.
    #[inline(always)]
    pub(super) fn is_dynamic_child(&self) -> bool {
        self.is_child && (self.is_dynamic() || self.is_character)
    }

    /// Keeps the record out of queries. The next step frees the record, or builds it afresh.
    pub(super) fn hide(&mut self) {
        (self.is_gone, self.settings) = (true, None);
    }

    pub(super) fn has_speed(&self) -> bool {
        (self.velocity, self.angular_velocity) != (Vector::ZERO, NO_SPIN)
    }

    /// Whether a body has these values, bit for bit.
    #[inline(always)]
    pub(super) fn matches(&self, body: &Body) -> bool {
        let flags = |[a, b, c]: [u8; 3], d: bool| u32::from_le_bytes([a, b, c, d.into()]);
        let own: [u32; either!(5, 8)] = join!(
            self.velocity,
            self.angular_velocity,
            self.mass,
            flags(self.switches, self.is_asleep)
        );
        let other = join!(
            body.velocity,
            body.angular_velocity,
            body.mass,
            flags(body.switches(), body.asleep)
        );
        unlike(&own, &other) == 0
    }
}

/// What is needed only when something has changed.
#[derive(Clone)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Record {
    /// A row with no body has a fixed one in rapier, for its colliders to hang on.
    pub(super) handle: RigidBodyHandle,
    /// The print of the body's settings. `None` until rapier has been given them.
    pub(super) body: Option<[u32; 3]>,
    pub(super) collider: Option<Attached>,
    /// In the world.
    pub(super) scale: Vector,
    #[cfg_attr(feature = "scene", serde(skip))]
    pub(super) parent: AnyHandle,
    /// What a dynamic child's transform is shown as, which its parent has a say in.
    pub(super) shown: Place,
    pub(super) parts: Vec<Attached>,
    pub(super) joints: Vec<Option<Tie>>,
    /// How many of each this step has come to. Both are zero between steps.
    pub(super) parts_seen: u32,
    pub(super) joints_seen: u32,
    /// For a character in this step: how far the game has moved it, and the body that it stands on.
    #[cfg_attr(feature = "scene", serde(skip))]
    pub(super) put_by: f32,
    #[cfg_attr(feature = "scene", serde(skip))]
    pub(super) ground: Option<RigidBodyHandle>,
    /// A character's rotation before this step's fixed stages.
    #[cfg_attr(feature = "scene", serde(skip))]
    pub(super) facing: Option<Rotation>,
}

impl Record {
    /// A record that is new or vacant has nothing there.
    pub(super) fn is_in_engine(&self) -> bool {
        self.handle != RigidBodyHandle::invalid()
    }
}

impl Default for Record {
    fn default() -> Self {
        Self {
            handle: RigidBodyHandle::invalid(),
            body: None,
            collider: None,
            scale: Vector::ONE,
            parent: AnyHandle::default(),
            shown: Place::IDENTITY,
            parts: Vec::new(),
            joints: Vec::new(),
            parts_seen: 0,
            joints_seen: 0,
            put_by: 0.0,
            ground: None,
            facing: None,
        }
    }
}
