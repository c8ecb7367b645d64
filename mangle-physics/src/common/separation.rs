//! The gap between two convex shapes, and when a slide closes it.
//!
//! parry's normals come from GJK, which is off by degrees where a small shape touches a large one.
//! That is too rough to tell sliding along a surface from running into it. So its normal is only
//! one candidate here, beside the exact normals of the shapes' faces, and the candidate along which
//! the shapes are furthest apart wins.

use super::dimension::rapier::geometry::Shape;
use super::dimension::rapier::math::Pose;
use super::dimension::rapier::parry::query::{Contact, DefaultQueryDispatcher, QueryDispatcher};
use super::dimension::{Vector, exact_normals};

/// The rounding error of a coordinate, as a part of its size.
const ROUNDING: f32 = 4.0 * f32::EPSILON;
/// A cast that closes in on a surface at less than this slope moves along it.
pub(super) const ALONG: f32 = 1e-3;
/// Flat faces take two or three steps, and curved ones a few more.
const MOST_STEPS: usize = 32;
const MOST_REFINEMENTS: usize = 6;

/// A plane between two shapes.
#[derive(Clone, Copy)]
pub(super) struct Separation {
    /// Negative if they overlap along the normal.
    pub(super) gap: f32,
    /// From the obstacle towards the moving shape.
    pub(super) normal: Vector,
}

/// A convex obstacle and a convex shape that slides, in the obstacle's own space.
pub(super) struct Pair<'a> {
    obstacle: &'a dyn Shape,
    mover: &'a dyn Shape,
    start: Pose,
    pub(super) direction: Vector,
    /// A gap smaller than this can't be told from none.
    pub(super) rounding: f32,
    /// An overlap up to this deep still counts as touching.
    pub(super) skin: f32,
}

