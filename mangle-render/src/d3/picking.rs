//! From the screen into space, and what lies there.

use mangle_core::prelude::*;

use super::bounds::Bounds3d;
use super::camera::Camera3d;
use super::frame::{Batch, Extent, Instance, MeshList, from_rows};
use super::geometry::Geometry;
use crate::canvas::Canvas;
use mangle_transform::Placement3d;

/// A half line.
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
    /// Where it starts.
    pub origin: Vec3,
    /// Where it points, one unit long.
    pub direction: Vec3,
}

impl Ray3d {
    /// The direction may have any length. With none, the ray hits nothing.
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction: direction.normalize_or_zero() }
    }

    /// The point so far along it.
    pub fn point(self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// How far along it the plane through `point` is, if it gets there.
    pub fn distance_to_plane(self, point: Vec3, normal: Vec3) -> Option<f32> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (0.0..f32::INFINITY).contains(&distance).then_some(distance)
    }

    /// Whether it may touch a box within a distance.
    fn reaches(self, extent: Extent, within: f32) -> bool {
        // The slack keeps rounding from losing a flat box, or a ray along a side.
        let half = extent.half + (extent.half + extent.center.abs()) * 1e-5 + 1e-9;
        let (center, step) =
            (extent.center - Vec3A::from(self.origin), Vec3A::from(self.direction));
        let (a, b) = ((center - half) / step, (center + half) / step);
        let (enters, leaves) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
        enters <= leaves.min(within) * (1.0 + 1e-5)
    }

    /// How far along it a triangle is, from either side.
    fn distance_to_triangle(self, [a, b, c]: [Vec3; 3]) -> Option<f32> {
        /// So that a ray can't slip between two neighbours.
        const SLACK: f32 = 1e-5;
        let (ab, ac, from_a) = (b - a, c - a, self.origin - a);
        let (p, q) = (self.direction.cross(ac), from_a.cross(ab));
        let Vec3 { x: u, y: v, z: distance } =
            vec3(from_a.dot(p), self.direction.dot(q), ac.dot(q)) / ab.dot(p);
        (u >= -SLACK && v >= -SLACK && u + v <= 1.0 + SLACK && distance >= 0.0).then_some(distance)
    }
}

/// Where a ray met a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// The row that the mesh is in, which may have been dropped since. What a system drew with
    /// [`Canvas::draw_3d`] has none.
    pub row: Option<AnyHandle>,
    /// The point in the world.
    pub point: Vec3,
    /// The triangle's normal, on the side that was hit, one unit long.
    pub normal: Vec3,
    /// How far along the ray it is.
    pub distance: f32,
}

/// The box around one mesh that a row drew, turned as that is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footprint3d {
    /// The row that the mesh is in, which may have been dropped since.
    pub row: AnyHandle,
    /// The box, inside `at`.
    pub bounds: Bounds3d,
    /// Where that is in the world.
    pub at: Placement3d,
}

impl Canvas {
    /// The lowest camera that is on, and where it is.
    pub fn camera_3d(&self) -> Option<(Camera3d, Placement3d)> {
        let view = self.space.views.first()?;
        Some((view.camera, Affine3A::from_rotation_translation(view.rotation, view.eye).into()))
    }

    /// The ray through a point of the screen, such as the mouse's position, from the near plane of
    /// the topmost [`Camera3d`](crate::Camera3d) there. Where there is none, the lowest answers.
    pub fn screen_to_ray(&self, point: Vec2) -> Option<Ray3d> {
        let views = &self.space.views;
        Some(views.iter().rfind(|view| view.area.contains(point)).or(views.first())?.ray(point))
    }

    /// Where the lowest [`Camera3d`](crate::Camera3d) shows a point, unless that is behind it.
    pub fn world_to_screen_3d(&self, point: Vec3) -> Option<Vec2> {
        self.space.views.first()?.to_screen(point)
    }

    /// The first triangle that a ray meets, among the meshes of the last finished frame, posed as
    /// they were drawn.
    ///
    /// It passes through the back of a one-sided surface, but not through glass or a map's holes.
    /// It tests every triangle of each mesh whose box it crosses.
    pub fn pick(&self, ray: Ray3d) -> Option<Pick> {
        self.pick_where(ray, |_| true)
    }

