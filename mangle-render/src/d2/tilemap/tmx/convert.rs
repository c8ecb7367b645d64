//! Converts the `tiled` crate's types into a [`Map`].

use std::path::Path;

use mangle_assets::Asset;
use mangle_core::prelude::*;
use rustc_hash::FxHashMap;
use tiled::{ChunkData, LayerTileData, LayerType, RenderOrder, TileLayer};
use tiled::{ObjectAlignment, ObjectShape as Shape, PropertyValue};

use crate::base::{Anchor, Blend, Color, Image, Region};
use crate::d2::tilemap::layer::LayerId;
use crate::d2::tilemap::{
    Flip, LayerImage, Map, MapLayer, MapObject, ObjectShape, Properties, Property, Tile, TileFrame,
    TileGrid, TileInfo, TileOrder, Tileset,
};

pub(super) fn map(from: &tiled::Map) -> Map {
    let map = Map {
        size: (!from.infinite()).then_some(uvec2(from.width, from.height)),
        tilesets: from.tilesets().iter().map(|it| tileset(it)).collect(),
        order: match from.render_order {
            RenderOrder::RightDown => TileOrder::RightDown,
            RenderOrder::RightUp => TileOrder::RightUp,
            RenderOrder::LeftDown => TileOrder::LeftDown,
            RenderOrder::LeftUp => TileOrder::LeftUp,
        },
        background: from.background_color.map(color),
        parallax_origin: point(from.parallax_origin_x, from.parallax_origin_y),
        class: from.user_type.clone(),
        properties: properties(&from.properties),
        ..Map::new(uvec2(from.tile_width, from.tile_height).as_vec2())
    };
    let tileset_indices = from.tilesets().iter().map(|it| it.source.as_path()).zip(0..).collect();
    let mut builder = Builder { map, tileset_indices };
    from.layers().for_each(|layer| builder.layer(layer, &MapLayer::new("")));
    builder.map
}

struct Builder<'a> {
    map: Map,
    /// Each tileset's index in `map`, by source path. An object's template can add a tileset.
    tileset_indices: FxHashMap<&'a Path, u16>,
}

