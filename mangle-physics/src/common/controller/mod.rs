//! Moves characters.
//!
//! They move after rapier's step, so they meet platforms and bodies where those will be drawn. To
//! rapier a character is a kinematic body that stands still, and is put somewhere else between steps.
//!
//! rapier's own controller is not used. It steers by the normals of parry's shape casts, which are
//! too rough on long floors and at seams (see `separation`). It also loses speed on slopes, snaps
//! only after a move that didn't rise, and leaves an overlap only while standing still.

mod casts;
mod figure;
mod jumps;
mod moves;
mod overlaps;
mod pushes;
mod reports;
mod riding;
mod stride;

use mangle_core::Part;
use mangle_core::prelude::*;

use self::riding::Platform;
use super::character::Character;
use super::dimension::rapier::geometry::Collider;
use super::dimension::rapier::math::Pose;
use super::dimension::{self, Affine, Transform, Vector};
use super::physics::Physics;
use super::place::Place;
use super::record::Motion;
use super::simulation::Simulation;
use super::sync_colliders::Label;
use crate::BodyKind;
use crate::error::Cause;
use crate::row_order::RowOrder;

#[derive(Signature)]
struct Walking<'a> {
    transform: &'a mut Transform,
    character: &'a mut Character,
}

/// The rows that have a character in this step.
#[derive(Clone, Default)]
pub(super) struct Characters {
    rows: Vec<AnyHandle>,
    /// Only the system that finds a character names these, so other games don't link them.
    before_and_after_step: Option<[Phase; 2]>,
}

type Phase = fn(&mut Simulation, &mut [Walker]);

/// A character, taken out of its row for one step.
pub(super) struct Walker {
    number: usize,
    character: Character,
    platform: Option<Platform>,
}

impl Walker {
    /// Its record's number, and how far it may move and look in a step, besides its own size.
    #[allow(dead_code, reason = "only maps need it, and 3D has none")]
    pub(super) fn reach(&self, gravity: Vector, seconds: f32) -> (usize, f32) {
        let Character { velocity, jump, gravity_scale, ref state, .. } = self.character;
        let fall = gravity.length() * gravity_scale.abs() * seconds;
        let speed = velocity.length() + state.drift.length() + jump.max(state.buffered_jump) + fall;
        let looks =
            [self.character.step_height, self.character.snap_distance].into_iter().flatten();
        (self.number, 2.0 * speed * seconds + looks.sum::<f32>())
    }
}

/// A turn in a fixed stage is drawn over the step. A turn between steps, as by the mouse, is not.
#[system(optional, stage = PreFixedUpdate)]
pub(super) fn note_facings(
    transform: &Transform,
    _character: &Character,
    _: Root,
    row: AnyHandle,
    #[extra] physics: &mut Physics,
) {
    if let Some(simulation) = &mut physics.simulation
        && let Some(number) = simulation.find(row)
    {
        simulation.records[number].facing = Some(transform.rotation);
    }
}

#[system(optional, stage = PostFixedUpdate)]
pub(super) fn gather_characters(
    _character: &Character,
    _: Root,
    row: AnyHandle,
    #[extra] physics: &mut Physics,
) {
    let Some(simulation) = &mut physics.simulation else { return };
    // The comparisons that follow don't see that a row has become a character.
    if let Some(number) = simulation.find(row) {
        simulation.motions[number].settings = None;
    }
    simulation.scratch.changed.push(row);
    physics.gathered.characters.rows.push(row);
    physics.gathered.characters.before_and_after_step = Some([pushes::press_all, stride::move_all]);
}

#[system(optional, stage = PostFixedUpdate)]
pub(super) fn find_misplaced_characters(
    _character: &Character,
    _: Part,
    row: AnyHandle,
    #[extra] physics: &mut Physics,
) {
    if let Some(simulation) = &mut physics.simulation {
        simulation.complain(row, Cause::CharacterInPart);
    }
}

impl Characters {
    /// Runs before rapier's step. `walk` gives the characters back to their rows.
    pub(super) fn take<R: Schema>(
        &mut self,
        world: &mut World<R>,
        simulation: &mut Simulation,
        order: &RowOrder,
    ) -> Vec<Walker> {
        self.rows.sort_unstable_by_key(|&row| order.of_row(row));
        let mut walkers = Vec::with_capacity(self.rows.len());
        for row in self.rows.drain(..) {
            let Some(it) = world.find::<Walking>(row) else { continue };
            let Some(number) =
                simulation.find(row).filter(|&it| simulation.motions[it].is_character)
            else {
                it.character.forget_requests();
                continue;
            };
            // With no weight it is not carried, as by a wall in a game that is seen from above.
            let has_weight = it.character.gravity_scale * simulation.engine.gravity.length() > 0.0;
            let ground = it
                .character
                .ground()
                .filter(|_| has_weight)
                .and_then(|ground| simulation.find(ground.row));
            let platform = ground.filter(|&it| simulation.records[it].is_in_engine()).map(|it| {
                let body = simulation.records[it].handle;
                Platform::new(body, *simulation.engine.bodies[body].position())
            });
            simulation.records[number].ground = platform.map(|it| it.body);
            walkers.push(Walker { number, character: std::mem::take(it.character), platform });
        }
        if let Some([press_all, _]) = self.before_and_after_step {
            press_all(simulation, &mut walkers);
        }
        walkers
    }

