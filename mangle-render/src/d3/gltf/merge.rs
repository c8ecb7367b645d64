//! A whole file as one geometry.

use mangle_core::BoxError;
use mangle_core::prelude::*;

use super::read::limits;
use super::{Gltf, Part};
use crate::d3::geometry::Geometry;

pub(super) fn merge(gltf: &Gltf) -> Result<Geometry, BoxError> {
    let shapes = || gltf.parts.iter().map(|part| &*part.primitive.geometry);
    let corners = limits::total(shapes().map(|shape| 3 * shape.triangles.len() as u64));
    limits::check(corners, limits::MERGED_CORNERS, "corners once its meshes are merged")?;
    let lists = Lists {
        normals: shapes().any(|shape| !shape.normals.is_empty()),
        uvs: shapes().any(|shape| !shape.uvs.is_empty()),
        colors: shapes().any(|shape| !shape.colors.is_empty()),
    };
    let mut merged = Geometry { bounds: gltf.bounds, ..Geometry::default() };
    gltf.parts.iter().for_each(|part| append(&mut merged, part, gltf, lists));
    Ok(merged)
}

/// Those that any part has, and so all must.
#[derive(Clone, Copy)]
struct Lists {
    normals: bool,
    uvs: bool,
    colors: bool,
}

fn append(merged: &mut Geometry, part: &Part, gltf: &Gltf, lists: Lists) {
    let shape = &*part.primitive.geometry;
    let map = |vertex| part.at_rest(vertex, &gltf.tree, &gltf.skins);
    let is_mirrored = map(0).matrix3.determinant() < 0.0;
    let triangles =
        shape.triangles.iter().map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
    let add = |merged: &mut Geometry, vertex: usize| {
        merged.positions.push(map(vertex).transform_point3(shape.positions[vertex]));
        merged.uvs.extend(lists.uvs.then(|| shape.uvs.get(vertex).copied().unwrap_or_default()));
        merged
            .colors
            .extend(lists.colors.then(|| shape.colors.get(vertex).copied().unwrap_or(Vec4::ONE)));
        merged.positions.len() as u32 - 1
    };

    if lists.normals && shape.normals.is_empty() {
        // To stay flat beside smooth parts, each triangle needs vertices of its own.
        for corners in triangles {
            let corners = corners.map(|corner| add(merged, corner as usize));
            let [a, b, c] = corners.map(|corner| merged.positions[corner as usize]);
            merged.normals.extend([(b - a).cross(c - a).normalize_or(Vec3::Y); 3]);
            merged.triangles.push(corners);
        }
        return;
    }
    let first = merged.positions.len() as u32;
    for vertex in 0..shape.positions.len() {
        add(merged, vertex);
        if let Some(&normal) = shape.normals.get(vertex) {
            let normal = map(vertex).matrix3.inverse().transpose() * normal;
            merged.normals.push(normal.normalize_or(Vec3::Y));
        }
    }
    merged.triangles.extend(triangles.map(|corners| corners.map(|corner| first + corner)));
}
