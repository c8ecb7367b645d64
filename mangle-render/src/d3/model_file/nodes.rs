//! A model's hierarchy of nodes.

use mangle_core::prelude::*;
use rustc_hash::FxHashMap;

use super::Pose;

#[derive(Default)]
pub(crate) struct NodeTree {
    pub(crate) nodes: Vec<Node>,
    /// All node indices, with parents before their children.
    pub(crate) order: Vec<usize>,
    /// The index of the first node with each name.
    pub(crate) by_name: FxHashMap<Box<str>, usize>,
}

pub(crate) struct Node {
    pub(crate) name: Box<str>,
    pub(crate) parent: Option<usize>,
    /// Whether the node is visible in the file's default scene.
    pub(super) is_shown: bool,
    /// The local rest pose, which clips override.
    pub(crate) pose: Pose,
    /// The local rest pose as a matrix, which unlike `pose` preserves skew.
    pub(crate) local: Affine3A,
    /// The transform from the node's space to the model's, in the rest pose.
    pub(crate) rest_transform: Affine3A,
}

impl Node {
    /// A shown node with no parent.
    pub(super) fn new(name: &str, pose: Pose) -> Self {
        let (name, local) = (name.into(), pose.to_affine());
        Self { name, parent: None, is_shown: true, pose, local, rest_transform: local }
    }
}

impl NodeTree {
    pub(super) fn new(nodes: Vec<Node>, order: Vec<usize>) -> Self {
        let named = nodes.iter().enumerate().rev().filter(|(_, node)| !node.name.is_empty());
        let by_name = named.map(|(index, node)| (node.name.clone(), index)).collect();
        Self { nodes, order, by_name }
    }

    /// Renames a node unless its name finds it. `fallback` stands in for an empty name.
    pub(super) fn make_findable(&mut self, node: usize, fallback: &str) {
        let mut name = match &*self.nodes[node].name {
            "" => fallback.to_owned(),
            name => name.to_owned(),
        };
        while *self.by_name.entry(name.as_str().into()).or_insert(node) != node {
            name = format!("{name}.{node}");
        }
        self.nodes[node].name = name.into();
    }
}
