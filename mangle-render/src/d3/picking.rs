//! Rays from the screen into the world, and the meshes that they hit.

use mangle_core::prelude::*;
use mangle_transform::Placement3d;

use super::bounds::Bounds3d;
use super::camera::Camera3d;
use super::frame::{Aabb, Batch, Instance, MeshList, from_rows};
use super::geometry::Geometry;
use crate::canvas::Canvas;

/// A ray: a half-line with an origin and a direction.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::Ray3d;
///
/// let ray = Ray3d::new(vec3(0.0, 3.0, 0.0), vec3(4.0, -3.0, 0.0));
/// let distance = ray.distance_to_plane(Vec3::ZERO, Vec3::Y).unwrap();
/// assert!(ray.point(distance).abs_diff_eq(vec3(4.0, 0.0, 0.0), 1e-5));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray3d {
    /// The starting point.
    pub origin: Vec3,
    /// The direction, as a unit vector.
    pub direction: Vec3,
}

impl Ray3d {
    /// Normalizes `direction`. A ray with a zero direction hits nothing.
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction: direction.normalize_or_zero() }
    }

    /// The point at this distance along the ray.
    pub fn point(self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// The distance to the plane through `point`, or `None` if the ray misses it.
    pub fn distance_to_plane(self, point: Vec3, normal: Vec3) -> Option<f32> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (0.0..f32::INFINITY).contains(&distance).then_some(distance)
    }

    /// A conservative slab test of whether the ray hits a box within `max_distance`.
    fn may_hit(self, aabb: Aabb, max_distance: f32) -> bool {
        // Pad the box, so that rounding doesn't miss a flat box or a ray along a face.
        let half = aabb.half + (aabb.half + aabb.center.abs()) * 1e-5 + 1e-9;
        let (center, step) = (aabb.center - Vec3A::from(self.origin), Vec3A::from(self.direction));
        let (a, b) = ((center - half) / step, (center + half) / step);
        let (enters, leaves) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
        enters <= leaves.min(max_distance) * (1.0 + 1e-5)
    }

    /// The distance to a triangle, hit from either side (Möller-Trumbore).
    fn distance_to_triangle(self, [a, b, c]: [Vec3; 3]) -> Option<f32> {
        /// Widens each triangle, so that a ray can't slip between two neighbours.
        const TOLERANCE: f32 = 1e-5;
        let (ab, ac, from_a) = (b - a, c - a, self.origin - a);
        let (p, q) = (self.direction.cross(ac), from_a.cross(ab));
        let Vec3 { x: u, y: v, z: distance } =
            vec3(from_a.dot(p), self.direction.dot(q), ac.dot(q)) / ab.dot(p);
        (u >= -TOLERANCE && v >= -TOLERANCE && u + v <= 1.0 + TOLERANCE && distance >= 0.0)
            .then_some(distance)
    }
}

/// Where a ray hit a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// The mesh's row, which may have been dropped since. `None` for a mesh that a system drew with
    /// [`Canvas::draw_3d`].
    pub row: Option<AnyHandle>,
    /// The hit point, in world space.
    pub point: Vec3,
    /// The triangle's unit normal, on the side that was hit.
    pub normal: Vec3,
    /// The distance along the ray.
    pub distance: f32,
}

/// The oriented bounding box of one mesh that a row drew.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footprint3d {
    /// The mesh's row, which may have been dropped since.
    pub row: AnyHandle,
    /// The box, in the local space of `at`.
    pub bounds: Bounds3d,
    /// The transform from the box's space to the world.
    pub at: Placement3d,
}

impl Canvas {
    /// The active camera with the lowest order, and its world transform.
    pub fn camera_3d(&self) -> Option<(Camera3d, Placement3d)> {
        let view = self.frame_3d.views.first()?;
        Some((view.camera, Affine3A::from_rotation_translation(view.rotation, view.eye).into()))
    }

    /// The ray through a screen point, such as the mouse position. It starts at the near plane of
    /// the topmost [`Camera3d`] whose viewport contains the point, or else of the lowest camera.
    pub fn screen_to_ray(&self, point: Vec2) -> Option<Ray3d> {
        let views = &self.frame_3d.views;
        Some(views.iter().rfind(|view| view.area.contains(point)).or(views.first())?.ray(point))
    }

    /// Projects a world point to the screen with the lowest [`Camera3d`]. `None` if behind it.
    pub fn world_to_screen_3d(&self, point: Vec3) -> Option<Vec2> {
        self.frame_3d.views.first()?.to_screen(point)
    }

    /// The nearest triangle that a ray hits, among the meshes as drawn in the last finished frame.
    ///
    /// The ray passes through back faces of one-sided surfaces, but hits transparent and masked
    /// surfaces. Every triangle is tested in each mesh whose bounds the ray crosses.
    pub fn pick(&self, ray: Ray3d) -> Option<Pick> {
        self.pick_where(ray, |_| true)
    }

