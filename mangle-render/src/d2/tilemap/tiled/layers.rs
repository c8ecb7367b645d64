//! Reads a map and its layers.

use std::rc::Rc;

use mangle_core::prelude::*;

use super::attributes::choose;
use super::cells;
use super::element::Element;
use super::error::Result;
use super::objects::{Object, project};
use super::reader::Reader;
use super::tilesets::{Gids, Sheet};
use crate::base::{Anchor, Blend, Color, Image};
use crate::d2::tilemap::cell_shape::flip_y;
use crate::d2::tilemap::layer::LayerId;
use crate::d2::tilemap::reading::limits::MAX_CELL;
use crate::d2::tilemap::{
    CellShape, Flip, LayerImage, Map, MapLayer, MapObject, Stagger, Tile, TileGrid, TileOrder,
};

const ORDERS: [(&str, TileOrder); 4] = [
    ("right-down", TileOrder::RightDown),
    ("right-up", TileOrder::RightUp),
    ("left-down", TileOrder::LeftDown),
    ("left-up", TileOrder::LeftUp),
];

impl Reader<'_> {
    pub(super) fn map(&mut self, from: &Element) -> Result<Map> {
        let side = |key| from.required(key, 1..=Image::MAX_SIDE.into()).map(|it| it as f32);
        let count = |key| from.integer(key, 0..=MAX_CELL).map(|it| it.unwrap_or(0) as u32);
        let size = uvec2(count("width")?, count("height")?);
        let mut map = Map::new(vec2(side("tilewidth")?, side("tileheight")?));
        self.cell_shape(from, &mut map)?;
        // Tiled's origin is at an isometric map's left edge, which moves when the map is resized.
        let origin = match map.cell_shape {
            CellShape::Isometric => vec2((size.y as f32 * map.cell_size.x / 2.0).floor(), 0.0),
            _ => Vec2::ZERO,
        };
        let gids = self.gids(from)?;
        // Tiled adds this origin to the view's centre, although its manual says that it subtracts.
        let parallax_origin = self.pair(from, ["parallaxoriginx", "parallaxoriginy"]);
        let map = Map {
            size: (self.flag(from, "infinite") != Some(true)).then_some(size),
            tilesets: gids.sheets.iter().map(|sheet| sheet.tileset.clone()).collect(),
            order: self.choice(from, "renderorder", &ORDERS).unwrap_or_default(),
            background: self.color(from, "backgroundcolor"),
            parallax_origin: flip_y(Vec2::ZERO - parallax_origin - origin),
            class: from.string("class"),
            properties: self.properties(from)?,
            ..map
        };
        let mut builder = Builder { reader: self, map, origin, sheets: gids.sheets.clone(), gids };
        builder.layers(from, &MapLayer::new(""))?;
        Ok(builder.map)
    }

    fn cell_shape(&mut self, from: &Element, map: &mut Map) -> Result {
        let names = ["orthogonal", "isometric", "oblique", "staggered", "hexagonal"];
        let name = choose(from, "orientation", &names.map(|name| (name, name)))?;
        let is_x = self.choice(from, "staggeraxis", &[("x", true), ("y", false)]);
        let is_even = self.choice(from, "staggerindex", &[("even", true), ("odd", false)]);
        let stagger = match (is_x == Some(true), is_even == Some(true)) {
            (false, false) => Stagger::OddRows,
            (false, true) => Stagger::EvenRows,
            (true, false) => Stagger::OddColumns,
            (true, true) => Stagger::EvenColumns,
        };
        map.cell_shape = match name {
            Some("isometric") => CellShape::Isometric,
            Some("oblique") => CellShape::Oblique(flip_y(self.pair(from, ["skewx", "skewy"]))),
            Some(name @ ("staggered" | "hexagonal")) => {
                let side = if name == "hexagonal" { self.pixels(from, "hexsidelength") } else { 0 };
                let sides = side as f32 * if is_x == Some(true) { Vec2::X } else { Vec2::Y };
                // Tiled keeps every corner on a whole pixel.
                map.cell_size = ((map.cell_size - sides) / 2.0).trunc() * 2.0 + sides;
                CellShape::Staggered(stagger, side as f32)
            }
            _ => CellShape::Rectangle,
        };
        Ok(())
    }
}

struct Builder<'a, 'loader> {
    reader: &'a mut Reader<'loader>,
    map: Map,
    /// The map's origin in Tiled's picture.
    origin: Vec2,
    gids: Gids,
    /// The source of each of the map's tilesets. An object's template can add one.
    sheets: Vec<Rc<Sheet>>,
}

impl Builder<'_, '_> {
    /// Adds the layers of a map or a group. `group` holds the settings that they inherit.
    fn layers(&mut self, parent: &Element, group: &MapLayer) -> Result {
        for from in &parent.children {
            if matches!(&*from.name, "layer" | "objectgroup" | "imagelayer" | "group") {
                self.layer(from, group).map_err(|error| error.at(from.offset))?;
            }
        }
        Ok(())
    }

    fn layer(&mut self, from: &Element, group: &MapLayer) -> Result {
        let mut layer = self.settings(from, group)?;
        match &*from.name {
            "group" => {
                layer.groups.push(layer.name.clone());
                return self.layers(from, &layer);
            }
            "layer" => layer.tiles = self.tiles(from)?,
            "imagelayer" => self.image(from, &mut layer)?,
            _ => layer.objects = self.objects(from, layer.offset)?,
        }
        self.map.layers.push(layer);
        Ok(())
    }

