//! Rays and areas.

use mangle_core::prelude::*;

use super::dimension::rapier::geometry::{Collider, ColliderHandle, Ray, SharedShape};
use super::dimension::rapier::math::Pose;
use super::dimension::rapier::parry::query::ShapeCastOptions;
use super::dimension::rapier::pipeline::{self, QueryPipeline};
use super::dimension::{Placement, Shape, Vector};
use super::physics::Physics;
use super::place::Place;
use super::simulation::Simulation;
use super::sync_colliders::Label;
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
        let ray = Ray::new(check::number("", from).ok()?, direction.try_normalize()?);
        let reach = checked_reach(reach)?;
        self.query(filter, |simulation, query| {
            let (collider, hit) = query.cast_ray_and_get_normal(&ray, reach, true)?;
            let distance = hit.time_of_impact;
            Some(simulation.hit(collider, ray.point_at(distance), hit.normal, distance))
        })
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
        let ((shape, pose), direction) = (placed(shape, from.into())?, direction.try_normalize()?);
        let options = ShapeCastOptions::with_max_time_of_impact(checked_reach(reach)?);
        self.query(filter, |simulation, query| {
            let (collider, hit) = query.cast_shape(&pose, direction, &*shape, options)?;
            Some(simulation.hit(collider, hit.witness1, hit.normal1, hit.time_of_impact))
        })
    }

    /// The rows that have a collider around a point, each once and by rank.
    pub fn rows_at(&self, point: Vector, filter: QueryFilter) -> Vec<AnyHandle> {
        let found = self.query(filter, |simulation, query| {
            Some(simulation.rows(query.intersect_point(check::number("", point).ok()?)))
        });
        found.unwrap_or_default()
    }

    /// The rows that have a collider in a shape at a position or a transform, each once and by rank.
    pub fn rows_in(
        &self,
        shape: &Shape,
        at: impl Into<Placement>,
        filter: QueryFilter,
    ) -> Vec<AnyHandle> {
        let found = self.query(filter, |simulation, query| {
            let (shape, pose) = placed(shape, at.into())?;
            Some(simulation.rows(query.intersect_shape(pose, &*shape)))
        });
        found.unwrap_or_default()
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
            collider.collision_groups().memberships.bits() & filter.layers != 0
                && (filter.sensors || !label.is_sensor)
                && (filter.kind.is_none() || filter.kind == motion.kind)
                && filter.excluded != Some(motion.row)
                && !motion.is_gone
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
    fn hit(&self, collider: ColliderHandle, point: Vector, normal: Vector, distance: f32) -> Hit {
        let Label { record, tag, .. } = Label::of(&self.engine.colliders[collider]);
        Hit { row: self.motions[record].row, tag, point, normal, distance }
    }

    fn rows<'a>(
        &self,
        found: impl Iterator<Item = (ColliderHandle, &'a Collider)>,
    ) -> Vec<AnyHandle> {
        let mut rows: Vec<_> =
            found.map(|(_, it)| self.motions[Label::of(it).record].row).collect();
        rows.sort_unstable_by_key(|row| row.rank());
        rows.dedup();
        rows
    }
}
