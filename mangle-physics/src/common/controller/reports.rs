//! Tells a character, and the bodies and rows that it met, what its move came to.

use super::super::character::CharacterHit;
use super::super::collision::Contact;
use super::super::dimension::Vector;
use super::super::dimension::rapier::dynamics::RigidBody;
use super::super::dimension::rapier::geometry::{Aabb, ColliderHandle};
use super::super::simulation::Simulation;
use super::super::sync_colliders::Label;
use super::Walker;
use super::casts::Bump;
use super::figure::Figure;
use super::jumps::Takeoff;
use super::moves::Ground;

/// What a move came to.
pub(super) struct Outcome {
    pub(super) position: Vector,
    pub(super) bounds: Aabb,
    /// With gravity, and before any surface has taken from it.
    pub(super) velocity: Vector,
    /// What a platform that it has left will add to that.
    pub(super) drift: Vector,
    /// What a platform has added in this step.
    pub(super) carried: Vector,
    pub(super) ground: Option<Ground>,
    pub(super) touched: Vec<(Bump, Surface)>,
    /// Its own colliders, and the sensors that they crossed.
    pub(super) crossed: Vec<(ColliderHandle, ColliderHandle)>,
    pub(super) was_grounded: bool,
    pub(super) takeoff: Takeoff,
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
        let mass = self.mass_of(walker);
        // A game that is seen from above has no gravity, and its characters still push.
        let metre = self.engine.integration_parameters.length_unit;
        let weight = mass * self.engine.gravity.length().max(9.81 * metre);
        let (character, platform) = (&mut walker.character, walker.platform.map(|it| it.body));
        let mut strength = character.push_strength * weight * seconds;
        character.forget_requests();

        let state = &mut character.state;
        let (mut velocity, mut drift) = (outcome.velocity, outcome.drift);
        let moving = outcome.velocity + outcome.carried;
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
                let surface = self.body_of(bump).velocity_at_point(bump.point) - outcome.carried;
                let least = surface.dot(bump.stops).min(0.0) * f32::from(bump.stops != -up);
                velocity += bump.stops * (least - velocity.dot(bump.stops)).max(0.0);
                drift -= bump.stops * drift.dot(bump.stops).min(0.0);
            }
            self.note_hit(&mut state.hits, bump, speed, mass);
        }
        state.ground = outcome.ground.map(|Ground { mut bump, stance }| {
            // Walking up a slope is no impact.
            let speed = if outcome.was_grounded { 0.0 } else { closing(self, &bump, up) };
            if !outcome.is_floating {
                velocity -= up * up.dot(velocity);
            }
            (state.stance, bump.point) = (stance, self.load_point(&bump, &outcome.bounds));
            self.note_hit(&mut state.hits, &bump, speed, mass)
        });
        let crossed = outcome.crossed.iter().map(|&(own, other)| (own, other, None));
        self.scratch.met.extend(crossed);

        let is_grounded = state.ground.is_some();
        let has_met = |surface| outcome.touched.iter().any(|it| it.1 == surface);
        (state.is_on_wall, state.is_on_ceiling) =
            (has_met(Surface::Wall), has_met(Surface::Ceiling));
        state.just_jumped = outcome.takeoff.has_jumped;
        state.just_landed = is_grounded && !outcome.was_grounded;
        state.is_crushed = outcome.is_crushed;
        state.has_grace |= is_grounded;
        state.air_time = if is_grounded { 0.0 } else { state.air_time + seconds };
        state.jump_speed = up.dot(velocity).max(0.0) * f32::from(outcome.takeoff.is_jumping);
        state.drift = if is_grounded || outcome.is_floating { Vector::ZERO } else { drift };
        character.velocity = velocity;
    }

    pub(super) fn body_of(&self, bump: &Bump) -> &RigidBody {
        &self.engine.bodies[self.engine.colliders[bump.other].parent().expect("it has a body")]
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
        let collider = &self.engine.colliders[other];
        let Label { record, tag, .. } = Label::of(collider);
        let hit = CharacterHit { row: self.motions[record].row, tag, point, normal, speed };
        hits.retain(|it| (it.row, it.tag) != (hit.row, tag) || it.normal.dot(normal) < 0.999);
        hits.push(hit);
        self.scratch.met.push((own, other, Some(Contact { point, normal, impulse: speed * mass })));
        hit
    }
}
