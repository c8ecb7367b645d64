//! Reads the fields of an entity or a level as properties.

use mangle_core::prelude::*;
use serde_json::value::RawValue;

use super::{Object, Place, Reader, Result, excerpt, ignored, parse_color};
use crate::d2::tilemap::cell_shape::flip_y;
use crate::d2::tilemap::{Properties, Property};

const KEY: &str = "__value";

impl Reader<'_> {
    /// A point becomes the middle of its cell, in a grid that starts at `offset`.
    pub(super) fn fields(&mut self, owner: &Object, grid: f32, offset: Vec2) -> Result<Properties> {
        let mut properties = Properties::default();
        let place = |cell: Vec2| flip_y((cell + 0.5) * grid) + offset;
        for field in owner.objects("fieldInstances") {
            let kind = field.text("__type");
            let value = match kind.strip_prefix("Array<").and_then(|it| it.strip_suffix('>')) {
                Some(kind) => {
                    let items = field.items(KEY).into_iter();
                    let items =
                        items.filter_map(|it| self.value(&field, kind, it, &place).transpose());
                    Some(Property::List(items.collect::<Result<_>>()?))
                }
                None => match field.get(KEY) {
                    Some(value) => self.value(&field, &kind, value, &place)?,
                    None => None,
                },
            };
            properties.0.extend(value.map(|value| (field.text("__identifier"), value)));
        }
        Ok(properties)
    }

    /// Gives `None` for a value that is null or flawed.
    fn value<'a>(
        &mut self,
        field: &Object<'a>,
        kind: &str,
        value: &'a RawValue,
        place: &impl Fn(Vec2) -> Vec2,
    ) -> Result<Option<Property>> {
        self.budget.elements.spend(1).at(field)?;
        let text = || field.parse::<String>(KEY, value).map(|text| unescape(&text));
        Ok(match kind {
            "Int" => field.parse(KEY, value).map(Property::Int),
            "Float" => field.parse(KEY, value).map(Property::Float),
            "Bool" => field.parse(KEY, value).map(Property::Bool),
            "Color" => text()
                .and_then(|it| parse_color(&it).or_else(|| ignored(field, KEY, excerpt(&it))))
                .map(Property::Color),
            "FilePath" => text().map(|it| self.path(field, &it)).transpose()?.map(Property::File),
            "Point" => {
                field.nested(KEY, value).map(|it| Property::Point(place(it.pair(["cx", "cy"]))))
            }
            "Tile" => {
                field.nested(KEY, value).and_then(|it| self.tile_rectangle(&it)).map(Property::Tile)
            }
            "EntityRef" => {
                // Previews of version 1.0 wrote only the `iid`.
                let iid = match value.get().starts_with('"') {
                    true => text(),
                    false => field.nested(KEY, value).and_then(|it| it.get("entityIid")),
                };
                iid.map(|iid| Property::Object(self.entity_id(Some(&iid))))
            }
            // Strings, and the values of enums.
            _ => text().map(Property::Text),
        })
    }
}

/// LDtk escapes backslashes and line breaks before JSON escapes them again.
fn unescape(text: &str) -> String {
    Vec::from_iter(text.split(r"\\").map(|part| part.replace(r"\n", "\n"))).join(r"\")
}
