//! Reads a mesh primitive as a geometry.

use gltf::json::accessor::Type;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use mangle_core::prelude::*;

use super::vertices::Vertices;
use super::{File, ModelError, Result, valid};
use crate::d3::geometry::Geometry;

pub(super) fn positions_of(primitive: &Primitive) -> Option<Index<json::Accessor>> {
    primitive.attributes.get(&Checked::Valid(Semantic::Positions)).copied()
}

/// Returns `None` if the primitive has nothing to draw. `note` hears of the flaws that cost only
/// some triangles or one attribute.
pub(super) fn read(
    primitive: &Primitive,
    uv_sets: [u32; 2],
    file: &File<'_>,
    note: &dyn Fn(ModelError),
) -> Result<Option<Geometry>> {
    let Some(positions) = positions_of(primitive) else { return Ok(None) };
    let positions = file.accessor(positions, &[Type::Vec3])?;
    let (count, mode) = (positions.count, valid(&primitive.mode, "mode")?);
    let corners = read_corners(primitive, count, file)?;
    if let Some(&index) = corners.iter().find(|&&index| index as usize >= count) {
        note(ModelError::NoSuchVertex { index, vertices: count });
    }
    if mode == Mode::Triangles && !corners.len().is_multiple_of(3) {
        note(ModelError::PartialTriangle(corners.len()));
    }
    let (mut corners, each) = as_list(corners, mode);
    let is_sound = |&at: &u32| (at as usize) < count && file.finite::<3>(positions, at).is_some();
    let mut used = used_vertices(&corners);
    if !used.iter().all(is_sound) {
        let sound = corners.chunks_exact(each).filter(|it| it.iter().all(is_sound));
        corners = sound.flatten().copied().collect();
        used = used_vertices(&corners);
    }
    if corners.is_empty() {
        return Ok(None);
    }
    // Many primitives may share one long vertex list, and must not each copy all of it.
    if used.len() < count {
        corners.iter_mut().for_each(|it| *it = used.partition_point(|old| old < it) as u32);
    }

    let vertices = Vertices { primitive, file, note, count, used };
    let mut geometry = Geometry::new(vertices.floats(Semantic::Positions, &[Type::Vec3]), [])?;
    geometry.set_corners(&corners, each);
    geometry.normals = vertices.floats(Semantic::Normals, &[Type::Vec3]);
    geometry.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
    if !geometry.normals.is_empty() {
        geometry.tangents = vertices.floats(Semantic::Tangents, &[Type::Vec4]);
    }
    geometry.uvs = vertices.floats(Semantic::TexCoords(uv_sets[0]), &[Type::Vec2]);
    if uv_sets[1] != uv_sets[0] {
        geometry.second_uvs = vertices.floats(Semantic::TexCoords(uv_sets[1]), &[Type::Vec2]);
    }
    geometry.colors = vertices.floats(Semantic::Colors(0), &[Type::Vec4, Type::Vec3]);
    (geometry.joints, geometry.weights) = vertices.influences().map_err(note).unwrap_or_default();
    geometry.morphs = vertices.morphs();
    Ok(Some(geometry))
}

fn read_corners(primitive: &Primitive, vertices: usize, file: &File<'_>) -> Result<Vec<u32>> {
    let Some(indices) = primitive.indices else { return Ok((0..vertices as u32).collect()) };
    let indices = file.accessor(indices, &[Type::Scalar])?.expect_unsigned()?;
    Ok((0..indices.count).flat_map(|at| indices.integers::<1>(at)).collect())
}

/// Sorted, and each once.
fn used_vertices(corners: &[u32]) -> Vec<u32> {
    let mut used = corners.to_vec();
    used.sort_unstable();
    used.dedup();
    used
}

/// The corners of separate points, lines or triangles, and how many corners each of those has.
fn as_list(mut corners: Vec<u32>, mode: Mode) -> (Vec<u32>, usize) {
    let alternate =
        |(at, &[a, b, c]): (usize, &[u32; 3])| if at % 2 == 0 { [a, b, c] } else { [a, c, b] };
    if mode == Mode::LineLoop && corners.len() > 1 {
        corners.push(corners[0]);
    }
    let (mut list, each) = match mode {
        Mode::Points => (corners, 1),
        Mode::Lines => (corners, 2),
        Mode::LineStrip | Mode::LineLoop => (corners.windows(2).flatten().copied().collect(), 2),
        Mode::Triangles => (corners, 3),
        Mode::TriangleStrip => {
            (corners.array_windows().enumerate().flat_map(alternate).collect(), 3)
        }
        Mode::TriangleFan => {
            (corners.array_windows().flat_map(|&[_, b, c]| [b, c, corners[0]]).collect(), 3)
        }
    };
    list.truncate(list.len() / each * each);
    (list, each)
}
