//! One step of a character: riding, jumping and gravity.

use super::super::character::Character;
use super::super::dimension::Vector;
use super::super::dimension::rapier::geometry::Collider;
use super::super::dimension::rapier::math::Pose;
use super::super::hooks::blocking_side;
use super::super::simulation::Simulation;
use super::figure::{ALL, Bump, Figure};
use super::moves::Ground;
use super::overlaps::Footing;
use super::reports::Outcome;
use super::{Platform, Walker};

/// A fast move through the air is made in up to this many parts, to stay near its straight line.
const MOST_PARTS: f32 = 16.0;

pub(super) fn move_all(simulation: &mut Simulation, walkers: &mut [Walker]) {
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

/// How far a point that is fixed to a body has moved.
fn travel(from: &Pose, to: &Pose, point: Vector) -> Vector {
    let (shift, arm) = (to.translation - from.translation, point - from.translation);
    match from.rotation == to.rotation {
        true => shift,
        false => shift + (to.rotation * (from.rotation.inverse() * arm) - arm),
    }
}

impl Simulation {
    fn pose_of(&self, walker: &Walker) -> Pose {
        *self.engine.bodies[self.records[walker.number].handle].position()
    }

    /// Moves a character as its ground has moved.
    fn carry(&mut self, walker: &mut Walker) {
        let Some(Platform { body, followed, .. }) = &mut walker.platform else { return };
        let (body, now) = (*body, *self.engine.bodies[*body].position());
        let before = std::mem::replace(followed, now);
        if before == now {
            return;
        }
        let pose = self.pose_of(walker);
        let mut figure = Figure::new(self, walker.number, &walker.character, pose);
        if self.records[walker.number].put_by > figure.size() {
            walker.platform = None;
            return;
        }
        let motion = travel(&before, &now, figure.position + figure.sole);
        let is_firm = |it: &Collider| {
            let motion = &self.motions[self.number_of(it.parent().expect("it has a body"))];
            !motion.is_dynamic() && !motion.is_character
        };
        figure.slide(motion, &|_, it| it.parent() != Some(body) && is_firm(it));
        // It stays upright, and turns only about the vertical.
        let rotation = either!(pose.rotation, {
            let turn = now.rotation * before.rotation.inverse();
            let about = figure.up * figure.up.dot(turn.xyz());
            let twist =
                mangle_core::glam::Quat::from_vec4(about.extend(turn.w).normalize_or_zero());
            let turns = now.rotation != before.rotation
                && twist.is_normalized()
                && !self.motions[self.number_of(body)].is_character;
            if turns { (twist * pose.rotation).normalize() } else { pose.rotation }
        });
        self.put_character(walker.number, Pose::from_parts(figure.position, rotation));
    }
}

impl Character {
    /// Takes the game's requests in, and returns the speed of the jump that begins now.
    fn begin_jump(&mut self, is_grounded: bool, seconds: f32) -> Option<f32> {
        let state = &mut self.state;
        if self.jump > 0.0 {
            (state.buffered_jump, state.buffered_for, state.is_cut) = (self.jump, 0.0, false);
        }
        state.is_cut |= self.cut_jump;
        // The half steps keep rounding from deciding.
        let is_in_grace = state.has_grace && state.air_time < self.grace_time + seconds / 2.0;
        let speed = (state.buffered_jump > 0.0 && (is_grounded || is_in_grace))
            .then_some(state.buffered_jump);
        state.buffered_for += seconds;
        if speed.is_some() || state.buffered_for > self.jump_buffer + seconds / 2.0 {
            (state.buffered_jump, state.buffered_for) = (0.0, 0.0);
        }
        speed
    }
}

impl Figure<'_> {
    fn stride(mut self, walker: &mut Walker) -> Outcome {
        let (simulation, up) = (self.simulation, self.up);
        let (character, platform) = (&mut walker.character, walker.platform);
        let seconds = simulation.engine.integration_parameters.dt;
        let was_put = simulation.records[walker.number].put_by > 0.0;
        let body = platform.map(|it| it.body);
        if !was_put {
            self.yield_to_movers(body);
        }
        let has_turned = platform.is_some_and(|it| it.start.rotation != it.followed.rotation);
        let is_crushed = !self.leave_overlaps(Footing { body, has_turned, was_put });
        let start = self.position;

        let (mut level, mut rise) = (self.level(character.velocity), up.dot(character.velocity));
        let mut ground = self.footing(character, was_put, level * seconds);
        let was_grounded = ground.is_some();
        let platform_velocity = platform
            .filter(|_| was_grounded && character.keeps_platform_speed)
            .filter(|it| !simulation.motions[simulation.number_of(it.body)].is_character)
            .map_or(Vector::ZERO, |it| {
                travel(&it.start, &it.followed, start + self.sole) / seconds
            });

        let mut is_jumping = rise > 0.0 && (rise - character.state.jump_speed).abs() <= rise * 1e-5;
        if character.drop_through && was_grounded && self.drop_through() {
            // Or a platform that sinks would catch it again.
            let sinking = platform.map(|it| travel(&it.start, &it.followed, start) / seconds);
            rise = sinking.map_or(0.0, |it| up.dot(it).min(0.0));
            (ground, character.state.has_grace, character.jump) = (None, false, 0.0);
        }
        let jump = character.begin_jump(ground.is_some(), seconds);
        let state = &mut character.state;
        if let Some(speed) = jump.filter(|&speed| speed >= rise) {
            (rise, is_jumping) = (speed, true);
        }
        if is_jumping && state.is_cut {
            (rise, is_jumping) = (rise * character.cut_jump_scale, false);
        }
        if rise > 0.0 {
            rise += f32::from(jump.is_some()) * up.dot(platform_velocity).max(0.0);
            (ground, state.has_grace) = (None, false);
        }
        if was_grounded {
            state.drift = self.level(platform_velocity);
        }

        let pull = simulation.engine.gravity.length() * character.gravity_scale;
        let drift = if ground.is_some() || pull <= 0.0 { Vector::ZERO } else { state.drift };
        if ground.is_some() && pull > 0.0 {
            rise = 0.0;
            ground = self.stay_on(ground, level * seconds);
        } else {
            let before = rise;
            rise -= pull * seconds;
            if pull > 0.0 {
                rise = rise.max(-character.max_fall_speed);
            }
            // With the mean speed, a jump is as high at any step length.
            let lift = (before.max(rise.min(-character.max_fall_speed)) + rise) / 2.0 * seconds;
            ground = match pull > 0.0 {
                true => self.fly((level + drift) * seconds, lift),
                false => self.float(level * seconds + up * lift),
            };
        }
        level += up * rise;
        Outcome {
            position: self.position,
            crossed: self.crossed_sensors(start),
            velocity: level,
            drift,
            ground,
            was_grounded,
            has_jumped: jump.is_some(),
            is_jumping,
            is_crushed,
            is_floating: pull <= 0.0,
            touched: self.classify(),
            bounds: self.bounds(),
        }
    }

    /// The ground that the last step left it on, unless the game has put it out of that ground's reach.
    fn footing(
        &mut self,
        character: &mut Character,
        was_put: bool,
        wish: Vector,
    ) -> Option<Ground> {
        let state = &mut character.state;
        let far = self.simulation.records[self.number].put_by > self.size();
        let ground = match (state.ground, self.limbs.first()) {
            (Some(_), _) if was_put => self.snap(self.snap_distance, wish),
            (Some(hit), Some(limb)) => {
                // Only the point and the normal are used before the ground is found again.
                let point = self.position + state.foothold;
                let (own, normal, stops) = (limb.collider, hit.normal, Vector::ZERO);
                let bump = Bump {
                    own,
                    other: own,
                    point,
                    normal,
                    distance: 0.0,
                    margin: self.skin,
                    stops,
                };
                let bump = Bump {
                    normal: if self.is_walkable(normal) { normal } else { self.up },
                    ..bump
                };
                Some(Ground { bump, is_perch: state.is_perched })
            }
            _ => None,
        };
        if far && ground.is_none() && self.simulation.records[self.number].put_by.is_finite() {
            (state.has_grace, state.drift) = (false, Vector::ZERO);
        }
        ground
    }

    /// Walks, and follows the ground down over crests and steps.
    fn stay_on(&mut self, ground: Option<Ground>, wish: Vector) -> Option<Ground> {
        let start = self.position;
        self.walk(wish, ground);
        let moved = self.position - start;
        let steepest = ((1.0 - self.least_up * self.least_up).sqrt() / self.least_up).min(2.0);
        let drop = self.up.dot(moved).max(0.0) + self.level(moved).length() * steepest;
        self.snap(self.snap_distance.max(drop), wish)
    }

    fn fly(&mut self, level: Vector, mut lift: f32) -> Option<Ground> {
        let parts = (level.length().min(lift.abs()) / self.size()).ceil().clamp(1.0, MOST_PARTS);
        let (level, mut ground) = (level / parts, None);
        lift /= parts;
        for _ in 0..parts as u32 {
            // In either order, it clears a ledge that it only just can.
            if ground.is_some() {
                ground = self.stay_on(ground, level);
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
        below.map(|bump| Ground { bump, is_perch: false })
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
