//! Tells rapier what has changed in the rows' joints, and tells the joints where they are.

use std::collections::HashSet;

use mangle_core::prelude::*;

use super::dimension::rapier::dynamics::{ImpulseJointHandle, RigidBodyHandle};
use super::dimension::{self, JointKind, Rotation, Vector};
use super::joint::Joint;
use super::rows::Bodied;
use super::simulation::{Engine, Simulation, sort_once_each};
use super::unsaved::UnsavedPhysics;
use crate::error::{Cause, name_of};
use crate::{Motor, check};

/// A joint that rapier has, or had until one of its bodies went.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Tie {
    terms: Terms,
    handle: ImpulseJointHandle,
}

/// Of each pair, the other body's comes first.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
struct Terms {
    kind: JointKind,
    bodies: [RigidBodyHandle; 2],
    anchors: [Vector; 2],
    rotation: Rotation,
    motor: Option<Motor>,
    collides: bool,
}

impl Terms {
    fn check_motor(&self) -> Result<(), Cause> {
        let Some(motor) = self.motor else { return Ok(()) };
        self.kind.motor_axis().ok_or(Cause::MisplacedMotor)?;
        motor.check()
    }
}

#[derive(Signature)]
struct One<'a> {
    joint: &'a mut Joint,
    row: AnyHandle,
}

#[derive(Signature)]
struct Many<'a> {
    joints: &'a mut Vec<Joint>,
    row: AnyHandle,
}

pub(super) fn each_joint<R: Schema>(
    world: &mut World<R>,
    mut visit: impl FnMut(AnyHandle, &mut Joint),
) {
    world.each::<One>(|it| visit(it.row, it.joint));
    world.each::<Many>(|it| it.joints.iter_mut().for_each(|joint| visit(it.row, joint)));
}

/// What one step does to rapier's joints.
#[derive(Default)]
struct Changes {
    removed: Vec<ImpulseJointHandle>,
    /// The record, the index among its joints, and the new joint.
    added: Vec<(usize, usize, Terms)>,
}

pub(super) fn read_joints<R: Schema>(
    world: &mut World<R>,
    simulation: &mut Simulation,
    unsaved: &UnsavedPhysics,
) {
    let mut joints = std::mem::take(&mut simulation.scratch.joints);
    each_joint(world, |row, joint| joints.push((row, *joint)));
    joints.sort_by_key(|&(row, _)| unsaved.order.of_type(row));

    let (mut changes, mut broken) = (Changes::default(), HashSet::new());
    for (row, joint) in joints.drain(..) {
        let is_lost = joint.other.is_some_and(|other| unsaved.lost_joints.contains(&(row, other)));
        let terms = simulation.terms(row, &joint).filter(|_| !is_lost);
        if terms.is_none()
            && !joint.broken
            && !broken.contains(&(row, joint.other))
            && (is_lost || breaks(world, simulation, row, joint.other))
        {
            broken.insert((row, joint.other));
        }
        simulation.read_joint(row, terms, &mut changes);
    }
    simulation.scratch.joints = joints;
    simulation.apply(changes);
    simulation.drive_motors();
    if !broken.is_empty() {
        each_joint(world, |row, joint| joint.broken |= broken.contains(&(row, joint.other)));
    }
}

/// Writes each joint's angle or travel, after a step.
pub(super) fn measure_joints<R: Schema>(world: &mut World<R>, simulation: &mut Simulation) {
    if simulation.with_joints.is_empty() {
        return;
    }
    each_joint(world, |row, joint| simulation.measure(row, joint));
    for &number in &simulation.with_joints {
        simulation.records[number].joints_seen = 0;
    }
}

/// Whether a joint that can't be made now breaks. It waits for a body that is only left out of this
/// step, or still queued. Warns if the cause may be a mistake.
fn breaks<R: Schema>(
    world: &mut World<R>,
    simulation: &mut Simulation,
    row: AnyHandle,
    other: Option<AnyHandle>,
) -> bool {
    let cause = match other {
        Some(other) if !world.contains(other) => return !world.is_appending(other),
        _ if world.peek::<Bodied>(row).is_none() => "it has a joint and no body".to_owned(),
        Some(other) if other == row => "its joint is to itself".to_owned(),
        Some(other) if world.peek::<Bodied>(other).is_none() => {
            format!("its joint is to {}, which has no body", name_of(world, other))
        }
        _ => return false,
    };
    simulation.warn(row, format!("{cause}, so the joint is broken"));
    true
}

impl Simulation {
    fn with_body(&self, row: AnyHandle) -> Option<usize> {
        self.find(row).filter(|&number| self.motions[number].kind.is_some())
    }

