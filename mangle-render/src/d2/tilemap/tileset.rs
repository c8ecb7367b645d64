//! Tilesets, and the metadata of their tiles.

use std::collections::BTreeMap;

use mangle_assets::Asset;
use mangle_core::prelude::*;

use super::{MapObject, Properties};
use crate::base::{Color, Image, Region};

/// A sprite sheet of tiles, or a collection in which each tile has its own image.
///
/// A tile is aligned to its cell's bottom left corner and drawn at one unit per pixel, so a large
/// tile extends up and to the right.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::{Property, TileFrame, Tileset};
///
/// let mut land = Tileset::sheet("land.png", uvec2(16, 16)).with_spacing(1);
/// land.tile_mut(3).properties.set("solid", Property::Bool(true));
/// land.tile_mut(8).frames = vec![TileFrame::new(8, 0.25), TileFrame::new(9, 0.25)];
/// assert_eq!(land.tiles.len(), 2);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Tileset {
    /// The tileset's name.
    pub name: String,
    /// The sheet, or `None` (the default) for a collection.
    pub image: Option<Asset<Image>>,
    /// The size of each tile in the sheet, in pixels.
    pub tile_size: UVec2,
    /// The margin above the sheet's first row and left of its first column, in pixels.
    pub margin: u32,
    /// The gap between tiles, in pixels.
    pub spacing: u32,
    /// The number of tiles per row, or `None` for as many as fit.
    pub columns: Option<u32>,
    /// The offset at which tiles are drawn, in tile pixels, with y up.
    pub offset: Vec2,
    /// Whether each tile is stretched to the size of a cell.
    pub fits_cell: bool,
    /// Whether a tile that is stretched keeps its proportions, and is centred.
    pub keeps_aspect: bool,
    /// The colour that is transparent in the sheet.
    pub color_key: Option<Color>,
    /// The metadata of the tiles that have any, by id.
    pub tiles: BTreeMap<u32, TileInfo>,
    /// Custom properties.
    pub properties: Properties,
}

/// A [`Tileset`]'s metadata for one tile.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct TileInfo {
    /// The user-defined class, as in Tiled.
    pub class: String,
    /// An image and a region of it, to show instead of the sheet.
    pub image: Option<(Asset<Image>, Region)>,
    /// A plain colour that fills the cell instead of any image, as for a value of an int grid.
    #[cfg_attr(feature = "scene", serde(skip_serializing_if = "Option::is_none"))]
    pub color: Option<Color>,
    /// The frames of a looping animation, or empty for a static tile.
    pub frames: Vec<TileFrame>,
    /// Collision shapes, relative to the unflipped tile's top left corner.
    pub shapes: Vec<MapObject>,
    /// Custom properties.
    pub properties: Properties,
}

/// One frame of an animated tile.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub struct TileFrame {
    /// The tile to show, from the same tileset.
    pub id: u32,
    /// How long the frame lasts.
    pub seconds: f32,
}

impl TileFrame {
    /// A frame that shows tile `id` for `seconds`.
    pub const fn new(id: u32, seconds: f32) -> Self {
        Self { id, seconds }
    }
}

impl Tileset {
    /// A sheet that is cut into tiles of `tile_size` pixels.
    pub fn sheet(image: impl Into<Asset<Image>>, tile_size: UVec2) -> Self {
        Self { image: Some(image.into()), tile_size, ..Self::default() }
    }

    setters! {
        with_margin => margin: u32,
        with_spacing => spacing: u32,
        with_offset => offset: Vec2,
        with_fits_cell => fits_cell: bool,
        with_color_key => color_key: Color as Some,
    }

    /// A tile's metadata, for editing. An empty entry is added if there is none.
    pub fn tile_mut(&mut self, id: u32) -> &mut TileInfo {
        self.tiles.entry(id).or_default()
    }

    /// The animation frame to show for tile `id` after `seconds`.
    pub(super) fn frame(&self, id: u32, seconds: f64) -> u32 {
        let frames = self.tiles.get(&id).map_or(&[][..], |tile| &tile.frames);
        let Some(first) = frames.first() else { return id };
        let length = |frame: &TileFrame| f64::from(frame.seconds.max(0.0));
        let mut left = seconds.rem_euclid(frames.iter().map(length).sum());
        let current = frames.iter().find(|frame| {
            left -= length(frame);
            left < 0.0
        });
        current.unwrap_or(first).id
    }

    /// A tile's region in a sheet of the given width. The region may lie past the sheet's edge.
    /// Returns `None` if the sheet has no columns, or a coordinate doesn't fit in a `u16`.
    pub fn region(&self, id: u32, sheet_width: u16) -> Option<Region> {
        let short = |pixels: u32| u16::try_from(pixels).ok();
        let (width, height) = (short(self.tile_size.x)?, short(self.tile_size.y)?);
        let (margin, spacing) = (u32::from(short(self.margin)?), u32::from(short(self.spacing)?));
        let step = self.tile_size + spacing;
        let fitting = (u32::from(sheet_width) + spacing).checked_sub(margin)?.checked_div(step.x);
        let columns = self.columns.or(fitting)?;
        let start = |index: u32, step: u32| short(index.checked_mul(step)?.checked_add(margin)?);
        let (x, y) = (start(id.checked_rem(columns)?, step.x)?, start(id / columns, step.y)?);
        Some(Region { x, y, width, height })
    }

    /// An upper bound on how far any tile extends beyond its cell.
    pub(super) fn overhang(&self, cell_size: Vec2) -> f32 {
        let own = self.tiles.values().filter_map(|tile| Some(tile.image.as_ref()?.1.size()));
        let sizes = own.chain(self.image.is_some().then(|| self.tile_size.as_vec2()));
        let each = sizes.map(|pixels| {
            let (size, offset) = self.size_and_offset(pixels, self.fits_cell.then_some(cell_size));
            size.max_element() - cell_size.min_element() + offset.abs().max_element()
        });
        each.chain([self.offset.abs().max_element()]).fold(0.0, f32::max)
    }

    /// The drawn size and offset of a tile whose image measures `pixels`.
    pub(super) fn size_and_offset(&self, pixels: Vec2, stretched: Option<Vec2>) -> (Vec2, Vec2) {
        let (room, pixels_or_one) = (stretched.unwrap_or(pixels), pixels.max(Vec2::ONE));
        let size =
            if self.keeps_aspect { pixels * (room / pixels_or_one).min_element() } else { room };
        (size, self.offset * (size / pixels_or_one) + (room - size) / 2.0)
    }
}
