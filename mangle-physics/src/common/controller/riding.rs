//! How moving bodies carry and push a character.

use super::super::dimension::Vector;
use super::super::dimension::rapier::dynamics::RigidBodyHandle;
use super::super::dimension::rapier::geometry::{Aabb, Collider};
use super::super::dimension::rapier::math::{Pose, Rotation as Turn};
use super::super::simulation::Simulation;
use super::Walker;
use super::figure::Figure;

/// The body that a character stood on when the step began.
#[derive(Clone, Copy)]
pub(super) struct Platform {
    pub(super) body: RigidBodyHandle,
    /// Its pose before rapier's step.
    start: Pose,
    /// Its pose when it last carried the character.
    followed: Pose,
}

impl Platform {
    pub(super) fn new(body: RigidBodyHandle, start: Pose) -> Self {
        Self { body, start, followed: start }
    }

    /// How far it has carried a point in this step.
    pub(super) fn travel(&self, point: Vector) -> Vector {
        travel(&self.start, &self.followed, point)
    }

    pub(super) fn has_turned(&self) -> bool {
        self.start.rotation != self.followed.rotation
    }
}

/// How far a point that is fixed to a body has moved. With no turn it is exact.
fn travel(from: &Pose, to: &Pose, point: Vector) -> Vector {
    let (shift, arm) = (to.translation - from.translation, point - from.translation);
    match from.rotation == to.rotation {
        true => shift,
        false => shift + (to.rotation * (from.rotation.inverse() * arm) - arm),
    }
}

/// A rotation, turned by as much of a turn as is about the vertical.
fn twisted(rotation: Turn, _turn: Turn, _up: Vector) -> Turn {
    either!(rotation, {
        let twist = (_up * _up.dot(_turn.xyz())).extend(_turn.w).try_normalize();
        let twist = twist.filter(|it| it.truncate() != Vector::ZERO);
        twist.map_or(rotation, |twist| (Turn::from_vec4(twist) * rotation).normalize())
    })
}

impl Simulation {
    /// Moves a character as its ground has moved.
    pub(super) fn carry(&mut self, walker: &mut Walker) {
        let Some(Platform { body, followed, .. }) = &mut walker.platform else { return };
        let (body, now) = (*body, *self.engine.bodies[*body].position());
        let before = std::mem::replace(followed, now);
        if before == now {
            return;
        }
        let (pose, ground) = (self.pose_of(walker), &self.motions[self.number_of(body)]);
        let mut figure = Figure::new(self, walker.number, &walker.character, pose);
        if self.records[walker.number].put_by > figure.size() {
            walker.platform = None;
            return;
        }
        let sole = figure.position + figure.sole;
        let motion = travel(&before, &now, sole);
        // A body that is settling must be let fall asleep, and any move of the character wakes it.
        let settles = |side| travel(&before, &now, sole + side).length() < 0.02 * figure.skin;
        if ground.is_dynamic() && Vector::AXES.into_iter().all(|it| settles(it * figure.width)) {
            return;
        }
        let is_firm = |it: &Collider| self.motion_of(it).is_firm();
        figure.slide(motion, &|_, it| it.parent() != Some(body) && is_firm(it));
        let mut rotation = pose.rotation;
        if before.rotation != now.rotation {
            rotation = twisted(rotation, now.rotation * before.rotation.inverse(), figure.up);
        }
        self.put_character(walker.number, Pose::from_parts(figure.position, rotation));
    }
}

impl Figure<'_> {
    /// Lets the kinematic bodies that have moved in this step push it, but not through anything.
    /// Returns the upward speed of one that has come up under it.
    pub(super) fn yield_to_movers(&mut self, ground: Option<RigidBodyHandle>) -> Option<f32> {
        let engine = &self.simulation.engine;
        let (centre, seconds) = (self.bounds().center(), engine.integration_parameters.dt);
        let around = Aabb::from_half_extents(centre, Vector::splat(1.5 * self.size()));
        let mut movers = Vec::new();
        for (handle, collider) in engine.query_pipeline().intersect_aabb_conservative(around) {
            if let Some(body) = collider.parent().filter(|&it| Some(it) != ground)
                && self.motion_of(collider).is_platform()
            {
                let travel = engine.bodies[body].velocity_at_point(centre) * seconds;
                // A longer move is a jump to another place, as when a platform wraps around.
                if travel.length() > 1e-4 * self.skin && travel.length() < 4.0 * self.size() {
                    movers.push((handle, travel));
                }
            }
        }
        let mut lift = None;
        for (mover, travel) in movers {
            // As the mover sees it, the character came the opposite way.
            let (length, back) = (travel.length(), -travel / travel.length());
            let found = self.cast(self.position + travel, back, length, &|it, _| it == mover);
            if let Some(bump) = found {
                let depth = (length - bump.distance) * -back.dot(bump.normal) + bump.margin;
                self.bumps.push(bump);
                self.slide(self.way_out(bump.normal, depth), &|it, _| it != mover);
                if self.is_walkable(bump.normal) {
                    lift = Some(self.up.dot(travel) / seconds);
                }
            }
        }
        lift
    }
}
