//! Puts primitives on nodes, and joins them to their skins.

use std::sync::Arc;

use gltf::json;
use gltf::json::accessor::Type;
use mangle_core::prelude::*;

use super::materials::Materials;
use super::{File, Outcome, Within, each, find, limits, primitives};
use crate::d3::gltf::{Joint, Part, Primitive, Skin, Tree, bounds};

pub(super) fn read_skin(json: &json::Skin, file: &File<'_>) -> Outcome<Skin> {
    let matrices =
        json.inverse_bind_matrices.map(|it| file.accessor(it, &[Type::Mat4])).transpose()?;
    if let Some(matrices) = matrices.filter(|it| it.count < json.joints.len()) {
        let (joints, matrices) = (json.joints.len(), matrices.count);
        return Err(format!("it has {joints} joints, and {matrices} inverse bind matrices"));
    }
    let joint = |(at, &node)| {
        find(&file.root.nodes, node, "node").within("joint", at)?;
        let matrix = matrices.map(|it| it.floats(at)).transpose()?;
        let matrix = matrix.map_or(Mat4::IDENTITY, |it| Mat4::from_cols_array(&it));
        Ok(Joint {
            node: json::Index::<json::Node>::value(&node),
            inverse_bind: Affine3A::from_mat4(matrix),
        })
    };
    json.joints.iter().enumerate().map(joint).collect()
}

pub(super) fn read(
    file: &File<'_>,
    tree: &Tree,
    skins: &[Skin],
    materials: &Materials,
) -> Outcome<Vec<Part>> {
    let meshes = each(&file.root.meshes, "mesh", |mesh| read_mesh(mesh, file, materials))?;
    let (mut parts, mut work, mut triangles) = (Vec::new(), 0, 0);
    for (node, json) in file.root.nodes.iter().enumerate() {
        let Some(mesh) = json.mesh.filter(|_| tree.nodes[node].is_shown) else { continue };
        for primitive in find(&meshes, mesh, "mesh").within("node", node)? {
            work += 1 + primitive.reaches.len() as u64;
            triangles += primitive.geometry.triangles.len() as u64;
            limits::check(work, limits::PARTS, "or more primitives and joints on its nodes")?;
            limits::check(triangles, limits::PLACED_TRIANGLES, "or more triangles on its nodes")?;
            let skin = skin_of(json, primitive, skins).within("node", node)?;
            parts.push(Part { node, skin, primitive: Arc::clone(primitive) });
        }
    }
    Ok(parts)
}

fn read_mesh(
    mesh: &json::Mesh,
    file: &File<'_>,
    materials: &Materials,
) -> Outcome<Vec<Arc<Primitive>>> {
    let primitives = each(&mesh.primitives, "primitive", |json| {
        let material = materials.get(json.material)?;
        Ok(primitives::read(json, material.uv_sets, file)?.map(|geometry| {
            let (reaches, look) = (bounds::reaches(&geometry), Arc::clone(&material.look));
            Arc::new(Primitive { geometry: Arc::new(geometry), look, reaches })
        }))
    })?;
    Ok(primitives.into_iter().flatten().collect())
}

/// A primitive is skinned only if it has joints and its node has a skin.
fn skin_of(node: &json::Node, primitive: &Primitive, skins: &[Skin]) -> Outcome<Option<usize>> {
    let Some((skin, &(highest, _))) = node.skin.zip(primitive.reaches.last()) else {
        return Ok(None);
    };
    let joints = find(skins, skin, "skin")?.len();
    if highest >= joints {
        return Err(format!("joint {highest} is out of range: skin {skin} has {joints}"));
    }
    Ok(Some(skin.value()))
}
