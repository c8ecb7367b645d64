//! rapier's world, and what it was last told of each row.

use std::ops::{Deref, DerefMut};

use mangle_core::prelude::*;

use super::collision::Contact;
use super::dimension::Vector;
use super::dimension::rapier::dynamics::{RigidBodyBuilder, RigidBodyHandle};
use super::dimension::rapier::geometry::ColliderHandle;
use super::dimension::rapier::pipeline::PhysicsWorld;
use super::ground::Grounds;
use super::hooks::Hooks;
use super::joint::Joint;
use super::neighbours::Neighbours;
use super::record::{Motion, Record};
use super::settings::SettingsPool;
use super::sync_bodies::Shove;
use super::touches::Crossings;
use crate::error::Cause;
use crate::row_index::RowIndex;

/// In metres a second. rapier's default of 400 is slower than a rifle bullet.
const TOP_SPEED: f32 = 2e4;

/// A change to what this saves needs a new `save::LAYOUT`.
#[derive(Clone)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Simulation {
    pub(super) engine: Engine,
    /// What joints to the world hold on to.
    pub(super) ground: RigidBodyHandle,
    /// A row keeps its number in these two lists, and its colliders carry it.
    pub(super) motions: Vec<Motion>,
    pub(super) records: Vec<Record>,
    #[cfg_attr(feature = "scene", serde(skip))]
    pub(super) settings: SettingsPool,
    vacant: Vec<u32>,
    /// The numbers, by the index in rapier's handle.
    pub(super) by_body: Vec<u32>,
    /// Counts the steps.
    pub(super) now: u32,
    /// The bodies that moved in the last step, each once.
    pub(super) moved: Vec<u32>,
    /// The characters of the last step. They are not in `moved`.
    pub(super) characters: Vec<u32>,
    /// Whether any record has a parent.
    pub(super) has_children: bool,
    /// The records with parts, and the records with joints. A step may list a record twice.
    pub(super) with_parts: Vec<usize>,
    pub(super) with_joints: Vec<usize>,
    #[allow(dead_code, reason = "3D has no maps")]
    pub(super) grounds: Grounds,
    pub(super) neighbours: Neighbours,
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
    /// For each record, whether this step has yet to come to its row.
    pub(super) is_unseen: Vec<bool>,
    /// Rows to be read in full.
    pub(super) changed: Vec<AnyHandle>,
    /// The records of rows that have a parent.
    pub(super) children: Vec<usize>,
    /// The bodies that may fall asleep in this step: the last step's `moved`, and any just woken.
    pub(super) astir: Vec<u32>,
    pub(super) joints: Vec<(AnyHandle, Joint)>,
    /// Records whose colliders have changed.
    pub(super) reshaped: Vec<usize>,
    /// Records that were read in full, or whose colliders have changed.
    pub(super) stirred: Vec<usize>,
    /// Colliders that were added, or put somewhere else.
    pub(super) placed: Vec<ColliderHandle>,
    pub(super) shoves: Vec<(RigidBodyHandle, Shove)>,
    /// A character's collider, a collider that it has met, and how, unless that is a sensor.
    pub(super) met: Vec<(ColliderHandle, ColliderHandle, Option<Contact>)>,
    pub(super) fault: Option<(AnyHandle, Cause)>,
    pub(super) warnings: Vec<(AnyHandle, String)>,
    /// Records for `sweep` to free.
    doomed: Vec<usize>,
}

impl Simulation {
    pub(super) fn new(units_per_meter: f32) -> Self {
        let mut engine = Engine(PhysicsWorld::new());
        engine.integration_parameters.length_unit = units_per_meter;
        Self {
            ground: engine.insert_body(RigidBodyBuilder::fixed()),
            engine,
            motions: Vec::new(),
            records: Vec::new(),
            settings: SettingsPool::default(),
            by_body: Vec::new(),
            vacant: Vec::new(),
            now: 0,
            moved: Vec::new(),
            characters: Vec::new(),
            has_children: false,
            with_parts: Vec::new(),
            with_joints: Vec::new(),
            grounds: Grounds::default(),
            neighbours: Neighbours::default(),
            shown_at: None,
            index: RowIndex::default(),
            is_indexed: true,
            scratch: Scratch::default(),
        }
    }

    pub(super) fn body_count(&self) -> usize {
        let all = self.records.iter().zip(&self.motions);
        let stand_ins =
            all.filter(|(record, motion)| record.is_in_engine() && motion.kind.is_none());
        let tiles = (0..self.records.len()).flat_map(|number| self.loose_tiles(number));
        self.engine.bodies.len() - stand_ins.count() - tiles.count() - 1
    }