impl<'a> Pair<'a> {
    /// The poses and the direction are in the world.
    pub(super) fn new(
        (obstacle, obstacle_pose): (&'a dyn Shape, &Pose),
        (mover, start): (&'a dyn Shape, &Pose),
        direction: Vector,
        skin: f32,
    ) -> Self {
        let [a, b] = [obstacle, mover].map(|shape| shape.compute_local_aabb());
        let extents = a.mins.abs().max(a.maxs.abs()) + b.mins.abs().max(b.maxs.abs());
        let places = obstacle_pose.translation.abs().max(start.translation.abs());
        let rounding = (extents + places).max_element() * ROUNDING;
        Self {
            obstacle,
            mover,
            start: obstacle_pose.inv_mul(start),
            direction: obstacle_pose.rotation.inverse() * direction,
            rounding,
            skin: skin.max(4.0 * rounding),
        }
    }

    /// The best plane between the shapes at the start.
    pub(super) fn at_start(&self) -> Separation {
        self.separation(Vector::ZERO, -self.direction)
    }

    /// How far the mover gets, and the obstacle's normal there.
    ///
    /// Each step moves up to a plane that separates the shapes, so it never overshoots.
    pub(super) fn cast(&self, reach: f32) -> Option<(f32, Vector)> {
        let (mut distance, mut normal) = (0.0, -self.direction);
        for step in 0..MOST_STEPS {
            let found = self.separation(self.direction * distance, normal);
            let closing = -self.direction.dot(found.normal);
            // A touch that suddenly turns out to be sideways is a graze.
            let grazing = ALONG.min(-self.direction.dot(normal) / 2.0);
            normal = found.normal;
            if step == 0 && found.gap < -self.skin {
                break;
            }
            let is_touching = found.gap <= self.rounding + distance * ROUNDING;
            if closing <= if is_touching { grazing } else { 0.0 } {
                return None;
            }
            // At a shallow angle, a rounding error in the gap would become a long way.
            if !is_touching || closing > 0.1 {
                distance = (distance + found.gap / closing).max(0.0);
            }
            if distance > reach {
                return None;
            }
            if is_touching {
                break;
            }
        }
        Some((distance, normal))
    }

    /// The point of the obstacle that a cast has met.
    pub(super) fn point(&self, distance: f32, normal: Vector) -> Vector {
        let surface = support(self.obstacle, normal);
        let contact = self.contact(self.direction * distance + normal * 2.0 * self.skin);
        let point = contact.map(|it| it.point1).filter(|it| it.is_finite()).unwrap_or(surface);
        point + normal * normal.dot(surface - point)
    }

    /// The gap along one normal, with the mover shifted by `offset`.
    pub(super) fn along(&self, offset: Vector, normal: Vector) -> Separation {
        let Pose { rotation, translation, .. } = self.start;
        let nearest = rotation * support(self.mover, rotation.inverse() * -normal);
        let gap = normal.dot(translation + offset - support(self.obstacle, normal) + nearest);
        Separation { gap, normal }
    }

    fn separation(&self, offset: Vector, guess: Vector) -> Separation {
        let mut best = self.improve(self.along(offset, guess), offset, offset);
        // Where shapes touch, the direction between their closest points is mostly rounding error.
        // So back off along the best normal yet, until that no longer changes.
        for _ in 0..if best.gap <= self.skin { MOST_REFINEMENTS } else { 0 } {
            let before = best.normal;
            best = self.improve(best, offset, offset + before * 2.0 * self.skin);
            if best.normal.abs_diff_eq(before, ALONG) {
                break;
            }
        }
        let has_rim =
            either!(false, self.obstacle.as_cylinder().or(self.mover.as_cylinder()).is_some());
        if has_rim && best.gap <= self.skin { self.climb(best, offset) } else { best }
    }

    /// Turns the normal about the shapes' axes for as long as that widens the gap. At a cylinder's
    /// rim, GJK may stop ten degrees short.
    fn climb(&self, mut best: Separation, offset: Vector) -> Separation {
        let axes = Vector::AXES.into_iter().chain(Vector::AXES.map(|it| self.start.rotation * it));
        for angle in [0.2, 0.1, 0.1, 0.05, 0.05, 0.025, 0.025, 0.01, 0.01, 0.005] {
            for axis in axes.clone().flat_map(|axis| [axis, -axis]) {
                let aside = either!(axis, axis.cross(best.normal));
                let turned = self.along(offset, (best.normal + aside * angle).normalize());
                if turned.gap > best.gap + self.rounding / 4.0 {
                    best = turned;
                }
            }
        }
        best
    }

    /// Tries the normal that parry finds with the mover at `probe`, and the exact ones near it.
    fn improve(&self, known: Separation, offset: Vector, probe: Vector) -> Separation {
        let rough = self.contact(probe).and_then(|contact| contact.normal1.try_normalize());
        let rough = rough.unwrap_or(known.normal);
        let mut exact = Separation { gap: f32::NEG_INFINITY, normal: rough };
        let mut consider = |normal: Vector| {
            for candidate in [normal, -normal].map(|normal| self.along(offset, normal)) {
                if candidate.gap > exact.gap {
                    exact = candidate;
                }
            }
        };
        let (turn, centre) = (self.start.rotation, self.start.translation + offset);
        exact_normals(self.obstacle, rough, centre, &mut consider);
        let [rough_for_mover, towards] = [rough, -centre].map(|it| turn.inverse() * it);
        exact_normals(self.mover, -rough_for_mover, towards, &mut |it| consider(turn * it));

        let rough = self.along(offset, rough);
        let least = known.gap.max(rough.gap) - self.rounding - offset.length() * ROUNDING;
        [exact, rough].into_iter().find(|it| it.gap >= least).unwrap_or(known)
    }

    fn contact(&self, offset: Vector) -> Option<Contact> {
        let pose = Pose::from_parts(self.start.translation + offset, self.start.rotation);
        DefaultQueryDispatcher
            .contact(&pose, core(self.obstacle), core(self.mover), f32::MAX)
            .ok()?
    }
}

/// A capsule has the normals of its axis, for which GJK is more exact.
fn core(shape: &dyn Shape) -> &dyn Shape {
    shape.as_capsule().map_or(shape, |capsule| &capsule.segment)
}

/// The point of a convex shape that lies furthest in a direction.
fn support(shape: &dyn Shape, direction: Vector) -> Vector {
    shape.as_support_map().expect("pieces are convex").local_support_point(direction)
}
