//! Reads a project's definitions of tilesets, layers and entities.

use std::rc::Rc;

use mangle_core::prelude::*;
use rustc_hash::FxHashMap;

use super::{Object, OverLimit, Place, Reader, Result, child, color, excerpt, side};
use crate::base::{Color, Region};
use crate::d2::tilemap::reading::limits::MAX_TILESETS;
use crate::d2::tilemap::{Property, Tile, TileFit, Tileset};

/// The ids from here on are given to rectangles of a sheet that aren't one tile of its grid.
const FIRST_RECTANGLE_ID: u32 = 1 << 28;

/// Each by its `uid`.
#[derive(Default)]
pub(super) struct Definitions {
    /// `None` for a tileset that has no image to draw from.
    sheets: FxHashMap<i64, Option<Sheet>>,
    /// The tileset of LDtk's own icons.
    icons: Option<i64>,
    pub(super) layers: FxHashMap<i64, Rc<LayerDefinition>>,
    pub(super) entities: FxHashMap<i64, Rc<EntityDefinition>>,
    /// The id that each rectangle has been given, by its tileset's index.
    rectangles: FxHashMap<(u16, Region), u32>,
}

/// How a tileset's image is cut.
#[derive(Clone, Copy)]
pub(super) struct Sheet {
    /// In the map's tilesets.
    pub(super) index: u16,
    pub(super) side: u32,
    pub(super) size: UVec2,
    padding: u32,
    step: u32,
    /// Columns and rows. As in LDtk, a partial one counts.
    count: UVec2,
}

pub(super) struct LayerDefinition {
    pub(super) name: String,
    /// `IntGrid`, `Entities`, `Tiles` or `AutoLayer`.
    pub(super) kind: String,
    pub(super) grid: u32,
    pub(super) opacity: f32,
    /// With y down.
    pub(super) offset: Vec2,
    /// 0 moves with the level.
    pub(super) parallax: Vec2,
    pub(super) parallax_scales: bool,
    pub(super) tile_pivot: Vec2,
    pub(super) tileset: Option<i64>,
    /// For an int grid, the index of the tileset that describes its values.
    pub(super) values: Option<u16>,
}

pub(super) struct EntityDefinition {
    pub(super) name: String,
    pub(super) size: Vec2,
    pub(super) pivot: Vec2,
    pub(super) is_ellipse: bool,
    pub(super) fit: TileFit,
    pub(super) opacity: f32,
    /// The `uid` of a tileset and a tile's id, for versions whose entities don't name their tiles.
    pub(super) old_tile: Option<(i64, u32)>,
}

impl Sheet {
    /// The top left pixel of a tile, unless the sheet lacks the tile.
    pub(super) fn corner(&self, id: u32) -> Option<UVec2> {
        let place = uvec2(id.checked_rem(self.count.x)?, id / self.count.x);
        (place.y < self.count.y).then(|| place * self.step + self.padding)
    }

    /// The tile whose top left pixel this is.
    pub(super) fn id_at(&self, corner: UVec2) -> Option<u32> {
        let place = corner.checked_sub(UVec2::splat(self.padding))? / self.step;
        let is_tile = place.cmplt(self.count).all() && place * self.step + self.padding == corner;
        is_tile.then(|| place.y * self.count.x + place.x)
    }
}