    /// Does nothing, except after a load.
    pub(super) fn index_rows(&mut self, is_there: impl Fn(AnyHandle) -> bool) {
        if !std::mem::replace(&mut self.is_indexed, true) {
            for (number, (record, motion)) in self.records.iter().zip(&self.motions).enumerate() {
                if record.is_in_engine() && is_there(motion.row) {
                    self.index.insert(motion.row, number);
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn find(&self, row: AnyHandle) -> Option<usize> {
        let number = self.index.get(row)?;
        (self.motions.get(number)?.row == row).then_some(number)
    }

    /// The number of a row's record, if this step has seen the row.
    pub(super) fn seen(&self, row: AnyHandle) -> Option<usize> {
        self.find(row).filter(|&number| !self.scratch.is_unseen[number])
    }

    /// The number of a row's record, unless this step has seen it already. From now on it has.
    #[inline(always)]
    pub(super) fn claim(&mut self, row: AnyHandle) -> Option<usize> {
        let number = self.find(row).unwrap_or_else(|| self.add_record(row));
        std::mem::take(&mut self.scratch.is_unseen[number]).then_some(number)
    }

    #[cold]
    fn add_record(&mut self, row: AnyHandle) -> usize {
        let number = self.vacant.pop().map_or(self.records.len(), |number| number as usize);
        if number == self.records.len() {
            self.motions.push(Motion::new(row, self.now));
            self.records.push(Record::default());
            self.scratch.is_unseen.push(true);
        }
        self.scratch.is_unseen[number] = true;
        self.motions[number] = Motion::new(row, self.now);
        self.index.insert(row, number);
        number
    }

    pub(super) fn insert(&mut self, number: usize, body: RigidBodyBuilder) {
        self.records[number].handle = self.insert_for(number, body);
    }

    /// Adds a body that `number_of` takes for a record's.
    pub(super) fn insert_for(&mut self, number: usize, body: RigidBodyBuilder) -> RigidBodyHandle {
        let handle = self.engine.insert_body(body);
        let index = handle.into_raw_parts().0 as usize;
        if self.by_body.len() <= index {
            self.by_body.resize(index + 1, 0);
        }
        self.by_body[index] = number as u32;
        handle
    }

    #[inline(always)]
    pub(super) fn number_of(&self, body: RigidBodyHandle) -> usize {
        self.by_body[body.into_raw_parts().0 as usize] as usize
    }

    /// Takes a record's body, colliders and joints out of rapier.
    pub(super) fn withdraw(&mut self, number: usize) {
        let (record, engine) = (&mut self.records[number], &mut self.engine);
        // rapier would do this too, but wake their bodies in the order of a hash set.
        let joints: Vec<_> = engine.impulse_joints_with(record.handle).map(|it| it.2).collect();
        joints.into_iter().for_each(|joint| engine.untie(joint));
        engine.remove_body(std::mem::replace(&mut record.handle, RigidBodyHandle::invalid()));
        (record.body, record.collider) = (None, None);
        record.parts.clear();
    }

    pub(super) fn begin_step(&mut self, gravity: Vector, seconds: f32) {
        self.now = self.now.wrapping_add(1);
        let scratch = &mut self.scratch;
        std::mem::swap(&mut self.moved, &mut scratch.astir);
        self.moved.clear();
        scratch.changed.clear();
        scratch.children.clear();
        scratch.stirred.clear();
        scratch.met.clear();
        scratch.doomed.clear();
        scratch.is_unseen.clear();
        scratch.is_unseen.resize(self.records.len(), true);
        self.vacant.iter().for_each(|&number| scratch.is_unseen[number as usize] = false);
        self.engine.integration_parameters.dt = seconds;
        self.engine.integration_parameters.normalized_max_linear_velocity = TOP_SPEED;
        if std::mem::replace(&mut self.engine.gravity, gravity) != gravity {
            self.engine.wake_up_all(true);
        }
    }

    /// Only the first of a step is reported.
    pub(super) fn complain(&mut self, row: AnyHandle, cause: Cause) {
        self.scratch.fault.get_or_insert((row, cause));
    }

    #[cold]
    pub(super) fn warn(&mut self, row: AnyHandle, warning: String) {
        self.scratch.warnings.push((row, warning));
    }

    /// Leaves a row out of this step.
    #[cold]
    pub(super) fn reject(&mut self, number: usize, cause: Cause) {
        self.motions[number].hide();
        self.scratch.doomed.push(number);
        self.complain(self.motions[number].row, cause);
    }

    /// Frees what the rows no longer have.
    pub(super) fn sweep(&mut self) {
        const CHUNK: usize = 128;
        let mut due = std::mem::take(&mut self.scratch.doomed);
        for (index, chunk) in self.scratch.is_unseen.chunks(CHUNK).enumerate() {
            // Unlike `any`, this is vectorised.
            if chunk.iter().fold(false, |any, &is_unseen| any | is_unseen) {
                let numbers = (index * CHUNK..).zip(chunk);
                due.extend(numbers.filter(|it| *it.1).map(|it| it.0));
            }
        }
        sort_once_each(&mut self.with_parts);
        self.with_parts.retain(|&number| {
            let has_parts = std::mem::take(&mut self.records[number].parts_seen) > 0;
            due.extend((!has_parts).then_some(number));
            has_parts
        });
        sort_once_each(&mut due);
        // rapier searches a body's joints and contacts from the newest, so oldest first would be
        // quadratic.
        for number in due.drain(..).rev() {
            let Motion { row, is_gone, .. } = self.motions[number];
            if is_gone || self.scratch.is_unseen[number] {
                self.withdraw(number);
                self.index.remove(row, number);
                self.records[number] = Record::default();
                self.motions[number] = Motion::new(AnyHandle::default(), self.now);
                self.vacant.push(number as u32);
            } else {
                self.drop_parts(number);
            }
        }
        self.scratch.doomed = due;
    }

    pub(super) fn step(&mut self, crossings: &Crossings) {
        self.find_neighbours();
        let hooks =
            Hooks::new(&self.engine.integration_parameters, &self.records, &self.neighbours);
        self.engine.step_with_events(&hooks, crossings);

        let quarantine = self.engine.quarantine();
        let of_colliders = quarantine.colliders().iter();
        let of_colliders = of_colliders.filter_map(|&it| self.engine.colliders.get(it)?.parent());
        let overflowed: Vec<_> = quarantine.bodies().iter().copied().chain(of_colliders).collect();
        for body in overflowed {
            self.overflow(self.number_of(body));
        }
    }

    /// The next step starts it afresh from its row.
    #[cold]
    pub(super) fn overflow(&mut self, number: usize) {
        self.reject(number, Cause::Overflow);
    }
}

pub(super) fn sort_once_each(numbers: &mut Vec<usize>) {
    numbers.sort_unstable();
    numbers.dedup();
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
