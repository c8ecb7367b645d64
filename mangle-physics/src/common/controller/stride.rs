//! One step of a character, from the game's requests to where it ends.

use super::super::character::{Character, Stance};
use super::super::dimension::Vector;
use super::super::dimension::rapier::geometry::Collider;
use super::super::dimension::rapier::math::Pose;
use super::super::hooks::blocking_side;
use super::super::simulation::Simulation;
use super::Walker;
use super::casts::ALL;
use super::figure::Figure;
use super::moves::Ground;
use super::overlaps::Footing;
use super::pushes::release_all;
use super::reports::Outcome;

/// A fast move through the air is made in up to this many parts, to stay near its straight line.
const MOST_PARTS: f32 = 16.0;

pub(super) fn move_all(simulation: &mut Simulation, walkers: &mut [Walker]) {
    release_all(simulation, walkers);
    // The lowest goes first, so that a character is carried by one that has already moved.
    let up = simulation.up();
    let height = |walker: &Walker| up.dot(simulation.pose_of(walker).translation);
    walkers.sort_by(|a, b| height(a).total_cmp(&height(b)));
    // All are carried before any walks, or two on one platform would be in each other's way.
    for walker in walkers.iter_mut() {
        simulation.carry(walker);
    }
    for walker in walkers {
        simulation.carry(walker);
        let pose = simulation.pose_of(walker);
        let figure = Figure::new(simulation, walker.number, &walker.character, pose);
        let outcome = figure.stride(walker);
        simulation.put_character(walker.number, Pose::from_parts(outcome.position, pose.rotation));
        simulation.report(walker, outcome);
    }
}

impl Figure<'_> {
    fn stride(mut self, walker: &mut Walker) -> Outcome {
        let (simulation, up) = (self.simulation, self.up);
        let (character, platform) = (&mut walker.character, walker.platform);
        let seconds = simulation.engine.integration_parameters.dt;
        let put_by = simulation.records[walker.number].put_by;
        let footing = Footing {
            body: platform.map(|it| it.body),
            has_turned: platform.is_some_and(|it| it.has_turned()),
            was_put: put_by > 0.0,
        };
        let lifted_at = (!footing.was_put).then(|| self.yield_to_movers(footing.body)).flatten();
        let is_crushed = !self.leave_overlaps(footing);

        let (level, mut rise) = (self.level(character.velocity), up.dot(character.velocity));
        let mut stance = self.stance(character, put_by, level * seconds);
        let (start, was_grounded) = (self.position, stance.is_some());
        let platform = platform.filter(|_| was_grounded);
        let riding = platform.map_or(Vector::ZERO, |it| it.travel(start + self.sole) / seconds);
        if character.drop_through && was_grounded && self.drop_through() {
            // Or a platform that sinks would catch it again.
            rise = up.dot(riding).min(0.0);
            (stance, character.state.has_grace, character.jump) = (None, false, 0.0);
        }
        let takeoff = character.take_off(rise, stance.is_some(), seconds);
        stance = stance.filter(|_| takeoff.rise <= 0.0);
        if stance.is_none() && lifted_at.is_some_and(|speed| speed >= takeoff.rise) {
            stance = self.snap(0.0, level * seconds).map(|it| it.stance);
        }

        // A platform's speed counts from the step after the one in which the platform carried it.
        let keeps = character.keeps_platform_speed
            && platform
                .is_some_and(|it| !simulation.motions[simulation.number_of(it.body)].is_character);
        let kept = if keeps { riding } else { Vector::ZERO };
        let pull = simulation.engine.gravity.length() * character.gravity_scale;
        let drift = if was_grounded || pull <= 0.0 { Vector::ZERO } else { character.state.drift };
        let (after, lift) = character.fall(takeoff.rise, pull, seconds);
        let (ground, rise) = match stance {
            _ if pull <= 0.0 => (self.float(level * seconds + up * lift), after),
            Some(stance) => {
                (self.stay_on(stance, level * seconds), takeoff.rise * f32::from(!was_grounded))
            }
            None => (self.fly((level + drift) * seconds, lift), after),
        };
        let boost = if takeoff.has_jumped { up.dot(kept).max(0.0) } else { 0.0 };
        Outcome {
            position: self.position,
            bounds: self.bounds(),
            velocity: level + up * (rise + boost),
            drift: drift + self.level(kept),
            carried: drift + riding,
            ground,
            touched: self.classify(),
            crossed: self.crossed_sensors(start),
            takeoff,
            was_grounded,
            is_crushed,
            is_floating: pull <= 0.0,
        }
    }

    /// How the last step left it standing, unless the game has put it where there is no ground.
    fn stance(&mut self, character: &mut Character, put_by: f32, wish: Vector) -> Option<Stance> {
        let state = &mut character.state;
        let stance = match state.ground {
            Some(_) if put_by > 0.0 => self.snap(self.snap_distance, wish).map(|it| it.stance),
            ground => ground.map(|_| state.stance),
        };
        // One that is only new to the simulation, as after a load, has not been teleported.
        if stance.is_none() && put_by > self.size() && put_by.is_finite() {
            (state.has_grace, state.drift) = (false, Vector::ZERO);
        }
        stance
    }

    /// Walks, and follows the ground down over crests and steps.
    fn stay_on(&mut self, stance: Stance, wish: Vector) -> Option<Ground> {
        let start = self.position;
        self.walk(wish, Some(stance));
        let moved = self.position - start;
        let steepest = ((1.0 - self.least_up * self.least_up).sqrt() / self.least_up).min(2.0);
        let drop = self.up.dot(moved).max(0.0) + self.level(moved).length() * steepest;
        self.snap(self.snap_distance.max(drop), wish)
    }

    fn fly(&mut self, level: Vector, mut lift: f32) -> Option<Ground> {
        let size = self.size().max(self.skin);
        let parts = (level.length().min(lift.abs()) / size).ceil().clamp(1.0, MOST_PARTS);
        let (level, mut ground) = (level / parts, None);
        lift /= parts;
        for _ in 0..parts as u32 {
            // In either order, it clears a ledge that it only just can.
            if let Some(Ground { stance, .. }) = ground {
                ground = self.stay_on(stance, level);
            } else if lift > 0.0 {
                lift *= f32::from(self.ascend(lift));
                self.walk(level, None);
            } else {
                self.walk(level, None);
                ground = self.descend(-lift, f32::MAX, level);
            }
        }
        ground
    }

    /// With nothing to pull it down, every surface is alike.
    fn float(&mut self, motion: Vector) -> Option<Ground> {
        let count = self.bumps.len();
        self.slide(motion, ALL);
        self.bumps[count..].iter_mut().for_each(|bump| bump.stops = bump.normal);
        let below = self.cast(self.position, -self.up, 2.0 * self.skin, ALL);
        let below = below.filter(|it| self.is_walkable(it.normal) && motion.dot(self.up) <= 0.0);
        below.map(|bump| self.stand(bump, bump.normal))
    }

    /// Sinks into a one-way collider just far enough for that to let it pass.
    fn drop_through(&mut self) -> bool {
        let Some(below) = self.cast(self.position, -self.up, 4.0 * self.skin, ALL) else {
            return false;
        };
        let depth = below.distance + 2.0 * below.margin / self.up.dot(below.normal).max(0.2);
        let is_solid = |_, it: &Collider| blocking_side(it).is_none();
        let drops = self.cast(self.position, -self.up, depth + below.margin, &is_solid).is_none();
        if drops {
            self.position -= self.up * depth;
        }
        drops
    }
}