    /// Gives `None` unless the joint has two bodies to hold.
    fn terms(&self, row: AnyHandle, joint: &Joint) -> Option<Terms> {
        let end =
            |row| self.with_body(row).map(|it| (self.records[it].handle, self.records[it].scale));
        let (own, own_scale) = end(row)?;
        let (other, other_scale) = joint.other.map_or(Some((self.ground, Vector::ONE)), end)?;
        (!joint.broken && own != other).then_some(Terms {
            kind: joint.kind,
            bodies: [other, own],
            anchors: [joint.other_anchor * other_scale, joint.anchor * own_scale],
            rotation: joint.rotation,
            motor: joint.motor,
            collides: joint.collides,
        })
    }

    /// Takes in the next of a row's joints.
    fn read_joint(&mut self, row: AnyHandle, terms: Option<Terms>, changes: &mut Changes) {
        let Some(number) = self.with_body(row) else { return };
        let record = &mut self.records[number];
        let index = record.joints_seen as usize;
        record.joints_seen += 1;
        self.with_joints.push(number);
        if index == record.joints.len() {
            record.joints.push(None);
        }
        let tie = &mut record.joints[index];
        match (tie.as_mut(), terms) {
            (Some(old), Some(terms)) if old.terms == terms => {}
            (Some(old), Some(terms))
                if Terms { motor: terms.motor, ..old.terms } == terms
                    && terms.check_motor().is_ok() =>
            {
                old.terms = terms;
                self.engine.relieve(terms.bodies);
                self.engine.rouse(terms.bodies);
            }
            _ => {
                changes.removed.extend(tie.take().map(|old| old.handle));
                changes.added.extend(terms.map(|terms| (number, index, terms)));
            }
        }
    }

    fn drive_motors(&mut self) {
        let ties = self.with_joints.iter().flat_map(|&number| &self.records[number].joints);
        for &Tie { terms, handle } in ties.flatten() {
            if let Some(axis) = terms.kind.motor_axis() {
                self.engine.drive(handle, axis, terms.motor);
            }
        }
    }

    /// Measures the next of a row's joints, which come in the same order as to `read_joint`.
    fn measure(&mut self, row: AnyHandle, joint: &mut Joint) {
        let Some(number) = self.with_body(row) else { return };
        let record = &mut self.records[number];
        let Some(tie) = record.joints.get(record.joints_seen as usize) else { return };
        record.joints_seen += 1;
        let Some(held) = tie.and_then(|tie| self.engine.impulse_joints.get(tie.handle)) else {
            return;
        };
        let gap = || self.engine.gap(held);
        (joint.angle, joint.travel) = match joint.kind {
            JointKind::Point | JointKind::Weld => (0.0, 0.0),
            JointKind::Hinge { .. } => (dimension::hinge_angle(gap().rotation), 0.0),
            JointKind::Slider { .. } => (0.0, gap().translation.x),
            JointKind::Rope { .. } | JointKind::Spring { .. } => (0.0, gap().translation.length()),
        };
    }

    fn apply(&mut self, Changes { mut removed, added }: Changes) {
        sort_once_each(&mut self.with_joints);
        self.with_joints.retain(|&number| {
            let record = &mut self.records[number];
            let seen = std::mem::take(&mut record.joints_seen) as usize;
            removed.extend(record.joints.drain(seen..).flatten().map(|old| old.handle));
            seen > 0
        });
        // rapier searches a body's joints from the newest, so oldest first would be quadratic.
        removed.into_iter().rev().for_each(|joint| self.engine.untie(joint));
        for (number, index, terms) in added {
            match self.engine.tie(terms) {
                Ok(tie) => self.records[number].joints[index] = Some(tie),
                Err(cause) => self.complain(self.motions[number].row, cause),
            }
        }
    }
}

// These wake the bodies themselves. rapier would do it in the order of a hash set, which a load
// doesn't keep.
impl Engine {
    fn tie(&mut self, terms: Terms) -> Result<Tie, Cause> {
        let Terms { kind, bodies: [other, own], anchors, rotation, collides, .. } = terms;
        terms.check_motor()?;
        let rotation = dimension::checked_rotation("joint's rotation", rotation)?;
        let mut joint = kind.build(dimension::to_turn(rotation))?;
        joint.set_local_anchor1(check::number("joint's other anchor", anchors[0])?);
        joint.set_local_anchor2(check::offset("joint's anchor", anchors[1])?);
        joint.set_contacts_enabled(collides);
        self.rouse(terms.bodies);
        Ok(Tie { terms, handle: self.impulse_joints.insert(other, own, joint, false) })
    }

    pub(super) fn untie(&mut self, joint: ImpulseJointHandle) {
        if let Some(joint) = self.impulse_joints.remove(joint, false) {
            self.relieve([joint.body1(), joint.body2()]);
            self.rouse([joint.body1(), joint.body2()]);
        }
    }

    pub(super) fn rouse(&mut self, bodies: [RigidBodyHandle; 2]) {
        for body in bodies {
            if self.bodies[body].is_dynamic() {
                self.bodies[body].wake_up(true);
            }
        }
    }
}
