//! Reads `EXT_mesh_gpu_instancing`, which repeats a node's mesh.

use gltf::json;
use gltf::json::accessor::Type;
use mangle_core::prelude::*;

use super::{File, Result, index_of, limits};
use crate::d3::model_file::Pose;
use crate::d3::model_file::nodes::{Node, NodeTree};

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
        index_of(&extension["attributes"][name]).map(|it| file.accessor(it, &[shape])).transpose()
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
    for at in 0..count as u32 {
        let pose = || {
            Some(Pose {
                position: positions.map_or(Some([0.0; 3]), |it| file.finite(it, at))?.into(),
                rotation: Pose::normalized_rotation(
                    rotations.map_or(Some(Vec4::W.into()), |it| file.finite(it, at))?.into(),
                ),
                scale: scales.map_or(Some([1.0; 3]), |it| file.finite(it, at))?.into(),
            })
        };
        let Some(node) = pose().map(|pose| Node::new("", pose)) else { continue };
        let rest_transform = tree.nodes[index].rest_transform * node.local;
        tree.order.push(tree.nodes.len());
        tree.nodes.push(Node { parent: Some(index), rest_transform, ..node });
    }
    Ok(first..tree.nodes.len())
}
