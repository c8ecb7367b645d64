//! Tells a character, and the bodies and rows that it met, what its move came to.

use super::super::character::CharacterHit;
use super::super::collision::Contact;
use super::super::dimension::Vector;
use super::super::dimension::rapier::dynamics::RigidBody;
use super::super::dimension::rapier::geometry::{Aabb, Collider, ColliderHandle};
use super::super::simulation::Simulation;
use super::super::sync_colliders::Label;
use super::Walker;
use super::figure::{Bump, Figure};
use super::moves::Ground;

/// A character presses on its ground with at most this many times the ground's own weight. More
/// would drive a light body into the floor.
const MOST_LOAD: f32 = 5.0;

/// What a move came to.
pub(super) struct Outcome {
    pub(super) position: Vector,
    pub(super) bounds: Aabb,
    /// With gravity, and before any surface has taken from it.
    pub(super) velocity: Vector,
    /// What a platform that it has left added to that.
    pub(super) drift: Vector,
    pub(super) ground: Option<Ground>,
    pub(super) touched: Vec<(Bump, Surface)>,
    /// Its own colliders, and the sensors that they crossed.
    pub(super) crossed: Vec<(ColliderHandle, ColliderHandle)>,
    pub(super) was_grounded: bool,
    pub(super) has_jumped: bool,
    /// A jump of its own is rising, and has not been cut.
    pub(super) is_jumping: bool,
    pub(super) is_crushed: bool,
    pub(super) is_floating: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Surface {
    Floor,
    Wall,
    Ceiling,
}

impl Figure<'_> {
    pub(super) fn classify(&self) -> Vec<(Bump, Surface)> {
        let surface = |bump: &Bump| match bump.normal {
            normal if self.is_walkable(normal) => Surface::Floor,
            normal if self.is_ceiling(normal) || bump.stops == -self.up => Surface::Ceiling,
            _ => Surface::Wall,
        };
        self.bumps.iter().map(|bump| (*bump, surface(bump))).collect()
    }

    /// rapier sees a character only between its moves, and so would miss a coin on a fast one's way.
    pub(super) fn crossed_sensors(&self, start: Vector) -> Vec<(ColliderHandle, ColliderHandle)> {
        let (way, mut crossed) = (self.position - start, Vec::new());
        if way.length() > self.width.min(self.height) / 2.0 {
            self.each_near(start, way, &|_, it| it.is_sensor(), &mut |near| {
                crossed.extend(near.pair.cast(way.length()).map(|_| (near.own, near.handle)));
            });
        }
        crossed
    }
}

impl Simulation {
    pub(super) fn report(&mut self, walker: &mut Walker, outcome: Outcome) {
        let (up, seconds) = (self.up(), self.engine.integration_parameters.dt);
        let colliders = self.engine.bodies[self.records[walker.number].handle].colliders();
        let mass: f32 = colliders.iter().map(|&it| self.engine.colliders[it].mass()).sum();
        let mass = if mass > 0.0 { mass } else { 1.0 };
        // A game that is seen from above has no gravity, and its characters still push.
        let metre = self.engine.integration_parameters.length_unit;
        let weight = mass * self.engine.gravity.length().max(9.81 * metre);
        let (character, platform) = (&mut walker.character, walker.platform.map(|it| it.body));
        let mut strength = character.push_strength * weight * seconds;
        character.forget_requests();

        let state = &mut character.state;
        let (mut velocity, mut drift) = (outcome.velocity, outcome.drift);
        let riding = platform.filter(|_| outcome.was_grounded).map_or(Vector::ZERO, |it| {
            self.engine.bodies[it].velocity_at_point(outcome.bounds.center())
        });
        let moving = outcome.velocity + outcome.drift + riding;
        let closing = |simulation: &Self, bump: &Bump, normal: Vector| {
            (simulation.body_of(bump).velocity_at_point(bump.point) - moving).dot(normal).max(0.0)
        };
        state.hits.clear();
        for (bump, _) in &outcome.touched {
            let speed = closing(self, bump, bump.normal);
            if bump.stops != Vector::ZERO {
                if self.engine.colliders[bump.other].parent() != platform {
                    strength -= self.push(bump, moving, mass, strength, &outcome.bounds);
                }
                // It keeps up with a surface that moves away.
                let surface = self.body_of(bump).velocity_at_point(bump.point) - riding;
                let least = surface.dot(bump.stops).min(0.0) * f32::from(bump.stops != -up);
                velocity += bump.stops * (least - velocity.dot(bump.stops)).max(0.0);
                drift -= bump.stops * drift.dot(bump.stops).min(0.0);
            }
            self.note_hit(&mut state.hits, bump, speed, mass);
        }
        state.ground = outcome.ground.map(|Ground { bump, is_perch }| {
            // Walking up a slope is no impact.
            let speed = if outcome.was_grounded { 0.0 } else { closing(self, &bump, up) };
            if !outcome.is_floating {
                velocity -= up * up.dot(velocity);
                self.press(&bump, mass, !outcome.was_grounded, &outcome.bounds);
            }
            (state.foothold, state.is_perched) = (bump.point - outcome.position, is_perch);
            self.note_hit(&mut state.hits, &bump, speed, mass)
        });
        let crossed = outcome.crossed.iter().map(|&(own, other)| (own, other, None));
        self.scratch.met.extend(crossed);

        let is_grounded = state.ground.is_some();
        let has_met = |surface| outcome.touched.iter().any(|it| it.1 == surface);
        (state.is_on_wall, state.is_on_ceiling) =
            (has_met(Surface::Wall), has_met(Surface::Ceiling));
        state.just_jumped = outcome.has_jumped;
        state.just_landed = is_grounded && !outcome.was_grounded;
        state.is_crushed = outcome.is_crushed;
        state.has_grace |= is_grounded;
        state.air_time = if is_grounded { 0.0 } else { state.air_time + seconds };
        state.jump_speed = up.dot(velocity).max(0.0) * f32::from(outcome.is_jumping);
        if is_grounded || outcome.is_floating {
            state.drift = Vector::ZERO;
        } else if !outcome.was_grounded {
            state.drift = drift;
        }
        character.velocity = velocity;
    }

