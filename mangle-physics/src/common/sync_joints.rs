//! Tells rapier what has changed in the rows' joints.

use mangle_core::prelude::*;

use super::dimension::rapier::dynamics::{ImpulseJointHandle, RigidBodyHandle};
use super::dimension::{JointKind, Vector};
use super::joint::Joint;
use super::simulation::{Engine, Simulation};
use crate::check::{self, Cause};
use crate::error::name_of;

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

/// A joint whose other row has no body. Telling why takes the world, which a walk has borrowed.
struct LooseEnd {
    row: AnyHandle,
    other: AnyHandle,
    has_held: bool,
}

pub(super) fn read_joints<R: Schema>(
    world: &mut World<R>,
    simulation: &mut Simulation,
    is_rebuilding: bool,
) {
    let mut loose = Vec::new();
    world.each::<One>(|it| loose.extend(simulation.read_joint(it.row, it.joint)));
    world.each::<Many>(|it| {
        loose.extend(it.joints.iter().filter_map(|joint| simulation.read_joint(it.row, joint)));
    });
    simulation.drop_unseen_joints();

    for LooseEnd { row, other, has_held } in loose {
        let is_there = world.contains(other);
        if !is_there && (has_held || is_rebuilding) {
            let snap = |joint: &mut Joint| joint.broken |= joint.other == Some(other);
            world.each_in::<One>(row, |it| snap(it.joint));
            world.each_in::<Many>(row, |it| it.joints.iter_mut().for_each(snap));
        } else {
            let lack = if is_there { "has no body" } else { "is gone" };
            let other = name_of(world, other);
            simulation.complain(row, format!("its joint is to {other}, which {lack}"));
        }
    }
}

impl Simulation {
    fn with_body(&self, row: AnyHandle) -> Option<usize> {
        self.find(row).filter(|&number| self.motions[number].kind.is_some())
    }

    fn read_joint(&mut self, row: AnyHandle, joint: &Joint) -> Option<LooseEnd> {
        let Some(number) = self.with_body(row) else {
            if !joint.broken {
                self.complain(row, "it has a joint, and so needs a body".into());
            }
            return None;
        };
        let other = match joint.other {
            None => Some((self.ground, Vector::ONE)),
            Some(other) => {
                self.with_body(other).map(|it| (self.records[it].handle, self.records[it].scale))
            }
        };
        let record = &mut self.records[number];
        let terms = other.filter(|_| !joint.broken).map(|(other, scale)| Terms {
            kind: joint.kind,
            bodies: [other, record.handle],
            anchors: [joint.other_anchor * scale, joint.anchor * record.scale],
            collides: joint.collides,
        });
        let place = record.joints_seen as usize;
        (record.joints_seen, self.has_joints) = (record.joints_seen + 1, true);
        if place == record.joints.len() {
            record.joints.push(None);
        }
        let tie = &mut record.joints[place];
        let has_held = tie.is_some();
        if tie.map(|tie| tie.terms) != terms {
            tie.take().into_iter().for_each(|old| self.engine.untie(old.handle));
            match terms.map(|terms| self.engine.tie(terms)).transpose() {
                Ok(new) => *tie = new,
                Err(cause) => self.complain(row, cause),
            }
        }
        let is_loose = other.is_none() && !joint.broken;
        joint.other.filter(|_| is_loose).map(|other| LooseEnd { row, other, has_held })
    }

    fn drop_unseen_joints(&mut self) {
        if std::mem::take(&mut self.has_joints) {
            for record in &mut self.records {
                let seen = std::mem::take(&mut record.joints_seen) as usize;
                self.has_joints |= seen > 0;
                record.joints.drain(seen..).flatten().for_each(|old| self.engine.untie(old.handle));
            }
        }
    }
}

// These wake the bodies themselves. rapier would do it in the order of a hash set, which a load
// doesn't keep.
impl Engine {
    fn tie(&mut self, terms: Terms) -> Result<Tie, Cause> {
        let Terms { kind, bodies: [other, own], anchors, collides } = terms;
        if other == own {
            return Err("its joint is to itself".into());
        }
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
