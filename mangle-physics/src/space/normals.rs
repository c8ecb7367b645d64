//! The normals that a convex shape of space knows exactly.

use mangle_core::prelude::*;
use rapier3d::geometry::Shape;

use super::common::geometry;

/// Visits unit normals, of either sign, among which may be the true one that `rough` stands for:
/// those of faces, and for each straight edge the nearest that is at right angles to it.
/// `other` is the origin of the other shape.
pub(super) fn exact_normals(
    shape: &dyn Shape,
    rough: Vec3,
    other: Vec3,
    visit: &mut dyn FnMut(Vec3),
) {
    let across = |edge: Vec3| edge.cross(rough).cross(edge).try_normalize();
    if shape.as_cuboid().is_some() {
        Vec3::AXES.into_iter().chain(Vec3::AXES.into_iter().filter_map(across)).for_each(visit);
    } else if shape.as_capsule().is_some() || shape.as_cylinder().is_some() {
        [Vec3::Y].into_iter().chain(across(Vec3::Y)).for_each(visit);
    } else if let Some(triangle) = shape.as_triangle() {
        let edges = triangle.edges_scaled_directions().into_iter().filter_map(across);
        flat_normal(shape).into_iter().chain(edges).for_each(visit);
    } else if let Some(hull) = shape.as_convex_polyhedron() {
        let corner =
            |index: u32| hull.points()[hull.vertices_adj_to_face()[index as usize] as usize];
        let faces =
            hull.faces().iter().map(|face| (face.normal, corner(face.first_vertex_or_edge)));
        geometry::likely_faces(faces, rough, other).for_each(visit);
    }
}

/// The normal of a piece that has no thickness, on the side from which it winds anticlockwise.
pub(super) fn flat_normal(piece: &dyn Shape) -> Option<Vec3> {
    piece.as_triangle()?.scaled_normal().try_normalize()
}

/// Visits the outward normal and a point of each face of a box or a hull.
pub(super) fn each_face(shape: &dyn Shape, visit: &mut dyn FnMut(Vec3, Vec3)) {
    if let Some(cuboid) = shape.as_cuboid() {
        geometry::box_faces(cuboid, visit);
    } else if let Some(hull) = shape.as_convex_polyhedron() {
        for face in hull.faces() {
            let corner = hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize];
            visit(face.normal, hull.points()[corner as usize]);
        }
    }
}
