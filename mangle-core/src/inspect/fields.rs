//! How each field of a structure takes part in matching.

use crate::model::shape::Field;
use crate::run::parts::node::Node;

/// One field of a [`StructureReport`](super::StructureReport).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FieldReport {
    /// Its name and declared type.
    pub field: &'static Field,
    /// The way to it from the row, as in [`StructureReport::path`](super::StructureReport::path).
    pub path: String,
    /// How it matches.
    pub flag: Flag,
    /// The field with the `compose` flag that brought it in.
    pub composed_in: Option<&'static str>,
    /// The type by which a system asks for it. There is none if its type has no identity.
    pub matches_as: Option<String>,
    /// For an `Option` that can stand in for its value, whether it has one.
    pub is_some: Option<bool>,
}

/// The effect of a field's flag, or of its type's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flag {
    /// The structures in it are parts.
    Own,
    /// It matches as an alias alone.
    Alias,
    /// Systems see nothing inside it: it is marked `leaf`, or holds no structure.
    Leaf,
}

impl FieldReport {
    pub(super) fn new(node: Node<'_>, owner: &str, index: usize) -> Self {
        let (shape, dot) = (node.shape(), if owner.is_empty() { "" } else { "." });
        let field = &shape.fields[index];
        let flag = match field.label {
            _ if shape.edges.iter().any(|edge| usize::from(edge.through) == index) => Flag::Own,
            Some(label) if label.id != node.value(index).type_id() => Flag::Alias,
            _ => Flag::Leaf,
        };
        Self {
            field,
            path: format!("{owner}{dot}{}", shape.field_name(index)),
            flag,
            composed_in: Some(field.composed_in).filter(|name| !name.is_empty()),
            matches_as: field.label.map(ToString::to_string),
            is_some: node.is_some(index),
        }
    }
}
