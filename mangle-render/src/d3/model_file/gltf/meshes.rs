//! Reads meshes and skins, and attaches each primitive to the nodes that use it.

use std::sync::Arc;

use gltf::json;
use gltf::json::accessor::Type;
use mangle_core::prelude::*;

use super::materials::{self, MappedMaterial};
use super::{Builder, File, ModelError, Result, Within, find, instances, primitives};
use crate::d3::model_file::parts::{Joint, MorphSet, NodePrimitive, Primitive, Skin};

struct Mesh {
    primitives: Vec<Arc<Primitive>>,
    morph_names: Arc<[Box<str>]>,
}

pub(super) fn read(
    file: &File<'_>,
    materials: &[Option<MappedMaterial>],
    builder: &mut Builder,
) -> Result {
    let root = file.root;
    let skins = file.keep_each(&root.skins, "skin", |skin| read_skin(skin, file))?;
    builder.file.skins = skins.into_iter().map(Option::unwrap_or_default).collect();

    let default = materials::read(&json::Material::default(), root, None)?;
    let mut meshes = Vec::new();
    for (index, mesh) in root.meshes.iter().enumerate() {
        let mut primitives = Vec::new();
        for (at, json) in mesh.primitives.iter().enumerate() {
            let locate = |flaw: ModelError| flaw.within("primitive", at).within("mesh", index);
            let material = json.material.map(|it| find(materials, it, "material").map_err(locate));
            let material = file.flaws.keep(material.transpose())?.flatten();
            let MappedMaterial { material, uv_sets } =
                material.and_then(Option::as_ref).unwrap_or(&default);
            let geometry =
                primitives::read(json, *uv_sets, file, &|flaw| file.flaws.add(locate(flaw)));
            let geometry = file.flaws.keep(geometry.map_err(locate))?.flatten();
            primitives
                .extend(geometry.map(|it| Primitive::new(Arc::new(it), Arc::clone(material))));
        }
        meshes.push(Mesh { primitives, morph_names: morph_names(mesh) });
    }
    for node in 0..root.nodes.len() {
        file.flaws.keep(attach(node, &meshes, file, builder).within("node", node))?;
    }
    Ok(())
}

fn read_skin(json: &json::Skin, file: &File<'_>) -> Result<Skin> {
    let matrices =
        json.inverse_bind_matrices.map(|it| file.accessor(it, &[Type::Mat4])).transpose()?;
    if let Some(matrices) = matrices.filter(|it| it.count < json.joints.len()) {
        let (joints, matrices) = (json.joints.len(), matrices.count);
        return Err(ModelError::TooFewBindMatrices { joints, matrices });
    }
    let joint = |(index, &node): (_, &json::Index<json::Node>)| {
        find(&file.root.nodes, node, "node").within("joint", index)?;
        let matrix = matrices.and_then(|it| file.finite(it, index as u32));
        let matrix = matrix.map_or(Mat4::IDENTITY, |it| Mat4::from_cols_array(&it));
        Ok(Joint { node: node.value(), inverse_bind: Affine3A::from_mat4(matrix) })
    };
    json.joints.iter().enumerate().map(joint).collect()
}

/// glTF has no names for morph targets, but its exporters agree on `extras.targetNames`.
fn morph_names(mesh: &json::Mesh) -> Arc<[Box<str>]> {
    let count = mesh.primitives.iter().flat_map(|it| &it.targets).map(Vec::len).max().unwrap_or(0);
    let extras = mesh.extras.as_ref().filter(|_| count > 0);
    let extras: json::Value =
        extras.and_then(|it| json::deserialize::from_str(it.get()).ok()).unwrap_or_default();
    let name = |index: usize| match extras["targetNames"][index].as_str().unwrap_or_default() {
        "" => index.to_string().into(),
        name => name.into(),
    };
    (0..count).map(name).collect()
}

fn attach(node: usize, meshes: &[Mesh], file: &File<'_>, builder: &mut Builder) -> Result {
    let json = &file.root.nodes[node];
    let Some(index) = json.mesh.filter(|_| builder.file.tree.nodes[node].is_shown) else {
        return Ok(());
    };
    let Mesh { primitives, morph_names } = find(meshes, index, "mesh")?;
    let joints = json.skin.map(|it| find(&builder.file.skins, it, "skin")).transpose()?;
    // A skin that had a flaw has no joints, and its meshes are shown as they were modelled.
    let skin = json.skin.filter(|_| joints.is_some_and(|it| !it.is_empty())).map(|it| it.value());

    let weights = json.weights.as_ref().or(file.root.meshes[index.value()].weights.as_ref());
    let weight = |target| weights.and_then(|it| it.get(target).copied()).unwrap_or(0.0);
    let (names, rest) = (Arc::clone(morph_names), (0..morph_names.len()).map(weight).collect());
    let morph_set = builder.add_morph_set(MorphSet { node, names, rest })?;

    let places = instances::expand(node, json, file, &mut builder.file.tree)?;
    for primitive in primitives {
        let skin = skin.filter(|_| !primitive.geometry.joints.is_empty());
        for node in places.clone() {
            let primitive = Arc::clone(primitive);
            builder.add_primitive(NodePrimitive { node, skin, morph_set, primitive })?;
        }
    }
    Ok(())
}
