//! Merges all the meshes of a file into one geometry.

use mangle_core::prelude::*;

use super::error::Result;
use super::{Gltf, limits};
use crate::d3::bounds::Bounds3d;
use crate::d3::geometry::Geometry;

pub(super) fn merge(gltf: &Gltf) -> Result<Geometry> {
    let items = || gltf.primitives.iter().filter(|it| !it.primitive.geometry.triangles.is_empty());
    let geometries = || items().map(|item| &*item.primitive.geometry);
    let corners = limits::total(geometries().map(|geometry| 3 * geometry.triangles.len() as u64));
    limits::check(corners, limits::MERGED_CORNERS, "corners once its meshes are merged")?;
    // An attribute that any primitive has is needed for every merged vertex.
    let has_normals = geometries().any(|geometry| !geometry.normals.is_empty());
    let has_uvs = geometries().any(|geometry| !geometry.uvs.is_empty());
    let has_colors = geometries().any(|geometry| !geometry.colors.is_empty());
    let mut merged = Geometry::default();
    for item in items() {
        let Geometry { positions, normals, uvs, colors, triangles, morphs, .. } =
            &*item.primitive.geometry;
        let weights = item.rest_weights(gltf);
        let transform = |vertex| item.rest_transform(vertex, gltf);
        let is_mirrored = transform(0).matrix3.determinant() < 0.0;
        let triangles =
            triangles.iter().map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
        let add = |merged: &mut Geometry, vertex: usize| {
            let position = positions[vertex] + morphs.offsets(vertex, weights).0;
            merged.positions.push(transform(vertex).transform_point3(position));
            merged.uvs.extend(has_uvs.then_some(*uvs.get(vertex).unwrap_or(&Vec2::ZERO)));
            merged.colors.extend(has_colors.then_some(*colors.get(vertex).unwrap_or(&Vec4::ONE)));
            merged.positions.len() as u32 - 1
        };

        if has_normals && normals.is_empty() {
            // To stay flat-shaded beside smooth primitives, each triangle needs its own vertices.
            for corners in triangles {
                let corners = corners.map(|corner| add(&mut merged, corner as usize));
                let [a, b, c] = corners.map(|corner| merged.positions[corner as usize]);
                merged.normals.extend([(b - a).cross(c - a).normalize_or(Vec3::Y); 3]);
                merged.triangles.push(corners);
            }
            continue;
        }
        let first = merged.positions.len() as u32;
        for vertex in 0..positions.len() {
            add(&mut merged, vertex);
            if let Some(&normal) = normals.get(vertex) {
                let normal = normal + morphs.offsets(vertex, weights).1;
                let normal = transform(vertex).matrix3.inverse().transpose() * normal;
                merged.normals.push(normal.normalize_or(Vec3::Y));
            }
        }
        merged.triangles.extend(triangles.map(|corners| corners.map(|corner| first + corner)));
    }
    merged.bounds = Bounds3d::of_points(merged.positions.iter().copied()).unwrap_or_default();
    Ok(merged)
}
