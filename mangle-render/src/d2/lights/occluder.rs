//! [`Occluder`], and the edges that each kind has.

use std::f32::consts::TAU;

use mangle_core::prelude::*;
use mangle_transform::{PlacedRows, Placement2d, Transform2d};

use super::Lighting;
use super::shadows::Edge;
use crate::base::{Rect, invert};
use crate::canvas::Canvas;
use crate::d2::drawables::{Circle, Hidden, Line, OnScreen, Rectangle};
use crate::d2::polygon::Polygon;
use crate::d2::tilemap::Tilemap;

/// Casts shadows from each [`Light2d`](crate::Light2d), at the `Transform2d` beside it.
///
/// The shape itself is lit, and its shadow starts behind it. A light inside a shape shines out of
/// it, so a hero can carry a lamp and cast shadows from other lamps.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[derive(Mangle)]
/// struct Pillar(Transform2d, Circle, Occluder);
/// #[derive(Mangle)]
/// struct Level(Transform2d, Tilemap, Occluder);
///
/// let pillar = Pillar(Transform2d::IDENTITY, Circle::new(12.0, Color::WHITE), Occluder::Shape);
/// let walls = Occluder::Tiles("walls".into());
/// let level = Level(Transform2d::IDENTITY, Tilemap::from_asset("cave.tmx"), walls);
/// ```
#[derive(Mangle, Clone, Debug, Default, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum Occluder {
    /// The `Rectangle`, `Circle`, `Line` or `Polygon` beside it.
    #[default]
    Shape,
    /// A rectangle of this size, around the position.
    Rectangle(Vec2),
    /// A circle of this radius.
    Circle(f32),
    /// A polygon with these corners, in either order.
    Polygon(Vec<Vec2>),
    /// The tiles in the layers of this name of the `Tilemap` beside it: each tile's collision shapes,
    /// or else its whole cell. Sensors and one-way tiles let light through. Light reaches one cell
    /// deep into a wall.
    Tiles(String),
}

impl Lighting {
    /// Adds a closed outline. Light gets `depth` past the edge that it enters by.
    fn add_outline(
        &mut self,
        at: &Placement2d,
        corners: impl Iterator<Item = Vec2> + Clone,
        depth: f32,
    ) {
        let corners = corners.map(|corner| at.point(corner));
        let sides = corners.clone().zip(corners.cycle().skip(1));
        let is_clockwise = sides
            .clone()
            .map(|(from, to)| (from - at.position).perp_dot(to - at.position))
            .sum::<f32>()
            < 0.0;
        sides.for_each(|(from, to)| {
            self.add_edge(if is_clockwise { [to, from] } else { [from, to] }, depth)
        });
    }

    /// The solid side of the edge is on its left.
    pub(crate) fn add_edge(&mut self, [from, to]: [Vec2; 2], depth: f32) {
        let meets =
            |lit: Rect| from.min(to).cmple(lit.max).all() && from.max(to).cmpge(lit.min).all();
        if self.shadowed.is_some_and(meets) && (to - from).is_finite() {
            self.edges.push(Edge { from, to, depth });
        }
    }

    fn add_rectangle(&mut self, at: &Placement2d, Rect { min, max }: Rect) {
        let corners = [min, vec2(max.x, min.y), max, vec2(min.x, max.y)];
        self.add_outline(at, corners.into_iter(), f32::INFINITY);
    }

    fn add_circle(&mut self, at: &Placement2d, radius: f32) {
        const SIDES: u8 = 24;
        let corner = |index| Vec2::from_angle(TAU * f32::from(index) / f32::from(SIDES)) * radius;
        self.add_outline(at, (0..SIDES).map(corner), f32::INFINITY);
    }
}

#[system(optional, stage = Render)]
pub(crate) fn read_occluder(
    #[exhaustive] occluder: &Occluder,
    transform: &Transform2d,
    rectangle: Option<&Rectangle>,
    circle: Option<&Circle>,
    line: Option<&Line>,
    polygon: Option<&Polygon>,
    tilemap: Option<&Tilemap>,
    _: Without<Hidden>,
    _: Without<OnScreen>,
    #[owner] owner: Option<&Transform2d>,
    #[owner] owner_hidden: Option<&Hidden>,
    #[owner] owner_on_screen: Option<&OnScreen>,
    row: AnyHandle,
    #[extra] placed: &PlacedRows<Transform2d>,
    #[extra] canvas: &mut Canvas,
) {
    let Some(lit) = canvas.lighting.shadowed else { return };
    if !canvas.is_in_world(row, owner_hidden, owner_on_screen) {
        return;
    }
    let (at, lighting) = (&placed.world(transform, owner, row), &mut canvas.lighting);
    match occluder {
        Occluder::Shape => {
            rectangle.inspect(|it| {
                lighting.add_rectangle(at, Rect::around(-it.anchor.0 * it.size, it.size))
            });
            circle.inspect(|it| lighting.add_circle(at, it.radius));
            line.inspect(|it| {
                let side = (it.to - it.from).normalize_or_zero().perp() * it.width / 2.0;
                let corners = [it.from - side, it.to - side, it.to + side, it.from + side];
                lighting.add_outline(at, corners.into_iter(), f32::INFINITY);
            });
            polygon
                .inspect(|it| lighting.add_outline(at, it.points().iter().copied(), f32::INFINITY));
            if rectangle.is_none() && circle.is_none() && line.is_none() && polygon.is_none() {
                canvas
                    .warnings
                    .once("an `Occluder::Shape` has no shape beside it, so it casts no shadow");
            }
        }
        Occluder::Rectangle(size) => lighting.add_rectangle(at, Rect::around(Vec2::ZERO, *size)),
        Occluder::Circle(radius) => lighting.add_circle(at, *radius),
        Occluder::Polygon(corners) => {
            lighting.add_outline(at, corners.iter().copied(), f32::INFINITY)
        }
        Occluder::Tiles(name) => match (tilemap.map(Tilemap::map), invert(at.to_affine())) {
            (Some(Some(map)), Some(to_map)) if map.layer(name).is_some() => {
                map.add_outlines(name, at, lit.mapped(to_map), lighting);
            }
            (Some(None), _) | (_, None) => {}
            _ => canvas.warnings.once(format_args!(
                "an `Occluder` has no `Tilemap` with a layer `{name}` beside it"
            )),
        },
    }
}