impl Reader<'_> {
    pub(super) fn define(&mut self, all: &Object) -> Result {
        for from in all.objects("tilesets") {
            let sheet = self.tileset(&from)?;
            self.definitions.sheets.extend(from.get("uid").map(|uid: i64| (uid, sheet)));
        }
        for from in all.objects("layers") {
            let layer = Rc::new(self.layer_definition(&from)?);
            self.definitions.layers.extend(from.get("uid").map(|uid: i64| (uid, layer)));
        }
        for from in all.objects("entities") {
            self.budget.elements.spend(1).at(&from)?;
            let entity = Rc::new(entity_definition(&from));
            self.definitions.entities.extend(from.get("uid").map(|uid: i64| (uid, entity)));
        }
        Ok(())
    }

    /// The sheet that `user` draws from, or a warning of why there is none.
    pub(super) fn sheet(&self, user: &Object, uid: i64) -> Option<Sheet> {
        match self.definitions.sheets.get(&uid) {
            Some(&Some(sheet)) => return Some(sheet),
            _ if self.definitions.icons == Some(uid) => {
                user.warn("LDtk's built-in icons aren't part of a project, and aren't drawn");
            }
            _ => user.warn(format_args!("tileset {uid} is missing or has no image")),
        }
        None
    }

    /// The tile that shows a rectangle of a sheet.
    pub(super) fn rectangle(&mut self, sheet: Sheet, region: Region) -> Tile {
        let is_square = region.size() == Vec2::splat(sheet.side as f32);
        let in_grid = sheet.id_at(uvec2(region.x.into(), region.y.into())).filter(|_| is_square);
        let id = in_grid.unwrap_or_else(|| {
            let next = FIRST_RECTANGLE_ID + self.definitions.rectangles.len() as u32;
            let id = *self.definitions.rectangles.entry((sheet.index, region)).or_insert(next);
            let tileset = &mut self.tilesets[usize::from(sheet.index)];
            tileset.tile_mut(id).image = tileset.image.clone().map(|image| (image, region));
            id
        });
        Tile::new(sheet.index, id)
    }

    fn add_tileset(&mut self, from: &Object, tileset: Tileset) -> Result<u16> {
        const MOST: usize = 16 * MAX_TILESETS;
        if self.tilesets.len() == MOST {
            return Err(OverLimit { limit: MOST, what: "tilesets and int grids" }).at(from);
        }
        self.tilesets.push(tileset);
        Ok(self.tilesets.len() as u16 - 1)
    }

    /// The stored size of the image decides the columns. So if the image has changed since LDtk
    /// last saved, each tile keeps its row and column, as it will in LDtk.
    fn tileset(&mut self, from: &Object) -> Result<Option<Sheet>> {
        if from.get::<String>("embedAtlas").is_some() {
            self.definitions.icons = from.get("uid");
        }
        let Some(file) = from.get::<String>("relPath") else { return Ok(None) };
        let [Some(side), Some(width), Some(height)] =
            ["tileGridSize", "pxWid", "pxHei"].map(|key| side(from, key))
        else {
            return Ok(None);
        };
        let [padding, spacing] =
            ["padding", "spacing"].map(|key| u32::from(from.get::<u16>(key).unwrap_or(0)));
        let (size, step) = (uvec2(width, height), side + spacing);
        let count = size.map(|length| length.saturating_sub(2 * padding).div_ceil(step));
        let mut tileset = Tileset {
            name: from.text("identifier"),
            margin: padding,
            spacing,
            columns: Some(count.x),
            ..Tileset::sheet(self.path(from, &file)?, UVec2::splat(side))
        };
        for tag in from.objects("enumTags") {
            let (name, ids) = (tag.text("enumValueId"), tag.get::<Vec<u32>>("tileIds"));
            for id in ids.unwrap_or_default() {
                self.budget.elements.spend(1).and(self.budget.bytes.spend(name.len())).at(&tag)?;
                tileset.tile_mut(id).properties.set(&name, Property::Bool(true));
            }
        }
        for data in from.objects("customData") {
            self.budget.elements.spend(1).at(&data)?;
            let Some(id) = data.get("tileId") else { continue };
            tileset.tile_mut(id).properties.set("data", Property::Text(data.text("data")));
        }
        let index = self.add_tileset(from, tileset)?;
        Ok(Some(Sheet { index, side, size, padding, step, count }))
    }

    fn layer_definition(&mut self, from: &Object) -> Result<LayerDefinition> {
        self.budget.layers.spend(1).at(from)?;
        let kind: String = from.get("type").unwrap_or_else(|| from.text("__type"));
        Ok(LayerDefinition {
            name: from.text("identifier"),
            grid: side(from, "gridSize").unwrap_or(16),
            opacity: from.number("displayOpacity").unwrap_or(1.0),
            offset: from.pair(["pxOffsetX", "pxOffsetY"]),
            parallax: match from.number("parallaxFactor") {
                Some(both) => Vec2::splat(both),
                None => from.pair(["parallaxFactorX", "parallaxFactorY"]),
            },
            parallax_scales: from.get("parallaxScaling").unwrap_or(true),
            tile_pivot: from.pair(["tilePivotX", "tilePivotY"]).clamp(Vec2::ZERO, Vec2::ONE),
            tileset: from.get("tilesetDefUid").or_else(|| from.get("autoTilesetDefUid")),
            values: (kind == "IntGrid").then(|| self.values(from)).transpose()?,
            kind,
        })
    }

    /// Adds a tileset that has a plain tile for each value of an int grid.
    fn values(&mut self, layer: &Object) -> Result<u16> {
        let groups = layer.objects("intGridValuesGroups");
        let groups: FxHashMap<i64, String> =
            groups.filter_map(|it| it.get("uid").zip(it.get("identifier"))).collect();
        let mut tileset = Tileset { name: layer.text("identifier"), ..Tileset::default() };
        for (from, place) in layer.objects("intGridValues").zip(1..) {
            let info = tileset.tile_mut(from.get("value").unwrap_or(place));
            info.class = from.text("identifier");
            info.color = Some(color(&from, "color").unwrap_or(Color::BLACK));
            let group = from.get("groupUid").and_then(|uid: i64| groups.get(&uid));
            for flag in group.into_iter().chain([&info.class]).filter(|name| !name.is_empty()) {
                self.budget.bytes.spend(flag.len()).at(&from)?;
                info.properties.set(flag, Property::Bool(true));
            }
            self.budget.elements.spend(1).at(&from)?;
        }
        self.add_tileset(layer, tileset)
    }

    /// Reads the member `key`, which names a rectangle of a tileset.
    pub(super) fn tile_member(&mut self, owner: &Object, key: &str) -> Option<Tile> {
        self.tile_rectangle(&child(owner, key)?)
    }

    pub(super) fn tile_rectangle(&mut self, from: &Object) -> Option<Tile> {
        let sheet = self.sheet(from, from.get("tilesetUid")?)?;
        // `srcRect` is the form before version 1.0.
        let [x, y, width, height] = from
            .get("srcRect")
            .unwrap_or_else(|| ["x", "y", "w", "h"].map(|key| from.get::<u16>(key).unwrap_or(0)));
        let room = sheet.size.saturating_sub(uvec2(x.into(), y.into()));
        let size = room.min(uvec2(width.into(), height.into()));
        if size.min_element() == 0 {
            let name = excerpt(&self.tilesets[usize::from(sheet.index)].name);
            from.warn(format_args!("tileset `{name}` has nothing at ({x}, {y})"));
            return None;
        }
        Some(self.rectangle(sheet, Region::new(x, y, size.x as u16, size.y as u16)))
    }
}

fn entity_definition(from: &Object) -> EntityDefinition {
    let look = from.text("renderMode");
    EntityDefinition {
        name: from.text("identifier"),
        size: from.pair(["width", "height"]),
        pivot: from.pair(["pivotX", "pivotY"]),
        is_ellipse: look == "Ellipse",
        fit: match &*from.text("tileRenderMode") {
            "FitInside" => TileFit::Inside,
            "Cover" | "Crop" => TileFit::Cover,
            "FullSizeCropped" => TileFit::Cropped,
            "FullSizeUncropped" => TileFit::Uncropped,
            "Repeat" => TileFit::Repeat,
            "NineSlice" => TileFit::NineSlice(from.get("nineSliceBorders").unwrap_or_default()),
            _ => TileFit::Stretch,
        },
        opacity: from.number("tileOpacity").unwrap_or(1.0),
        old_tile: from.get("tilesetId").zip(from.get("tileId")).filter(|_| look == "Tile"),
    }
}
