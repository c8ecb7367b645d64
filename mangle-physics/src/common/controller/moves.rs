//! How a character slides, walks, climbs steps, rises and falls.
//!
//! The level part of a move and the vertical part are made one after the other. So a wall can't slow
//! a jump or a fall, gravity can't pull a character down a walkable slope, and running at a steep
//! slope gains no height.

use super::super::character::Stance;
use super::super::dimension::Vector;
use super::casts::{ALL, Bump, Sees};
use super::figure::Figure;
use super::unit;

/// How many surfaces one move may slide along.
const MOST_SLIDES: usize = 4;
/// The same for a level move, which may also cross many facets and steps.
const MOST_TURNS: usize = 12;

/// What a character stands on.
#[derive(Clone, Copy)]
pub(super) struct Ground {
    pub(super) bump: Bump,
    pub(super) stance: Stance,
}

/// The normals that a move has met.
#[derive(Default)]
struct Planes(Vec<Vector>);

impl Planes {
    /// What is left of a motion that slides along a new plane, and enters no earlier plane.
    fn clip(&mut self, motion: Vector, normal: Vector) -> Vector {
        self.0.retain(|plane| plane.dot(normal) < 0.9999);
        let entered = |motion: Vector| {
            self.0.iter().copied().find(|plane| plane.dot(motion) < -1e-4 * motion.length())
        };
        let mut left = motion - normal * normal.dot(motion).min(0.0);
        if let Some(_earlier) = entered(left) {
            let crease = either!(Vector::ZERO, _earlier.cross(normal).normalize_or_zero());
            left = crease * crease.dot(motion);
            left = entered(left).map_or(left, |_| Vector::ZERO);
        }
        self.0.push(normal);
        left
    }
}

