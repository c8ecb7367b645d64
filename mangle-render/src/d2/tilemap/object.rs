//! Map objects, which are positioned freely instead of on the grid.

use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::origin::Origin;
use super::{Properties, Tile};
use crate::base::{Anchor, Rect};

/// A marker for game logic, such as a spawn point, a trigger, a path or a chest. An object is drawn
/// only if it has a [`tile`](Self::tile).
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
    /// The object's id in the map's file, or 0.
    pub id: u32,
    /// The object's name.
    pub name: String,
    /// The user-defined class, as in Tiled.
    pub class: String,
    /// The position in map space, with y up.
    pub position: Vec2,
    /// The size of the object's box. It is zero for a point, a polygon or a polyline.
    pub size: Vec2,
    /// The point of the box that lies at `position`. Defaults to the top left.
    pub anchor: Anchor,
    /// The rotation about `position`, in radians anticlockwise.
    pub rotation: f32,
    /// The outline.
    pub shape: ObjectShape,
    /// The tile to draw.
    pub tile: Option<Tile>,
    /// How the tile fills the box.
    pub fit: TileFit,
    /// Whether the tile is drawn.
    pub visible: bool,
    /// The tile's opacity.
    pub opacity: f32,
    /// Custom properties.
    pub properties: Properties,
    #[cfg_attr(feature = "scene", serde(skip))]
    pub(super) origin: Origin,
}

/// The outline of a [`MapObject`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum ObjectShape {
    /// A single point.
    Point,
    /// The object's box.
    Rectangle,
    /// The ellipse inscribed in the box.
    Ellipse,
    /// The box, with its two shorter sides rounded.
    Capsule,
    /// A closed path, relative to the object's position and before its rotation.
    Polygon(Vec<Vec2>),
    /// An open path, in the same space as a polygon's.
    Polyline(Vec<Vec2>),
    /// Text inside the box.
    Text(String),
}

/// How a [`MapObject`]'s tile fills the object's box. A tile that is smaller or larger than the box is
/// aligned to the object's anchor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum TileFit {
    /// Stretched over the box.
    #[default]
    Stretch,
    /// Scaled evenly to fit inside the box.
    Inside,
    /// Scaled evenly to cover the box, and cut off at its edges.
    Cover,
    /// At its own size, and cut off at the box's edges.
    Cropped,
    /// At its own size.
    Uncropped,
    /// Repeated from the top left.
    Repeat,
    /// With top, right, bottom and left borders of so many pixels. The borders and the middle repeat.
    NineSlice([u16; 4]),
}

/// A point at the origin.
impl Default for MapObject {
    fn default() -> Self {
        Self::new(ObjectShape::Point, Vec2::ZERO)
    }
}

impl MapObject {
    /// An object with no name, size or tile.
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
            fit: TileFit::Stretch,
            visible: true,
            opacity: 1.0,
            properties: Properties::default(),
            origin: Origin::default(),
        }
    }

    setters! {
        with_size => size: Vec2,
        with_anchor => anchor: Anchor,
        with_rotation => rotation: f32,
        with_tile => tile: Tile as Some,
    }

    /// The transform from the object's local space, which holds its box and path, to map space.
    pub fn placement(&self) -> Placement2d {
        let x_axis = Vec2::from_angle(self.rotation);
        Placement2d { x_axis, y_axis: x_axis.perp(), position: self.position, depth: 0.0 }
    }

    /// The centre of the box, in map space.
    pub fn center(&self) -> Vec2 {
        self.placement().point(-self.anchor.0 * self.size)
    }

    /// The axis-aligned bounds of the box or path, in map space.
    pub fn bounds(&self) -> Rect {
        let at = self.placement();
        let path = match &self.shape {
            ObjectShape::Polygon(path) | ObjectShape::Polyline(path) => &path[..],
            _ => &[],
        };
        let points = path.iter().map(|&point| Rect::around(at.point(point), Vec2::ZERO));
        points.reduce(Rect::union).unwrap_or_else(|| self.local_box().mapped(at.to_affine()))
    }

    pub(super) fn local_box(&self) -> Rect {
        Rect::around(-self.anchor.0 * self.size, self.size)
    }
}
