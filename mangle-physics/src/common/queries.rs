//! Rays and areas.

use mangle_core::prelude::*;

use super::casts::{Cast, Impact};
use super::dimension::rapier::geometry::{Aabb, Collider, ColliderHandle, SharedShape};
use super::dimension::rapier::math::Pose;
use super::dimension::rapier::pipeline::{self, QueryPipeline};
use super::dimension::{Placement, Shape, Vector};
use super::physics::Physics;
use super::place::Place;
use super::simulation::Simulation;
use super::sync_colliders::Label;
use crate::row_index::type_and_slot;
use crate::{QueryFilter, check};

named! {
    /// The first thing in the way of a ray or a shape.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Hit2d or Hit3d as Hit {
        /// Its row.
        pub row: AnyHandle,
        /// Its collider's tag.
        pub tag: u32,
        /// Where it is met.
        pub point: Vector,
        /// The way that its surface faces there. For a ray that starts inside it, that is zero.
        pub normal: Vector,
        /// How far the ray or the shape came.
        pub distance: f32,
    }
}

/// Queries see the colliders of the last step, less those whose rows have been dropped since. One
/// with a NaN, no direction or a shape of no size finds nothing.
///
/// A cast that starts touching a surface hits it only by moving into it. An overlap of up to a
/// centimetre counts as touching. From any deeper, a cast hits at distance zero.
impl Physics {
    /// The first collider along a ray. The `direction` may be of any length, and the `reach`
    /// infinite.
    pub fn cast_ray(
        &self,
        from: Vector,
        direction: Vector,
        reach: f32,
        filter: QueryFilter,
    ) -> Option<Hit> {
        let from = check::number("", from).ok()?;
        self.cast(direction, reach, filter, |cast| cast.ray(from))
    }

    /// The first collider that a shape meets as it slides from a position or a transform.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        from: impl Into<Placement>,
        direction: Vector,
        reach: f32,
        filter: QueryFilter,
    ) -> Option<Hit> {
        let (shape, pose) = placed(shape, from.into())?;
        self.cast(direction, reach, filter, |cast| cast.shape(&*shape, &pose))
    }

    /// The rows that have a collider around a point, each once.
    pub fn rows_at(&self, point: Vector, filter: QueryFilter) -> Vec<AnyHandle> {
        let found = self.query(filter, |simulation, query| {
            let point = check::number("", point).ok()?;
            let is_around = |it: &Collider| it.shape().contains_point(it.position(), point);
            Some(simulation.rows(query, Aabb::new(point, point), is_around))
        });
        found.unwrap_or_default()
    }

    /// The rows that have a collider in a shape at a position or a transform, each once.
    pub fn rows_in(
        &self,
        shape: &Shape,
        at: impl Into<Placement>,
        filter: QueryFilter,
    ) -> Vec<AnyHandle> {
        let found = self.query(filter, |simulation, query| {
            let (shape, pose) = placed(shape, at.into())?;
            Some(simulation.rows(query, shape.compute_aabb(&pose), |it| {
                let relative = pose.inv_mul(it.position());
                let found = query.dispatcher.intersection_test(&relative, &*shape, it.shape());
                found.is_ok_and(|it| it.intersecting)
            }))
        });
        found.unwrap_or_default()
    }

    fn cast(
        &self,
        direction: Vector,
        reach: f32,
        filter: QueryFilter,
        run: impl FnOnce(&Cast<'_>) -> Option<Impact>,
    ) -> Option<Hit> {
        let (direction, reach) = (direction.try_normalize()?, checked_reach(reach)?);
        self.query(filter, |simulation, query| {
            let skin = 2.0 * simulation.engine.integration_parameters.allowed_linear_error();
            run(&Cast { query, simulation, direction, reach, skin })
                .map(|impact| simulation.hit(impact))
        })
    }

    fn query<T>(
        &self,
        filter: QueryFilter,
        ask: impl FnOnce(&Simulation, &QueryPipeline<'_>) -> Option<T>,
    ) -> Option<T> {
        let simulation = self.simulation.as_deref()?;
        let is_seen = |_, collider: &Collider| {
            let label = Label::of(collider);
            let motion = &simulation.motions[label.record];
            let is_scenery = motion.kind.is_some() && !motion.is_dynamic() && !motion.is_character;
            collider.collision_groups().memberships.bits() & filter.layers != 0
                && (filter.sensors || !label.is_sensor)
                && (filter.kind.is_none() || filter.kind == motion.kind)
                && filter.excluded != Some(motion.row)
                && (!filter.only_scenery || is_scenery)
                && !motion.is_gone
                && !Label::is_tile(collider)
        };
        let filter = pipeline::QueryFilter::new().predicate(&is_seen);
        ask(simulation, &simulation.engine.query_pipeline_with_filter(filter))
    }
}

fn checked_reach(reach: f32) -> Option<f32> {
    (reach >= 0.0).then(|| reach.min(f32::MAX))
}

fn placed(shape: &Shape, at: Placement) -> Option<(SharedShape, Pose)> {
    let place = Place::from_map(at.to_affine()).checked([""; 3]).ok()?;
    Some((shape.build(place.scale).ok()?, place.pose()))
}

impl Simulation {
    fn hit(&self, Impact { collider, point, normal, distance }: Impact) -> Hit {
        let Label { record, tag, .. } = collider;
        Hit { row: self.motions[record].row, tag, point, normal, distance }
    }

    /// Visits at least the colliders and the pieces of maps in a box that pass a query's filter.
    pub(super) fn each_collider(
        &self,
        query: &QueryPipeline<'_>,
        area: Aabb,
        visit: &mut dyn FnMut(&Collider),
    ) {
        query.intersect_aabb_conservative(area).for_each(|(_, collider)| visit(collider));
        self.each_tile(&area, &mut |tile| {
            if query.filter.test(query.bodies, ColliderHandle::invalid(), tile) {
                visit(tile);
            }
        });
    }

    fn rows(
        &self,
        query: &QueryPipeline<'_>,
        area: Aabb,
        test: impl Fn(&Collider) -> bool,
    ) -> Vec<AnyHandle> {
        let mut records = Vec::new();
        self.each_collider(query, area, &mut |it| {
            records.extend(test(it).then(|| Label::of(it).record))
        });
        // Not by rank, which changes with the order of the schema's types.
        records.sort_unstable_by_key(|&it| (type_and_slot(self.motions[it].row).1, it));
        records.dedup();
        records.into_iter().map(|record| self.motions[record].row).collect()
    }
}
