//! Refuses a struct that has a body, a collider or a joint which no step would see.

use std::any::type_name;

use mangle_core::{Field, Identity, Shape};

use super::body::Body;
use super::collider::Collider;
use super::dimension::Transform;
use super::joint::Joint;
use crate::PhysicsError;
use crate::check::Cause;

const AS_DATA: &str = "wrap a spare one in a type that derives `Alias`";

pub(super) fn check_fields(shape: &Shape) -> Result<(), PhysicsError> {
    check(shape.fields()).map_err(|cause| PhysicsError::of_type(&shape.to_string(), cause))
}

fn check(fields: &[Field]) -> Result<(), Cause> {
    let (one_row_each, one_list) = ("give each body a row", "put them in one `Vec`");
    at_most_one::<Body>(fields, "body", one_row_each)?;
    at_most_one::<Collider>(fields, "collider", one_list)?;
    at_most_one::<Vec<Collider>>(fields, "list of colliders", one_list)?;
    at_most_one::<Joint>(fields, "joint", one_list)?;
    at_most_one::<Vec<Joint>>(fields, "list of joints", one_list)?;
    not_hidden::<Body>(fields, false, one_row_each)?;
    not_hidden::<Collider>(fields, true, one_list)?;
    not_hidden::<Joint>(fields, true, one_list)?;
    same_dimension(fields)
}

fn matches<T: Identity>(field: &Field) -> bool {
    field.is::<T>() || field.is::<Option<T>>()
}

fn at_most_one<T: Identity>(fields: &[Field], what: &str, cure: &str) -> Result<(), Cause> {
    let mut names = fields.iter().filter(|field| matches::<T>(field)).map(Field::name);
    names.next().zip(names.next()).map_or(Ok(()), |(first, second)| {
        Err(format!("`{first}` and `{second}` are each a {what}, and only one would be used: {cure}, or {AS_DATA}"))
    })
}

/// Matching reaches through these containers to a struct's parts, but not to a leaf such as `T`.
fn not_hidden<T: 'static>(fields: &[Field], allows_list: bool, cure: &str) -> Result<(), Cause> {
    const CONTAINERS: [&str; 4] = ["[", "Box<", "Vec<", "Option<"];
    let used = [type_name::<T>(), type_name::<Option<T>>()];
    let lists = [type_name::<Vec<T>>(), type_name::<Option<Vec<T>>>()];
    let is_hidden = |field: &&Field| {
        let name = field.type_name();
        let is_used = used.contains(&name) || allows_list && lists.contains(&name);
        let Some((outer, _)) = name.split_once(type_name::<T>()) else { return false };
        let is_container = |layer: &str| CONTAINERS.iter().any(|it| layer.ends_with(it));
        !is_used
            && !outer.contains(['(', '&'])
            && outer.split_inclusive(['[', '<']).all(is_container)
    };
    fields.iter().find(is_hidden).map_or(Ok(()), |field| {
        Err(format!(
            "the container in `{}` hides what it holds from physics: {cure}, or {AS_DATA}",
            field.name()
        ))
    })
}

/// A collider with no transform is at its owner's or the world's origin, which is surely not meant
/// beside a transform of the other dimension.
fn same_dimension(fields: &[Field]) -> Result<(), Cause> {
    let [own, other] = either!(["Transform2d", "Transform3d"], ["Transform3d", "Transform2d"]);
    let collider = fields.iter().find(|it| matches::<Collider>(it) || matches::<Vec<Collider>>(it));
    let foreign = fields.iter().find(|field| field.type_name().ends_with(other));
    match collider.zip(foreign) {
        Some((collider, foreign)) if !fields.iter().any(matches::<Transform>) => Err(format!(
            "`{}` needs a `{own}` to place it, but `{}` is a `{other}`",
            collider.name(),
            foreign.name(),
        )),
        _ => Ok(()),
    }
}
