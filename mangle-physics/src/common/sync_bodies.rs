//! Tells rapier what has changed in a row's transform and body.

use std::f32::consts::FRAC_PI_4;

use mangle_core::prelude::*;

use super::body::{Body, Push};
use super::character::Character;
use super::collider::Collider;
use super::controller::Put;
use super::dimension::rapier::dynamics::{
    RigidBody, RigidBodyActivation, RigidBodyBuilder, RigidBodyType,
};
use super::dimension::{self, Affine, NO_SPIN, Spin, Transform, UPRIGHT, Vector};
use super::place::{Place, is_collapsed, is_near};
use super::settings::Settings;
use super::simulation::Simulation;
use crate::BodyKind;
use crate::error::Cause;

/// A row's own fields.
pub(super) struct Fields<'a> {
    pub(super) transform: Option<&'a mut Transform>,
    pub(super) body: Option<&'a mut Body>,
    pub(super) collider: Option<&'a Collider>,
    pub(super) character: Option<&'a Character>,
}

/// A row's parent, and where that puts the row's transform.
#[derive(Clone, Copy)]
pub(super) struct Parent {
    pub(super) row: AnyHandle,
    pub(super) frame: Affine,
}

/// Waits until the body has all its colliders, and so its mass.
#[derive(Clone, Copy)]
pub(super) enum Shove {
    Central { force: Vector, torque: Spin, impulse: Vector, angular_impulse: Spin },
    At(Push),
}

impl Simulation {
    #[inline(never)]
    pub(super) fn read(&mut self, number: usize, mut fields: Fields<'_>, parent: Option<Parent>) {
        self.scratch.stirred.push(number);
        if let Err(cause) = self.try_read(number, &mut fields, parent) {
            self.reject(number, cause);
        }
        let motion = &mut self.motions[number];
        // These rows need work in the next step, even if they stay the same.
        let mut is_restless = motion.is_child || motion.is_gone || motion.is_character;
        if let Some(body) = &mut fields.body {
            is_restless |=
                body.is_pushed() || (body.kind == BodyKind::Kinematic && motion.has_speed());
            body.forget_pushes();
        }
        let (body, collider) = (fields.body.as_deref(), fields.collider);
        if is_restless {
            motion.settings = None;
        } else if !motion.settings.as_ref().is_some_and(|it| it.matches(body, collider)) {
            motion.settings = Some(self.settings.share(Settings::of(body, collider)));
        }
    }

    fn try_read(
        &mut self,
        number: usize,
        fields: &mut Fields<'_>,
        parent: Option<Parent>,
    ) -> Result<(), Cause> {
        let place = fields.transform.as_deref().map_or(Place::IDENTITY, Place::of);
        let mut world = place.checked(["position", "rotation", "scale"])?;
        // A child that is scaled to nothing has no way back from the world to its transform, so its
        // body waits.
        let mut is_waiting = false;
        if let Some(parent) = parent {
            let map = parent.frame * world.map();
            is_waiting = is_collapsed(map);
            world = match is_waiting {
                true => Place {
                    position: dimension::origin(map),
                    rotation: UPRIGHT,
                    scale: Vector::ZERO,
                },
                false => Place::from_map(map),
            };
            let names = ["position in the world", "rotation in the world", "scale in the world"];
            world = world.checked(names)?;
        }
        if let Some(body) = &fields.body {
            body.check()?;
            if fields.transform.is_none() {
                let name = either!("Transform2d", "Transform3d");
                return Err(Cause::NoTransform { transform: name });
            }
        }

        let mut kind = fields.body.as_ref().map(|body| body.kind);
        if let Some(character) = fields.character {
            character.check()?;
            if fields.transform.is_none() {
                return Err(Cause::UnplacedCharacter {
                    transform: either!("Transform2d", "Transform3d"),
                });
            }
            if *kind.get_or_insert(BodyKind::Kinematic) != BodyKind::Kinematic {
                return Err(Cause::CharacterWithBody);
            }
        }

        let kind = kind.filter(|_| !is_waiting);
        let is_character = fields.character.is_some() && !is_waiting;
        let motion = &self.motions[number];
        let is_other = motion.kind != kind || motion.is_character != is_character;
        if self.records[number].is_in_engine() && (is_other || motion.is_gone) {
            self.withdraw(number);
        }
        let is_new = !self.records[number].is_in_engine();
        if is_new {
            let builder = RigidBodyBuilder::new(match kind {
                Some(BodyKind::Dynamic) => RigidBodyType::Dynamic,
                Some(BodyKind::Kinematic) => RigidBodyType::KinematicPositionBased,
                Some(BodyKind::Fixed) | None => RigidBodyType::Fixed,
            });
            self.insert(number, builder.pose(world.pose()));
            self.scratch.reshaped.push(number);
        }
        let (record, motion) = (&mut self.records[number], &mut self.motions[number]);
        let parent_row = parent.map(|parent| parent.row).unwrap_or_default();
        // Another registry's transient parent loads as the dead handle. The load has rewritten the
        // transform unless the new parent is where the old one was.
        let has_lost_parent = motion.is_child && record.parent == AnyHandle::default();
        let has_jumped = is_new
            || if has_lost_parent { place != motion.place } else { record.parent != parent_row };
        let before = std::mem::replace(&mut motion.place, place);
        (record.parent, motion.is_child, motion.kind) = (parent_row, parent.is_some(), kind);
        (motion.is_gone, motion.is_character) = (false, is_character);
        let is_rescaled = is_new || !is_near(world.scale, record.scale);
        if is_rescaled {
            record.scale = world.scale;
        }

        if is_character {
            let put = match has_jumped {
                true => Put::Anew,
                false if place.position != before.position => Put::Elsewhere,
                false => Put::No,
            };
            self.read_character(number, world.pose(), put);
            return self.read_collider(number, fields.collider, is_rescaled);
        }

        // A dynamic body stays where it is when its parent moves.
        let is_put = match kind {
            Some(BodyKind::Dynamic) => has_jumped || place != before,
            Some(BodyKind::Kinematic) => has_jumped,
            Some(BodyKind::Fixed) | None => true,
        };
        if is_put && *self.engine.bodies[record.handle].position() != world.pose() {
            self.engine.bodies[record.handle].set_position(world.pose(), true);
            if kind == Some(BodyKind::Fixed) {
                self.scratch.placed.extend(self.engine.bodies[record.handle].colliders());
            }
        }
        if motion.is_dynamic_child() {
            let pose = self.engine.bodies[record.handle].position();
            motion.before = (pose.translation, dimension::from_turn(pose.rotation));
        }
        if let (Some(body), Some(transform)) = (&mut fields.body, &mut fields.transform)
            && !is_waiting
        {
            self.read_body(number, body);
            if body.kind == BodyKind::Kinematic {
                let from = if has_jumped { place } else { before };
                self.steer(number, from, world, parent).write(transform);
            }
        }
        self.read_collider(number, fields.collider, is_rescaled)
    }

