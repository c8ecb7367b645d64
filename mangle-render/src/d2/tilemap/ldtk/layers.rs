//! Reads a level's layers and int grids.

use mangle_core::prelude::*;
use rustc_hash::FxHashSet;

use super::definitions::LayerDefinition;
use super::{Object, Place, Reader, Result, excerpt};
use crate::base::Color;
use crate::d2::tilemap::cell_shape::{flip_y, grid_rect};
use crate::d2::tilemap::layer::LayerId;
use crate::d2::tilemap::reading::limits::{MAX_CELL, OverLimit, Quota};
use crate::d2::tilemap::{MapLayer, Tile, TileGrid};

/// Charges for each chunk of 16 by 16 cells before it is allocated.
#[derive(Default)]
pub(super) struct Chunks(FxHashSet<IVec2>);

impl Chunks {
    pub(super) fn pay_for(&mut self, cell: IVec2, cells: &mut Quota) -> Result<(), OverLimit> {
        if cell.to_array().iter().any(|&place| i64::from(place).abs() > MAX_CELL) {
            return Err(OverLimit { limit: MAX_CELL as usize, what: "columns and rows" });
        }
        if self.0.insert(cell >> 4) { cells.spend(16 * 16) } else { Ok(()) }
    }
}

impl Reader<'_> {
    /// Adds a layer of a level of size `room`. An int grid with rules adds its tiles as a second layer.
    pub(super) fn layer(
        &mut self,
        from: &Object,
        room: Vec2,
        depth: f32,
        layers: &mut Vec<MapLayer>,
    ) -> Result {
        let uid = from.get::<i64>("layerDefUid").or_else(|| from.get("layerDefId"));
        let Some(definition) = uid.and_then(|uid| self.definitions.layers.get(&uid)).cloned()
        else {
            let name = excerpt(&from.text("__identifier"));
            from.warn(format_args!("layer `{name}` has no definition; it is left out"));
            return Ok(());
        };
        let LayerDefinition { name, kind, grid, parallax, .. } = &*definition;
        self.budget
            .layers
            .spend(1)
            .and(self.budget.bytes.spend(name.len() + kind.len()))
            .at(from)?;
        let own_offset = from.pair(["pxOffsetX", "pxOffsetY"]);
        let offset = flip_y(own_offset + definition.offset);
        let scales = definition.parallax_scales;
        // The low bit tells the values of an int grid from its tiles.
        let id = (uid.unwrap_or(0) as u32).wrapping_add(1) << 1;
        let mut layer = MapLayer {
            class: kind.clone(),
            depth,
            offset,
            parallax: 1.0 - *parallax,
            parallax_origin: (!scales && *parallax != Vec2::ZERO).then(|| flip_y(room / 2.0)),
            parallax_scale: if scales { (1.0 - parallax.x).max(0.01) } else { 1.0 },
            cell_size: Some(Vec2::splat(*grid as f32)),
            clip: Some(grid_rect(IVec2::ZERO, room).translated(-offset)),
            color: Color::WHITE.with_alpha(definition.opacity),
            visible: from.get("visible").unwrap_or(true),
            id: LayerId(id),
            ..MapLayer::new(name)
        };
        let columns =
            from.get("__cWid").unwrap_or(((room.x - own_offset.x) / *grid as f32).ceil() as u32);
        let columns = columns.max(1);
        let tileset = from.get("overrideTilesetUid").or(definition.tileset);
        if let Some(values) = definition.values {
            let tiles = self.int_grid(from, values, columns)?;
            let has_rules = tileset.is_some();
            layers.push(MapLayer { tiles, visible: layer.visible && !has_rules, ..layer.clone() });
            if !has_rules {
                return Ok(());
            }
            (layer.name, layer.class) = (format!("{name} tiles"), "AutoLayer".into());
            layer.id = LayerId(id | 1);
        }
        if kind == "Entities" {
            layer.objects = self.entities(from, *grid as f32, offset)?;
        } else if let Some(tileset) = tileset {
            layer.tiles = self.tiles(from, &definition, tileset, columns)?;
        }
        layers.push(layer);
        Ok(())
    }

    fn int_grid(&mut self, from: &Object, tileset: u16, columns: u32) -> Result<TileGrid> {
        let (mut grid, mut chunks) = (TileGrid::default(), Chunks::default());
        let mut put = |index: u32, value: i64| {
            let Ok(value @ 1..) = u32::try_from(value) else { return Ok(()) };
            let cell =
                uvec2(index % columns, index / columns).min(UVec2::splat(1 << 30)).as_ivec2();
            chunks.pay_for(cell, &mut self.budget.cells).at(from)?;
            let known = &mut self.tilesets[usize::from(tileset)];
            if !known.tiles.contains_key(&value) {
                from.warn(format_args!("int grid `{}` has no value {value}", excerpt(&known.name)));
                self.budget.elements.spend(1).at(from)?;
                known.tile_mut(value).color = Some(Color::TRANSPARENT);
            }
            grid.set(cell, Tile::new(tileset, value));
            Ok::<_, super::LdtkError>(())
        };
        let values = from.items("intGridCsv");
        for (index, value) in (0..).zip(&values).filter(|(_, value)| value.get() != "0") {
            put(index, from.parse("intGridCsv", value).unwrap_or(0))?;
        }
        // Before version 0.8, only the filled cells were listed, and values counted from 0.
        for cell in from.objects("intGrid").filter(|_| values.is_empty()) {
            if let Some((index, value)) = cell.get("coordId").zip(cell.get::<i32>("v")) {
                put(index, i64::from(value) + 1)?;
            }
        }
        Ok(grid)
    }
}
