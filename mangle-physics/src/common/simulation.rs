//! rapier's world, and what it was last told of each row.

use std::ops::{Deref, DerefMut};

use mangle_core::prelude::*;

use super::body::Body;
use super::dimension::rapier::dynamics::{RigidBodyBuilder, RigidBodyHandle};
use super::dimension::rapier::pipeline::PhysicsWorld;
use super::dimension::{Rotation, UPRIGHT, Vector};
use super::place::Place;
use super::sync_bodies::Shove;
use super::sync_colliders::Attached;
use super::sync_joints::Tie;
use super::touches::Crossings;
use crate::BodyKind;
use crate::check::Cause;
use crate::row_index::RowIndex;

/// A change to what this saves needs a new `save::LAYOUT`.
#[derive(Clone)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Simulation {
    pub(super) engine: Engine,
    /// What joints to the world hold on to.
    pub(super) ground: RigidBodyHandle,
    /// A record keeps its number, which its colliders carry.
    pub(super) records: Vec<Record>,
    vacant: Vec<u32>,
    /// Counts the steps.
    pub(super) now: u32,
    /// Whether any body moved in the last step, and whether any dynamic one is awake.
    pub(super) has_moved: bool,
    pub(super) is_astir: bool,
    /// Whether any record has a parent, parts or joints.
    pub(super) has_children: bool,
    pub(super) has_parts: bool,
    pub(super) has_joints: bool,
    /// The fraction at which transforms are shown, while they are.
    pub(super) shown_at: Option<f32>,
    #[cfg_attr(feature = "scene", serde(skip))]
    pub(super) index: RowIndex,
    #[cfg_attr(feature = "scene", serde(skip))]
    is_indexed: bool,
    #[cfg_attr(feature = "scene", serde(skip))]
    pub(super) scratch: Scratch,
}

/// What lasts for one step.
#[derive(Clone, Default)]
pub(super) struct Scratch {
    pub(super) seen: usize,
    /// Records whose colliders have changed.
    pub(super) reshaped: Vec<usize>,
    pub(super) shoves: Vec<(RigidBodyHandle, Shove)>,
    /// By the index of rapier's handle.
    pub(super) awake: Vec<bool>,
    pub(super) fault: Option<(AnyHandle, Cause)>,
    has_faulty_records: bool,
}

/// One row that has a body or a collider. What each step reads of every row comes first.
#[derive(Clone)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub(super) struct Record {
    /// Its transform as the last step left it.
    pub(super) place: Place,
    /// Its position and rotation before the step in which it last moved. A dynamic child's
    /// are in the world.
    pub(super) before: (Vector, Rotation),
    /// Handles are saved apart, where a load can translate them.
    #[cfg_attr(feature = "scene", serde(skip))]
    pub(super) row: AnyHandle,
    pub(super) moved_at: u32,
    pub(super) seen_at: u32,
    /// A row with no body has a fixed one in rapier, for its colliders to hang on.
    pub(super) handle: RigidBodyHandle,
    pub(super) is_shown: bool,
    /// It needs work in the next step, even if its row stays the same.
    pub(super) is_restless: bool,
    pub(super) is_child: bool,
    /// Its row was dropped, or is at fault.
    pub(super) is_gone: bool,
    pub(super) mass: f32,
    pub(super) body: Option<Body>,
    pub(super) collider: Option<Attached>,
    /// In the world.
    pub(super) scale: Vector,
    #[cfg_attr(feature = "scene", serde(skip))]
    pub(super) parent: AnyHandle,
    /// What a dynamic child's transform is shown as, which its parent has a say in.
    pub(super) shown: Place,
    pub(super) parts: Vec<Attached>,
    pub(super) joints: Vec<Option<Tie>>,
    /// How many of each this step has come to.
    pub(super) parts_seen: u32,
    pub(super) joints_seen: u32,
}

