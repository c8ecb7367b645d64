//! The forces of a character on dynamic bodies.

use super::super::dimension::Vector;
use super::super::dimension::rapier::geometry::Aabb;
use super::super::simulation::Simulation;
use super::Walker;
use super::casts::Bump;

/// A character presses on its ground with at most this many times the ground's own weight. More
/// would drive a light body into the floor.
const MOST_LOAD: f32 = 5.0;

/// Puts characters' weights on the dynamic bodies that they stand on, but lets those bodies sleep.
pub(super) fn press_all(simulation: &mut Simulation, walkers: &mut [Walker]) {
    let pull = simulation.engine.gravity;
    for walker in &*walkers {
        let character = &walker.character;
        let Some((platform, ground)) = walker.platform.zip(character.ground()) else { continue };
        let body = &simulation.engine.bodies[platform.body];
        let is_astir = character.just_landed() || character.velocity != Vector::ZERO;
        if body.is_dynamic() && (is_astir || !body.is_sleeping()) {
            let load = simulation.mass_of(walker).min(MOST_LOAD * body.mass());
            let body = &mut simulation.engine.bodies[platform.body];
            // An impulse would fall on the first of rapier's substeps, and make the body creep.
            body.add_force_at_point(pull * load, ground.point, is_astir);
        }
    }
}

/// rapier keeps a force until it is reset. The game's own forces last for one step too.
pub(super) fn release_all(simulation: &mut Simulation, walkers: &[Walker]) {
    for platform in walkers.iter().filter_map(|walker| walker.platform) {
        if simulation.engine.bodies[platform.body].user_force() != Vector::ZERO {
            let body = &mut simulation.engine.bodies[platform.body];
            body.reset_forces(false);
            body.reset_torques(false);
        }
    }
}

impl Simulation {
    pub(super) fn mass_of(&self, walker: &Walker) -> f32 {
        let colliders = self.engine.bodies[self.records[walker.number].handle].colliders();
        let mass: f32 = colliders.iter().map(|&it| self.engine.colliders[it].mass()).sum();
        if mass > 0.0 { mass } else { 1.0 }
    }

    /// Where a character's weight rests. Between flat faces a bump's point is any corner, and a
    /// weight there would tip a crate.
    pub(super) fn load_point(&self, bump: &Bump, bounds: &Aabb) -> Vector {
        if !self.body_of(bump).is_dynamic() {
            return bump.point;
        }
        let (up, collider) = (self.up(), &self.engine.colliders[bump.other]);
        let below = bounds.center() + up * up.dot(bump.point - bounds.center());
        collider.shape().project_point(collider.position(), below, true).point
    }

    /// Strikes a dynamic body as a body of the character's mass would. Returns the impulse.
    pub(super) fn push(
        &mut self,
        bump: &Bump,
        velocity: Vector,
        mass: f32,
        most: f32,
        bounds: &Aabb,
    ) -> f32 {
        if most <= 0.0 || !self.body_of(bump).is_dynamic() {
            return 0.0;
        }
        let handle = self.engine.colliders[bump.other].parent().expect("it has a body");
        let (body, way) = (&mut self.engine.bodies[handle], -bump.stops);
        // As near to the centre as the character reaches, or a crate would spin.
        let point = body.center_of_mass().clamp(bounds.mins, bounds.maxs);
        let closing = (velocity - body.velocity_at_point(point)).dot(way).max(0.0);
        let arm = point - body.center_of_mass();
        let inverse_inertia = body.mass_properties().effective_world_inv_inertia;
        let turning = either!(
            inverse_inertia * arm.perp_dot(way).powi(2),
            inverse_inertia.mul_vec(arm.cross(way)).dot(arm.cross(way)),
        );
        let impulse = (closing / (mass.recip() + body.mass().recip() + turning)).min(most);
        body.apply_impulse_at_point(way * impulse, point, true);
        impulse
    }
}
