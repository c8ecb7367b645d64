//! Reads meshes and skins, and attaches each primitive to the nodes that use it.

use std::sync::Arc;

use gltf::json;
use gltf::json::accessor::Type;
use mangle_core::prelude::*;

use super::{
    File, GltfError, Result, Within, find, instances, limits, materials, primitives, read_each,
};
use crate::d3::gltf::{Joint, Material, NodePrimitive, NodeTree, Primitive, Skin, bounds};

pub(super) fn read_skin(json: &json::Skin, file: &File<'_>) -> Result<Skin> {
    let matrices =
        json.inverse_bind_matrices.map(|it| file.accessor(it, &[Type::Mat4])).transpose()?;
    if let Some(matrices) = matrices.filter(|it| it.count < json.joints.len()) {
        let (joints, matrices) = (json.joints.len(), matrices.count);
        return Err(GltfError::TooFewBindMatrices { joints, matrices });
    }
    let joint = |(index, &node): (_, &json::Index<json::Node>)| {
        find(&file.root.nodes, node, "node").within("joint", index)?;
        let matrix = matrices.map(|it| it.floats(index)).transpose()?;
        let matrix = matrix.map_or(Mat4::IDENTITY, |it| Mat4::from_cols_array(&it));
        Ok(Joint { node: node.value(), inverse_bind: Affine3A::from_mat4(matrix) })
    };
    json.joints.iter().enumerate().map(joint).collect()
}

pub(super) fn read(
    file: &File<'_>,
    tree: &mut NodeTree,
    skins: &[Skin],
    materials: &[Arc<Material>],
) -> Result<Vec<NodePrimitive>> {
    let default = materials::read(&json::Material::default(), file.root, None)?;
    let read_primitive = |mesh, json: &json::mesh::Primitive| {
        let material = json.material.map_or(Ok(&default), |it| find(materials, it, "material"))?;
        Ok(primitives::read(mesh, json, material.uv_sets, file)?.map(|geometry| {
            let (joint_bounds, material) = (bounds::joint_bounds(&geometry), Arc::clone(material));
            Arc::new(Primitive { geometry: Arc::new(geometry), material, joint_bounds })
        }))
    };
    let meshes = read_each(&file.root.meshes, "mesh", |mesh| {
        let primitives = read_each(&mesh.primitives, "primitive", |it| read_primitive(mesh, it))?;
        Ok(Vec::from_iter(primitives.into_iter().flatten()))
    })?;
    let (mut primitives, mut work, mut triangles) = (Vec::new(), 0, 0);
    for (node, json) in file.root.nodes.iter().enumerate() {
        let Some(mesh) = json.mesh.filter(|_| tree.nodes[node].is_in_scene) else { continue };
        let mesh = find(&meshes, mesh, "mesh").within("node", node)?;
        let places = instances::expand(node, json, file, tree).within("node", node)?;
        for (primitive, place) in
            mesh.iter().flat_map(|it| places.clone().map(move |place| (it, place)))
        {
            work += 1 + primitive.joint_bounds.len() as u64;
            triangles += primitive.geometry.triangles.len() as u64;
            limits::check(work, limits::FRAME_WORK, "or more primitives and joints on its nodes")?;
            limits::check(triangles, limits::PLACED_TRIANGLES, "or more triangles on its nodes")?;
            let skin = skin_of(json, primitive, skins).within("node", node)?;
            primitives.push(NodePrimitive { node: place, skin, primitive: Arc::clone(primitive) });
        }
    }
    Ok(primitives)
}

/// A primitive is skinned only if it has joints and its node has a skin.
fn skin_of(node: &json::Node, primitive: &Primitive, skins: &[Skin]) -> Result<Option<usize>> {
    let Some((skin, &(joint, _))) = node.skin.zip(primitive.joint_bounds.last()) else {
        return Ok(None);
    };
    let (count, skin) = (find(skins, skin, "skin")?.len(), skin.value());
    if joint < count { Ok(Some(skin)) } else { Err(GltfError::NoSuchJoint { joint, skin, count }) }
}