    /// Like [`pick`](Self::pick), among the meshes whose [`row`](Pick::row) passes a test.
    pub fn pick_where(
        &self,
        ray: Ray3d,
        mut is_wanted: impl FnMut(Option<AnyHandle>) -> bool,
    ) -> Option<Pick> {
        let (ray, shown) = (Ray3d::new(ray.origin, ray.direction), self.space.shown());
        let mut best: Option<Pick> = None;
        for span in shown.spans.iter().filter(|span| ray.reaches(span.extent(), f32::MAX)) {
            let batch = &shown.batches[span.batch as usize];
            for index in span.instances.clone() {
                let (row, within) =
                    (shown.rows[index as usize], best.map_or(f32::MAX, |it| it.distance));
                if ray.reaches(shown.extent_of(index), within) && is_wanted(row) {
                    let hit = hit(ray, within, batch, &shown.instances[index as usize], shown);
                    best = hit.map(|hit| Pick { row, ..hit }).or(best);
                }
            }
        }
        best
    }

    /// The box around all that a row and its parts drew in the last finished frame.
    pub fn bounds_3d(&self, row: impl Into<AnyHandle>) -> Option<Bounds3d> {
        let (row, shown) = (Some(row.into()), self.space.shown());
        let own = (0..).zip(&shown.rows).filter(|(_, it)| **it == row);
        own.map(|(index, _)| world_bounds(shown, index)).reduce(Bounds3d::union)
    }

    /// Where each mesh of a row was drawn in the last finished frame, whether or not a camera saw it.
    pub fn footprints_3d(&self) -> impl Iterator<Item = Footprint3d> {
        let shown = self.space.shown();
        shown.spans.iter().flat_map(move |span| {
            let at_rest = shown.batches[span.batch as usize].geometry.bounds;
            span.instances.clone().filter_map(move |index| {
                let (row, instance) =
                    (shown.rows[index as usize]?, &shown.instances[index as usize]);
                let (bounds, at) = match instance.first_joint >= 0.0 {
                    true => (world_bounds(shown, index), Placement3d::IDENTITY),
                    false => (at_rest, from_rows(&instance.rows).into()),
                };
                Some(Footprint3d { row, bounds, at })
            })
        })
    }
}

fn world_bounds(shown: &MeshList, instance: u32) -> Bounds3d {
    let Extent { center, half } = shown.extent_of(instance);
    Bounds3d::around(center.into(), (half * 2.0).into())
}

fn hit(
    ray: Ray3d,
    within: f32,
    batch: &Batch,
    instance: &Instance,
    shown: &MeshList,
) -> Option<Pick> {
    let undo = from_rows(&instance.rows).inverse();
    // Its direction isn't scaled back, so distances along it are the world's.
    let local = Ray3d {
        origin: undo.transform_point3(ray.origin),
        direction: undo.transform_vector3(ray.direction),
    };
    let hits = batch.geometry.triangles.iter().filter_map(|corners| {
        let [a, b, c] = corners.map(|it| posed(&batch.geometry, it as usize, instance, shown));
        let distance = local.distance_to_triangle([a, b, c]).filter(|&it| it < within)?;
        let normal = (b - a).cross(c - a);
        let is_front = normal.dot(local.direction) < 0.0;
        (is_front || batch.surface.double_sided)
            .then_some((distance, if is_front { normal } else { -normal }))
    });
    let (distance, normal) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let normal = (undo.matrix3.transpose() * normal).normalize_or(-ray.direction);
    Some(Pick { row: None, point: ray.point(distance), normal, distance })
}

/// Where a vertex is in its instance's own space.
fn posed(geometry: &Geometry, vertex: usize, instance: &Instance, shown: &MeshList) -> Vec3 {
    let position = geometry.positions[vertex];
    let skin = geometry.joints.get(vertex).zip(geometry.weights.get(vertex));
    let Some((joints, weights)) = skin.filter(|_| instance.first_joint >= 0.0) else {
        return position;
    };
    let pulls = joints.iter().zip(weights.to_array()).filter_map(|(&joint, weight)| {
        let rows = shown.joints.get(instance.first_joint as usize + usize::from(joint))?;
        Some(from_rows(rows).transform_point3(position) * weight)
    });
    pulls.sum()
}