impl Record {
    fn new(row: AnyHandle, now: u32) -> Self {
        Self {
            place: Place::IDENTITY,
            before: (Vector::ZERO, UPRIGHT),
            row,
            moved_at: now.wrapping_sub(1),
            seen_at: now.wrapping_sub(1),
            handle: RigidBodyHandle::invalid(),
            is_shown: false,
            is_restless: true,
            is_child: false,
            is_gone: false,
            mass: 0.0,
            body: None,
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

    /// A record that is new or vacant has nothing there.
    pub(super) fn is_in_engine(&self) -> bool {
        self.handle != RigidBodyHandle::invalid()
    }

    #[inline]
    pub(super) fn kind(&self) -> Option<BodyKind> {
        self.body.as_ref().map(|body| body.kind)
    }

    /// Such a one moves in the world, whatever its parent does.
    #[inline]
    pub(super) fn is_dynamic_child(&self) -> bool {
        self.is_child && self.kind() == Some(BodyKind::Dynamic)
    }

    /// Takes its body, colliders and joints out of rapier.
    pub(super) fn withdraw(&mut self, engine: &mut Engine) {
        // rapier would do this too, but wake their bodies in the order of a hash set.
        let joints: Vec<_> = engine.impulse_joints_with(self.handle).map(|it| it.2).collect();
        joints.into_iter().for_each(|joint| engine.untie(joint));
        engine.remove_body(std::mem::replace(&mut self.handle, RigidBodyHandle::invalid()));
        (self.body, self.collider, self.mass) = (None, None, 0.0);
        self.parts.clear();
    }
}

impl Simulation {
    pub(super) fn new(units_per_metre: f32) -> Self {
        let mut engine = Engine(PhysicsWorld::new());
        engine.integration_parameters.length_unit = units_per_metre;
        Self {
            ground: engine.insert_body(RigidBodyBuilder::fixed()),
            engine,
            records: Vec::new(),
            vacant: Vec::new(),
            now: 0,
            has_moved: false,
            is_astir: false,
            has_children: false,
            has_parts: false,
            has_joints: false,
            shown_at: None,
            index: RowIndex::default(),
            is_indexed: true,
            scratch: Scratch::default(),
        }
    }

    pub(super) fn body_count(&self) -> usize {
        let stand_ins = self.records.iter().filter(|it| it.is_in_engine() && it.body.is_none());
        self.engine.bodies.len() - stand_ins.count() - 1
    }

    /// Does nothing, except after a load.
    pub(super) fn index_rows(&mut self, is_there: impl Fn(AnyHandle) -> bool) {
        if !std::mem::replace(&mut self.is_indexed, true) {
            let records = self.records.iter().enumerate();
            for (number, record) in records.filter(|(_, it)| it.is_in_engine() && is_there(it.row))
            {
                self.index.insert(record.row, number);
            }
        }
    }

    #[inline(always)]
    pub(super) fn find(&self, row: AnyHandle) -> Option<usize> {
        self.index.get(row).filter(|&number| self.records[number].row == row)
    }

    /// The number of a row's record, unless this step has seen it already. From now on it has.
    #[inline(always)]
    pub(super) fn claim(&mut self, row: AnyHandle) -> Option<usize> {
        let number = self.find(row).unwrap_or_else(|| self.add_record(row));
        let is_first = std::mem::replace(&mut self.records[number].seen_at, self.now) != self.now;
        self.scratch.seen += usize::from(is_first);
        is_first.then_some(number)
    }

    #[cold]
    fn add_record(&mut self, row: AnyHandle) -> usize {
        let record = Record::new(row, self.now);
        let number = self.vacant.pop().map_or(self.records.len(), |number| number as usize);
        match self.records.get_mut(number) {
            Some(vacant) => *vacant = record,
            None => self.records.push(record),
        }
        self.index.insert(row, number);
        number
    }

    pub(super) fn begin_step(&mut self, gravity: Vector, seconds: f32) {
        self.now = self.now.wrapping_add(1);
        (self.scratch.seen, self.has_moved) = (0, false);
        self.engine.integration_parameters.dt = seconds;
        if std::mem::replace(&mut self.engine.gravity, gravity) != gravity {
            self.engine.wake_up_all(true);
        }
    }

    /// Only the first of a step is reported.
    pub(super) fn complain(&mut self, row: AnyHandle, cause: Cause) {
        self.scratch.fault.get_or_insert((row, cause));
    }

    /// Leaves a row out of this step.
    #[cold]
    pub(super) fn reject(&mut self, number: usize, cause: Cause) {
        (self.records[number].is_gone, self.scratch.has_faulty_records) = (true, true);
        self.complain(self.records[number].row, cause);
    }

    /// Frees what the rows no longer have.
    pub(super) fn sweep(&mut self) {
        let are_all_seen = self.scratch.seen + self.vacant.len() == self.records.len();
        if !std::mem::take(&mut self.scratch.has_faulty_records) && are_all_seen && !self.has_parts
        {
            return;
        }
        self.has_parts = false;
        for number in 0..self.records.len() {
            let record = &mut self.records[number];
            let is_seen = record.seen_at == self.now;
            if is_seen && !record.is_gone {
                self.drop_unseen_parts(number);
            } else if is_seen || record.is_in_engine() {
                record.withdraw(&mut self.engine);
                self.index.remove(record.row, number);
                *record = Record::new(AnyHandle::default(), self.now);
                self.vacant.push(number as u32);
                self.scratch.seen -= usize::from(is_seen);
            }
        }
    }

    pub(super) fn step(&mut self, crossings: &Crossings) {
        self.engine.step_with_events(&(), crossings);

        let quarantine = self.engine.quarantine();
        let of_colliders = quarantine.colliders().iter();
        let of_colliders = of_colliders.filter_map(|&it| self.engine.colliders.get(it)?.parent());
        let overflowed: Vec<_> = quarantine.bodies().iter().copied().chain(of_colliders).collect();
        for body in overflowed {
            let number = self.engine.bodies[body].user_data as usize;
            self.records[number].is_restless = true;
            self.reject(number, "its motion has overflowed".into());
        }

        let awake = &mut self.scratch.awake;
        awake.clear();
        for body in self.engine.islands.active_bodies() {
            let index = body.into_raw_parts().0 as usize;
            if awake.len() <= index {
                awake.resize((index + 1).next_power_of_two(), false);
            }
            awake[index] = true;
        }
    }
}

/// rapier's world, which has no `Clone` of its own.
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Engine(PhysicsWorld);

impl Clone for Engine {
    /// What is left out is only working memory.
    fn clone(&self) -> Self {
        Self(PhysicsWorld {
            gravity: self.gravity,
            integration_parameters: self.integration_parameters,
            islands: self.islands.clone(),
            broad_phase: self.broad_phase.clone(),
            narrow_phase: self.narrow_phase.clone(),
            bodies: self.bodies.clone(),
            colliders: self.colliders.clone(),
            impulse_joints: self.impulse_joints.clone(),
            ..PhysicsWorld::new()
        })
    }
}

impl Deref for Engine {
    type Target = PhysicsWorld;

    fn deref(&self) -> &PhysicsWorld {
        &self.0
    }
}

impl DerefMut for Engine {
    fn deref_mut(&mut self) -> &mut PhysicsWorld {
        &mut self.0
    }
}
