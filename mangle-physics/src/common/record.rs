//! What the simulation keeps of a row that has a body or a collider.
//!
//! It is in three lists, so that the walks of each step read as little memory as they can.

use mangle_core::prelude::*;

use super::body::Body;
use super::collider::ColliderPrint;
use super::dimension::rapier::dynamics::RigidBodyHandle;
use super::dimension::{NO_SPIN, Rotation, Spin, UPRIGHT, Vector};
use super::place::Place;
use super::sync_colliders::Attached;
use super::sync_joints::Tie;
use crate::BodyKind;
use crate::words::differ;

/// What every walk needs. Its numbers are as the last step left them in the row.
#[derive(Clone)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Motion {
    /// Handles are saved apart, where a load can translate them.
    #[cfg_attr(feature = "scene", serde(skip))]
    pub(super) row: AnyHandle,
    pub(super) place: Place,
    /// Its position and rotation before the step in which it last moved. A dynamic child's are in
    /// the world.
    pub(super) before: (Vector, Rotation),
    pub(super) velocity: Vector,
    pub(super) angular_velocity: Spin,
    pub(super) mass: f32,
    pub(super) moved_at: u32,
    pub(super) seen_at: u32,
    pub(super) kind: Option<BodyKind>,
    pub(super) is_asleep: bool,
    pub(super) is_shown: bool,
    /// It needs work in the next step, even if its row stays the same.
    pub(super) is_restless: bool,
    pub(super) is_child: bool,
    /// Its row was dropped, or is at fault.
    pub(super) is_gone: bool,
}

impl Motion {
    pub(super) fn new(row: AnyHandle, now: u32) -> Self {
        Self {
            row,
            place: Place::IDENTITY,
            before: (Vector::ZERO, UPRIGHT),
            velocity: Vector::ZERO,
            angular_velocity: NO_SPIN,
            mass: 0.0,
            moved_at: now.wrapping_sub(1),
            seen_at: now.wrapping_sub(1),
            kind: None,
            is_asleep: false,
            is_shown: false,
            is_restless: true,
            is_child: false,
            is_gone: false,
        }
    }

    #[inline(always)]
    pub(super) fn is_dynamic(&self) -> bool {
        matches!(self.kind, Some(BodyKind::Dynamic))
    }

    /// Such a one moves in the world, whatever its parent does.
    #[inline(always)]
    pub(super) fn is_dynamic_child(&self) -> bool {
        self.is_child && self.is_dynamic()
    }

    /// Zero if a body moves as this does, and isn't pushed.
    #[inline(always)]
    pub(super) fn unlike(&self, body: &Body) -> u32 {
        differ(self.velocity, body.velocity)
            | differ(self.angular_velocity, body.angular_velocity)
            | differ(self.mass, body.mass)
            | u32::from((self.is_asleep != body.asleep) | body.is_pushed())
    }
}

/// What tells whether a row's settings have changed.
#[derive(Clone, Default)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub(super) struct Prints {
    /// Zero with no body.
    pub(super) body: [u32; 4],
    /// It may hold addresses. After a load it differs, and the colliders themselves are compared.
    #[cfg_attr(feature = "scene", serde(skip))]
    pub(super) collider: ColliderPrint,
}

/// What is needed only when something has changed.
#[derive(Clone)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Record {
    /// A row with no body has a fixed one in rapier, for its colliders to hang on.
    pub(super) handle: RigidBodyHandle,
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
            collider: None,
            scale: Vector::ONE,
            parent: AnyHandle::default(),
            shown: Place::IDENTITY,
            parts: Vec::new(),
            joints: Vec::new(),
            parts_seen: 0,
            joints_seen: 0,
        }
    }
}