    fn body_of(&self, bump: &Bump) -> &RigidBody {
        &self.engine.bodies[self.engine.colliders[bump.other].parent().expect("it has a body")]
    }

    fn dynamic_body_of(&mut self, bump: &Bump) -> Option<&mut RigidBody> {
        let handle = self.engine.colliders[bump.other].parent()?;
        self.engine.bodies[handle].is_dynamic().then(|| &mut self.engine.bodies[handle])
    }

    /// Lists a hit last, in place of an earlier hit of the same surface.
    fn note_hit(
        &mut self,
        hits: &mut Vec<CharacterHit>,
        bump: &Bump,
        speed: f32,
        mass: f32,
    ) -> CharacterHit {
        let Bump { own, other, point, normal, .. } = *bump;
        let collider: &Collider = &self.engine.colliders[other];
        let Label { record, tag, .. } = Label::of(collider);
        let hit = CharacterHit { row: self.motions[record].row, tag, point, normal, speed };
        hits.retain(|it| (it.row, it.tag) != (hit.row, tag) || it.normal.dot(normal) < 0.999);
        hits.push(hit);
        self.scratch.met.push((own, other, Some(Contact { point, normal, impulse: speed * mass })));
        hit
    }

    /// Strikes a dynamic body as a body of the character's mass would. Returns the impulse.
    fn push(&mut self, bump: &Bump, velocity: Vector, mass: f32, most: f32, bounds: &Aabb) -> f32 {
        let Some(body) = (most > 0.0).then(|| self.dynamic_body_of(bump)).flatten() else {
            return 0.0;
        };
        // Between flat faces the bump's point is any corner, and would set a crate spinning.
        let point = body.center_of_mass().clamp(bounds.mins, bounds.maxs);
        let way = -bump.stops;
        let closing = (velocity - body.velocity_at_point(point)).dot(way).max(0.0);
        let (arm, masses) = (point - body.center_of_mass(), body.mass_properties());
        let turning = either!(masses.effective_world_inv_inertia * arm.perp_dot(way).powi(2), {
            let lever = arm.cross(way);
            masses.effective_world_inv_inertia.mul_vec(lever).dot(lever)
        });
        let impulse = (closing / (mass.recip() + body.mass().recip() + turning)).min(most);
        body.apply_impulse_at_point(way * impulse, point, true);
        impulse
    }

    /// Puts a character's weight on a dynamic body, but lets that body sleep.
    fn press(&mut self, bump: &Bump, mass: f32, has_landed: bool, bounds: &Aabb) {
        let pull = self.engine.gravity * self.engine.integration_parameters.dt;
        let (up, collider) = (self.up(), &self.engine.colliders[bump.other]);
        if !self.body_of(bump).is_dynamic() {
            return;
        }
        let below = bounds.center() + up * up.dot(bump.point - bounds.center());
        let point = collider.shape().project_point(collider.position(), below, true).point;
        let has_moved = self.motions[Label::of(&self.engine.colliders[bump.own]).record].before.0
            != self.engine.colliders[bump.own]
                .parent()
                .map_or(Vector::ZERO, |it| self.engine.bodies[it].translation());
        let Some(body) = self.dynamic_body_of(bump) else { return };
        if has_landed || has_moved || !body.is_sleeping() {
            let wakes = body.is_sleeping();
            body.apply_impulse_at_point(pull * mass.min(MOST_LOAD * body.mass()), point, wakes);
        }
    }
}
