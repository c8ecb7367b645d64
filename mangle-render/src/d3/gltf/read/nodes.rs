//! Reads the node hierarchy, and checks that it is a forest.

use gltf::json::{self, Root};
use mangle_core::prelude::*;
use mangle_transform::Placement3d;

use super::{GltfError, Result, Within, find, read_each};
use crate::d3::gltf::{Node, NodeTree, Pose};

pub(super) fn read(root: &Root) -> Result<NodeTree> {
    let mut nodes = read_each(&root.nodes, "node", read_node)?;
    let children = |index: usize| root.nodes[index].children.iter().flatten();
    for parent in 0..nodes.len() {
        for &child in children(parent) {
            find(&nodes, child, "child").within("node", parent)?;
            let child = child.value();
            if let Some(first) = nodes[child].parent.replace(parent) {
                return Err(GltfError::TwoParents { child, first, second: parent });
            }
        }
    }

    let mut order: Vec<_> = (0..nodes.len()).filter(|&it| nodes[it].parent.is_none()).collect();
    let first = (!root.scenes.is_empty()).then(|| json::Index::new(0));
    if let Some(scene) = root.scene.or(first) {
        for &top in &find(&root.scenes, scene, "scene")?.nodes {
            find(&nodes, top, "node").within("scene", scene.value())?;
            nodes[top.value()].is_in_scene = true;
        }
    } else {
        order.iter().for_each(|&top| nodes[top].is_in_scene = true);
    }

    let mut done = 0;
    while let Some(&index) = order.get(done) {
        if let Some(parent) = nodes[index].parent {
            nodes[index].rest_transform = nodes[parent].rest_transform * nodes[index].local;
            nodes[index].is_in_scene |= nodes[parent].is_in_scene;
        }
        if !nodes[index].rest_transform.is_finite() {
            return Err(GltfError::NotFinite("its place")).within("node", index);
        }
        order.extend(children(index).map(|child| child.value()));
        done += 1;
    }
    if order.len() < nodes.len() {
        return Err(GltfError::NodeCycle(node_on_cycle(&nodes, &order)));
    }

    let named = nodes.iter().enumerate().rev().filter(|(_, node)| !node.name.is_empty());
    let by_name = named.map(|(index, node)| (node.name.clone(), index)).collect();
    Ok(NodeTree { nodes, order, by_name })
}

/// Finds a node on a cycle. A node that no root reaches lies on or below a cycle, so following its
/// parents for long enough ends on the cycle.
fn node_on_cycle(nodes: &[Node], reached: &[usize]) -> usize {
    let mut is_reached = vec![false; nodes.len()];
    reached.iter().for_each(|&index| is_reached[index] = true);
    let lost = is_reached.iter().position(|it| !it).unwrap_or_default();
    nodes.iter().fold(lost, |index, _| nodes[index].parent.unwrap_or(index))
}

fn read_node(json: &json::Node) -> Result<Node> {
    let (pose, local) = if let Some(matrix) = &json.matrix {
        let local = Affine3A::from_mat4(Mat4::from_cols_array(matrix));
        // Unlike glam, `Placement3d` can decompose a matrix with a zero scale on some axis.
        let at = Placement3d::from(local);
        (Pose { position: at.position, rotation: at.rotation(), scale: at.scale() }, local)
    } else {
        let pose = Pose {
            position: json.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: Pose::normalized_rotation(json.rotation.unwrap_or_default().0.into()),
            scale: json.scale.map_or(Vec3::ONE, Vec3::from),
        };
        (pose, pose.to_affine())
    };
    if !local.is_finite() {
        return Err(GltfError::NotFinite("its transform"));
    }
    let name = json.name.as_deref().unwrap_or_default().into();
    Ok(Node { name, parent: None, is_in_scene: false, pose, local, rest_transform: local })
}
