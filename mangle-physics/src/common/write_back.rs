//! Tells the rows of dynamic bodies what a step has made of them.

use mangle_core::prelude::*;

use super::body::Body;
use super::dimension::rapier::dynamics::RigidBody;
use super::dimension::rapier::math::Rotation as Turn;
use super::dimension::{self, Affine, DIMENSIONS, NO_SPIN, Transform, UPRIGHT, Vector};
use super::place::Place;
use super::record::Motion;
use super::simulation::Simulation;

/// How many bodies' rotations are converted at once: few enough for their motions to stay cached.
const BATCH: usize = 64;

impl Motion {
    /// In 2D, leaves the rotation to `set_rotations`.
    #[inline(always)]
    fn follow(&mut self, body: &RigidBody, now: u32) {
        let (pose, speeds) = (body.position(), body.vels());
        (self.velocity, self.angular_velocity, self.moved_at) = (speeds.linvel, speeds.angvel, now);
        if !self.is_child {
            self.before = (self.place.position, self.place.rotation);
            self.place.position = pose.translation;
            if DIMENSIONS == 3 {
                self.place.rotation = dimension::from_turn(pose.rotation);
            }
        }
    }

    /// Returns `false` if the velocity has overflowed.
    #[inline(always)]
    pub(super) fn write(&self, transform: &mut Transform, body: &mut Body) -> bool {
        let Self { velocity, angular_velocity, mass, is_asleep, place, .. } = *self;
        if self.is_dynamic() {
            (body.velocity, body.angular_velocity) = (velocity, angular_velocity);
            (body.mass, body.asleep) = (mass, is_asleep);
            place.write(transform);
        }
        velocity.element_sum().is_finite()
    }
}

/// Takes many turns, so that their conversion to angles is vectorised.
#[inline(never)]
fn set_rotations(motions: &mut [Motion], numbers: &[u32], turns: &[Turn]) {
    let mut rotations = [UPRIGHT; BATCH];
    for (rotation, &turn) in rotations.iter_mut().zip(turns) {
        *rotation = dimension::from_turn(turn);
    }
    for (&number, &rotation) in numbers.iter().zip(&rotations) {
        let motion = &mut motions[number as usize];
        if !motion.is_child {
            motion.place.rotation = rotation;
        }
    }
}

impl Simulation {
    /// Reads the dynamic bodies that are awake, and adds them to `moved`.
    pub(super) fn collect_awake(&mut self) {
        let (motions, by_body, now) = (&mut self.motions[..], &self.by_body[..], self.now);
        let (mut numbers, mut turns) = ([0; BATCH], [Turn::IDENTITY; BATCH]);
        let mut active = self.engine.islands.active_bodies();
        loop {
            let mut count = 0;
            // The loop is short, so that it waits for many bodies' memory at once.
            while count < BATCH
                && let Some(handle) = active.next()
            {
                let number = by_body[handle.into_raw_parts().0 as usize];
                let (body, motion) = (&self.engine.bodies[handle], &mut motions[number as usize]);
                if motion.is_dynamic() {
                    motion.follow(body, now);
                    motion.is_asleep = false;
                    (numbers[count], turns[count]) = (number, *body.rotation());
                    count += 1;
                }
            }
            if DIMENSIONS == 2 {
                set_rotations(motions, &numbers[..count], &turns[..count]);
            }
            self.moved.extend_from_slice(&numbers[..count]);
            if count < BATCH {
                break;
            }
        }
    }

    /// Reads the bodies that fell asleep in this step, and adds them to `moved`.
    pub(super) fn collect_sleepers(&mut self) {
        let astir = &self.scratch.astir;
        // Usually the same bodies are awake as in the last step, in the same order.
        let known_awake = if astir.starts_with(&self.moved) { self.moved.len() } else { 0 };
        for index in known_awake..astir.len() {
            let number = self.scratch.astir[index];
            let motion = &self.motions[number as usize];
            if motion.is_dynamic() && !motion.is_asleep && motion.moved_at != self.now {
                self.stop(number as usize);
                self.moved.push(number);
            }
        }
    }

    #[cold]
    pub(super) fn write_overflowed(
        &mut self,
        row: AnyHandle,
        transform: &mut Transform,
        body: &mut Body,
    ) {
        if let Some(number) = self.find(row) {
            self.overflow(number);
            self.stop(number);
            self.motions[number].write(transform, body);
        }
    }

    /// For a body that has just fallen asleep, or whose velocity has overflowed.
    #[cold]
    fn stop(&mut self, number: usize) {
        let body = &self.engine.bodies[self.records[number].handle];
        self.motions[number].follow(body, self.now);
        set_rotations(&mut self.motions, &[number as u32], &[*body.rotation()]);
        let motion = &mut self.motions[number];
        (motion.velocity, motion.angular_velocity, motion.is_asleep) =
            (Vector::ZERO, NO_SPIN, true);
    }

    /// A child's transform changes with its parent's too, even while it sleeps.
    pub(super) fn write_child(&mut self, row: AnyHandle, transform: &mut Transform, frame: Affine) {
        if let Some(number) = self.find(row).filter(|&number| self.motions[number].is_dynamic()) {
            let (world, motion) = (self.world_place(number), &mut self.motions[number]);
            motion.place = motion.place.moved_to(world, Some(frame));
            motion.place.write(transform);
            if std::mem::replace(&mut motion.moved_at, self.now) != self.now {
                self.moved.push(number as u32);
            }
        }
    }

    pub(super) fn world_place(&self, number: usize) -> Place {
        let record = &self.records[number];
        let pose = self.engine.bodies[record.handle].position();
        let rotation = dimension::from_turn(pose.rotation);
        Place { position: pose.translation, rotation, scale: record.scale }
    }
}
