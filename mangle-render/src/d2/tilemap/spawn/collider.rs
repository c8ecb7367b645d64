//! An object's shape, or its tile's shapes, as values of the physics crate's `Collider2d`.

use std::f32::consts::FRAC_PI_2;

use mangle_core::Value;
use mangle_core::prelude::*;

use super::fields::{local_center, mirrors, pair, placement, record};
use super::rows::Placed;
use crate::base::Anchor;
use crate::d2::tilemap::solids::shapes::outline;
use crate::d2::tilemap::{MapObject, ObjectShape};

/// A shape, and the map from its own space to the row's.
struct Piece<'a> {
    shape: &'a MapObject,
    to_row: Affine2,
}

fn pieces<'a>(placed: Placed<'a>) -> Vec<Piece<'a>> {
    let object = placed.object;
    let has_extent = |shape: &&MapObject| match &shape.shape {
        ObjectShape::Polygon(path) => path.len() > 2,
        ObjectShape::Polyline(path) => path.len() > 1,
        _ => shape.size.min_element() > 0.0,
    };
    let of_tile = object.tile.and_then(|tile| {
        let (area, pixels) = placed.tile_area(tile)?;
        let mirror =
            Vec2::from(mirrors(tile).map(|is_mirrored| if is_mirrored { -1.0 } else { 1.0 }));
        let to_row = Affine2::from_translation(area.point(Anchor::CENTER))
            * Affine2::from_scale(mirror * area.size() / pixels)
            * Affine2::from_translation(pixels * vec2(-0.5, 0.5));
        let shapes = placed.site.map.info(tile)?.shapes.iter().filter(has_extent);
        let piece = |shape| Piece { shape, to_row: to_row * placement(shape).to_affine() };
        Some(Vec::from_iter(shapes.map(piece))).filter(|pieces| !pieces.is_empty())
    });
    let own = |shape| Piece { shape, to_row: Affine2::from_translation(-local_center(object)) };
    of_tile.unwrap_or_else(|| Some(object).filter(has_extent).map(own).into_iter().collect())
}

pub(super) fn colliders(placed: Placed) -> Vec<Value> {
    pieces(placed).iter().map(Piece::collider).collect()
}

/// One collider for all the shapes. Several shapes become a mesh, which can't hold a polyline.
pub(super) fn merged_collider(placed: Placed) -> Option<Value> {
    let mut pieces = pieces(placed);
    let is_line = |piece: &Piece| matches!(piece.shape.shape, ObjectShape::Polyline(_));
    if !pieces.iter().all(is_line) {
        pieces.retain(|piece| !is_line(piece));
    }
    match &pieces[..] {
        [first, _, ..] if !is_line(first) => Some(record([("shape", mesh(&pieces))])),
        all => all.first().map(Piece::collider),
    }
}

impl Piece<'_> {
    fn points(&self) -> Vec<Vec2> {
        let points = outline(self.shape).into_iter().map(|it| self.to_row.transform_point2(it));
        let mut points = Vec::from_iter(points);
        points.dedup();
        points
    }

    fn collider(&self) -> Value {
        let (axes, object) = (self.to_row.matrix2, self.shape);
        let is_upright = axes.x_axis.y == 0.0 && axes.y_axis.x == 0.0;
        let size = (axes * object.size).abs();
        let (radius, mut rotation) = (("radius", (size.min_element() / 2.0).into()), 0.0);
        let shape = match &object.shape {
            ObjectShape::Rectangle | ObjectShape::Text(_) if is_upright => {
                variant("Cuboid", [("size", pair(size))])
            }
            ObjectShape::Ellipse if is_upright && size.x == size.y => variant("Ball", [radius]),
            ObjectShape::Capsule if is_upright => {
                rotation = if size.x > size.y { FRAC_PI_2 } else { 0.0 };
                variant("Capsule", [radius, ("height", size.max_element().into())])
            }
            _ => return record([("shape", self.path())]),
        };
        let offset = self.to_row.transform_point2(local_center(object));
        record([("shape", shape), ("offset", pair(offset)), ("rotation", rotation.into())])
    }

    fn path(&self) -> Value {
        let points = self.points();
        match self.shape.shape {
            ObjectShape::Polyline(_) => variant("Polyline", [("points", pairs(&points))]),
            ObjectShape::Polygon(_) if !is_convex(&points) => mesh(std::slice::from_ref(self)),
            _ => variant("Hull", [("points", pairs(&points))]),
        }
    }
}

fn is_convex(ring: &[Vec2]) -> bool {
    let edge = |index: usize| ring[(index + 1) % ring.len()] - ring[index % ring.len()];
    let turns = || (0..ring.len()).map(|index| edge(index).perp_dot(edge(index + 1)));
    turns().all(|turn| turn >= 0.0) || turns().all(|turn| turn <= 0.0)
}

fn mesh(pieces: &[Piece]) -> Value {
    let (mut vertices, mut triangles, mut cutter) = (Vec::new(), Vec::new(), earcut::Earcut::new());
    for ring in pieces.iter().map(Piece::points) {
        let mut corners = Vec::<u32>::new();
        cutter.earcut(ring.iter().map(|point| point.as_dvec2().to_array()), &[], &mut corners);
        let index = |corner: &u32| Value::from(corner + vertices.len() as u32);
        triangles.extend(corners.chunks(3).map(|it| Value::List(it.iter().map(index).collect())));
        vertices.extend(ring);
    }
    variant("Mesh", [("vertices", pairs(&vertices)), ("triangles", triangles.into())])
}

fn variant<const N: usize>(name: &'static str, fields: [(&'static str, Value); N]) -> Value {
    Value::Variant(name.into(), Some(record(fields).into()))
}

fn pairs(points: &[Vec2]) -> Value {
    Value::List(points.iter().copied().map(pair).collect())
}
