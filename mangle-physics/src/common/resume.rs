//! Fits a loaded or restored simulation to the transient rows that the registry has now.
//!
//! The simulation holds transient rows as they were when it was saved. The next step reads every
//! row again, which settles most differences. The rest are settled here. If no row has changed
//! since the save, nothing here has any effect.

use std::collections::{HashMap, HashSet, VecDeque};
use std::mem::{replace, take};

use mangle_core::prelude::*;

use super::body::Body;
use super::collider::Collider;
use super::dimension::{Affine, Transform, Vector};
use super::ground::find_maps;
use super::physics::{lend, physics};
use super::place::Place;
use super::rows::{Placed, visit_children};
use super::simulation::Simulation;
use super::sync_joints::each_joint;
use super::unsaved::UnsavedPhysics;
use crate::BodyKind;
use crate::row_order::RowOrder;
use crate::words::Words;

/// Whether the simulation has been fitted to this registry. A clone, as in a snapshot, has not.
#[derive(Default)]
pub(super) struct Fitted(bool);

impl Clone for Fitted {
    fn clone(&self) -> Self {
        Self(false)
    }
}

#[cfg(feature = "scene")]
#[derive(Schema)]
#[mangle(systems(resume_when_restored))]
pub(super) struct ResumePlugin;

#[cfg(not(feature = "scene"))]
#[derive(Schema)]
pub(super) struct ResumePlugin;

/// Gives queries the right rows at once.
#[cfg(feature = "scene")]
#[system]
fn resume_when_restored<R: Schema>(#[event] _: &mangle_core::Restored, mut world: World<R>) {
    resume(&mut world);
}

/// Acts once after each load or restore. Frames and steps call it too, because an earlier receiver's
/// error may have stopped `Restored`.
pub(super) fn resume<R: Schema>(world: &mut World<R>) {
    if replace(&mut physics(world).fitted.0, true) {
        return;
    }
    let mut unsaved = UnsavedPhysics::take(world);
    let mut touches = take(&mut physics(world).touches);
    touches.resume(&unsaved.touches, &unsaved.order, |row| world.is_transient(row));
    physics(world).touches = touches;

    let mut joints = Vec::new();
    each_joint(world, |row, joint| joints.extend(joint.other.map(|other| (row, other))));
    joints.retain(|&(row, other)| world.is_transient(row) && !world.contains(other));
    unsaved.lost_joints = joints.into_iter().collect();

    lend(world, |world, simulation| {
        adopt_records(world, simulation, &unsaved.order);
        for (motion, record) in simulation.motions.iter_mut().zip(&simulation.records) {
            if record.is_in_engine() && !world.contains(motion.row) {
                motion.hide();
            }
        }
        teleport_kinematic_bodies(world, simulation, &unsaved);
        find_maps(world, simulation);
    });
    unsaved.put_back(world);
}

#[derive(Signature)]
struct Candidate<'a> {
    transform: Option<&'a Transform>,
    body: Option<&'a Body>,
    collider: Option<&'a Collider>,
    row: AnyHandle,
    _root: Root,
}

/// Gives the records of another registry's transient rows to this one's, where kind and place
/// agree. Otherwise the ground would be taken out and put in again, which wakes and shakes all
/// that rests on it. A wrong pairing is harmless, since the next step reads each row in full.
fn adopt_records<R: Schema>(world: &World<R>, simulation: &mut Simulation, order: &RowOrder) {
    let key = |kind: Option<BodyKind>, place: Place| {
        (kind, [place.position.words(), place.rotation.words(), place.scale.words()])
    };
    let mut ownerless = HashMap::<_, VecDeque<usize>>::new();
    for (number, (motion, record)) in simulation.motions.iter().zip(&simulation.records).enumerate()
    {
        if record.is_in_engine() && motion.row == AnyHandle::default() && !motion.is_gone {
            ownerless.entry(key(motion.kind, motion.place)).or_default().push_back(number);
        }
    }
    if ownerless.is_empty() {
        return;
    }
    let mut candidates = Vec::new();
    for it in world.iter::<Candidate>() {
        let (transform, body, collider, row) = (it.transform, it.body, it.collider, it.row);
        let is_simulated = body.is_some() || collider.is_some();
        if is_simulated && world.is_transient(row) && simulation.find(row).is_none() {
            let place = transform.map_or(Place::IDENTITY, Place::of);
            candidates.push((row, key(body.map(|body| body.kind), place)));
        }
    }
    candidates.sort_by_key(|&(row, _)| order.of_type(row));
    for (row, key) in candidates {
        if let Some(number) = ownerless.get_mut(&key).and_then(VecDeque::pop_front) {
            simulation.motions[number].row = row;
            simulation.index.insert(row, number);
        }
    }
}

/// Puts each kinematic body that is transient, or below a transient row, where it is now. The next
/// step would otherwise sweep it there from its saved place, and fling whatever is in the way.
fn teleport_kinematic_bodies<R: Schema>(
    world: &mut World<R>,
    simulation: &mut Simulation,
    unsaved: &UnsavedPhysics,
) {
    let is_transient_root =
        |&row: &AnyHandle| world.is_transient(row) && world.parent(row).is_none();
    let rows = simulation.motions.iter().map(|motion| motion.row);
    let mut rows: Vec<_> = rows.filter(is_transient_root).map(|row| (row, None)).collect();
    if simulation.has_children {
        let mut below_transient = HashSet::new();
        visit_children(world, &unsaved.order, |world, row, parent| {
            if world.is_transient(row)
                || world.is_transient(parent.row)
                || below_transient.contains(&parent.row)
            {
                below_transient.insert(row);
                rows.push((row, Some(parent.frame)));
            }
        });
    }
    for (row, frame) in rows {
        if let Some(number) = simulation.find(row)
            && simulation.motions[number].kind == Some(BodyKind::Kinematic)
            && let Some(placed) = world.peek::<Placed>(row)
        {
            let pose = simulation.engine.bodies[simulation.records[number].handle].position();
            // If the save is of the latest step, any difference is a move that the game asked for.
            if unsaved.kinematic_poses.get(&row) != Some(pose) {
                simulation.teleport(number, Place::of(placed.transform), frame);
            }
        }
    }
}

impl Simulation {
    fn teleport(&mut self, number: usize, place: Place, frame: Option<Affine>) {
        let world = frame.map_or(place, |frame| Place::from_map(frame * place.map()));
        let Ok(target) = world.checked([""; 3]).map(Place::pose) else { return };
        let (handle, settings) = (self.records[number].handle, self.engine.integration_parameters);
        let pose = *self.engine.bodies[handle].position();
        // A child's place in the world comes back from its parent's frame with rounding errors.
        let has_moved = [Vector::ZERO, Vector::X, Vector::Y].into_iter().any(|axis| {
            let point = axis * settings.length_unit;
            (pose * point).distance(target * point) > settings.allowed_linear_error()
        });
        if has_moved {
            self.engine.bodies[handle].set_position(target, true);
            let motion = &mut self.motions[number];
            (motion.place, motion.before) = (place, (place.position, place.rotation));
            motion.settings = None;
        }
    }
}