    /// Like [`pick`](Self::pick), but only among meshes whose [`row`](Pick::row) passes a filter.
    pub fn pick_where(
        &self,
        ray: Ray3d,
        mut is_wanted: impl FnMut(Option<AnyHandle>) -> bool,
    ) -> Option<Pick> {
        let (ray, displayed) = (Ray3d::new(ray.origin, ray.direction), self.frame_3d.displayed());
        let mut best: Option<Pick> = None;
        for span in displayed.spans.iter().filter(|span| ray.may_hit(span.aabb(), f32::MAX)) {
            let batch = &displayed.batches[span.batch as usize];
            for index in span.instances.clone() {
                let (row, max_distance) =
                    (displayed.rows[index as usize], best.map_or(f32::MAX, |it| it.distance));
                if ray.may_hit(displayed.aabb_of(index), max_distance) && is_wanted(row) {
                    let hit = displayed.hit(ray, max_distance, batch, index);
                    best = hit.map(|hit| Pick { row, ..hit }).or(best);
                }
            }
        }
        best
    }

    /// The bounds of everything that a row and its parts drew in the last finished frame.
    pub fn bounds_3d(&self, row: impl Into<AnyHandle>) -> Option<Bounds3d> {
        let (row, displayed) = (Some(row.into()), self.frame_3d.displayed());
        let own = (0..).zip(&displayed.rows).filter(|(_, it)| **it == row);
        own.map(|(index, _)| displayed.world_bounds(index)).reduce(Bounds3d::union)
    }

    /// The bounds of each mesh that a row drew in the last finished frame, even if culled.
    pub fn footprints_3d(&self) -> impl Iterator<Item = Footprint3d> {
        let displayed = self.frame_3d.displayed();
        displayed.spans.iter().flat_map(move |span| {
            let rest_bounds = displayed.batches[span.batch as usize].geometry.bounds;
            span.instances.clone().filter_map(move |index| {
                let (row, instance) =
                    (displayed.rows[index as usize]?, &displayed.instances[index as usize]);
                let (bounds, at) = match instance.first_joint.max(instance.first_weight) >= 0.0 {
                    true => (displayed.world_bounds(index), Placement3d::IDENTITY),
                    false => (rest_bounds, from_rows(&instance.rows).into()),
                };
                Some(Footprint3d { row, bounds, at })
            })
        })
    }
}

impl MeshList {
    fn world_bounds(&self, instance: u32) -> Bounds3d {
        let Aabb { center, half } = self.aabb_of(instance);
        Bounds3d::around(center.into(), (half * 2.0).into())
    }

    fn hit(&self, ray: Ray3d, max_distance: f32, batch: &Batch, instance: u32) -> Option<Pick> {
        let (geometry, instance) = (&*batch.geometry, &self.instances[instance as usize]);
        let to_local = from_rows(&instance.rows).inverse();
        // The direction isn't normalized, so distances along the local ray are world distances.
        let local = Ray3d {
            origin: to_local.transform_point3(ray.origin),
            direction: to_local.transform_vector3(ray.direction),
        };
        let hits = geometry.triangles.iter().filter_map(|corners| {
            let [a, b, c] =
                corners.map(|it| self.deformed_position(geometry, it as usize, instance));
            let distance = local.distance_to_triangle([a, b, c]).filter(|&it| it < max_distance)?;
            let normal = (b - a).cross(c - a);
            let is_front = normal.dot(local.direction) < 0.0;
            (is_front || batch.surface.double_sided)
                .then_some((distance, if is_front { normal } else { -normal }))
        });
        let (distance, normal) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let normal = (to_local.matrix3.transpose() * normal).normalize_or(-ray.direction);
        Some(Pick { row: None, point: ray.point(distance), normal, distance })
    }

    /// A vertex's position in its instance's local space, after morphing and skinning.
    fn deformed_position(&self, geometry: &Geometry, vertex: usize, instance: &Instance) -> Vec3 {
        let mut position = geometry.positions[vertex];
        if instance.first_weight >= 0.0 {
            let weights = &self.morph_weights[instance.first_weight as usize..];
            position += geometry.morphs.offsets(vertex, weights).0;
        }
        let skin = geometry.joints.get(vertex).zip(geometry.weights.get(vertex));
        let Some((joints, weights)) = skin.filter(|_| instance.first_joint >= 0.0) else {
            return position;
        };
        let weighted = joints.iter().zip(weights.to_array()).filter_map(|(&joint, weight)| {
            let rows = self.joints.get(instance.first_joint as usize + usize::from(joint))?;
            Some(from_rows(rows).transform_point3(position) * weight)
        });
        weighted.sum()
    }
}
