//! Checks and builds the shapes that both dimensions have.

use super::dimension::rapier::geometry::{Cuboid, SharedShape};
use super::dimension::{DIMENSIONS, Vector};
use crate::check;
use crate::error::Cause;

/// Anything thinner than this part of its length counts as flat.
const FLAT: f32 = 1e-5;

pub(crate) fn ball(radius: f32, stretch: Vector) -> Result<SharedShape, Cause> {
    check::size("collider's radius", radius * stretch.max_element()).map(SharedShape::ball)
}

pub(crate) fn cuboid(size: Vector, stretch: Vector) -> Result<SharedShape, Cause> {
    Ok(SharedShape::new(Cuboid::new(check::size("collider's size", size * stretch)? / 2.0)))
}

/// The radius and half the height.
pub(crate) fn upright(radius: f32, height: f32) -> Result<(f32, f32), Cause> {
    Ok((check::size("collider's radius", radius)?, check::size("collider's height", height)? / 2.0))
}

pub(crate) fn capsule(radius: f32, height: f32) -> Result<SharedShape, Cause> {
    let (radius, half) = upright(radius, height)?;
    if half - radius > radius * FLAT {
        Ok(SharedShape::capsule_y(half - radius, radius))
    } else {
        Ok(SharedShape::ball(radius))
    }
}

pub(crate) fn scaled(points: &[Vector], scale: Vector) -> Result<Vec<Vector>, Cause> {
    points.iter().map(|&point| check::offset("collider's point", point * scale)).collect()
}

pub(crate) fn heights(heights: &[f32], scale: f32) -> Result<Vec<f32>, Cause> {
    heights.iter().map(|height| check::offset("collider's height", height * scale)).collect()
}

/// How far the others reach from the first.
pub(crate) fn extent(points: &[Vector]) -> f32 {
    points.iter().map(|point| point.distance(points[0])).fold(0.0, f32::max)
}

pub(crate) fn hull(
    points: &[Vector],
    scale: Vector,
    wrap: impl FnOnce(&[Vector]) -> Option<SharedShape>,
) -> Result<SharedShape, Cause> {
    let points = scaled(points, scale)?;
    let hull = spans(&points, DIMENSIONS).then(|| wrap(&points)).flatten();
    let hull = hull.ok_or(Cause::FlatHull { points: points.len() })?;
    check::size("collider's extent", extent(&points))?;
    Ok(hull)
}

pub(crate) fn mesh(
    vertices: &[Vector],
    triangles: &[[u32; 3]],
    scale: Vector,
) -> Result<SharedShape, Cause> {
    let (vertices, count) = (scaled(vertices, scale)?, vertices.len());
    if let Some(&index) = triangles.as_flattened().iter().find(|&&index| index as usize >= count) {
        return Err(Cause::MissingVertex { index, count });
    }
    // Modelling tools leave flat triangles in good meshes.
    let has_area = |triangle: &[u32; 3]| spans(&triangle.map(|index| vertices[index as usize]), 2);
    let mut triangles: Vec<_> = triangles.iter().copied().filter(has_area).collect();
    // A mirror would turn the triangles' fronts inwards.
    if scale.element_product() < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    if triangles.is_empty() {
        return Err(Cause::FlatMesh);
    }
    check::size("collider's extent", extent(&vertices))?;
    SharedShape::trimesh(vertices, triangles).map_err(|error| Cause::BadMesh(error.to_string()))
}

/// Of a hull's faces, each a normal and a corner, the normals of the one that faces most nearly
/// towards `rough`, and of the one that `point` is furthest in front of.
pub(crate) fn likely_faces(
    faces: impl Iterator<Item = (Vector, Vector)> + Clone,
    rough: Vector,
    point: Vector,
) -> impl Iterator<Item = Vector> {
    let best = |score: &dyn Fn(Vector, Vector) -> f32| {
        let scored = faces.clone().map(|(normal, corner)| (normal, score(normal, corner)));
        scored.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(normal, _)| normal)
    };
    let aligned = best(&|normal, _| normal.dot(rough));
    aligned.into_iter().chain(best(&|normal, corner| normal.dot(point - corner)))
}

pub(crate) fn box_faces(cuboid: &Cuboid, visit: &mut dyn FnMut(Vector, Vector)) {
    for axis in Vector::AXES {
        visit(axis, cuboid.half_extents);
        visit(-axis, -cuboid.half_extents);
    }
}

/// Whether the points reach out in this many directions.
fn spans(points: &[Vector], directions: i32) -> bool {
    let least = extent(points) * FLAT;
    let mut found = [Vector::ZERO; 3];
    (0..directions as usize).all(|next| {
        let beyond = |&point: &Vector| {
            found.iter().fold(point - points[0], |rest, &way| rest - way * rest.dot(way))
        };
        let by_length = |a: &Vector, b: &Vector| a.length_squared().total_cmp(&b.length_squared());
        let farthest = points.iter().map(beyond).max_by(by_length).unwrap_or_default();
        found[next] = farthest.normalize_or_zero();
        farthest.length() > least
    })
}
