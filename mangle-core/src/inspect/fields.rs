//! Reports how each field of a structure takes part in matching.

use crate::model::shape::Field;
use crate::run::parts::reader::ReadCursor;

/// One field of a [`StructureReport`](super::StructureReport).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FieldReport {
    /// The field's name and declared type.
    pub field: &'static Field,
    /// The path from the row, as in [`StructureReport::path`](super::StructureReport::path).
    pub path: String,
    /// How the field takes part in matching.
    pub flag: Flag,
    /// The name of the `compose` field that contains this field, if any.
    pub composed_in: Option<&'static str>,
    /// The type that a system names to get the field, or `None` if its type has no `Identity`.
    pub matches_as: Option<String>,
    /// For an `Option<T>` that can match as `T`, whether it is `Some`.
    pub is_some: Option<bool>,
}

/// The effect of the `#[mangle(..)]` flag on a field or on the field's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flag {
    /// The structures in the field are parts.
    Own,
    /// The field matches only as its alias.
    Alias,
    /// Systems don't look inside the field: it is marked `leaf`, or holds no structure.
    Leaf,
}

impl FieldReport {
    pub(super) fn new(cursor: &ReadCursor<'_>, owner_path: &str, index: usize) -> Self {
        let (shape, dot) = (cursor.shape(), if owner_path.is_empty() { "" } else { "." });
        let field = &shape.fields[index];
        let flag = match field.ty {
            _ if shape.edges.iter().any(|edge| usize::from(edge.through) == index) => Flag::Own,
            Some(label) if label.id != cursor.field(index).type_id() => Flag::Alias,
            _ => Flag::Leaf,
        };
        Self {
            field,
            path: format!("{owner_path}{dot}{}", shape.field_name(index)),
            flag,
            composed_in: Some(field.composed_in).filter(|name| !name.is_empty()),
            matches_as: field.ty.map(ToString::to_string),
            is_some: cursor.is_some(index),
        }
    }
}
