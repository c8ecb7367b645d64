//! Tells rapier what has changed in a row's transform and body, and the row what rapier has done.

use mangle_core::prelude::*;

use super::body::{Body, Push};
use super::collider::Collider;
use super::dimension::rapier::dynamics::{
    RigidBody, RigidBodyActivation, RigidBodyBuilder, RigidBodyType,
};
use super::dimension::{self, Affine, NO_SPIN, Spin, Transform, Vector};
use super::place::{Place, is_near};
use super::simulation::Simulation;
use crate::BodyKind;
use crate::check::Cause;

/// A row's own fields.
pub(super) struct Fields<'a> {
    pub(super) transform: Option<&'a mut Transform>,
    pub(super) body: Option<&'a mut Body>,
    pub(super) collider: Option<&'a Collider>,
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
    /// Takes in a row that has no parent. Most are as the last step left them.
    #[inline(always)]
    pub(super) fn read_root(&mut self, row: AnyHandle, fields: Fields<'_>) {
        let Some(number) = self.claim(row) else { return };
        let record = &self.records[number];
        let is_same = !record.is_restless
            && fields.transform.as_deref().is_some_and(|it| Place::of(it) == record.place)
            && fields.body.as_deref() == record.body.as_ref()
            && match (fields.collider, &record.collider) {
                (Some(collider), Some(attached)) => collider.is_same(&attached.collider),
                (collider, attached) => collider.is_none() && attached.is_none(),
            };
        if !is_same {
            self.read(number, fields, None);
        }
    }

    #[inline(never)]
    pub(super) fn read(&mut self, number: usize, mut fields: Fields<'_>, parent: Option<Parent>) {
        if let Err(cause) = self.try_read(number, &mut fields, parent) {
            self.reject(number, cause);
        }
        if let Some(body) = fields.body {
            body.forget_pushes();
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
        if let Some(parent) = parent {
            let names = ["position in the world", "rotation in the world", "scale in the world"];
            world = Place::from_map(parent.frame * world.map()).checked(names)?;
        }
        if let Some(body) = &fields.body {
            body.check()?;
            if fields.transform.is_none() {
                let name = either!("Transform2d", "Transform3d");
                return Err(format!("it has a body, and so needs a `{name}`"));
            }
        }

        let kind = fields.body.as_ref().map(|body| body.kind);
        let record = &mut self.records[number];
        if record.is_in_engine() && (record.kind() != kind || record.is_gone) {
            record.withdraw(&mut self.engine);
        }
        let is_new = !record.is_in_engine();
        let parent_row = parent.map(|parent| parent.row).unwrap_or_default();
        let has_jumped = is_new || record.parent != parent_row;
        let before = std::mem::replace(&mut record.place, place);
        (record.parent, record.is_child) = (parent_row, parent.is_some());
        (record.is_restless, record.is_gone) = (record.is_child, false);
        if is_new || !is_near(world.scale, record.scale) {
            record.scale = world.scale;
        }
        if is_new {
            let builder = RigidBodyBuilder::new(match kind {
                Some(BodyKind::Dynamic) => RigidBodyType::Dynamic,
                Some(BodyKind::Kinematic) => RigidBodyType::KinematicPositionBased,
                Some(BodyKind::Fixed) | None => RigidBodyType::Fixed,
            });
            record.handle =
                self.engine.insert_body(builder.pose(world.pose()).user_data(number as u128));
            self.scratch.reshaped.push(number);
        }

        // A dynamic body stays where it is when its parent moves.
        let is_put = match kind {
            Some(BodyKind::Dynamic) => has_jumped || place != before,
            Some(BodyKind::Kinematic) => has_jumped,
            Some(BodyKind::Fixed) | None => true,
        };
        if is_put && *self.engine.bodies[record.handle].position() != world.pose() {
            self.engine.bodies[record.handle].set_position(world.pose(), true);
        }
        if parent.is_some() && kind == Some(BodyKind::Dynamic) {
            let pose = self.engine.bodies[record.handle].position();
            record.before = (pose.translation, dimension::from_turn(pose.rotation));
        }
        if let (Some(body), Some(transform)) = (&mut fields.body, &mut fields.transform) {
            self.read_body(number, body);
            if body.kind == BodyKind::Kinematic {
                let from = if has_jumped { place } else { before };
                self.steer(number, from, world, parent).write(transform);
            }
        }
        self.read_collider(number, fields.collider)
    }

    fn read_body(&mut self, number: usize, body: &mut Body) {
        let record = &mut self.records[number];
        let handle = record.handle;
        if body.kind != BodyKind::Dynamic {
            (body.mass, body.asleep) = (0.0, false);
        } else if record.body.as_ref() != Some(body) || has_force(&self.engine.bodies[handle]) {
            configure(&mut self.engine.bodies[handle], body);
            body.asleep = false;
            if body.is_pushed() {
                let Body { force, torque, impulse, angular_impulse, .. } = *body;
                let central = Shove::Central { force, torque, impulse, angular_impulse };
                let shoves = body.pushes.iter().copied().map(Shove::At).chain([central]);
                self.scratch.shoves.extend(shoves.map(|shove| (handle, shove)));
                record.is_restless = true;
            }
        }
        body.forget_pushes();
        record.body = Some(body.clone());
    }

    /// Sends a kinematic body to `world`, and on by its velocity. Returns its transform's new place.
    fn steer(&mut self, number: usize, from: Place, world: Place, parent: Option<Parent>) -> Place {
        let (record, mut target) = (&mut self.records[number], world);
        let seconds = self.engine.integration_parameters.dt;
        if let Some(body) = &record.body
            && (body.velocity, body.angular_velocity) != (Vector::ZERO, NO_SPIN)
        {
            target.position += body.velocity * seconds;
            if body.angular_velocity != NO_SPIN {
                target.rotation = dimension::spun(world.rotation, body.angular_velocity * seconds);
            }
            record.place = record.place.moved_to(target, parent.map(|parent| parent.frame));
            record.is_restless = true;
        }
        if *self.engine.bodies[record.handle].position() != target.pose() {
            self.engine.bodies[record.handle].set_next_kinematic_position(target.pose());
        }
        if from != record.place {
            (record.before, record.moved_at) = ((from.position, from.rotation), self.now);
            self.has_moved = true;
        }
        record.place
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

    /// Gives a dynamic body's row what the step has made of it. `frame` is for a child.
    #[inline(always)]
    pub(super) fn write(
        &mut self,
        row: AnyHandle,
        transform: &mut Transform,
        body: &mut Body,
        frame: Option<Affine>,
    ) {
        let Some(number) = self.find(row) else { return };
        let record = &mut self.records[number];
        let Some(kept) = &mut record.body else { return };
        let index = record.handle.into_raw_parts().0 as usize;
        let is_asleep = self.scratch.awake.get(index) != Some(&true);
        let has_stayed = is_asleep && kept.asleep && frame.is_none();
        if kept.kind != BodyKind::Dynamic || has_stayed || record.is_child != frame.is_some() {
            return;
        }
        let moved = &self.engine.bodies[record.handle];
        for body in [body, kept] {
            (body.velocity, body.angular_velocity) = (moved.linvel(), moved.angvel());
            (body.mass, body.asleep) = (record.mass, is_asleep);
        }
        let world = Place {
            position: moved.translation(),
            rotation: dimension::from_turn(*moved.rotation()),
            scale: if frame.is_some() { record.scale } else { record.place.scale },
        };
        record.moved_at = self.now;
        if frame.is_some() {
            record.place = record.place.moved_to(world, frame);
        } else {
            (record.before, record.place) = ((transform.position, transform.rotation), world);
        }
        record.place.write(transform);
        self.has_moved = true;
        self.is_astir |= !is_asleep;
    }
}

fn has_force(body: &RigidBody) -> bool {
    (body.user_force(), body.user_torque()) != (Vector::ZERO, NO_SPIN)
}

fn configure(target: &mut RigidBody, body: &Body) {
    target.set_linvel(body.velocity, false);
    target.set_angvel(body.angular_velocity, false);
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
