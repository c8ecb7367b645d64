//! Reads entities as objects.

use mangle_core::prelude::*;

use super::{Object, Place, Reader, Result, excerpt};
use crate::base::Anchor;
use crate::d2::tilemap::cell_shape::flip_y;
use crate::d2::tilemap::level::stable_id;
use crate::d2::tilemap::{MapObject, ObjectShape, Property, Tile, TileFit};

impl Reader<'_> {
    pub(super) fn entities(
        &mut self,
        layer: &Object,
        grid: f32,
        offset: Vec2,
    ) -> Result<Vec<MapObject>> {
        let entities = layer.objects("entityInstances");
        entities.filter_map(|from| self.entity(&from, grid, offset).transpose()).collect()
    }

    fn entity(&mut self, from: &Object, grid: f32, offset: Vec2) -> Result<Option<MapObject>> {
        let uid = from.get::<i64>("defUid").or_else(|| from.get("defId"));
        let Some(kind) = uid.and_then(|uid| self.definitions.entities.get(&uid)).cloned() else {
            let name = excerpt(&from.text("__identifier"));
            from.warn(format_args!("entity `{name}` has no definition; it is left out"));
            return Ok(None);
        };
        self.budget.elements.spend(1).and(self.budget.bytes.spend(kind.name.len())).at(from)?;
        // `x` and `y` are the form before version 0.4.
        let position = from.get::<[i32; 2]>("px").map(|it| IVec2::from(it).as_vec2());
        let position = flip_y(position.unwrap_or_else(|| from.pair(["x", "y"]))) + offset;
        let side = |key, default: f32| from.number(key).unwrap_or(default).max(0.0);
        let size = vec2(side("width", kind.size.x), side("height", kind.size.y));
        let tile = self.tile_member(from, "__tile").or_else(|| {
            let (tileset, id) = kind.old_tile?;
            Some(Tile::new(self.sheet(from, tileset)?.index, id))
        });
        if let Some(tile) = tile {
            self.budget.cells.spend(self.copies(tile, kind.fit, size)).at(from)?;
        }
        let mut properties = self.fields(from, grid, offset)?;
        let tags: Vec<String> = from.get("__tags").unwrap_or_default();
        if !tags.is_empty() {
            properties
                .set("__tags", Property::List(tags.into_iter().map(Property::Text).collect()));
        }
        let iid = from.get::<String>("iid");
        let id = self.entity_id(iid.as_deref());
        properties.0.extend(iid.map(|iid| ("__iid".into(), Property::Text(iid))));
        let shape = if kind.is_ellipse { ObjectShape::Ellipse } else { ObjectShape::Rectangle };
        Ok(Some(MapObject {
            id,
            class: kind.name.clone(),
            size,
            anchor: Anchor(flip_y(kind.pivot - 0.5)),
            tile,
            fit: kind.fit,
            opacity: kind.opacity,
            properties,
            origin: from.origin(),
            ..MapObject::new(shape, position)
        }))
    }

    /// About how many quads an entity's tile takes.
    fn copies(&self, tile: Tile, fit: TileFit, size: Vec2) -> usize {
        let tileset = &self.tilesets[usize::from(tile.tileset)];
        let own = tileset.tiles.get(&tile.id).and_then(|info| info.image.as_ref());
        let pixels = own.map_or(tileset.tile_size.as_vec2(), |(_, region)| region.size());
        let repeated = match fit {
            TileFit::Repeat => pixels,
            TileFit::NineSlice(borders) => {
                let [top, right, bottom, left] = borders.map(f32::from);
                (pixels - vec2(left + right, top + bottom)).max(Vec2::ONE)
            }
            _ => return 1,
        };
        ((size / repeated).ceil().element_product() as usize).min(1 << 16)
    }

    /// An id that follows from the `iid`, so that edits find the entity in the next version of the
    /// file. Entities had no `iid` before version 1.0, and are then numbered.
    pub(super) fn entity_id(&mut self, iid: Option<&str>) -> u32 {
        if let Some(&id) = iid.and_then(|iid| self.ids.get(iid)) {
            return id;
        }
        let count = self.used_ids.len() as u32;
        let mut id = iid.map_or(count + 1, stable_id);
        while id == 0 || !self.used_ids.insert(id) {
            id = id.wrapping_add(count.wrapping_mul(0x9e37_79b9) | 1);
        }
        self.ids.extend(iid.map(|iid| (iid.to_owned(), id)));
        id
    }
}
