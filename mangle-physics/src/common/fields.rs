//! Refuses a struct that has a body, a collider or a joint which no step would see.

use std::any::type_name;

use mangle_core::{Field, Identity, Shape};

use super::body::Body;
use super::character::Character;
use super::collider::Collider;
use super::dimension::Transform;
use super::joint::Joint;
use crate::PhysicsError;
use crate::error::Cause;

pub(super) fn check_fields(shape: &Shape) -> Result<(), PhysicsError> {
    check(shape.fields()).map_err(|cause| PhysicsError::of_type(&shape.to_string(), cause))
}

fn check(fields: &[Field]) -> Result<(), Cause> {
    let (one_row_each, one_list) = ("give each body a row", "put them in one `Vec`");
    at_most_one::<Body>(fields, "body", one_row_each)?;
    at_most_one::<Character>(fields, "character", "give each character a row")?;
    not_hidden::<Character>(fields, false, "give each character a row")?;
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

fn at_most_one<T: Identity>(
    fields: &[Field],
    what: &'static str,
    fix: &'static str,
) -> Result<(), Cause> {
    let mut names = fields.iter().filter(|field| matches::<T>(field)).map(Field::name);
    names
        .next()
        .zip(names.next())
        .map_or(Ok(()), |(first, second)| Err(Cause::DuplicateField { first, second, what, fix }))
}

/// Matching reaches through these containers to a struct's parts, but not to a leaf such as `T`.
fn not_hidden<T: 'static>(
    fields: &[Field],
    allows_list: bool,
    fix: &'static str,
) -> Result<(), Cause> {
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
    let hidden = fields.iter().find(is_hidden);
    hidden.map_or(Ok(()), |field| Err(Cause::HiddenField { field: field.name(), fix }))
}

/// A collider with no transform is at its owner's or the world's origin, which is surely not meant
/// beside a transform of the other dimension.
fn same_dimension(fields: &[Field]) -> Result<(), Cause> {
    let [needed, found] = either!(["Transform2d", "Transform3d"], ["Transform3d", "Transform2d"]);
    let collider = fields.iter().find(|it| matches::<Collider>(it) || matches::<Vec<Collider>>(it));
    let foreign = fields.iter().find(|field| field.type_name().ends_with(found));
    match collider.zip(foreign) {
        Some((collider, foreign)) if !fields.iter().any(matches::<Transform>) => {
            let (collider, field) = (collider.name(), foreign.name());
            Err(Cause::WrongDimension { collider, needed, field, found })
        }
        _ => Ok(()),
    }
}
