//! Reads a map's objects as rows. Either all are appended or none is.

use std::collections::VecDeque;
use std::fmt::Write;
use std::rc::Rc;
use std::sync::Arc;

use mangle_assets::Assets;
use mangle_core::prelude::*;
use mangle_core::tools::{RowBatch, RowField};
use mangle_core::{ValueError, log};
use mangle_transform::Placement2d;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::suggest_fields;
use super::properties::{References, set_properties};
use super::{Rows, class_of};
use crate::base::{Color, Filter};
use crate::d2::tilemap::{Map, MapLayer, MapObject};

/// A map, and how its tilemap shows it.
pub(super) struct Site<'a> {
    pub(super) map: &'a Map,
    /// The asset's path.
    pub(super) name: Option<&'a str>,
    pub(super) at: Placement2d,
    pub(super) filter: Filter,
    pub(super) color: Color,
    pub(super) assets: Assets,
}

/// An object in its map.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    pub(super) site: &'a Site<'a>,
    pub(super) layer: &'a MapLayer,
    pub(super) object: &'a MapObject,
}

#[derive(Default)]
pub(super) struct Spawned {
    /// Each new row, with its object's id.
    pub(super) rows: Vec<(u32, AnyHandle)>,
    pub(super) has_tilemaps: bool,
}

/// Whether a class's type is transient, and its fields. `None` if the class is no type.
type Class = Option<(bool, Rc<[RowField]>)>;

/// With `saved`, only transient rows are made, and may refer to those saved rows of the map.
pub(super) fn spawn(
    rows: &mut Rows,
    site: &Site,
    saved: Option<&Vec<(u32, AnyHandle)>>,
) -> Result<Spawned, String> {
    let mut by_id = FxHashMap::<_, VecDeque<_>>::default();
    saved.into_iter().flatten().for_each(|&(id, row)| by_id.entry(id).or_default().push_back(row));
    let (mut batch, mut classes) = (RowBatch::new(rows), FxHashMap::<_, Class>::default());
    let (mut references, mut new) = (References::default(), Vec::new());
    for layer in &site.map.layers {
        for object in &layer.objects {
            let (placed, name) = (Placed { site, layer, object }, class_of(site.map, object));
            let failed = |error| placed.describe(error);
            if !classes.contains_key(name) {
                classes.insert(name, class(&mut batch, placed, name).map_err(failed)?);
            }
            let row = match &classes[name] {
                Some((false, _)) if saved.is_some() => {
                    let row = by_id.get_mut(&object.id).and_then(VecDeque::pop_front);
                    Some(row.filter(|&row| batch.is_row_of(row, name)).unwrap_or_default())
                }
                Some((_, fields)) => {
                    let row = batch.reserve(name).map_err(failed)?;
                    new.push((placed, row, fields.clone()));
                    Some(row)
                }
                None => None,
            };
            references.add(placed, row);
        }
    }
    let (mut spawned, mut warned) = (Spawned::default(), FxHashSet::default());
    for (placed, row, fields) in new {
        let mut draft = batch.draft(row);
        set_properties(&mut draft, placed, &references, &mut warned)
            .and_then(|()| suggest_fields(&mut draft, &fields, placed).map_err(Into::into))
            .and_then(|()| Ok(batch.read(draft, &|name| references.named(placed, name))?))
            .map_err(|error| placed.describe(error))?;
        spawned.rows.push((placed.object.id, row));
        spawned.has_tilemaps |= has_field(&fields, "Tilemap");
    }
    batch.append_deferred();
    Ok(spawned)
}

fn class<'a>(batch: &mut RowBatch<'a>, first: Placed, name: &'a str) -> Result<Class, ValueError> {
    if name.is_empty() {
        return Ok(None);
    } else if batch.has_type(name) {
        return batch.describe(name).map(Some);
    }
    if let Some(meant) = batch.nearest_type(name) {
        let cause = format!("no type has this name, so it isn't spawned; did you mean `{meant}`?");
        log::warn!("{}", first.describe(cause));
    }
    Ok(None)
}

fn has_field(fields: &[RowField], type_name: &str) -> bool {
    fields.iter().any(|field| field.ty.name() == Some(type_name))
}

/// The classes of the tile objects whose rows draw themselves.
pub(super) fn classes_with_sprites(rows: &mut Rows, map: &Map) -> Arc<[String]> {
    let (mut batch, mut seen) = (RowBatch::new(rows), FxHashSet::default());
    let classes = map.objects().filter(|it| it.tile.is_some()).map(|it| class_of(map, it));
    let mut has_sprite = |class| {
        batch.has_type(class) && batch.describe(class).is_ok_and(|it| has_field(&it.1, "Sprite"))
    };
    classes.filter(|&class| seen.insert(class) && has_sprite(class)).map(String::from).collect()
}

impl Placed<'_> {
    /// Puts the file, the line and the object before a message.
    pub(super) fn describe(&self, cause: impl std::fmt::Display) -> String {
        let MapObject { id, name, origin, properties, .. } = self.object;
        let mut message = match &origin.place {
            Some((file, line)) => format!("{file}:{line}: "),
            None => format!("{}, layer `{}`: ", self.site.name.unwrap_or("a map"), self.layer.name),
        };
        _ = write!(message, "`{}`", class_of(self.site.map, self.object));
        // LDtk shows no ids, and may write a whole project on one line.
        _ = match properties.text("__iid") {
            Some(iid) => write!(message, " {iid} in level `{}`", self.layer.level),
            None => write!(message, " {id}"),
        };
        if !name.is_empty() {
            _ = write!(message, " {name:?}");
        }
        _ = write!(message, ": {cause}");
        if let Some(template) = &origin.template {
            _ = write!(message, "\n  the object's template is {template}");
        }
        message
    }
}
