//! Casts of rays and shapes, which pass a surface that they start on unless they move into it.

use super::dimension::rapier::geometry::{
    Aabb, Ball, BoundingVolume, Collider, ColliderHandle, Ray, Shape,
};
use super::dimension::rapier::math::Pose;
use super::dimension::rapier::parry::partitioning::BvhLeafCost;
use super::dimension::rapier::pipeline::QueryPipeline;
use super::dimension::{Vector, flat_normal};
use super::pieces::{Sweep, each_piece};
use super::separation::{ALONG, Pair, Separation};
use super::simulation::Simulation;
use super::sync_colliders::Label;

const POINT: Ball = Ball { radius: 0.0 };

/// A hit, in the world.
#[derive(Clone, Copy)]
pub(super) struct Impact {
    pub(super) collider: Label,
    pub(super) point: Vector,
    pub(super) normal: Vector,
    pub(super) distance: f32,
}

impl BvhLeafCost for Impact {
    fn cost(&self) -> f32 {
        self.distance
    }
}

/// A surface that a ray or a shape is on or in.
#[derive(Clone, Copy)]
struct Surface {
    collider: Label,
    normal: Vector,
    /// How far along the normal the caster would be clear of it.
    lift: f32,
    /// The caster is too deep for a touch.
    is_inside: bool,
}

pub(super) struct Cast<'a> {
    pub(super) query: &'a QueryPipeline<'a>,
    /// For its maps, whose pieces must pass the query's filter too.
    pub(super) simulation: &'a Simulation,
    /// Of length one.
    pub(super) direction: Vector,
    pub(super) reach: f32,
    /// An overlap up to this deep counts as touching, because resting bodies sink in a little.
    pub(super) skin: f32,
}

