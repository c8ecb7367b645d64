//! Turns polygons, whose corners each have their own attributes, into geometries.

use mangle_core::prelude::*;
use rustc_hash::FxHashMap;
use ufbx::{Mesh, MeshPart, VertexVec2};

use super::materials::MappedMaterial;
use super::meshes::Room;
use super::vector;
use crate::base::Color;
use crate::d3::geometry::Geometry;
use crate::d3::model_file::builder::Flaws;
use crate::d3::model_file::error::{ModelError, Result, Within};
use crate::d3::model_file::parts::strongest;
use crate::d3::morphs::{Delta, Morphs};

/// What to read of a mesh, for one material.
pub(super) struct Attributes<'a> {
    mesh: &'a Mesh,
    uv_sets: [Option<&'a VertexVec2>; 2],
    has_colors: bool,
    morphs: &'a Morphs,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Corner {
    /// The control point, which has the position, the joints and the morph deltas.
    point: u32,
    normal: [f32; 3],
    uvs: [[f32; 2]; 2],
    color: [f32; 3],
}

impl<'a> Attributes<'a> {
    pub(super) fn new(mesh: &'a Mesh, material: &MappedMaterial, morphs: &'a Morphs) -> Self {
        let uv_sets = material.uv_sets.each_ref().map(|name| {
            let name = name.as_deref()?;
            let named = mesh.uv_sets.iter().find(|set| set.name == name).map(|set| &set.vertex_uv);
            Some(named.unwrap_or(&mesh.vertex_uv)).filter(|uvs| uvs.exists)
        });
        // Beside a texture, vertex colours are mostly masks for a shader.
        let has_colors = mesh.vertex_color.exists && material.material.surface.maps[0].is_none();
        Self { mesh, uv_sets, has_colors, morphs }
    }

    /// A value that is missing or isn't finite counts as zero, but a missing colour is white.
    fn corner(&self, index: u32) -> Corner {
        fn at<T: Copy>(values: &[T], indices: &[u32], index: u32) -> Option<T> {
            values.get(*indices.get(index as usize)? as usize).copied()
        }
        let finite = |value: f64| Some(value as f32).filter(|it| it.is_finite()).unwrap_or(0.0);
        let Mesh { vertex_indices, vertex_normal: normals, vertex_color: colors, .. } = self.mesh;
        let uv = |set: Option<&VertexVec2>| {
            let uv = set.and_then(|set| at(&set.values, &set.indices, index)).unwrap_or_default();
            // These formats count v from the bottom.
            [uv.x, 1.0 - uv.y].map(finite)
        };
        let color = at(&colors.values, &colors.indices, index).filter(|_| self.has_colors);
        let normal = at(&normals.values, &normals.indices, index).map(vector);
        Corner {
            point: vertex_indices.get(index as usize).copied().unwrap_or(u32::MAX),
            normal: normal.map_or(Vec3::ZERO, Vec3::normalize_or_zero).into(),
            uvs: self.uv_sets.map(uv),
            color: color.map_or([1.0; 3], |it| [it.x, it.y, it.z].map(finite)),
        }
    }

    fn position(&self, corner: &Corner) -> Option<Vec3> {
        self.mesh
            .vertices
            .get(corner.point as usize)
            .copied()
            .map(vector)
            .filter(|it| it.is_finite())
    }

    fn influences(&self, skin: &ufbx::SkinDeformer, point: u32) -> Result<([u16; 4], Vec4)> {
        let range = skin
            .vertices
            .get(point as usize)
            .map(|it| (it.weight_begin as usize, it.num_weights as usize));
        let (first, count) = range.unwrap_or_default();
        // ufbx lists the strongest weights first.
        let mut weights = skin.weights.get(first..).unwrap_or_default().iter().take(count);
        let mut influences = [(); 4]
            .map(|()| weights.next().map_or((0, 0.0), |it| (it.cluster_index, it.weight as f32)));
        if !influences.iter().all(|it| it.1.is_finite()) || influences[0].1 <= 0.0 {
            influences = [1.0, 0.0, 0.0, 0.0].map(|weight| (skin.clusters.len() as u32, weight));
        }
        strongest(&mut influences)
    }
}

