//! Reads objects and their templates.

use std::f32::consts::TAU;
use std::rc::Rc;

use mangle_core::prelude::*;

use super::attributes::parse_number;
use super::element::Element;
use super::error::Result;
use super::reader::Reader;
use super::tilesets::{Gids, Sheet};
use crate::d2::tilemap::cell_shape::flip_y;
use crate::d2::tilemap::origin::Origin;
use crate::d2::tilemap::{MapObject, ObjectShape};

/// An object as its file has it, before it is placed in a map.
#[derive(Clone)]
pub(super) struct Object {
    pub(super) object: MapObject,
    /// The sheet, the tile's id, and the gid with its flags.
    pub(super) tile: Option<(Rc<Sheet>, u32, u32)>,
}

impl Default for Object {
    fn default() -> Self {
        Self { object: MapObject::new(ObjectShape::Rectangle, Vec2::ZERO), tile: None }
    }
}

impl Reader<'_> {
    /// Without `gids`, the object is a collision shape and has no tile.
    pub(super) fn object(&mut self, from: &Element, gids: Option<&Gids>) -> Result<Object> {
        let mut template = None;
        if from.get("template").is_some() {
            template = self.include(
                (from, "template"),
                "template",
                |it| &mut it.templates,
                Self::template,
            )?;
        }
        let Object { mut object, mut tile } = template.as_deref().cloned().unwrap_or_default();
        if let Some((gids, gid)) = gids.zip(self.id(from, "gid"))
            && let Some((index, id)) = gids.find(gid).map_err(|error| error.at(from.offset))?
        {
            self.check_tile(from, &gids.sheets[index], id);
            tile = Some((gids.sheets[index].clone(), id, gid));
        }
        let [width, height] = ["width", "height"].map(|key| self.number(from, key));
        object.size = vec2(width.unwrap_or(object.size.x), height.unwrap_or(object.size.y));
        object.shape = self.shape(from).unwrap_or(object.shape);
        if let ObjectShape::Point | ObjectShape::Polygon(_) | ObjectShape::Polyline(_) =
            object.shape
        {
            object.size = Vec2::ZERO;
        }
        object.properties.0.extend(self.properties(from)?.0);
        let rotation = self.number(from, "rotation").map(|degrees| 0.0 - degrees.to_radians());
        let template = object.origin.place.take().map(|(file, _)| file);
        let object = MapObject {
            origin: Origin { template, ..self.origin(from) },
            id: self.id(from, "id").unwrap_or(0),
            name: from.get("name").map_or(object.name, str::to_owned),
            class: from.class().unwrap_or(object.class),
            position: flip_y(self.pair(from, ["x", "y"])),
            rotation: rotation.unwrap_or(object.rotation),
            visible: self.flag(from, "visible").unwrap_or(object.visible),
            opacity: self.number(from, "opacity").unwrap_or(object.opacity),
            ..object
        };
        Ok(Object { object, tile })
    }

    fn template(&mut self, from: &Element) -> Result<Object> {
        let gids = self.gids(from)?;
        from.child("object")
            .map_or(Ok(Object::default()), |object| self.object(object, Some(&gids)))
    }

    fn shape(&mut self, object: &Element) -> Option<ObjectShape> {
        object.children.iter().find_map(|child| match &*child.name {
            "point" => Some(ObjectShape::Point),
            "ellipse" => Some(ObjectShape::Ellipse),
            "capsule" => Some(ObjectShape::Capsule),
            "text" => Some(ObjectShape::Text(child.text.clone())),
            "polygon" => Some(ObjectShape::Polygon(self.points(child))),
            "polyline" => Some(ObjectShape::Polyline(self.points(child))),
            _ => None,
        })
    }

    fn points(&mut self, path: &Element) -> Vec<Vec2> {
        let point = |text: &str| {
            let (x, y) = text.split_once(',')?;
            Some(flip_y(vec2(parse_number(x)?, parse_number(y)?)))
        };
        let all = |text: &str| text.split_whitespace().map(point).collect();
        self.parsed(path, "points", "pairs of numbers, such as `0,0 8,4`", all).unwrap_or_default()
    }
}

/// Lays an object on the slanted ground of an isometric or oblique map. Tiles and text stay upright.
pub(super) fn project(object: &mut MapObject, ground: Mat2) {
    /// The corners of the polygon that stands for a rounded shape.
    const CORNERS: u8 = 32;
    object.position = ground * object.position;
    let half = object.size / 2.0;
    let around = |radii: Vec2| {
        let each = (0..CORNERS)
            .map(|it| Vec2::from_angle((f32::from(it) + 0.5) / f32::from(CORNERS) * TAU));
        each.map(|way| flip_y(half) + way * radii + way.signum() * (half - radii)).collect()
    };
    let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|it| flip_y(it * object.size));
    let mut shape = match &object.shape {
        _ if object.tile.is_some() => return,
        ObjectShape::Rectangle if object.size != Vec2::ZERO => ObjectShape::Polygon(corners.into()),
        ObjectShape::Ellipse => ObjectShape::Polygon(around(half)),
        ObjectShape::Capsule => ObjectShape::Polygon(around(Vec2::splat(half.min_element()))),
        shape => shape.clone(),
    };
    if let ObjectShape::Polygon(path) | ObjectShape::Polyline(path) = &mut shape {
        path.iter_mut().for_each(|point| *point = ground * *point);
        (object.shape, object.size) = (shape, Vec2::ZERO);
    }
}