    fn settings(&mut self, from: &Element, group: &MapLayer) -> Result<MapLayer> {
        let reader = &mut *self.reader;
        reader.budget.layers.spend(1)?;
        // Each layer stores a copy of its groups' names.
        reader.budget.bytes.spend(group.groups.iter().map(String::len).sum())?;
        let tint = reader.color(from, "tintcolor").unwrap_or(Color::WHITE);
        let [opacity, x, y] = ["opacity", "parallaxx", "parallaxy"]
            .map(|key| reader.number(from, key).unwrap_or(1.0));
        let modes =
            [("normal", Blend::Alpha), ("add", Blend::Additive), ("multiply", Blend::Multiply)];
        Ok(MapLayer {
            class: from.string("class"),
            groups: group.groups.clone(),
            depth: self.map.layers.len() as f32,
            offset: group.offset + flip_y(reader.pair(from, ["offsetx", "offsety"])),
            parallax: group.parallax * vec2(x, y),
            color: group.color * tint.with_alpha(tint.a * opacity),
            blend: reader.choice(from, "mode", &modes).unwrap_or(Blend::Alpha),
            visible: group.visible && reader.flag(from, "visible") != Some(false),
            properties: reader.properties(from)?,
            id: LayerId(reader.id(from, "id").unwrap_or(0)),
            ..MapLayer::new(from.string("name"))
        })
    }

    fn tiles(&mut self, from: &Element) -> Result<TileGrid> {
        let (mut grid, mut stale) = (TileGrid::default(), None);
        cells::read(from, &mut self.reader.budget.cells, |cell, gid| {
            if let Some((index, id)) = self.gids.find(gid)? {
                if stale.is_none() && !self.sheets[index].has(id) {
                    stale = Some((index, id));
                }
                grid.set(cell, oriented(Tile::new(index as u16, id), gid, self.map.cell_shape));
            }
            Ok(())
        })?;
        if let Some((index, id)) = stale {
            self.reader.check_tile(from, &self.sheets[index], id);
        }
        Ok(grid)
    }

    fn image(&mut self, from: &Element, layer: &mut MapLayer) -> Result {
        // Before Tiled 0.15, the offset was `x` and `y`.
        if from.get("offsetx").is_none() {
            layer.offset += flip_y(self.reader.pair(from, ["x", "y"]));
        }
        layer.offset -= self.origin;
        let [repeat_x, repeat_y] =
            ["repeatx", "repeaty"].map(|key| self.reader.flag(from, key) == Some(true));
        layer.image = self.reader.image(from)?.map(|it| LayerImage {
            size: it.size.or(it.stored_size).map_or(self.map.cell_size, |size| size.as_vec2()),
            image: it.asset,
            color_key: it.color_key,
            repeat_x,
            repeat_y,
        });
        Ok(())
    }

    fn objects(&mut self, from: &Element, offset: Vec2) -> Result<Vec<MapObject>> {
        let mut objects = Vec::new();
        for object in from.all("object") {
            let object = self.reader.object(object, Some(&self.gids))?;
            objects.push(self.with_tile(object));
        }
        if self.reader.choice(from, "draworder", &[("topdown", false), ("index", true)])
            != Some(true)
        {
            objects.sort_by(|a, b| b.position.y.total_cmp(&a.position.y));
        }
        // Tiled measures both axes of an isometric map in cell heights.
        let unit = match self.map.cell_shape {
            CellShape::Isometric => Vec2::splat(self.map.cell_size.y),
            _ => self.map.cell_size,
        };
        let ground = self.map.cell_shape.slanted_axes(self.map.cell_size);
        let ground = ground.map(|axes| axes * Mat2::from_diagonal(flip_y(unit).recip()));
        for object in &mut objects {
            ground.into_iter().for_each(|ground| project(object, ground));
            object.position += offset;
        }
        Ok(objects)
    }

    fn with_tile(&mut self, Object { mut object, tile }: Object) -> MapObject {
        let Some((sheet, id, gid)) = tile else { return object };
        let index = self.sheets.iter().position(|known| Rc::ptr_eq(known, &sheet));
        let index = index.map(|index| index as u16).unwrap_or_else(|| {
            self.sheets.push(sheet.clone());
            self.map.add_tileset(sheet.tileset.clone())
        });
        let own = sheet.tileset.tiles.get(&id).and_then(|info| info.image.as_ref());
        let size = own.map_or(sheet.tileset.tile_size.as_vec2(), |(_, part)| part.size());
        object.size = Vec2::select(object.size.cmpeq(Vec2::ZERO), size, object.size);
        object.tile = Some(oriented(Tile::new(index, id), gid, self.map.cell_shape));
        object.anchor = sheet.anchor.unwrap_or(match self.map.cell_shape {
            CellShape::Isometric => Anchor::BOTTOM,
            _ => Anchor::BOTTOM_LEFT,
        });
        object
    }
}

/// Applies the four flags of a gid. Among hexagons the last two turn the tile.
fn oriented(tile: Tile, gid: u32, shape: CellShape) -> Tile {
    let [horizontal, vertical, third, fourth] = [31, 30, 29, 28].map(|bit| (gid >> bit & 1) as u8);
    let (diagonal, sixths) = match shape {
        CellShape::Staggered(_, side) if side > 0.0 => (0, third + 2 * fourth),
        _ => (third, 0),
    };
    let flip = Flip::ALL[usize::from(horizontal | vertical << 1 | diagonal << 2)];
    tile.with_flip(flip).with_sixths(sixths)
}
