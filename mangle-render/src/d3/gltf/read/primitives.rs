//! Reads a mesh primitive as a geometry.

use gltf::json::accessor::Type;
use gltf::json::mesh::{Mesh, Mode, MorphTarget, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use mangle_core::prelude::*;

use super::accessor::Accessor;
use super::{File, GltfError, Result, Within, valid};
use crate::d3::geometry::Geometry;

pub(super) fn has_triangles(primitive: &Primitive) -> bool {
    use Mode::{LineLoop, LineStrip, Lines, Points};
    !matches!(primitive.mode, Checked::Valid(Points | Lines | LineLoop | LineStrip))
}

pub(super) fn positions_of(primitive: &Primitive) -> Option<Index<json::Accessor>> {
    primitive.attributes.get(&Checked::Valid(Semantic::Positions)).copied()
}

/// The morph targets that count in a mesh's rest pose, with their weights.
pub(super) fn weighted_targets<'a>(
    mesh: &'a Mesh,
    primitive: &'a Primitive,
) -> impl Iterator<Item = (&'a MorphTarget, f32)> {
    let weights = mesh.weights.iter().flatten().copied();
    primitive.targets.iter().flatten().zip(weights).filter(|&(_, weight)| weight != 0.0)
}

/// Returns `None` if the primitive has no triangles.
pub(super) fn read(
    mesh: &Mesh,
    primitive: &Primitive,
    uv_sets: [u32; 2],
    file: &File<'_>,
) -> Result<Option<Geometry>> {
    let Some(positions) = positions_of(primitive).filter(|_| has_triangles(primitive)) else {
        return Ok(None);
    };
    let positions = file.accessor(positions, &[Type::Vec3])?;
    let (count, corners) = (positions.count, read_corners(primitive, positions.count, file)?);
    let mut triangles = triangles(&corners, valid(&primitive.mode, "mode")?)?;
    triangles.retain(|it| it.iter().all(|&at| file.finite::<3>(positions, at).is_some()));
    let used = drop_unused_vertices(triangles.as_flattened_mut(), count);
    if triangles.is_empty() {
        return Ok(None);
    }

    let vertices = Vertices { primitive, file, count, used };
    let mut positions = vertices.floats(Semantic::Positions, &[Type::Vec3])?;
    let mut normals = vertices.floats(Semantic::Normals, &[Type::Vec3])?;
    for (target, weight) in weighted_targets(mesh, primitive) {
        vertices.morph(&mut positions, target.positions, weight)?;
        vertices.morph(&mut normals, target.normals, weight)?;
    }
    let mut geometry = Geometry::new(positions, triangles)?;
    geometry.normals = normals;
    geometry.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
    if !geometry.normals.is_empty() {
        geometry.tangents = vertices.floats(Semantic::Tangents, &[Type::Vec4])?;
    }
    geometry.uvs = vertices.floats(Semantic::TexCoords(uv_sets[0]), &[Type::Vec2])?;
    if uv_sets[1] != uv_sets[0] {
        geometry.second_uvs = vertices.floats(Semantic::TexCoords(uv_sets[1]), &[Type::Vec2])?;
    }
    geometry.colors = vertices.floats(Semantic::Colors(0), &[Type::Vec4, Type::Vec3])?;
    (geometry.joints, geometry.weights) = vertices.influences()?;
    Ok(Some(geometry))
}

fn read_corners(primitive: &Primitive, vertices: usize, file: &File<'_>) -> Result<Vec<u32>> {
    let Some(indices) = primitive.indices else { return Ok((0..vertices as u32).collect()) };
    let indices = file.accessor(indices, &[Type::Scalar])?.expect_unsigned()?;
    let corner = |at| match indices.integers(at) {
        [index] if (index as usize) < vertices => Ok(index),
        [index] => Err(GltfError::NoSuchVertex { index, vertices }),
    };
    (0..indices.count).map(corner).collect()
}

/// Renumbers `corners` to skip unused vertices, and returns the original index of each used one.
/// Many primitives may share one long vertex list, and must not each copy all of it.
fn drop_unused_vertices(corners: &mut [u32], vertices: usize) -> Vec<u32> {
    let mut used = corners.to_vec();
    used.sort_unstable();
    used.dedup();
    if used.len() < vertices {
        corners.iter_mut().for_each(|it| *it = used.partition_point(|old| old < it) as u32);
    }
    used
}

