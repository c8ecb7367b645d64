//! Reads tilesets, and finds the tile that a global id (gid) stands for.

use std::collections::BTreeMap;
use std::rc::Rc;

use mangle_core::prelude::*;

use super::element::Element;
use super::error::{Result, TiledError, excerpt};
use super::objects::project;
use super::reader::Reader;
use crate::base::{Anchor, Image, Region};
use crate::d2::tilemap::cell_shape::flip_y;
use crate::d2::tilemap::reading::limits::{MAX_TILESETS, OverLimit};
use crate::d2::tilemap::{CellShape, TileFrame, Tileset};

/// The bits of a gid that aren't flags.
pub(super) const ID_MASK: u32 = (1 << 28) - 1;

/// The size that Tiled gives to the tiles of a tileset that it can't read.
const UNKNOWN_SIZE: UVec2 = UVec2::splat(32);

const ALIGNMENTS: [(&str, Option<Anchor>); 10] = [
    ("unspecified", None),
    ("topleft", Some(Anchor::TOP_LEFT)),
    ("top", Some(Anchor::TOP)),
    ("topright", Some(Anchor::TOP_RIGHT)),
    ("left", Some(Anchor::LEFT)),
    ("center", Some(Anchor::CENTER)),
    ("right", Some(Anchor::RIGHT)),
    ("bottomleft", Some(Anchor::BOTTOM_LEFT)),
    ("bottom", Some(Anchor::BOTTOM)),
    ("bottomright", Some(Anchor::BOTTOM_RIGHT)),
];

/// A tileset, with what only the loader needs of it.
pub(super) struct Sheet {
    pub(super) tileset: Tileset,
    /// The anchor of the objects that show its tiles.
    pub(super) anchor: Option<Anchor>,
    /// The number of tiles in its image, or `None` if a file is missing and so any tile might exist.
    count: Option<u32>,
}

impl Sheet {
    fn missing(path: &str) -> Self {
        let tileset = Tileset { name: path.into(), tile_size: UNKNOWN_SIZE, ..Tileset::default() };
        Self { tileset, anchor: None, count: None }
    }

    pub(super) fn has(&self, id: u32) -> bool {
        self.count.is_none_or(|count| id < count)
            || self.tileset.tiles.get(&id).is_some_and(|tile| tile.image.is_some())
    }
}

/// The tilesets that one file lists.
#[derive(Default)]
pub(super) struct Gids {
    pub(super) sheets: Vec<Rc<Sheet>>,
    /// The index of each sheet, by its first gid.
    indices: BTreeMap<u32, usize>,
}

impl Gids {
    /// The index of a gid's sheet, and the tile's id there. Gives `None` for an empty cell.
    pub(super) fn find(&self, gid: u32) -> Result<Option<(usize, u32)>> {
        match (gid & ID_MASK, self.indices.range(..=gid & ID_MASK).next_back()) {
            (0, _) => Ok(None),
            (number, Some((first, &index))) => Ok(Some((index, number - first))),
            (number, None) => Err(TiledError::NoSuchGid(number)),
        }
    }
}

