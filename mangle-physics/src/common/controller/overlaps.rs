//! Gets a character out of what it overlaps.

use super::super::dimension::Vector;
use super::super::dimension::rapier::dynamics::RigidBodyHandle;
use super::super::dimension::rapier::geometry::Collider;
use super::super::hooks::blocking_side;
use super::super::separation::Separation;
use super::casts::{ALL, Bump, Near};
use super::figure::Figure;

const MOST_PUSHES: usize = 4;
/// How many colliders in a row an escape may pass through.
const MOST_LAYERS: usize = 16;
/// An escape upwards is chosen unless it is this many times as long as another.
const UPWARD_BIAS: f32 = 3.0;

/// What decides which overlaps a character leaves, and how.
#[derive(Clone, Copy)]
pub(super) struct Footing {
    pub(super) body: Option<RigidBodyHandle>,
    /// That body has turned, and so may have tilted into the character.
    pub(super) has_turned: bool,
    pub(super) was_put: bool,
}

impl Figure<'_> {
    /// Ground pushes straight up. Along its normal, a character would creep down a slope.
    pub(super) fn way_out(&self, normal: Vector, depth: f32) -> Vector {
        match self.is_walkable(normal) {
            true => self.up * depth / self.up.dot(normal),
            false => normal * depth,
        }
    }

    /// Restores its skin. Returns `false` if there is no room for it.
    pub(super) fn leave_overlaps(&mut self, footing: Footing) -> bool {
        for round in 0..=MOST_PUSHES {
            // The deepest goes first. The others are often the next tiles of the same surface, whose
            // corners would push it sideways.
            let Some(bump) = self.deepest(footing) else { break };
            let (gap, other) = (bump.distance, self.collider(bump.other));
            let is_buried = gap < -bump.margin && self.motion_of(other).is_firm();
            let may_escape = footing.was_put || !self.motion_of(other).is_platform();
            if round == 0 && is_buried && may_escape && self.escape(bump.normal, footing.was_put) {
                continue;
            }
            let (start, count) = (self.position, self.bumps.len());
            if round < MOST_PUSHES {
                self.slide(self.way_out(bump.normal, bump.margin - gap), ALL);
            }
            self.bumps.truncate(count);
            self.bumps.extend((gap < 0.0).then_some(bump));
            if self.position.distance(start) < 0.1 * bump.margin {
                return !is_buried;
            }
        }
        true
    }

    /// The piece that is furthest inside its skin. The bump's distance is the gap.
    fn deepest(&self, footing: Footing) -> Option<Bump> {
        let is_ground = |collider: &Collider| collider.parent() == footing.body;
        // rapier pushes other dynamic bodies out of the character.
        let sees = |_, it: &Collider| {
            !it.is_sensor() && (!self.motion_of(it).is_dynamic() || is_ground(it))
        };
        let mut deepest = None::<Bump>;
        self.each_near(self.position, Vector::ZERO, &sees, &mut |near| {
            let Near { own, handle: other, collider, pair } = near;
            let (Separation { gap, normal: local }, pose) = (pair.at_start(), collider.position());
            let (normal, margin) = (pose.rotation * local, pair.skin);
            let counts = if blocking_side(collider).is_some() {
                let has_tilted = footing.has_turned && is_ground(collider);
                self.is_top(local)
                    && -gap < if has_tilted { self.height / 4.0 } else { margin / 2.0 }
            } else {
                // A character doesn't give way to one that stands on it.
                !self.motion_of(collider).is_character || gap < 0.0 && !self.is_ceiling(normal)
            };
            if counts && gap < 0.75 * margin && deepest.is_none_or(|it| gap < it.distance) {
                let (point, stops) = (pose * pair.point(0.0, local), Vector::ZERO);
                deepest = Some(Bump { own, other, point, normal, distance: gap, margin, stops });
            }
        });
        deepest
    }

    /// Jumps to the nearest free place in one of a few directions. Pushes can't do that, because
    /// the shortest way out of one tile leads into the next.
    fn escape(&mut self, normal: Vector, was_put: bool) -> bool {
        // One that has only grown or turned must not come out on the far side of a wall.
        let furthest = if was_put { f32::MAX } else { 0.55 * self.height };
        let axes = Vector::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let others = [normal].into_iter().chain(axes).filter(|&it| it != self.up);
        let mut best = self.exit(self.up, furthest).map(|it| (it / UPWARD_BIAS, self.up * it));
        for direction in others {
            let found = self.exit(direction, best.map_or(furthest, |it| it.0));
            best = found.map(|it| (it, direction * it)).or(best);
        }
        self.position += best.map_or(Vector::ZERO, |it| it.1);
        best.is_some()
    }

    /// How far it must go in a direction to overlap nothing, if that is less than `furthest`.
    fn exit(&self, direction: Vector, furthest: f32) -> Option<f32> {
        let sees = |_, it: &Collider| {
            !it.is_sensor() && self.motion_of(it).is_firm() && blocking_side(it).is_none()
        };
        let mut distance = 0.0;
        for _ in 0..MOST_LAYERS {
            let mut more = 0.0_f32;
            self.each_near(
                self.position + direction * distance,
                Vector::ZERO,
                &sees,
                &mut |near| {
                    let (pair, found) = (&near.pair, near.pair.at_start());
                    if found.gap < -pair.skin / 2.0 {
                        let way = near.collider.position().rotation.inverse() * direction;
                        let normals = [way, found.normal, -found.normal].into_iter();
                        let needs = normals.filter(|it| it.dot(way) > 0.01).map(|normal| {
                            (pair.skin - pair.along(Vector::ZERO, normal).gap) / normal.dot(way)
                        });
                        more = more.max(needs.fold(f32::MAX, f32::min));
                    }
                },
            );
            distance += more;
            if more == 0.0 || distance >= furthest {
                return (more == 0.0).then_some(distance);
            }
        }
        None
    }
}
