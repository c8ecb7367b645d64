//! An owned value that stays packed until it is asked for as a tree.

use std::sync::OnceLock;

use super::{Store, skip};
use crate::value::{Node, Value};

#[derive(Clone)]
pub(crate) enum Stored {
    /// A value that is unpacked as a whole. Once `tree` is set, it supersedes `packed`.
    Leaf { packed: Box<[u8]>, tree: OnceLock<Value> },
    /// A struct whose fields are unpacked separately.
    Record(Vec<(String, Stored)>),
}

impl From<Value> for Stored {
    fn from(value: Value) -> Self {
        Self::Leaf { packed: Box::default(), tree: value.into() }
    }
}

impl Stored {
    pub(super) fn packed(packed: Box<[u8]>) -> Self {
        Self::Leaf { packed, tree: OnceLock::new() }
    }

    pub(crate) fn node<'a>(&'a self, store: &'a Store) -> Node<'a> {
        match self {
            Self::Leaf { packed, tree } => {
                tree.get().map_or(Node::Packed(packed, store), Node::Tree)
            }
            Self::Record(fields) => Node::Record(fields, store),
        }
    }

    /// Converts a struct to a [`Self::Record`], and returns its fields. Returns no fields for any
    /// other value.
    pub(crate) fn split(&mut self, store: &Store) -> &mut [(String, Self)] {
        let own = |node| match node {
            Node::Packed(bytes, _) => {
                let mut rest = bytes;
                skip(&mut rest);
                Self::packed(bytes[..bytes.len() - rest.len()].into())
            }
            other => other.to_value().into(),
        };
        if let Some(fields) = self.node(store).as_struct() {
            *self = Self::Record(fields.map(|(name, it)| (name.to_owned(), own(it))).collect());
        }
        self.fields_mut().map_or(&mut [], |fields| fields)
    }

    /// A record's fields. Empty for a leaf.
    pub(crate) fn fields(&self) -> &[(String, Self)] {
        if let Self::Record(fields) = self { fields } else { &[] }
    }

    pub(crate) fn fields_mut(&mut self) -> Option<&mut Vec<(String, Self)>> {
        if let Self::Record(fields) = self { Some(fields) } else { None }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Self> {
        self.fields().iter().find(|it| it.0 == name).map(|it| &it.1)
    }

    pub(crate) fn get_mut(&mut self, name: &str) -> Option<&mut Self> {
        self.fields_mut()?.iter_mut().find(|it| it.0 == name).map(|it| &mut it.1)
    }

    /// A leaf's tree, which `unpack` makes the first time.
    pub(crate) fn tree(&self, store: &Store, unpack: impl Fn(Node<'_>) -> Value) -> Option<&Value> {
        let Self::Leaf { packed, tree } = self else { return None };
        Some(tree.get_or_init(|| unpack(Node::Packed(packed, store))))
    }

    pub(crate) fn tree_mut(
        &mut self,
        store: &Store,
        unpack: impl Fn(Node<'_>) -> Value,
    ) -> Option<&mut Value> {
        self.tree(store, unpack)?;
        if let Self::Leaf { tree, .. } = self { tree.get_mut() } else { None }
    }

    /// A copy in which each unpacked leaf reverts to its packed bytes, and so loses any edits. A
    /// leaf that was made from a `Value` has no bytes, and keeps its tree.
    pub(crate) fn without_trees(&self) -> Self {
        match self {
            Self::Leaf { packed, .. } if packed.is_empty() => self.clone(),
            Self::Leaf { packed, .. } => Self::packed(packed.clone()),
            Self::Record(fields) => Self::Record(
                fields.iter().map(|(name, it)| (name.clone(), it.without_trees())).collect(),
            ),
        }
    }

    /// Calls `change` with each tree that has been unpacked.
    pub(crate) fn each_tree(&mut self, change: &mut impl FnMut(&mut Value)) {
        match self {
            Self::Leaf { tree, .. } => tree.get_mut().into_iter().for_each(change),
            Self::Record(fields) => fields.iter_mut().for_each(|(_, it)| it.each_tree(change)),
        }
    }
}
