//! Objects, from Tiled's form to ours.

use mangle_core::prelude::*;
use tiled::{ObjectAlignment, ObjectShape as Shape};

use super::values;
use crate::base::geometry::Anchor;
use crate::d2::tilemap::{MapObject, ObjectShape, Tile, Tileset};

pub(super) fn without_tile(from: &tiled::ObjectData) -> MapObject {
    let path = |points: &[(f32, f32)]| points.iter().map(|&(x, y)| values::point(x, y)).collect();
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
        properties: values::properties(&from.properties),
        ..MapObject::new(shape, values::point(from.x, from.y))
    }
}

/// Gives an object its tile, and the tile's size if it has none of its own.
pub(super) fn dress(object: &mut MapObject, tile: Tile, set: &Tileset, align: ObjectAlignment) {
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
