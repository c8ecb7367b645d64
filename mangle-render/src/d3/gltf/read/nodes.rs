//! The tree of nodes.

use gltf::json::{self, Root};
use mangle_core::prelude::*;
use rustc_hash::FxHashMap;

use super::{Outcome, Within, each, find};
use crate::d3::gltf::{Node, Pose, Tree};

pub(super) fn read(root: &Root) -> Outcome<Tree> {
    let mut nodes = each(&root.nodes, "node", read_node)?;
    let children = |index: usize| root.nodes[index].children.iter().flatten();
    for parent in 0..nodes.len() {
        for &child in children(parent) {
            find(&nodes, child, "child").within("node", parent)?;
            if let Some(other) = nodes[child.value()].parent.replace(parent) {
                return Err(format!(
                    "node {child} is a child of both node {other} and node {parent}"
                ));
            }
        }
    }

    let mut order: Vec<_> = (0..nodes.len()).filter(|&it| nodes[it].parent.is_none()).collect();
    let first = (!root.scenes.is_empty()).then(|| json::Index::new(0));
    if let Some(scene) = root.scene.or(first) {
        for &top in &find(&root.scenes, scene, "scene")?.nodes {
            find(&nodes, top, "node").within("scene", scene)?;
            nodes[top.value()].is_shown = true;
        }
    } else {
        order.iter().for_each(|&top| nodes[top].is_shown = true);
    }

    let mut done = 0;
    while let Some(&index) = order.get(done) {
        if let Some(parent) = nodes[index].parent {
            nodes[index].at_rest = nodes[parent].at_rest * nodes[index].local;
            nodes[index].is_shown |= nodes[parent].is_shown;
        }
        if !nodes[index].at_rest.is_finite() {
            return Err(format!("node {index}: its place is not a finite number"));
        }
        order.extend(children(index).map(|child| child.value()));
        done += 1;
    }
    if order.len() < nodes.len() {
        return Err(format!("node {} is its own ancestor", in_a_cycle(&nodes, &order)));
    }

    let named = nodes.iter().enumerate().rev().filter(|(_, node)| !node.name.is_empty());
    let by_name: FxHashMap<_, _> = named.map(|(index, node)| (node.name.clone(), index)).collect();
    Ok(Tree { nodes, order, by_name })
}

/// A node that no root reaches is in a cycle or below one, so its ancestors end up in it.
fn in_a_cycle(nodes: &[Node], reached: &[usize]) -> usize {
    let mut is_reached = vec![false; nodes.len()];
    reached.iter().for_each(|&index| is_reached[index] = true);
    let lost = is_reached.iter().position(|it| !it).unwrap_or_default();
    nodes.iter().fold(lost, |index, _| nodes[index].parent.unwrap_or(index))
}

fn read_node(json: &json::Node) -> Outcome<Node> {
    let (pose, local) = if let Some(matrix) = &json.matrix {
        let local = Affine3A::from_mat4(Mat4::from_cols_array(matrix));
        (Pose::of(local), local)
    } else {
        let pose = Pose {
            position: json.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: json.rotation.map_or(Quat::IDENTITY, |it| Pose::rotation_of(it.0.into())),
            scale: json.scale.map_or(Vec3::ONE, Vec3::from),
        };
        (pose, pose.to_affine())
    };
    if !local.is_finite() {
        return Err("its transform is not a finite number".into());
    }
    let name = json.name.as_deref().unwrap_or_default().into();
    Ok(Node { name, parent: None, is_shown: false, pose, local, at_rest: local })
}
