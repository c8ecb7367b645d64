//! Merges all the meshes of a file into one geometry.

use mangle_core::prelude::*;

use super::error::Result;
use super::read::limits;
use super::{Gltf, NodePrimitive};
use crate::d3::geometry::Geometry;

pub(super) fn merge(gltf: &Gltf) -> Result<Geometry> {
    let geometries = || gltf.primitives.iter().map(|item| &*item.primitive.geometry);
    let corners = limits::total(geometries().map(|geometry| 3 * geometry.triangles.len() as u64));
    limits::check(corners, limits::MERGED_CORNERS, "corners once its meshes are merged")?;
    let attributes = Attributes {
        normals: geometries().any(|geometry| !geometry.normals.is_empty()),
        uvs: geometries().any(|geometry| !geometry.uvs.is_empty()),
        colors: geometries().any(|geometry| !geometry.colors.is_empty()),
    };
    let mut merged = Geometry { bounds: gltf.bounds, ..Geometry::default() };
    gltf.primitives.iter().for_each(|item| append(&mut merged, item, gltf, attributes));
    Ok(merged)
}

/// The vertex attributes that at least one primitive has, and so every merged vertex needs.
#[derive(Clone, Copy)]
struct Attributes {
    normals: bool,
    uvs: bool,
    colors: bool,
}

fn append(merged: &mut Geometry, item: &NodePrimitive, gltf: &Gltf, attributes: Attributes) {
    let geometry = &*item.primitive.geometry;
    let transform = |vertex| item.rest_transform(vertex, &gltf.tree, &gltf.skins);
    let is_mirrored = transform(0).matrix3.determinant() < 0.0;
    let triangles =
        geometry.triangles.iter().map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
    let add = |merged: &mut Geometry, vertex: usize| {
        merged.positions.push(transform(vertex).transform_point3(geometry.positions[vertex]));
        let (uv, color) = (geometry.uvs.get(vertex).copied(), geometry.colors.get(vertex).copied());
        merged.uvs.extend(attributes.uvs.then_some(uv.unwrap_or_default()));
        merged.colors.extend(attributes.colors.then_some(color.unwrap_or(Vec4::ONE)));
        merged.positions.len() as u32 - 1
    };

    if attributes.normals && geometry.normals.is_empty() {
        // To stay flat-shaded beside smooth primitives, each triangle needs its own vertices.
        for corners in triangles {
            let corners = corners.map(|corner| add(merged, corner as usize));
            let [a, b, c] = corners.map(|corner| merged.positions[corner as usize]);
            merged.normals.extend([(b - a).cross(c - a).normalize_or(Vec3::Y); 3]);
            merged.triangles.push(corners);
        }
        return;
    }
    let first = merged.positions.len() as u32;
    for vertex in 0..geometry.positions.len() {
        add(merged, vertex);
        if let Some(&normal) = geometry.normals.get(vertex) {
            let normal = transform(vertex).matrix3.inverse().transpose() * normal;
            merged.normals.push(normal.normalize_or(Vec3::Y));
        }
    }
    merged.triangles.extend(triangles.map(|corners| corners.map(|corner| first + corner)));
}