impl Figure<'_> {
    /// Moves with no regard to up and down.
    pub(super) fn slide(&mut self, mut motion: Vector, sees: Sees<'_>) {
        let mut planes = Planes::default();
        for _ in 0..MOST_SLIDES {
            let Some((bump, left)) = self.advance(motion, sees) else { break };
            self.bumps.push(bump);
            motion = planes.clip(motion * left, bump.normal);
        }
    }

    /// Makes a level move, along the ground if there is one. Slopes don't change its level length.
    pub(super) fn walk(&mut self, wish: Vector, mut stance: Option<Stance>) {
        let (mut level, mut walls) = (wish, Planes::default());
        let mut floor =
            stance.map(|it| it.floor).filter(|&it| self.is_walkable(it)).unwrap_or(self.up);
        for _ in 0..MOST_TURNS {
            let climb = -floor.dot(level) / floor.dot(self.up);
            let Some((bump, left)) = self.advance(level + self.up * climb, ALL) else { break };
            level *= left;
            let is_ceiling = stance.is_none() && self.is_ceiling(bump.normal);
            if self.is_walkable(bump.normal) || is_ceiling && floor == self.up {
                floor = bump.normal;
                self.bumps.push(bump);
            } else if let Some((top, left)) = stance.and_then(|it| self.step(level, &bump, it)) {
                (stance, floor, level) = (Some(top.stance), top.stance.floor, level * left);
            } else {
                // The wall's normal, as a level move that follows the floor sees it.
                let tilt = self.up.dot(bump.normal) / self.up.dot(floor);
                let wall = unit(self.level(bump.normal - floor * tilt));
                self.bumps.push(Bump { stops: wall, ..bump });
                level = walls.clip(level, wall);
                // Sliding back would make it shiver in a corner.
                if wall == Vector::ZERO || level.dot(wish) <= 0.0 {
                    break;
                }
            }
        }
    }

    /// Goes up, forward and down, if that ends on ground. Returns the share of `level` that is left.
    fn step(&mut self, level: Vector, wall: &Bump, stance: Stance) -> Option<(Ground, f32)> {
        let (start, facing) = (self.position, self.up.dot(wall.normal));
        if self.step_height <= 0.0 || facing < -0.1 {
            return None;
        }
        let highest = stance.sunk + self.step_height + wall.margin;
        // A long stride could pass over the step, and a short one would not get across the skin.
        let share = (self.width / 2.0 / level.length()).min(1.0);
        let inwards = -self.level(wall.normal).normalize_or_zero();
        let least = if facing < 0.2 { 2.0 * wall.margin } else { 0.0 };
        let stride = level * share + inwards * (least - inwards.dot(level * share)).max(0.0);

        self.advance(self.up * highest, ALL);
        let raised = self.up.dot(self.position - start);
        let made = 1.0 - self.advance(stride, ALL).map_or(0.0, |(_, left)| left);
        let is_over = inwards.dot(stride) * made > 0.75 * least;
        let below = is_over.then(|| self.advance(-self.up * (raised + wall.margin), ALL)).flatten();
        let top = below
            .filter(|(bump, _)| self.up.dot(bump.point - start - self.sole) <= highest)
            .and_then(|(bump, _)| self.as_ground(bump, level));
        if top.is_none() {
            self.position = start;
        }
        top.map(|top| (top, 1.0 - share * made))
    }

    /// Rises. Returns `false` if a ceiling stopped it.
    pub(super) fn ascend(&mut self, distance: f32) -> bool {
        let (mut motion, mut planes) = (self.up * distance, Planes::default());
        for _ in 0..MOST_SLIDES {
            let Some((bump, left)) = self.advance(motion, ALL) else { break };
            motion = planes.clip(motion * left, bump.normal);
            let is_stopped = self.is_ceiling(bump.normal) || self.up.dot(motion) <= 0.0;
            self.bumps.push(Bump { stops: -self.up * f32::from(is_stopped), ..bump });
            if is_stopped {
                return false;
            }
        }
        true
    }

    /// Falls until it finds ground, and slides down steep slopes by at most `most_slide`.
    pub(super) fn descend(
        &mut self,
        distance: f32,
        most_slide: f32,
        wish: Vector,
    ) -> Option<Ground> {
        let (mut motion, mut planes) = (-self.up * distance, Planes::default());
        for _ in 0..MOST_SLIDES {
            let (bump, left) = self.advance(motion, ALL)?;
            if let Some(ground) = self.as_ground(bump, wish) {
                return Some(ground);
            }
            self.bumps.push(bump);
            let fall = self.up * self.up.dot(motion * left);
            motion = planes.clip(fall, bump.normal).clamp_length_max(most_slide);
            // Two steep slopes hold it up, if the crease between them is walkable.
            let crease = motion.normalize_or_zero();
            let normal = self.up - crease * self.up.dot(crease);
            if planes.0.len() > 1 && normal.length() >= self.least_up {
                let bump = Bump { normal: normal.normalize(), ..bump };
                return Some(self.stand(bump, self.up));
            }
        }
        None
    }

    /// Goes down to the ground if that is within reach, and otherwise stays.
    pub(super) fn snap(&mut self, reach: f32, wish: Vector) -> Option<Ground> {
        let (start, count) = (self.position, self.bumps.len());
        let most_slide = (2.0 * wish.length()).max(4.0 * self.skin);
        let ground = self.descend(reach + 2.0 * self.skin, most_slide, wish);
        self.bumps.truncate(count);
        // At rest it must not stir at all, since any move wakes the bodies around it.
        let is_at_rest = wish == Vector::ZERO && self.position.distance(start) < 0.1 * self.skin;
        if ground.is_none() || is_at_rest {
            self.position = start;
        }
        ground
    }

    /// A round shape meets an edge with a steep normal. It stands there all the same if the edge's
    /// top is walkable, and it is either heading for that top or on stairs.
    pub(super) fn as_ground(&self, bump: Bump, wish: Vector) -> Option<Ground> {
        if self.is_walkable(bump.normal) {
            return Some(self.stand(bump, bump.normal));
        }
        let Bump { own, point, normal, margin, .. } = bump;
        if self.up.dot(normal) < 0.05 || self.above_sole(point) < 4.0 * margin {
            return None;
        }
        let inwards = -self.level(normal).normalize_or_zero();
        let above = point + (inwards * 2.0 + self.up * 6.0) * margin;
        let top = self.look_down(own, above, 9.0 * margin)?;
        let is_on_stairs = || {
            let reach = self.step_height.max(self.snap_distance);
            let below = self.look_down(own, self.position + self.sole, reach);
            below.is_some_and(|it| self.is_walkable(it.normal))
        };
        let stands = self.is_walkable(top.normal) && (inwards.dot(wish) > 0.0 || is_on_stairs());
        stands.then(|| self.stand(Bump { normal: top.normal, ..bump }, self.up))
    }

    pub(super) fn stand(&self, bump: Bump, floor: Vector) -> Ground {
        let sunk = self.above_sole(bump.point).clamp(0.0, self.width / 2.0);
        Ground { bump, stance: Stance { floor, sunk } }
    }
}
