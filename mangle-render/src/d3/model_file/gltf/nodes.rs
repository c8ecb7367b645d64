//! Reads the node hierarchy, and checks that it is a forest.

use gltf::json::{self, Root};
use mangle_core::prelude::*;
use mangle_transform::Placement3d;

use super::{Flaws, ModelError, Result, Within, find};
use crate::d3::model_file::Pose;
use crate::d3::model_file::nodes::{Node, NodeTree};

pub(super) const VISIBILITY: &str = "KHR_node_visibility";

pub(super) fn read(root: &Root, flaws: &Flaws) -> Result<NodeTree> {
    let mut nodes: Vec<_> = root.nodes.iter().map(read_node).collect();
    let mut children = vec![Vec::new(); nodes.len()];
    for (parent, json) in root.nodes.iter().enumerate() {
        for &child in json.children.iter().flatten() {
            let linked = find(&nodes, child, "child").within("node", parent).and_then(|node| {
                let child = child.value();
                node.parent.map_or(Ok(child), |first| {
                    Err(ModelError::TwoParents { child, first, second: parent })
                })
            });
            if let Some(child) = flaws.keep(linked)? {
                nodes[child].parent = Some(parent);
                children[parent].push(child);
            }
        }
    }

    let mut order: Vec<_> = (0..nodes.len()).filter(|&it| nodes[it].parent.is_none()).collect();
    let first = (!root.scenes.is_empty()).then(|| json::Index::new(0));
    let scene = root.scene.or(first).map(|scene| find(&root.scenes, scene, "scene"));
    if let Some(scene) = flaws.keep(scene.transpose())?.flatten() {
        for &top in &scene.nodes {
            if flaws
                .keep(find(&nodes, top, "node").map(drop).within_named(|| "its scene".into()))?
                .is_some()
            {
                nodes[top.value()].is_shown = true;
            }
        }
    } else {
        order.iter().for_each(|&top| nodes[top].is_shown = true);
    }

    let mut done = 0;
    while let Some(&index) = order.get(done) {
        if let Some(parent) = nodes[index].parent {
            nodes[index].rest_transform = nodes[parent].rest_transform * nodes[index].local;
            nodes[index].is_shown |= nodes[parent].is_shown;
        }
        let visibility =
            root.nodes[index].extensions.as_ref().and_then(|it| it.others.get(VISIBILITY));
        nodes[index].is_shown &= visibility.is_none_or(|it| it["visible"] != false);
        if nodes[index].is_shown && !nodes[index].rest_transform.is_finite() {
            flaws.add(ModelError::NotFinite("its transform").within("node", index));
            nodes[index].is_shown = false;
        }
        order.extend(&children[index]);
        done += 1;
    }
    if order.len() < nodes.len() {
        return Err(ModelError::NodeCycle(node_on_cycle(&nodes, &order)));
    }
    Ok(NodeTree::new(nodes, order))
}

/// Finds a node on a cycle. A node that no root reaches lies on or below a cycle, so following its
/// parents for long enough ends on the cycle.
fn node_on_cycle(nodes: &[Node], reached: &[usize]) -> usize {
    let mut is_reached = vec![false; nodes.len()];
    reached.iter().for_each(|&index| is_reached[index] = true);
    let lost = is_reached.iter().position(|it| !it).unwrap_or_default();
    nodes.iter().fold(lost, |index, _| nodes[index].parent.unwrap_or(index))
}

fn read_node(json: &json::Node) -> Node {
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
    let node = Node::new(json.name.as_deref().unwrap_or_default(), pose);
    Node { is_shown: false, local, rest_transform: local, ..node }
}