/// A part's points, its lines and its triangles, where it has any.
pub(super) fn read(
    part: &MeshPart,
    attributes: &Attributes<'_>,
    room: &mut Room,
    flaws: &Flaws,
) -> Result<Vec<Geometry>> {
    let mesh = attributes.mesh;
    room.take(2 * part.num_faces + 3 * part.num_triangles)?;
    let (mut lists, mut scratch) = ([const { Vec::new() }; 3], Vec::new());
    for &face in part.face_indices.iter().filter_map(|&face| mesh.faces.get(face as usize)) {
        match face.num_indices {
            0 => {}
            count @ 1..=3 => {
                lists[count as usize - 1].extend(face.index_begin..face.index_begin + count)
            }
            _ => {
                let triangles = ufbx::triangulate_face_vec(&mut scratch, mesh, face) as usize;
                lists[2].extend(&scratch[..3 * triangles]);
            }
        }
    }
    let lists = (1..).zip(lists).filter(|(_, corners)| !corners.is_empty());
    let geometries = lists.map(|(each, corners)| geometry(&corners, each, attributes, room, flaws));
    geometries.filter(|it| !it.as_ref().is_ok_and(|it| it.positions.is_empty())).collect()
}

/// `each` corners make one point, line or triangle.
fn geometry(
    corners: &[u32],
    each: usize,
    attributes: &Attributes<'_>,
    room: &mut Room,
    flaws: &Flaws,
) -> Result<Geometry> {
    let (mut vertices, mut indices, mut known) = (Vec::new(), Vec::new(), FxHashMap::default());
    for shape in corners.chunks(each) {
        let shape = [0, 1, 2].map(|at| attributes.corner(shape[at % each]));
        if let [Some(a), Some(b), Some(c)] = shape.each_ref().map(|it| attributes.position(it)) {
            indices.extend(shape.into_iter().take(each).map(|mut corner| {
                if corner.normal == [0.0; 3] {
                    corner.normal = (b - a).cross(c - a).normalize_or(Vec3::Y).into();
                }
                *known.entry(bytemuck::cast::<_, [u32; 11]>(corner)).or_insert_with(|| {
                    vertices.push(corner);
                    vertices.len() as u32 - 1
                })
            }));
        }
    }
    let mesh = attributes.mesh;
    if indices.len() < corners.len() {
        let name = mesh.element.instances.first().map_or("", |node| &node.element.name);
        let flaw = ModelError::Ufbx("a vertex is missing or isn't finite".into());
        flaws.add(if name.is_empty() {
            flaw
        } else {
            flaw.within_named(|| format!("node `{name}`"))
        });
    }

    let mut geometry = Geometry::new(vertices.iter().flat_map(|it| attributes.position(it)), [])?;
    geometry.set_corners(&indices, each);
    if each == 3 && mesh.vertex_normal.exists {
        geometry.normals = vertices.iter().map(|it| it.normal.into()).collect();
    }
    [geometry.uvs, geometry.second_uvs] = [0, 1].map(|set| match attributes.uv_sets[set] {
        Some(_) => vertices.iter().map(|it| it.uvs[set].into()).collect(),
        None => Vec::new(),
    });
    if attributes.has_colors {
        let linear = |&Corner { color: [r, g, b], .. }| Color::rgb(r, g, b).to_linear();
        geometry.colors = vertices.iter().map(linear).collect();
    }
    if let Some(skin) = mesh.skin_deformers.first() {
        let influences = vertices.iter().map(|it| attributes.influences(skin, it.point));
        (geometry.joints, geometry.weights) = influences.collect::<Result<_>>()?;
    }
    let mut deltas = Vec::new();
    for (vertex, corner) in (0..).zip(&vertices) {
        let own = attributes.morphs.of_vertex(corner.point as usize);
        room.take(own.len())?;
        deltas.extend(own.iter().map(|&delta| Delta { vertex, ..delta }));
    }
    geometry.morphs = Morphs::new(deltas);
    Ok(geometry)
}
