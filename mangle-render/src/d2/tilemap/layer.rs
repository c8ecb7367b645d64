//! One of the sheets that a map is stacked from.

use mangle_assets::Asset;
use mangle_core::prelude::*;

use super::{MapObject, Properties, TileGrid};
use crate::base::color::{Blend, Color};
use crate::base::image::Image;

/// An image, tiles and objects, drawn in that order. A layer from a file has one of the three.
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
    /// Its name.
    pub name: String,
    /// What kind of layer it is.
    pub class: String,
    /// The names of the groups that it lay in, outermost first.
    pub groups: Vec<String>,
    /// What is added to the depth of the map's transform.
    pub depth: f32,
    /// How far its image and tiles are moved, with y upwards. Objects have their own positions.
    pub offset: Vec2,
    /// How fast it passes the camera: at 1 with the world, and at 0 not at all.
    pub parallax: Vec2,
    /// What each pixel is multiplied by: its tint and its opacity.
    pub color: Color,
    /// Covering or glowing.
    pub blend: Blend,
    /// Whether it is drawn.
    pub visible: bool,
    /// Its backdrop.
    pub image: Option<LayerImage>,
    /// Its cells.
    pub tiles: TileGrid,
    /// Its objects, back to front.
    pub objects: Vec<MapObject>,
    /// Values for the game.
    pub properties: Properties,
    #[cfg_attr(feature = "scene", serde(skip))]
    pub(super) id: LayerId,
}

/// The number that Tiled gave a layer, or 0. It is no part of the layer's value, so all are equal.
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
            depth: 0.0,
            offset: Vec2::ZERO,
            parallax: Vec2::ONE,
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
    /// What it shows.
    pub image: Asset<Image>,
    /// Its width and height.
    pub size: Vec2,
    /// Repeats it to the left and right.
    #[cfg_attr(feature = "scene", serde(default))]
    pub repeat_x: bool,
    /// Repeats it above and below.
    #[cfg_attr(feature = "scene", serde(default))]
    pub repeat_y: bool,
}

impl LayerImage {
    /// Shown once.
    pub fn new(image: impl Into<Asset<Image>>, size: Vec2) -> Self {
        Self { image: image.into(), size, repeat_x: false, repeat_y: false }
    }

    setters! {
        with_repeat_x => repeat_x: bool,
        with_repeat_y => repeat_y: bool,
    }
}
