//! The pictures that tiles show, and what is known of each.

use std::collections::BTreeMap;

use mangle_assets::Asset;
use mangle_core::prelude::*;

use super::{MapObject, Properties};
use crate::base::geometry::Region;
use crate::base::image::Image;

/// A sheet of tiles, or a collection in which each has an image of its own.
///
/// A tile stands on its cell's bottom left corner, at one unit for each pixel, so a large one
/// reaches up and to the right.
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
    /// Its name.
    pub name: String,
    /// The sheet. A collection, which is the default, has none.
    pub image: Option<Asset<Image>>,
    /// The pixels of each tile in the sheet.
    pub tile_size: UVec2,
    /// The pixels above the sheet's first row, and before its first column.
    pub margin: u32,
    /// The pixels between its tiles.
    pub spacing: u32,
    /// How many tiles a row of the sheet has, if not as many as fit.
    pub columns: Option<u32>,
    /// How far its tiles are moved when they are drawn, in their own pixels, with y upwards.
    pub offset: Vec2,
    /// Stretches each tile to the size of a cell.
    pub fits_cell: bool,
    /// By id, the tiles of which there is more to say.
    pub tiles: BTreeMap<u32, TileInfo>,
    /// Values for the game.
    pub properties: Properties,
}

/// What a [`Tileset`] says of one of its tiles.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct TileInfo {
    /// What kind of thing it is.
    pub class: String,
    /// An image and the part of it to show, in place of the sheet.
    pub image: Option<(Asset<Image>, Region)>,
    /// If there are any, it shows these in turn, for ever.
    pub frames: Vec<TileFrame>,
    /// Shapes for the game to collide with, measured from the upright tile's top left corner.
    pub shapes: Vec<MapObject>,
    /// Values for the game.
    pub properties: Properties,
}

/// One step of an animated tile.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub struct TileFrame {
    /// The tile to show, from the same tileset.
    pub id: u32,
    /// For how long.
    pub seconds: f32,
}

impl TileFrame {
    /// Shows a tile for so long.
    pub const fn new(id: u32, seconds: f32) -> Self {
        Self { id, seconds }
    }
}

impl Tileset {
    /// An image that is cut into tiles of this many pixels.
    pub fn sheet(image: impl Into<Asset<Image>>, tile_size: UVec2) -> Self {
        Self { image: Some(image.into()), tile_size, ..Self::default() }
    }

    setters! {
        with_margin => margin: u32,
        with_spacing => spacing: u32,
        with_offset => offset: Vec2,
        with_fits_cell => fits_cell: bool,
    }

    /// What is said of a tile, to be changed. It is added if need be.
    pub fn tile_mut(&mut self, id: u32) -> &mut TileInfo {
        self.tiles.entry(id).or_default()
    }

    /// The tile that shows in place of `id` at this time.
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

    /// Where a tile lies in a sheet of this width. That may be below the sheet's end. There is no
    /// such place if not one tile fits into a row.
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

    /// How far any of its tiles may reach outside its cell.
    pub(super) fn reach(&self, cell_size: Vec2) -> f32 {
        let own = self.tiles.values().filter_map(|tile| Some(tile.image.as_ref()?.1.size()));
        let sizes = own.chain(self.image.is_some().then(|| self.tile_size.as_vec2()));
        let each = sizes.map(|pixels| {
            let (size, offset) = self.placed(pixels, self.fits_cell.then_some(cell_size));
            size.max_element() - cell_size.min_element() + offset.abs().max_element()
        });
        each.chain([self.offset.abs().max_element()]).fold(0.0, f32::max)
    }

    /// The size and offset of a tile of so many pixels, which may be stretched.
    pub(super) fn placed(&self, pixels: Vec2, stretched: Option<Vec2>) -> (Vec2, Vec2) {
        let size = stretched.unwrap_or(pixels);
        (size, self.offset * (size / pixels.max(Vec2::ONE)))
    }
}
