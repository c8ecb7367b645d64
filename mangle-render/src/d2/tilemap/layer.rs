//! The layers of a map.

use mangle_assets::Asset;
use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::{CellShape, Map, MapObject, Properties, TileGrid};
use crate::base::{Blend, Color, Image, Rect};

/// A map layer: an image, tiles and objects, drawn in that order. A layer loaded from a file has
/// only one of the three.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// let mut clouds = MapLayer::new("clouds");
/// (clouds.depth, clouds.parallax) = (10.0, vec2(1.5, 1.5));
/// clouds.tiles.set(ivec2(4, 2), Tile::new(0, 7));
/// assert!(clouds.visible);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct MapLayer {
    /// The layer's name.
    pub name: String,
    /// The user-defined class, as in Tiled.
    pub class: String,
    /// The names of the Tiled groups that contained the layer, outermost first.
    pub groups: Vec<String>,
    /// The name of the [level](Map::levels) that the layer belongs to, or empty.
    pub level: String,
    /// The depth relative to the map's transform.
    pub depth: f32,
    /// The offset of the image and tiles, with y up. It doesn't move the objects.
    pub offset: Vec2,
    /// The parallax factor: 1 scrolls with the world, and 0 stays fixed to the camera.
    pub parallax: Vec2,
    /// Replaces the map's [`parallax_origin`](Map::parallax_origin).
    pub parallax_origin: Option<Vec2>,
    /// Scales the layer about the parallax origin, as if the layer were further away or nearer.
    pub parallax_scale: f32,
    /// Replaces the map's [`cell_size`](Map::cell_size).
    pub cell_size: Option<Vec2>,
    /// Replaces the map's [`cell_shape`](Map::cell_shape).
    pub cell_shape: Option<CellShape>,
    /// The image and tiles are cut off at this rectangle, which is relative to the offset.
    pub clip: Option<Rect>,
    /// The tint and opacity, which multiply each pixel.
    pub color: Color,
    /// The blend mode.
    pub blend: Blend,
    /// Whether the layer is drawn.
    pub visible: bool,
    /// The image behind the tiles.
    pub image: Option<LayerImage>,
    /// The tiles.
    pub tiles: TileGrid,
    /// The objects, back to front.
    pub objects: Vec<MapObject>,
    /// Custom properties.
    pub properties: Properties,
    #[cfg_attr(feature = "scene", serde(skip))]
    pub(super) id: LayerId,
}

/// The layer's id in its file, or 0. All ids compare equal, so that they don't affect a layer's equality.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LayerId(pub(super) u32);

impl PartialEq for LayerId {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl MapLayer {
    /// An empty, visible layer at depth 0.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            class: String::new(),
            groups: Vec::new(),
            level: String::new(),
            depth: 0.0,
            offset: Vec2::ZERO,
            parallax: Vec2::ONE,
            parallax_origin: None,
            parallax_scale: 1.0,
            cell_size: None,
            cell_shape: None,
            clip: None,
            color: Color::WHITE,
            blend: Blend::Alpha,
            visible: true,
            image: None,
            tiles: TileGrid::default(),
            objects: Vec::new(),
            properties: Properties::default(),
            id: LayerId::default(),
        }
    }

    /// How parallax moves and scales the layer, in a view that is centred on a position of the map.
    /// The layer's depth is included, and its offset isn't.
    pub fn placement(&self, map: &Map, view: Vec2) -> Placement2d {
        let (origin, scale) =
            (self.parallax_origin.unwrap_or(map.parallax_origin), self.parallax_scale);
        let position = (1.0 - self.parallax) * (view - origin) + (1.0 - scale) * origin;
        Placement2d {
            x_axis: Vec2::X * scale,
            y_axis: Vec2::Y * scale,
            position,
            depth: self.depth,
        }
    }
}

impl Default for MapLayer {
    fn default() -> Self {
        Self::new("")
    }
}

/// A whole image in a [`MapLayer`], with its top left corner at the layer's offset.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub struct LayerImage {
    /// The image asset.
    pub image: Asset<Image>,
    /// The size at which the image is drawn.
    pub size: Vec2,
    /// Whether the image repeats horizontally.
    #[cfg_attr(feature = "scene", serde(default))]
    pub repeat_x: bool,
    /// Whether the image repeats vertically.
    #[cfg_attr(feature = "scene", serde(default))]
    pub repeat_y: bool,
    /// The colour that is transparent in the image.
    #[cfg_attr(feature = "scene", serde(default))]
    pub color_key: Option<Color>,
}

impl LayerImage {
    /// An image that doesn't repeat.
    pub fn new(image: impl Into<Asset<Image>>, size: Vec2) -> Self {
        Self { image: image.into(), size, repeat_x: false, repeat_y: false, color_key: None }
    }

    setters! {
        with_repeat_x => repeat_x: bool,
        with_repeat_y => repeat_y: bool,
    }
}