impl<'a> Builder<'a> {
    /// Adds a layer, or flattens a group into its layers. `group` holds the inherited settings.
    fn layer(&mut self, from: tiled::Layer<'a>, group: &MapLayer) {
        let tint = from.tint_color.map_or(Color::WHITE, color);
        let mut layer = MapLayer {
            class: from.user_type.clone(),
            groups: group.groups.clone(),
            depth: self.map.layers.len() as f32,
            offset: group.offset + point(from.offset_x, from.offset_y),
            parallax: group.parallax * vec2(from.parallax_x, from.parallax_y),
            color: group.color * tint.with_alpha(tint.a * from.opacity),
            blend: if from.blend_mode == "add" { Blend::Additive } else { Blend::Alpha },
            visible: group.visible && from.visible,
            properties: properties(&from.properties),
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
                    image: image_asset(image),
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
        let mut object = without_tile(&from);
        object.position += offset;
        if let Some(tile) = from.get_tile() {
            let set = tile.get_tileset();
            let add = || self.map.add_tileset(tileset(set));
            let index = *self.tileset_indices.entry(&set.source).or_insert_with(add);
            let flip = flip(tile.flip_h, tile.flip_v, tile.flip_d);
            let tile = Tile::new(index, tile.id()).with_flip(flip);
            let ours = &self.map.tilesets[usize::from(index)];
            set_tile(&mut object, tile, ours, set.object_alignment);
        }
        object
    }
}

fn grid(from: &TileLayer<'_>) -> TileGrid {
    let mut grid = TileGrid::default();
    let mut put = |cell: IVec2, tile: Option<&LayerTileData>| {
        if let Some(tile) = tile {
            let flip = flip(tile.flip_h, tile.flip_v, tile.flip_d);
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
            for (index, chunk) in all.chunk_data() {
                let corner = IVec2::from(index) * size.as_ivec2();
                cells(size).for_each(|it| put(corner + it, chunk.get_tile_data(it.x, it.y)));
            }
        }
    }
    grid
}

fn tileset(from: &tiled::Tileset) -> Tileset {
    let tiles = from.tiles().map(|(id, tile)| (id, info(&tile)));
    Tileset {
        name: from.name.clone(),
        image: from.image.as_ref().map(image_asset),
        tile_size: uvec2(from.tile_width, from.tile_height),
        margin: from.margin,
        spacing: from.spacing,
        columns: Some(from.columns).filter(|&columns| columns > 0),
        offset: point(from.offset_x as f32, from.offset_y as f32),
        fits_cell: from.tile_render_size == tiled::TileRenderSize::Grid,
        tiles: tiles.filter(|(_, info)| *info != TileInfo::default()).collect(),
        properties: properties(&from.properties),
    }
}

fn info(tile: &tiled::TileData) -> TileInfo {
    // Validation has checked that these values fit in a `u16`.
    let region = |it: tiled::ImageRect| {
        Region::new(it.x as u16, it.y as u16, it.width as u16, it.height as u16)
    };
    let frame = |it: &tiled::Frame| TileFrame::new(it.tile_id, it.duration as f32 / 1000.0);
    let shapes = tile.collision.iter().flat_map(|layer| layer.object_data());
    TileInfo {
        class: tile.user_type.clone(),
        image: tile.image.as_ref().map(image_asset).zip(tile.image_rect.map(region)),
        frames: tile.animation.iter().flatten().map(frame).collect(),
        shapes: shapes.map(without_tile).collect(),
        properties: properties(&tile.properties),
    }
}

/// Converts everything but the object's tile, which needs the map's tilesets.
fn without_tile(from: &tiled::ObjectData) -> MapObject {
    let path = |points: &[(f32, f32)]| points.iter().map(|&(x, y)| point(x, y)).collect();
    let (shape, size) = match &from.shape {
        Shape::Point(..) => (ObjectShape::Point, Vec2::ZERO),
        Shape::Polygon { points } => (ObjectShape::Polygon(path(points)), Vec2::ZERO),
        Shape::Polyline { points } => (ObjectShape::Polyline(path(points)), Vec2::ZERO),
        &Shape::Rect { width, height } => (ObjectShape::Rectangle, vec2(width, height)),
        &Shape::Ellipse { width, height } => (ObjectShape::Ellipse, vec2(width, height)),
        &Shape::Capsule { width, height } => (ObjectShape::Capsule, vec2(width, height)),
        Shape::Text { text, width, height, .. } => {
            (ObjectShape::Text(text.clone()), vec2(*width, *height))
        }
    };
    MapObject {
        id: from.id(),
        name: from.name.clone(),
        class: from.user_type.clone(),
        size,
        rotation: 0.0 - from.rotation.to_radians(),
        visible: from.visible,
        opacity: from.opacity,
        properties: properties(&from.properties),
        ..MapObject::new(shape, point(from.x, from.y))
    }
}

/// Sets an object's tile and anchor. An object with no size takes the tile's.
fn set_tile(object: &mut MapObject, tile: Tile, set: &Tileset, align: ObjectAlignment) {
    if object.size == Vec2::ZERO {
        let own = set.tiles.get(&tile.id).and_then(|info| info.image.as_ref());
        object.size = own.map_or(set.tile_size.as_vec2(), |(_, part)| part.size());
    }
    object.tile = Some(tile);
    object.anchor = match align {
        ObjectAlignment::TopLeft => Anchor::TOP_LEFT,
        ObjectAlignment::Top => Anchor::TOP,
        ObjectAlignment::TopRight => Anchor::TOP_RIGHT,
        ObjectAlignment::Left => Anchor::LEFT,
        ObjectAlignment::Center => Anchor::CENTER,
        ObjectAlignment::Right => Anchor::RIGHT,
        ObjectAlignment::BottomLeft | ObjectAlignment::Unspecified => Anchor::BOTTOM_LEFT,
        ObjectAlignment::Bottom => Anchor::BOTTOM,
        ObjectAlignment::BottomRight => Anchor::BOTTOM_RIGHT,
    };
}

fn color(tiled::Color { alpha, red, green, blue }: tiled::Color) -> Color {
    Color::hex(u32::from_be_bytes([0, red, green, blue])).with_alpha(f32::from(alpha) / 255.0)
}

/// Tiled's y axis points down. Subtracting from 0.0, unlike negating, never gives -0.0.
fn point(x: f32, y: f32) -> Vec2 {
    vec2(x, 0.0 - y)
}

fn flip(horizontal: bool, vertical: bool, diagonal: bool) -> Flip {
    Flip::ALL[usize::from(horizontal) | usize::from(vertical) << 1 | usize::from(diagonal) << 2]
}

fn image_asset(image: &tiled::Image) -> Asset<Image> {
    image.source.to_string_lossy().into_owned().into()
}

fn properties(all: &tiled::Properties) -> Properties {
    Properties(all.iter().map(|(name, value)| (name.clone(), property(value))).collect())
}

fn property(value: &PropertyValue) -> Property {
    match value {
        PropertyValue::BoolValue(flag) => Property::Bool(*flag),
        PropertyValue::FloatValue(number) => Property::Float(*number),
        PropertyValue::IntValue(number) => Property::Int(*number),
        PropertyValue::ColorValue(value) => Property::Color(color(*value)),
        PropertyValue::StringValue(text) => Property::Text(text.clone()),
        PropertyValue::FileValue(path) => Property::File(path.clone()),
        PropertyValue::ObjectValue(id) => Property::Object(*id),
        PropertyValue::ListValue(items) => Property::List(items.iter().map(property).collect()),
        PropertyValue::ClassValue { property_type, properties: members } => {
            Property::Class(property_type.clone(), properties(members))
        }
    }
}
