//! Tells the rows of dynamic bodies what a step has made of them.

use mangle_core::prelude::*;

use super::body::Body;
use super::dimension::rapier::dynamics::RigidBody;
use super::dimension::{self, Affine, NO_SPIN, Transform, Vector};
use super::place::Place;
use super::record::Motion;
use super::simulation::Simulation;

impl Motion {
    #[inline(always)]
    fn follow(&mut self, body: &RigidBody, now: u32) {
        let (pose, speeds) = (body.position(), body.vels());
        (self.velocity, self.angular_velocity, self.moved_at) = (speeds.linvel, speeds.angvel, now);
        if !self.is_child {
            self.before = (self.place.position, self.place.rotation);
            self.place.position = pose.translation;
            self.place.rotation = dimension::from_turn(pose.rotation);
        }
    }
}

impl Simulation {
    /// Reads the bodies that are awake, in a short loop that waits for many at once. Returns
    /// whether any row is to be written.
    pub(super) fn collect(&mut self) -> bool {
        let (bodies, mut is_astir) = (&self.engine.bodies, false);
        self.engine.islands.active_bodies().for_each(|body| {
            let motion = &mut self.motions[self.by_body[body.into_raw_parts().0 as usize] as usize];
            if motion.is_dynamic() {
                motion.follow(&bodies[body], self.now);
                (motion.is_asleep, is_astir) = (false, true);
            }
        });
        let has_work = std::mem::replace(&mut self.is_astir, is_astir) || is_astir;
        self.has_moved |= has_work;
        // One that overflowed in its first step was never awake.
        has_work || self.scratch.fault.is_some()
    }

    #[inline(always)]
    pub(super) fn write(&mut self, row: AnyHandle, transform: &mut Transform, body: &mut Body) {
        let Some(number) = self.find(row) else { return };
        let motion = &self.motions[number];
        let has_moved = motion.moved_at == self.now;
        if !motion.is_dynamic() || (motion.is_asleep && !has_moved) {
            return;
        }
        if !has_moved || !motion.velocity.element_sum().is_finite() {
            self.stop(number, has_moved);
        }
        let motion = &self.motions[number];
        (body.velocity, body.angular_velocity) = (motion.velocity, motion.angular_velocity);
        (body.mass, body.asleep) = (motion.mass, motion.is_asleep);
        motion.place.write(transform);
    }

    /// For a body that has just fallen asleep, or whose velocity has overflowed.
    #[cold]
    fn stop(&mut self, number: usize, has_overflowed: bool) {
        if has_overflowed {
            self.overflow(number);
        }
        let motion = &mut self.motions[number];
        motion.follow(&self.engine.bodies[self.records[number].handle], self.now);
        (motion.velocity, motion.angular_velocity, motion.is_asleep) =
            (Vector::ZERO, NO_SPIN, true);
    }

    /// A child's transform changes with its parent's too, even while it sleeps.
    pub(super) fn write_child(&mut self, row: AnyHandle, transform: &mut Transform, frame: Affine) {
        if let Some(number) = self.find(row).filter(|&number| self.motions[number].is_dynamic()) {
            let (world, motion) = (self.world_place(number), &mut self.motions[number]);
            (motion.place, motion.moved_at) = (motion.place.moved_to(world, Some(frame)), self.now);
            motion.place.write(transform);
            self.has_moved = true;
        }
    }

    pub(super) fn world_place(&self, number: usize) -> Place {
        let record = &self.records[number];
        let pose = self.engine.bodies[record.handle].position();
        let rotation = dimension::from_turn(pose.rotation);
        Place { position: pose.translation, rotation, scale: record.scale }
    }
}
