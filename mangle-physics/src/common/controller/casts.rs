//! What is in a character's way, and what is near it.
//!
//! A character keeps a thin gap, its skin, to every surface. Casts use its bare shape and then back
//! off by the skin, so the corner of the next tile or triangle of a surface is never in the way.

use super::super::casts::Cast;
use super::super::dimension::rapier::geometry::{
    Ball, BoundingVolume, Collider, ColliderHandle, Shape,
};
use super::super::dimension::rapier::math::Pose;
use super::super::dimension::rapier::parry::partitioning::BvhLeafCost;
use super::super::dimension::rapier::pipeline::QueryFilter;
use super::super::dimension::{Vector, flat_normal};
use super::super::hooks::blocking_side;
use super::super::pieces::each_piece;
use super::super::separation::Pair;
use super::super::sync_colliders::Label;
use super::figure::Figure;

/// Says which colliders a move sees, besides the layers.
pub(super) type Sees<'a> = &'a dyn Fn(ColliderHandle, &Collider) -> bool;

pub(super) const ALL: Sees<'static> = &|_, _| true;

/// A surface that a character has met.
#[derive(Clone, Copy)]
pub(super) struct Bump {
    pub(super) own: ColliderHandle,
    pub(super) other: ColliderHandle,
    pub(super) point: Vector,
    pub(super) normal: Vector,
    /// From the start of the cast until the bare shapes touch.
    pub(super) distance: f32,
    /// The skin, or more where coordinates are large.
    pub(super) margin: f32,
    /// The direction in which the surface takes velocity away, or zero.
    pub(super) stops: Vector,
}

impl BvhLeafCost for Bump {
    fn cost(&self) -> f32 {
        self.distance
    }
}

/// A limb, and a convex piece of a collider near it.
pub(super) struct Near<'a> {
    pub(super) own: ColliderHandle,
    pub(super) handle: ColliderHandle,
    pub(super) collider: &'a Collider,
    pub(super) pair: Pair<'a>,
}

impl Figure<'_> {
    /// Moves as far as it can, and returns what stopped it and the share of the motion that is left.
    pub(super) fn advance(&mut self, motion: Vector, sees: Sees<'_>) -> Option<(Bump, f32)> {
        let length = motion.length();
        let direction = (length > self.skin * 1e-4).then(|| motion / length)?;
        // It looks further than it moves, or a slow move would end inside the skin.
        let bump = self.cast(self.position, direction, length + 3.0 * self.skin, sees);
        let free = bump.map_or(length, |bump| {
            (bump.distance - bump.margin / -direction.dot(bump.normal)).clamp(0.0, length)
        });
        self.position += if free < length { direction * free } else { motion };
        bump.filter(|_| free < length).map(|bump| (bump, 1.0 - free / length))
    }

    /// The first surface that its bare shape would meet.
    pub(super) fn cast(
        &self,
        from: Vector,
        direction: Vector,
        reach: f32,
        sees: Sees<'_>,
    ) -> Option<Bump> {
        self.limbs.iter().fold(None, |nearest: Option<Bump>, limb| {
            let reach = nearest.map_or(reach, |bump| bump.distance);
            let mover = (limb.collider, &*limb.shape, limb.at(from));
            self.cast_shape(mover, direction, reach, sees).or(nearest)
        })
    }

    /// The first surface below a point, of those that a limb meets.
    pub(super) fn look_down(&self, own: ColliderHandle, from: Vector, reach: f32) -> Option<Bump> {
        let mover = (own, &Ball { radius: 0.0 } as &dyn Shape, Pose::from_translation(from));
        self.cast_shape(mover, -self.up, reach, ALL)
    }

    fn cast_shape(
        &self,
        (own, shape, start): (ColliderHandle, &dyn Shape, Pose),
        direction: Vector,
        reach: f32,
        sees: Sees<'_>,
    ) -> Option<Bump> {
        let blocks =
            |handle, it: &Collider| !it.is_sensor() && self.meets(own, it) && sees(handle, it);
        let filter = QueryFilter::new().predicate(&blocks);
        let query = &self.simulation.engine.query_pipeline_with_filter(filter);
        let cast = Cast { query, simulation: self.simulation, direction, reach, skin: self.skin };
        cast.first(shape, &start, |other, pose, piece, reach| {
            let pair = Pair::new((piece, pose), (shape, &start), direction, self.skin);
            let (distance, local) = pair.cast(reach)?;
            let normal = pose.rotation * local;
            let is_one_way = Label::of(self.collider(other)).is_one_way;
            // A piece that it overlaps blocks only a move that goes deeper.
            if direction.dot(normal) > -1e-4 || is_one_way && !self.lands(&pair, piece, local) {
                return None;
            }
            let point = pose * pair.point(distance, local);
            let (margin, stops) = (pair.skin, Vector::ZERO);
            Some(Bump { own, other, point, normal, distance, margin, stops })
        })
    }

    /// Whether a normal, in a one-way collider's own space, is on the side that blocks.
    pub(super) fn is_top(&self, normal: Vector) -> bool {
        normal.y >= self.least_up.min(0.7)
    }

    /// Whether a cast meets a piece of a one-way collider from above.
    fn lands(&self, pair: &Pair<'_>, piece: &dyn Shape, normal: Vector) -> bool {
        let is_clear = |normal| pair.along(Vector::ZERO, normal).gap >= -pair.skin / 2.0;
        let is_face = flat_normal(piece).is_some_and(|face| face.dot(normal).abs() > 0.9999);
        // A round shape that is passing through one piece must not land on the next piece's edge.
        self.is_top(normal)
            && is_clear(normal)
            && (is_face || is_clear(Vector::Y) || !self.is_in_one_way())
    }

    fn is_in_one_way(&self) -> bool {
        let mut is_in = false;
        let is_one_way = |_, it: &Collider| !it.is_sensor() && blocking_side(it).is_some();
        self.each_near(self.position, Vector::ZERO, &is_one_way, &mut |near| {
            is_in |= near.pair.at_start().gap < -near.pair.skin / 2.0;
        });
        is_in
    }

    /// Visits the pieces, of sensors too, that may be within its skin on a way.
    pub(super) fn each_near(
        &self,
        from: Vector,
        way: Vector,
        sees: Sees<'_>,
        visit: &mut dyn FnMut(Near<'_>),
    ) {
        let query = self.simulation.engine.query_pipeline();
        let direction = way.try_normalize().unwrap_or(-self.up);
        for limb in &self.limbs {
            let (own, shape, start) = (limb.collider, &*limb.shape, limb.at(from));
            let end = limb.at(from + way);
            let bounds = |a: &Pose, b: &Pose| shape.compute_swept_aabb(a, b).loosened(self.skin);
            for (handle, collider) in query.intersect_aabb_conservative(bounds(&start, &end)) {
                if self.meets(own, collider) && sees(handle, collider) {
                    let pose = collider.position();
                    let within = bounds(&pose.inv_mul(&start), &pose.inv_mul(&end));
                    each_piece(collider.shape(), &within, &mut |piece| {
                        let pair = Pair::new((piece, pose), (shape, &start), direction, self.skin);
                        visit(Near { own, handle, collider, pair });
                    });
                }
            }
        }
    }
}