impl Cast<'_> {
    /// Lifts the ray clear of the surfaces that it leaves or follows, and casts it from there.
    pub(super) fn ray(&self, from: Vector) -> Option<Impact> {
        let mut origin = from;
        let mut surfaces = self.surfaces_at_point(origin);
        // The first lift may only cross a seam between two colliders.
        for _ in 0..2 {
            if surfaces.is_empty() || surfaces.iter().any(|surface| surface.is_inside) {
                break;
            }
            // At a seam the nearest faces are the hidden ones. Just behind, it is the real surface.
            let mut behind = self.surfaces_at_point(origin - self.direction * 2.0 * self.skin);
            behind.retain(|surface| self.direction.dot(surface.normal).abs() <= ALONG);
            let mut lift = Vector::ZERO;
            for surface in surfaces.iter().chain(&behind).filter(|it| self.passes(it)) {
                lift += surface.normal * (surface.lift - lift.dot(surface.normal)).max(0.0);
            }
            if lift == Vector::ZERO {
                break;
            }
            origin += lift;
            surfaces = self.surfaces_at_point(origin);
        }
        let blocking = surfaces.iter().find(|it| !self.passes(it)).or(surfaces.first());
        if let Some(surface) = blocking {
            let normal = if surface.is_inside { Vector::ZERO } else { surface.normal };
            return Some(Impact { collider: surface.collider, point: from, normal, distance: 0.0 });
        }

        let (ray, start) = (Ray::new(origin, self.direction), Pose::from_translation(origin));
        let hit = self.first_with_maps(&POINT, &start, |collider, pose, piece, reach| {
            let hit = piece.cast_ray_and_get_normal(pose, &ray, reach, true)?;
            let (mut distance, mut normal) = (hit.time_of_impact, hit.normal);
            if has_rough_rays(piece) {
                match Pair::new((piece, pose), (&POINT, &start), self.direction, self.skin)
                    .cast(reach)
                {
                    Some(exact) => (distance, normal) = (exact.0, pose.rotation * exact.1),
                    None if distance < self.skin => return None,
                    // A graze counts, or the ray would slip between two hulls that adjoin.
                    None => {}
                }
            }
            Some(Impact { collider, point: ray.point_at(distance), normal, distance })
        })?;
        let distance = (hit.distance + self.direction.dot(origin - from)).clamp(0.0, self.reach);
        Some(Impact { distance, ..hit })
    }

    pub(super) fn shape(&self, shape: &dyn Shape, start: &Pose) -> Option<Impact> {
        let mut nearest = None::<Impact>;
        each_piece(shape, &shape.compute_local_aabb().loosened(self.skin), &mut |piece| {
            let reach = nearest.map_or(self.reach, |hit| hit.distance);
            nearest = Cast { reach, ..*self }.convex(piece, start).or(nearest);
        });
        nearest
    }

    fn convex(&self, mover: &dyn Shape, start: &Pose) -> Option<Impact> {
        let mut passed = Vec::<Surface>::new();
        for surface in self.surfaces(mover, start, |_, _, pair| pair.at_start()) {
            match passed.iter_mut().find(|it| it.normal.dot(surface.normal) > 1.0 - ALONG) {
                _ if !self.passes(&surface) => {}
                Some(alike) => alike.lift = alike.lift.max(surface.lift),
                None => passed.push(surface),
            }
        }
        self.first_with_maps(mover, start, |collider, pose, piece, reach| {
            let pair_from =
                |start| Pair::new((piece, pose), (mover, &start), self.direction, self.skin);
            let pair = pair_from(*start);
            let (distance, normal) = pair.cast(reach)?;
            // The next tile or triangle of a surface is in the way only because the shape has sunk
            // into that surface.
            for surface in &passed {
                let lifted = start.translation + surface.normal * surface.lift;
                pair_from(Pose::from_parts(lifted, start.rotation)).cast(f32::MAX)?;
            }
            let (point, normal) = (pose * pair.point(distance, normal), pose.rotation * normal);
            Some(Impact { collider, point, normal, distance })
        })
    }

    /// Whether the cast moves away from a surface, or along it.
    fn passes(&self, surface: &Surface) -> bool {
        !surface.is_inside && self.direction.dot(surface.normal) >= -ALONG
    }

    /// The nearest hit that `cast` finds among the pieces on a convex shape's way.
    pub(super) fn first<H: BvhLeafCost>(
        &self,
        mover: &dyn Shape,
        start: &Pose,
        cast: impl Fn(ColliderHandle, &Pose, &dyn Shape, f32) -> Option<H>,
    ) -> Option<H> {
        let QueryPipeline { bvh, bodies, colliders, filter, .. } = self.query;
        let reach = self.reach.next_up().min(f32::MAX);
        let sweep = Sweep { aabb: self.bounds(mover, start), direction: self.direction, reach };
        sweep.through_tree(bvh, |index, reach| {
            let (collider, handle) = colliders.get_unknown_gen(index)?;
            let pose = filter.test(bodies, handle, collider).then(|| collider.position())?;
            let aabb = self.bounds(mover, &pose.inv_mul(start));
            Sweep { aabb, direction: pose.rotation.inverse() * self.direction, reach }
                .through_shape(collider.shape(), |piece, reach| cast(handle, pose, piece, reach))
        })
    }

    /// The same, also among the pieces of maps that rapier doesn't have.
    fn first_with_maps(
        &self,
        mover: &dyn Shape,
        start: &Pose,
        cast: impl Fn(Label, &Pose, &dyn Shape, f32) -> Option<Impact>,
    ) -> Option<Impact> {
        let QueryPipeline { bodies, colliders, filter, .. } = self.query;
        let hit = self.first(mover, start, |handle, pose, piece, reach| {
            cast(Label::of(&colliders[handle]), pose, piece, reach)
        });
        let reach = hit.map_or(self.reach.next_up().min(f32::MAX), |hit| hit.distance);
        let sweep = Sweep { aabb: self.bounds(mover, start), direction: self.direction, reach };
        let tile = self.simulation.first_tile(&sweep, &|tile, reach| {
            let is_seen = filter.test(bodies, ColliderHandle::invalid(), tile);
            is_seen.then(|| cast(Label::of(tile), tile.position(), tile.shape(), reach))?
        });
        tile.or(hit)
    }

    /// The surfaces that a convex shape touches or overlaps.
    fn surfaces(
        &self,
        mover: &dyn Shape,
        start: &Pose,
        separate: impl Fn(&Collider, &dyn Shape, &Pair<'_>) -> Separation,
    ) -> Vec<Surface> {
        let mut found = Vec::new();
        self.simulation.each_collider(self.query, self.bounds(mover, start), &mut |collider| {
            let pose = collider.position();
            each_piece(collider.shape(), &self.bounds(mover, &pose.inv_mul(start)), &mut |piece| {
                let pair = Pair::new((piece, pose), (mover, start), self.direction, self.skin);
                let Separation { gap, normal } = separate(collider, piece, &pair);
                if gap <= pair.rounding {
                    found.push(Surface {
                        collider: Label::of(collider),
                        normal: pose.rotation * normal,
                        lift: 4.0 * pair.rounding + 0.01 * self.skin - gap,
                        is_inside: gap < -pair.skin,
                    });
                }
            });
        });
        found
    }

    /// A point on a piece with no thickness is on both sides of it, so one side must be chosen.
    fn surfaces_at_point(&self, point: Vector) -> Vec<Surface> {
        self.surfaces(&POINT, &Pose::from_translation(point), |collider, piece, pair| {
            let found = pair.at_start();
            let Some(normal) = flat_normal(piece) else { return found };
            let is_ground = collider.shape().as_heightfield().is_some();
            let front = match is_ground {
                true => normal * normal.y.signum(),
                false => either!(normal * normal.dot(pair.direction).signum(), normal),
            };
            let has_sunk = is_ground && found.gap <= pair.skin && found.normal.dot(front) < -0.99;
            if found.gap <= pair.rounding || has_sunk {
                pair.along(Vector::ZERO, front)
            } else {
                found
            }
        })
    }

    fn bounds(&self, shape: &dyn Shape, pose: &Pose) -> Aabb {
        shape.compute_aabb(pose).loosened(self.skin)
    }
}

/// Whether parry casts rays at a shape by GJK, which is too inexact for a ray to start again from
/// where another stopped.
fn has_rough_rays(shape: &dyn Shape) -> bool {
    either!(
        shape.as_convex_polygon().is_some(),
        shape.as_convex_polyhedron().is_some() || shape.as_cylinder().is_some(),
    )
}