    fn read_body(&mut self, number: usize, body: &mut Body) {
        let (motion, handle) = (&mut self.motions[number], self.records[number].handle);
        let has_changed = self.records[number].body.replace(body.print()) != Some(body.print());
        if body.kind != BodyKind::Dynamic {
            (body.mass, body.asleep, motion.mass) = (0.0, false, 0.0);
        } else if has_changed
            || !motion.matches(body)
            || body.is_pushed()
            || has_force(&self.engine.bodies[handle])
        {
            let seconds = self.engine.integration_parameters.dt;
            configure(&mut self.engine.bodies[handle], body, seconds);
            body.asleep = false;
            if body.is_pushed() {
                let Body { force, torque, impulse, angular_impulse, .. } = *body;
                let central = Shove::Central { force, torque, impulse, angular_impulse };
                let shoves = body.pushes.iter().copied().map(Shove::At).chain([central]);
                self.scratch.shoves.extend(shoves.map(|shove| (handle, shove)));
            }
        }
        (motion.velocity, motion.angular_velocity) = (body.velocity, body.angular_velocity);
        (motion.switches, motion.is_asleep) = (body.switches(), body.asleep);
        if motion.is_dynamic() && !motion.is_asleep {
            self.scratch.astir.push(number as u32);
        }
    }

    /// Sends a kinematic body to `world`, and on by its velocity. Returns its transform's new place.
    fn steer(&mut self, number: usize, from: Place, world: Place, parent: Option<Parent>) -> Place {
        let (motion, handle) = (&mut self.motions[number], self.records[number].handle);
        let (seconds, mut target) = (self.engine.integration_parameters.dt, world);
        if motion.has_speed() {
            target.position += motion.velocity * seconds;
            if motion.angular_velocity != NO_SPIN {
                target.rotation =
                    dimension::spun(world.rotation, motion.angular_velocity * seconds);
            }
            motion.place = motion.place.moved_to(target, parent.map(|parent| parent.frame));
        }
        if *self.engine.bodies[handle].position() != target.pose() {
            self.engine.bodies[handle].set_next_kinematic_position(target.pose());
        }
        if from != motion.place {
            (motion.before, motion.moved_at) = ((from.position, from.rotation), self.now);
            self.moved.push(number as u32);
        }
        motion.place
    }

    pub(super) fn shove(&mut self) {
        for (handle, shove) in self.scratch.shoves.drain(..) {
            let Some(body) = self.engine.bodies.get_mut(handle) else { continue };
            match shove {
                Shove::Central { force, torque, impulse, angular_impulse } => {
                    body.add_force(force, true);
                    body.add_torque(torque, true);
                    body.apply_impulse(impulse, true);
                    body.apply_torque_impulse(angular_impulse, true);
                }
                Shove::At(Push { force, impulse, point }) => {
                    body.add_force_at_point(force, point, true);
                    body.apply_impulse_at_point(impulse, point, true);
                }
            }
        }
    }
}

fn has_force(body: &RigidBody) -> bool {
    (body.user_force(), body.user_torque()) != (Vector::ZERO, NO_SPIN)
}

fn configure(target: &mut RigidBody, body: &Body, seconds: f32) {
    target.set_linvel(body.velocity, false);
    target.set_angvel(body.angular_velocity, false);
    // rapier would slow it to an eighth of a turn in each step.
    if either!(body.angular_velocity.abs(), body.angular_velocity.length()) * seconds > FRAC_PI_4 {
        target.set_allow_fast_rotation(true);
    }
    target.set_gravity_scale(body.gravity_scale, false);
    target.set_linear_damping(body.damping);
    target.set_angular_damping(body.angular_damping);
    target.lock_rotations(body.locks_rotation, false);
    target.enable_ccd(body.continuous);
    target.reset_forces(false);
    target.reset_torques(false);
    if body.can_sleep != (target.activation().angular_threshold >= 0.0) {
        *target.activation_mut() = match body.can_sleep {
            true => RigidBodyActivation::active(),
            false => RigidBodyActivation::cannot_sleep(),
        };
    }
    target.wake_up(true);
}