impl Reader<'_> {
    /// The tilesets of a map or a template.
    pub(super) fn gids(&mut self, owner: &Element) -> Result<Gids> {
        let mut gids = Gids::default();
        for element in owner.all("tileset") {
            if gids.sheets.len() == MAX_TILESETS {
                let error = TiledError::from(OverLimit { limit: MAX_TILESETS, what: "tilesets" });
                return Err(error.at(element.offset));
            }
            let first = element.required("firstgid", 1..=ID_MASK.into())? as u32;
            let sheet = match element.get("source") {
                Some(source) => self
                    .include((element, "source"), "tileset", |it| &mut it.tilesets, Self::sheet)?
                    .unwrap_or_else(|| Rc::new(Sheet::missing(source))),
                None => Rc::new(self.sheet(element)?),
            };
            gids.indices.insert(first, gids.sheets.len());
            gids.sheets.push(sheet);
        }
        Ok(gids)
    }

    /// Tells of a tile that its sheet lacks.
    pub(super) fn check_tile(&mut self, element: &Element, sheet: &Sheet, id: u32) {
        if !sheet.has(id) {
            let name = excerpt(&sheet.tileset.name);
            self.warn(element, format_args!("tileset `{name}` has no tile {id}"));
        }
    }

    fn sheet(&mut self, from: &Element) -> Result<Sheet> {
        if from.get("source").is_some() {
            return Err(TiledError::TilesetRedirect.at(from.offset));
        }
        let offset = from.child("tileoffset").map(|offset| self.pair(offset, ["x", "y"]));
        let fill_modes = [("stretch", false), ("preserve-aspect-fit", true)];
        let tileset = Tileset {
            name: from.string("name"),
            tile_size: ["tilewidth", "tileheight"].map(|key| self.pixels(from, key)).into(),
            margin: self.pixels(from, "margin"),
            spacing: self.pixels(from, "spacing"),
            offset: flip_y(offset.unwrap_or_default()),
            fits_cell: self.choice(from, "tilerendersize", &[("tile", false), ("grid", true)])
                == Some(true),
            keeps_aspect: self.choice(from, "fillmode", &fill_modes) == Some(true),
            properties: self.properties(from)?,
            ..Tileset::default()
        };
        let anchor = self.choice(from, "objectalignment", &ALIGNMENTS).flatten();
        let mut sheet = Sheet { tileset, anchor, count: Some(0) };
        self.cut(from, &mut sheet)?;
        from.all("tile").try_for_each(|tile| self.tile(tile, &mut sheet.tileset))?;
        sheet.tileset.tiles.retain(|_, tile| *tile != Default::default());
        if let Some(grid) =
            from.child("grid").filter(|it| it.get("orientation") == Some("isometric"))
        {
            lay_shapes_flat(&mut sheet.tileset, self.pair(grid, ["width", "height"]));
        }
        for frame in from.all("tile").flat_map(frames) {
            let id = self.id(frame, "tileid").unwrap_or(0);
            self.check_tile(frame, &sheet, id);
        }
        Ok(sheet)
    }

    /// Counts the tiles in the image as it is now. The stored counts go stale when an image grows.
    fn cut(&mut self, from: &Element, Sheet { tileset, count, .. }: &mut Sheet) -> Result {
        let Some(image) = self.image(from)? else { return Ok(()) };
        for key in ["tilewidth", "tileheight"] {
            from.required(key, 1..=Image::MAX_SIDE.into())?;
        }
        let fitting = image.size.map(|size| {
            let room = (size + tileset.spacing).saturating_sub(UVec2::splat(tileset.margin));
            room / (tileset.tile_size + tileset.spacing)
        });
        let columns = fitting.map_or_else(|| self.pixels(from, "columns"), |fitting| fitting.x);
        tileset.columns = Some(columns).filter(|&columns| columns > 0);
        (tileset.image, tileset.color_key) = (Some(image.asset), image.color_key);
        *count = fitting.map(UVec2::element_product);
        Ok(())
    }

    /// Adds to what the tileset has for the tile, since older JSON describes a tile in two places.
    fn tile(&mut self, from: &Element, tileset: &mut Tileset) -> Result {
        let Some(id) = self.id(from, "id") else { return Ok(()) };
        let tile = tileset.tile_mut(id);
        tile.class = from.class().unwrap_or(std::mem::take(&mut tile.class));
        if let Some(image) = self.image(from)? {
            let [x, y] = ["x", "y"].map(|key| self.pixels(from, key) as u16);
            let whole = image.size.or(image.stored_size).unwrap_or(UNKNOWN_SIZE);
            let size = self.size(from).unwrap_or(whole);
            tile.image = Some((image.asset, Region::new(x, y, size.x as u16, size.y as u16)));
        }
        for frame in frames(from) {
            let [id, milliseconds] =
                ["tileid", "duration"].map(|key| self.id(frame, key).unwrap_or(0));
            tile.frames.push(TileFrame::new(id, milliseconds as f32 / 1000.0));
        }
        for shape in from.all("objectgroup").flat_map(|group| group.all("object")) {
            tile.shapes.push(self.object(shape, None)?.object);
        }
        tile.properties.0.extend(self.properties(from)?.0);
        Ok(())
    }
}

/// In an isometric tileset, Tiled draws shapes on a diamond of size `grid` at the tile's bottom left.
fn lay_shapes_flat(tileset: &mut Tileset, grid: Vec2) {
    let axes = CellShape::Isometric.slanted_axes(grid).filter(|_| grid.min_element() > 0.0);
    let Some(ground) = axes.map(|it| it * Mat2::from_diagonal(vec2(1.0, -1.0) / grid.y)) else {
        return;
    };
    for tile in tileset.tiles.values_mut() {
        let height = tile.image.as_ref().map_or(tileset.tile_size.y as f32, |it| it.1.size().y);
        for shape in &mut tile.shapes {
            project(shape, ground);
            shape.position += vec2(grid.x / 2.0, grid.y - height);
        }
    }
}

fn frames(tile: &Element) -> impl Iterator<Item = &Element> {
    tile.all("animation").flat_map(|animation| animation.all("frame"))
}