fn triangles(corners: &[u32], mode: Mode) -> Result<Vec<[u32; 3]>> {
    let windows = corners.array_windows();
    let alternate =
        |(at, &[a, b, c]): (usize, &[u32; 3])| if at % 2 == 0 { [a, b, c] } else { [a, c, b] };
    Ok(match (mode, corners.as_chunks()) {
        (Mode::TriangleStrip, _) => windows.enumerate().map(alternate).collect(),
        (Mode::TriangleFan, _) => windows.map(|&[_, b, c]| [b, c, corners[0]]).collect(),
        (_, (triangles, [])) => triangles.to_vec(),
        _ => return Err(GltfError::PartialTriangle(corners.len())),
    })
}

/// Reads the attributes of the vertices that a primitive uses.
struct Vertices<'a> {
    primitive: &'a Primitive,
    file: &'a File<'a>,
    count: usize,
    used: Vec<u32>,
}

impl Vertices<'_> {
    fn attribute(&self, semantic: Semantic, types: &[Type]) -> Result<Option<&Accessor<'_>>> {
        let name = semantic.to_string();
        let Some(&index) = self.primitive.attributes.get(&Checked::Valid(semantic)) else {
            return Ok(None);
        };
        self.accessor(name, index, types).map(Some)
    }

    /// An accessor that has an element for each vertex.
    fn accessor(
        &self,
        name: String,
        index: Index<json::Accessor>,
        types: &[Type],
    ) -> Result<&Accessor<'_>> {
        let accessor = self.file.accessor(index, types).within_named(|| name.clone())?;
        let (count, positions) = (accessor.count, self.count);
        if count != positions {
            return Err(GltfError::AttributeLength { name, count, positions });
        }
        Ok(accessor)
    }

    /// Adds a morph target's share to an attribute.
    fn morph(
        &self,
        values: &mut [Vec3],
        deltas: Option<Index<json::Accessor>>,
        weight: f32,
    ) -> Result {
        let Some(deltas) = deltas else { return Ok(()) };
        let deltas = self.accessor("a morph target".into(), deltas, &[Type::Vec3])?;
        for (value, &at) in values.iter_mut().zip(&self.used) {
            *value += self.file.finite(deltas, at).map_or(Vec3::ZERO, Vec3::from) * weight;
        }
        Ok(())
    }

    /// Reads an attribute, or returns an empty list if the primitive lacks it.
    fn floats<T: From<[f32; N]>, const N: usize>(
        &self,
        semantic: Semantic,
        types: &[Type],
    ) -> Result<Vec<T>> {
        let Some(accessor) = self.attribute(semantic, types)? else { return Ok(Vec::new()) };
        Ok(self
            .used
            .iter()
            .map(|&at| self.file.finite(accessor, at).unwrap_or([0.0; N]).into())
            .collect())
    }

    /// Each vertex's four strongest joints, with weights that add up to 1.
    fn influences(&self) -> Result<(Vec<[u16; 4]>, Vec<Vec4>)> {
        let mut sets = Vec::new();
        for set in 0..4 {
            let joints = self.attribute(Semantic::Joints(set), &[Type::Vec4])?;
            match (joints, self.attribute(Semantic::Weights(set), &[Type::Vec4])?) {
                (Some(joints), Some(weights)) => sets.push((joints.expect_unsigned()?, weights)),
                (None, None) => break,
                _ => return Err(GltfError::UnpairedJoints(set)),
            }
        }
        if sets.is_empty() {
            return Ok(Default::default());
        }
        let mut influences = Vec::new();
        let influence = |&at: &u32| {
            influences.clear();
            for (joints, weights) in &sets {
                let weights = self.file.finite(weights, at).unwrap_or([0.0; 4]);
                influences.extend(joints.integers::<4>(at as usize).into_iter().zip(weights));
            }
            strongest(&mut influences)
        };
        self.used.iter().map(influence).collect()
    }
}

fn strongest(influences: &mut [(u32, f32)]) -> Result<([u16; 4], Vec4)> {
    influences.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (mut joints, mut weights) = ([0; 4], Vec4::ZERO);
    // A joint with zero weight may have any index, so it isn't checked.
    for (slot, &(joint, weight)) in (0..4).zip(influences.iter().take_while(|it| it.1 > 0.0)) {
        joints[slot] = joint.try_into().map_err(|_| GltfError::JointTooLarge(joint))?;
        weights[slot] = weight;
    }
    let sum = weights.element_sum();
    Ok((joints, if sum.is_normal() { weights / sum } else { Vec4::X }))
}
