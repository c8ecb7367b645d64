//! Tells rapier what has changed in the rows' joints.

use std::collections::HashSet;

use mangle_core::prelude::*;

use super::dimension::rapier::dynamics::{ImpulseJointHandle, RigidBodyHandle};
use super::dimension::{JointKind, Vector};
use super::joint::Joint;
use super::rows::Bodied;
use super::simulation::{Engine, Simulation, sort_once_each};
use super::unsaved::UnsavedPhysics;
use crate::check;
use crate::error::{Cause, name_of};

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
    collides: bool,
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
    if !broken.is_empty() {
        each_joint(world, |row, joint| joint.broken |= broken.contains(&(row, joint.other)));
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
        if tie.map(|tie| tie.terms) != terms {
            changes.removed.extend(tie.take().map(|old| old.handle));
            changes.added.extend(terms.map(|terms| (number, index, terms)));
        }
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
        let Terms { kind, bodies: [other, own], anchors, collides } = terms;
        let mut joint = kind.build()?;
        joint.set_local_anchor1(check::number("joint's other anchor", anchors[0])?);
        joint.set_local_anchor2(check::offset("joint's anchor", anchors[1])?);
        joint.set_contacts_enabled(collides);
        self.rouse(terms.bodies);
        Ok(Tie { terms, handle: self.impulse_joints.insert(other, own, joint, false) })
    }

    pub(super) fn untie(&mut self, joint: ImpulseJointHandle) {
        if let Some(joint) = self.impulse_joints.remove(joint, false) {
            self.rouse([joint.body1(), joint.body2()]);
        }
    }

    fn rouse(&mut self, bodies: [RigidBodyHandle; 2]) {
        for body in bodies {
            if self.bodies[body].is_dynamic() {
                self.bodies[body].wake_up(true);
            }
        }
    }
}