    /// Runs after rapier's step. A child's transform waits for `write_child_character`.
    pub(super) fn walk<R: Schema>(
        &self,
        world: &mut World<R>,
        simulation: &mut Simulation,
        mut walkers: Vec<Walker>,
    ) {
        simulation.characters.clear();
        let Some([_, move_all]) = self.before_and_after_step else { return };
        move_all(simulation, &mut walkers);
        for Walker { number, character, .. } in walkers {
            simulation.characters.push(number as u32);
            if let Some(it) = world.find::<Walking>(simulation.motions[number].row) {
                *it.character = character;
                if !simulation.motions[number].is_child {
                    simulation.write_character(number, it.transform, None);
                }
            }
        }
    }
}

pub(super) fn write_child_character<R: Schema>(
    world: &mut World<R>,
    simulation: &mut Simulation,
    row: AnyHandle,
    frame: Affine,
) {
    if let Some(number) = simulation.find(row).filter(|&it| simulation.motions[it].is_character)
        && let Some(it) = world.find::<Walking>(row)
    {
        simulation.write_character(number, it.transform, Some(frame));
    }
}

impl Simulation {
    fn write_character(&mut self, number: usize, transform: &mut Transform, frame: Option<Affine>) {
        let (world, motion) = (self.world_place(number), &mut self.motions[number]);
        let (place, before) = (motion.place.moved_to(world, frame), motion.place);
        motion.place.position = place.position;
        // Unless its ground has turned it, the rotation is the game's, and keeps its bits.
        if world.rotation != motion.before.1 {
            motion.place.rotation = place.rotation;
        }
        let record = &mut self.records[number];
        let rotation = record.facing.take().filter(|_| record.put_by == 0.0);
        let before = Place { rotation: rotation.unwrap_or(before.rotation), ..before };
        motion.before.1 = frame.map_or(before, |it| Place::from_map(it * before.map())).rotation;
        motion.moved_at = self.now;
        motion.place.write(transform);
    }

    /// Gives rapier a character's pose, as the game left it. A parent's move doesn't move it.
    pub(super) fn read_character(&mut self, number: usize, mut pose: Pose, put: Put) {
        let record = &mut self.records[number];
        let body = &self.engine.bodies[record.handle];
        if put == Put::No {
            pose.translation = body.translation();
        }
        record.put_by = match put {
            Put::Anew => f32::INFINITY,
            _ => pose.translation.distance(body.translation()),
        };
        if *body.position() != pose {
            self.engine.bodies[record.handle].set_position(pose, true);
        }
        self.motions[number].before = (pose.translation, dimension::from_turn(pose.rotation));
    }

    /// Moves a character at once, so that other characters and queries find it there.
    fn put_character(&mut self, number: usize, pose: Pose) {
        let (handle, engine) = (self.records[number].handle, &mut *self.engine);
        if *engine.bodies[handle].position() == pose {
            return;
        }
        engine.bodies[handle].set_position(pose, true);
        for &handle in engine.bodies[handle].colliders() {
            let collider = &mut engine.colliders[handle];
            collider.set_position(pose * *collider.position_wrt_parent().expect("it has a body"));
            let settings = &engine.integration_parameters;
            let aabb = collider.compute_broad_phase_aabb(settings, &engine.bodies);
            engine.broad_phase.set_aabb(settings, handle, aabb);
        }
    }

    fn pose_of(&self, walker: &Walker) -> Pose {
        *self.engine.bodies[self.records[walker.number].handle].position()
    }

    fn motion_of(&self, collider: &Collider) -> &Motion {
        &self.motions[Label::of(collider).record]
    }

    /// Against gravity.
    fn up(&self) -> Vector {
        Some(unit(-self.engine.gravity)).filter(|&it| it != Vector::ZERO).unwrap_or(Vector::Y)
    }
}

impl Motion {
    fn is_platform(&self) -> bool {
        self.kind == Some(BodyKind::Kinematic) && !self.is_character
    }

    /// Whether it never gives way to a character.
    fn is_firm(&self) -> bool {
        !self.is_dynamic() && !self.is_character
    }
}

/// Unlike `normalize_or_zero`, this gives an axis exactly, so a wall leaves a speed of just zero.
fn unit(vector: Vector) -> Vector {
    if vector.length() > 1e-6 { vector / vector.length() } else { Vector::ZERO }
}

/// Whether the game has set a character's position since the last step.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Put {
    No,
    Elsewhere,
    /// It is new, or has another parent.
    Anew,
}
