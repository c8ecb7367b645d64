//! Reads `EXT_mesh_gpu_instancing`, which repeats a node's mesh.

use gltf::json::accessor::Type;
use gltf::json::{self, Index};
use mangle_core::prelude::*;

use super::{File, GltfError, Result, limits};
use crate::d3::gltf::{Node, NodeTree, Pose};

pub(super) const EXTENSION: &str = "EXT_mesh_gpu_instancing";

/// The nodes that show a node's mesh: the node itself, or else a new child for each instance.
pub(super) fn expand(
    index: usize,
    json: &json::Node,
    file: &File<'_>,
    tree: &mut NodeTree,
) -> Result<std::ops::Range<usize>> {
    let Some(extension) = json.extensions.as_ref().and_then(|it| it.others.get(EXTENSION)) else {
        return Ok(index..index + 1);
    };
    let attribute = |name, shape| {
        let accessor = extension["attributes"][name].as_u64().and_then(|it| it.try_into().ok());
        accessor.map(|it| file.accessor(Index::new(it), &[shape])).transpose()
    };
    let positions = attribute("TRANSLATION", Type::Vec3)?;
    let (rotations, scales) = (attribute("ROTATION", Type::Vec4)?, attribute("SCALE", Type::Vec3)?);
    let count = [positions, rotations, scales].into_iter().flatten().map(|it| it.count).min();
    let Some(count) = count else { return Ok(index..index + 1) };
    let first = tree.nodes.len();
    limits::check(
        limits::total([first, count].map(|it| it as u64)),
        limits::FRAME_WORK,
        "nodes and instances",
    )?;
    for at in 0..count {
        let pose = Pose {
            position: positions.map_or(Ok([0.0; 3]), |it| it.floats(at))?.into(),
            rotation: Pose::normalized_rotation(
                rotations.map_or(Ok(Vec4::W.into()), |it| it.floats(at))?.into(),
            ),
            scale: scales.map_or(Ok([1.0; 3]), |it| it.floats(at))?.into(),
        };
        let (local, parent) = (pose.to_affine(), Some(index));
        let rest_transform = tree.nodes[index].rest_transform * local;
        if !rest_transform.is_finite() {
            return Err(GltfError::NotFinite("the place of an instance"));
        }
        tree.order.push(tree.nodes.len());
        tree.nodes.push(Node {
            name: "".into(),
            parent,
            is_in_scene: true,
            pose,
            local,
            rest_transform,
        });
    }
    Ok(first..first + count)
}
