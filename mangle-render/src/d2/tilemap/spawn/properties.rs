//! Sets a row's fields from its object's properties.

use mangle_core::prelude::*;
use mangle_core::tools::RowDraft;
use mangle_core::{BoxError, Value, ValueForm, ValueType, log};
use rustc_hash::{FxHashMap, FxHashSet};

use super::rows::Placed;
use crate::d2::tilemap::Property;

/// A map's objects by id and by name, each with its row if it has one.
#[derive(Default)]
pub(super) struct References<'a> {
    by_id: FxHashMap<(&'a str, u32), (Placed<'a>, Option<AnyHandle>)>,
    by_name: FxHashMap<(&'a str, &'a str), AnyHandle>,
}

/// Tiled's ids are unique within a level, and LDtk's in the whole project.
fn scope<'a>(placed: Placed<'a>) -> &'a str {
    if is_entity(placed) { "" } else { &placed.layer.level }
}

fn is_entity(placed: Placed) -> bool {
    placed.object.properties.get("__iid").is_some()
}

impl<'a> References<'a> {
    pub(super) fn add(&mut self, placed: Placed<'a>, row: Option<AnyHandle>) {
        self.by_id.entry((scope(placed), placed.object.id)).or_insert((placed, row));
        if let Some(row) = row.filter(|_| !placed.object.name.is_empty()) {
            self.by_name.entry((scope(placed), &placed.object.name)).or_insert(row);
        }
    }

    pub(super) fn named(&self, from: Placed, name: &str) -> Option<AnyHandle> {
        self.by_name.get(&(scope(from), name)).copied()
    }

    fn value(&self, from: Placed, id: u32, ty: &ValueType) -> Result<Option<Value>, BoxError> {
        let Some(&(target, row)) = self.by_id.get(&(scope(from), id)) else {
            // LDtk removes dangling references itself, so this entity is in a level that isn't shown.
            return match is_entity(from) {
                true => Ok((ty.form() == ValueForm::Handle).then(|| AnyHandle::default().into())),
                false => Err(format!("there is no object {id}").into()),
            };
        };
        Ok(Some(match ty.form() {
            ValueForm::Int { .. } => id.into(),
            ValueForm::String => target.object.name.as_str().into(),
            ValueForm::Tuple(2) => Value::of(&target.world_center())?,
            ValueForm::List => Value::of(&target.world_points())?,
            _ => row
                .ok_or_else(|| format!("object {id} has no row, as its class is no type"))?
                .into(),
        }))
    }
}

/// Sets the properties of the object's tile, and then the object's own.
pub(super) fn set_properties(
    draft: &mut RowDraft,
    placed: Placed,
    references: &References,
    warned: &mut FxHashSet<String>,
) -> Result<(), BoxError> {
    let own = &placed.object.properties;
    let tile = placed.object.tile.and_then(|tile| placed.site.map.info(tile));
    // A tile's properties also serve the tile layers, so only those that name a field count.
    let inherited = tile.iter().flat_map(|tile| &tile.properties.0).filter(|(name, _)| {
        let field = name.split('.').next().unwrap_or_default();
        let Err(error) = draft.field_type(field) else { return own.get(name).is_none() };
        let cause = format!("its tile's property is ignored: {error}");
        if cause.contains("did you mean") && warned.insert(cause.clone()) {
            log::warn!("{}", placed.describe(cause));
        }
        false
    });
    for (path, property) in Vec::from_iter(inherited).into_iter().chain(&own.0) {
        let path = path.trim();
        let ty = match draft.field_type(path) {
            _ if path.is_empty() => continue,
            // Notes, and LDtk's `__iid` and `__tags`.
            Err(_) if path.starts_with('_') => continue,
            ty => ty?,
        };
        let value = value(property, &ty, placed, references);
        if let Some(value) = value.map_err(|cause| format!("`{path}`: {cause}"))? {
            draft.set(path, &value)?;
        }
    }
    Ok(())
}

/// `None` for a property that is unset.
fn value(
    property: &Property,
    ty: &ValueType,
    placed: Placed,
    references: &References,
) -> Result<Option<Value>, BoxError> {
    let bare = |ty: ValueType| if ty.form() == ValueForm::Option { ty.item(0) } else { ty };
    Ok(Some(match property {
        Property::File(path) if path.is_empty() => return Ok(None),
        Property::Object(0) => return Ok(None),
        Property::Object(id) => return references.value(placed, *id, ty),
        Property::Bool(value) => (*value).into(),
        Property::Int(value) => (*value).into(),
        Property::Float(value) => (*value).into(),
        Property::Text(text) | Property::File(text) => text.as_str().into(),
        Property::Color(color) => Value::of(color)?,
        Property::Point(point) => Value::of(&placed.site.at.point(*point))?,
        Property::Tile(tile) if ty.name() == Some("Sprite") => {
            return Ok(placed.site.tile_sprite(*tile).map(|it| Value::of(&it)).transpose()?);
        }
        Property::Tile(tile) => Value::of(tile)?,
        Property::List(items) => {
            let ty = bare(ty.item(0));
            let items =
                items.iter().filter_map(|it| value(it, &ty, placed, references).transpose());
            Value::List(items.collect::<Result<_, _>>()?)
        }
        Property::Class(class, members) => {
            let is_variant = matches!(ty.form(), ValueForm::Enum(all) if all.contains(&&**class));
            let ty = if is_variant { &bare(ty.field(class)) } else { ty };
            let mut fields = Vec::new();
            for (path, member) in &members.0 {
                let ty = path.split('.').fold(ty.clone(), |ty, step| bare(ty.field(step)));
                let member = value(member, &ty, placed, references)?;
                fields.extend(member.map(|member| (path.clone().into(), member)));
            }
            match is_variant {
                true => Value::Variant(class.clone().into(), Some(Value::Struct(fields).into())),
                false => Value::Struct(fields),
            }
        }
    }))
}
