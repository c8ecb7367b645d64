//! A map and its layers, from Tiled's form to ours.

use std::path::Path;

use mangle_core::prelude::*;
use rustc_hash::FxHashMap;
use tiled::{ChunkData, LayerTileData, LayerType, RenderOrder, TileLayer};

use super::{objects, tilesets, values};
use crate::base::color::{Blend, Color};
use crate::d2::tilemap::layer::LayerId;
use crate::d2::tilemap::{LayerImage, Map, MapLayer, MapObject, Tile, TileGrid, TileOrder};

pub(super) fn map(from: &tiled::Map) -> Map {
    let map = Map {
        size: (!from.infinite()).then_some(uvec2(from.width, from.height)),
        tilesets: from.tilesets().iter().map(|it| tilesets::tileset(it)).collect(),
        order: match from.render_order {
            RenderOrder::RightDown => TileOrder::RightDown,
            RenderOrder::RightUp => TileOrder::RightUp,
            RenderOrder::LeftDown => TileOrder::LeftDown,
            RenderOrder::LeftUp => TileOrder::LeftUp,
        },
        background: from.background_color.map(values::color),
        parallax_origin: values::point(from.parallax_origin_x, from.parallax_origin_y),
        class: from.user_type.clone(),
        properties: values::properties(&from.properties),
        ..Map::new(uvec2(from.tile_width, from.tile_height).as_vec2())
    };
    let places = from.tilesets().iter().map(|it| it.source.as_path()).zip(0..).collect();
    let mut builder = Builder { map, places };
    from.layers().for_each(|layer| builder.layer(layer, &MapLayer::new("")));
    builder.map
}

struct Builder<'a> {
    map: Map,
    /// The place of each tileset in the map. A template may bring one more.
    places: FxHashMap<&'a Path, u16>,
}

impl<'a> Builder<'a> {
    /// Adds a layer, or all those of a group, with what the group around it passes on.
    fn layer(&mut self, from: tiled::Layer<'a>, group: &MapLayer) {
        let tint = from.tint_color.map_or(Color::WHITE, values::color);
        let mut layer = MapLayer {
            class: from.user_type.clone(),
            groups: group.groups.clone(),
            depth: self.map.layers.len() as f32,
            offset: group.offset + values::point(from.offset_x, from.offset_y),
            parallax: group.parallax * vec2(from.parallax_x, from.parallax_y),
            color: group.color * tint.with_alpha(tint.a * from.opacity),
            blend: if from.blend_mode == "add" { Blend::Additive } else { Blend::Alpha },
            visible: group.visible && from.visible,
            properties: values::properties(&from.properties),
            id: LayerId(from.id()),
            ..MapLayer::new(&from.name)
        };
        match from.layer_type() {
            LayerType::Group(members) => {
                layer.groups.push(from.name.clone());
                return members.layers().for_each(|member| self.layer(member, &layer));
            }
            LayerType::Tiles(tiles) => layer.tiles = grid(&tiles),
            LayerType::Image(it) => {
                layer.image = it.image.as_ref().map(|image| LayerImage {
                    image: values::image(image),
                    size: ivec2(image.width, image.height).as_vec2(),
                    repeat_x: it.repeat_x,
                    repeat_y: it.repeat_y,
                });
            }
            LayerType::Objects(all) => {
                layer.objects = all.objects().map(|it| self.object(it, layer.offset)).collect();
                if all.draw_order == tiled::DrawOrder::TopDown {
                    layer.objects.sort_by(|a, b| b.position.y.total_cmp(&a.position.y));
                }
            }
        }
        self.map.layers.push(layer);
    }

    fn object(&mut self, from: tiled::Object<'a>, offset: Vec2) -> MapObject {
        let mut object = objects::without_tile(&from);
        object.position += offset;
        if let Some(tile) = from.get_tile() {
            let set = tile.get_tileset();
            let add = || self.map.add_tileset(tilesets::tileset(set));
            let place = *self.places.entry(&set.source).or_insert_with(add);
            let flip = values::flip(tile.flip_h, tile.flip_v, tile.flip_d);
            let tile = Tile::new(place, tile.id()).with_flip(flip);
            let ours = &self.map.tilesets[usize::from(place)];
            objects::dress(&mut object, tile, ours, set.object_alignment);
        }
        object
    }
}

fn grid(from: &TileLayer<'_>) -> TileGrid {
    let mut grid = TileGrid::default();
    let mut put = |cell: IVec2, tile: Option<&LayerTileData>| {
        if let Some(tile) = tile {
            let flip = values::flip(tile.flip_h, tile.flip_v, tile.flip_d);
            grid.set(cell, Tile::new(tile.tileset_index() as u16, tile.id()).with_flip(flip));
        }
    };
    let cells = |size: UVec2| (0..size.y).flat_map(move |y| (0..size.x).map(move |x| uvec2(x, y)));
    let cells = |size| cells(size).map(|cell| cell.as_ivec2());
    match from {
        TileLayer::Finite(all) => {
            let size = uvec2(all.width(), all.height());
            cells(size).for_each(|cell| put(cell, all.get_tile_data(cell.x, cell.y)));
        }
        TileLayer::Infinite(all) => {
            let size = uvec2(ChunkData::WIDTH, ChunkData::HEIGHT);
            for (place, chunk) in all.chunk_data() {
                let corner = IVec2::from(place) * size.as_ivec2();
                cells(size).for_each(|it| put(corner + it, chunk.get_tile_data(it.x, it.y)));
            }
        }
    }
    grid
}
