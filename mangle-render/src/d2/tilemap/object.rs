//! The things that lie on a map, off its grid.

use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::{Properties, Tile};
use crate::base::geometry::{Anchor, Rect};

/// Something for the game to act on: a starting point, a trigger, a path, a chest. Only one with a
/// [`tile`](Self::tile) is drawn.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::{MapObject, ObjectShape};
///
/// let pit = MapObject::new(ObjectShape::Rectangle, vec2(32.0, -16.0)).with_size(vec2(8.0, 4.0));
/// assert_eq!(pit.center(), vec2(36.0, -18.0));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct MapObject {
    /// Its number in the map's file, or 0.
    pub id: u32,
    /// Its name.
    pub name: String,
    /// What kind of thing it is.
    pub class: String,
    /// Where it is in the map's space, with y upwards.
    pub position: Vec2,
    /// The width and height of its box. A point, a polygon and a polyline have none.
    pub size: Vec2,
    /// The point of its box that sits at its position; the top left at first.
    pub anchor: Anchor,
    /// How far it is turned about its position, in radians anticlockwise.
    pub rotation: f32,
    /// Its outline.
    pub shape: ObjectShape,
    /// What is drawn, stretched over its box.
    pub tile: Option<Tile>,
    /// Whether its tile is drawn.
    pub visible: bool,
    /// How opaque its tile is.
    pub opacity: f32,
    /// Values for the game.
    pub properties: Properties,
}

/// The outline of a [`MapObject`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum ObjectShape {
    /// Only its position.
    Point,
    /// Its box.
    Rectangle,
    /// The ellipse in its box.
    Ellipse,
    /// Its box, with the two shorter sides made round.
    Capsule,
    /// A closed path, measured from its position before it is turned.
    Polygon(Vec<Vec2>),
    /// An open path, measured in the same way.
    Polyline(Vec<Vec2>),
    /// Words in its box.
    Text(String),
}

/// A point at the origin.
impl Default for MapObject {
    fn default() -> Self {
        Self::new(ObjectShape::Point, Vec2::ZERO)
    }
}

impl MapObject {
    /// With no name, size or tile.
    pub fn new(shape: ObjectShape, position: Vec2) -> Self {
        Self {
            id: 0,
            name: String::new(),
            class: String::new(),
            position,
            size: Vec2::ZERO,
            anchor: Anchor::TOP_LEFT,
            rotation: 0.0,
            shape,
            tile: None,
            visible: true,
            opacity: 1.0,
            properties: Properties::default(),
        }
    }

    setters! {
        with_size => size: Vec2,
        with_anchor => anchor: Anchor,
        with_rotation => rotation: f32,
        with_tile => tile: Tile as Some,
    }

    /// From its own space, in which its box and its path are measured, to the map's.
    pub fn placement(&self) -> Placement2d {
        let x_axis = Vec2::from_angle(self.rotation);
        Placement2d { x_axis, y_axis: x_axis.perp(), position: self.position, depth: 0.0 }
    }

    /// The middle of its box, in the map's space.
    pub fn center(&self) -> Vec2 {
        self.placement().point(-self.anchor.0 * self.size)
    }

    /// The smallest upright rectangle around its box or its path, in the map's space.
    pub fn bounds(&self) -> Rect {
        let at = self.placement();
        let path = match &self.shape {
            ObjectShape::Polygon(path) | ObjectShape::Polyline(path) => &path[..],
            _ => &[],
        };
        let points = path.iter().map(|&point| Rect::around(at.point(point), Vec2::ZERO));
        points.reduce(Rect::union).unwrap_or_else(|| self.own_box().mapped(at.to_affine()))
    }

    pub(super) fn own_box(&self) -> Rect {
        Rect::around(-self.anchor.0 * self.size, self.size)
    }
}
