//! The normals that a convex shape of the plane knows exactly.

use mangle_core::prelude::*;
use rapier2d::geometry::Shape;

use super::common::geometry;

/// Visits unit normals, of either sign, among which may be the true one that `rough` stands for.
/// `other` is the origin of the other shape.
pub(super) fn exact_normals(
    shape: &dyn Shape,
    rough: Vec2,
    other: Vec2,
    visit: &mut dyn FnMut(Vec2),
) {
    if shape.as_cuboid().is_some() {
        Vec2::AXES.into_iter().for_each(visit);
    } else if shape.as_capsule().is_some() {
        visit(Vec2::X);
    } else if let Some(triangle) = shape.as_triangle() {
        let sides = triangle.edges_scaled_directions();
        sides.into_iter().filter_map(|side| side.perp().try_normalize()).for_each(visit);
    } else if let Some(polygon) = shape.as_convex_polygon() {
        let faces = polygon.normals().iter().copied().zip(polygon.points().iter().copied());
        geometry::likely_faces(faces, rough, other).for_each(visit);
    } else {
        flat_normal(shape).into_iter().for_each(visit);
    }
}

/// The normal of a piece that has no thickness.
pub(super) fn flat_normal(piece: &dyn Shape) -> Option<Vec2> {
    piece.as_segment()?.scaled_direction().perp().try_normalize()
}

/// Visits the outward normal and a point of each face of a box, a polygon or a segment.
pub(super) fn each_face(shape: &dyn Shape, visit: &mut dyn FnMut(Vec2, Vec2)) {
    if let Some(cuboid) = shape.as_cuboid() {
        geometry::box_faces(cuboid, visit);
    } else if let Some(polygon) = shape.as_convex_polygon() {
        polygon.normals().iter().zip(polygon.points()).for_each(|(&normal, &on)| visit(normal, on));
    } else if let Some(segment) = shape.as_segment() {
        let along = segment.scaled_direction().normalize_or(Vec2::X);
        for (normal, on) in [(along, segment.b), (-along, segment.a)] {
            visit(normal, on);
            visit(normal.perp(), on);
        }
    }
}
