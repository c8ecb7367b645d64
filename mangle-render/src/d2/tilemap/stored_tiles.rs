//! Serde for a tile, as a bare id or a struct, and for a grid, as a list of horizontal runs.

use std::fmt;

use mangle_core::prelude::*;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::grid::StackedTile;
use super::{Flip, Tile, TileGrid, TileOrder};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Tile", deny_unknown_fields)]
struct StoredTile {
    #[serde(default)]
    tileset: u16,
    id: u32,
    #[serde(default)]
    flip: Flip,
    #[serde(default, skip_serializing_if = "is_zero")]
    sixths: u8,
}

fn is_zero(number: &u8) -> bool {
    *number == 0
}

impl Serialize for Tile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self { tileset: 0, id, flip: Flip::None, sixths: 0 } => id.serialize(serializer),
            Self { tileset, id, flip, sixths } => {
                StoredTile { tileset, id, flip, sixths }.serialize(serializer)
            }
        }
    }
}

impl<'de> Deserialize<'de> for Tile {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TileVisitor)
    }
}

struct TileVisitor;

impl<'de> Visitor<'de> for TileVisitor {
    type Value = Tile;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a tile: its id, or such as (tileset: 1, id: 7, flip: Clockwise)")
    }

    fn visit_u64<E: Error>(self, id: u64) -> Result<Tile, E> {
        let tile = u32::try_from(id).map(|id| Tile::new(0, id));
        tile.map_err(|_| E::invalid_value(Unexpected::Unsigned(id), &self))
    }

    fn visit_i64<E: Error>(self, id: i64) -> Result<Tile, E> {
        let id = u64::try_from(id).map_err(|_| E::invalid_value(Unexpected::Signed(id), &self))?;
        self.visit_u64(id)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Tile, A::Error> {
        let StoredTile { tileset, id, flip, sixths } =
            StoredTile::deserialize(MapAccessDeserializer::new(fields))?;
        Ok(Tile { tileset, id, flip, sixths })
    }
}

/// Adjacent tiles, starting at cell `from` and going right.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Run {
    from: IVec2,
    tiles: Vec<Tile>,
    /// If given, the tiles go on top of their cells' stacks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    stacked: Option<Stacking>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stacking {
    offset: IVec2,
    alpha: u8,
}

impl Run {
    fn cell(&self, index: usize) -> Option<IVec2> {
        let x = self.from.x.checked_add_unsigned(index.try_into().ok()?)?;
        Some(ivec2(x, self.from.y))
    }
}

impl Serialize for TileGrid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut runs = Vec::<Run>::new();
        for (cell, tile) in self.within::<false>(IVec2::MIN, IVec2::MAX, TileOrder::RightDown) {
            match runs.last_mut() {
                Some(run) if run.cell(run.tiles.len()) == Some(cell) => run.tiles.push(tile),
                _ => runs.push(Run { from: cell, tiles: vec![tile], stacked: None }),
            }
        }
        runs.extend(self.stacked(|_| true).map(|&StackedTile { cell, tile, offset, alpha }| Run {
            from: cell,
            tiles: vec![tile],
            stacked: Some(Stacking { offset, alpha }),
        }));
        runs.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for TileGrid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (mut grid, mut stacked) = (Self::default(), Vec::new());
        for run in Vec::<Run>::deserialize(deserializer)? {
            let IVec2 { x, y } = run.from;
            let refuse = |why| Error::custom(format!("the tiles from ({x}, {y}) {why}"));
            for (index, &tile) in run.tiles.iter().enumerate() {
                let cell = run.cell(index).ok_or_else(|| refuse("pass the last column"))?;
                if let Some(Stacking { offset, alpha }) = run.stacked {
                    stacked.push(StackedTile { cell, tile, offset, alpha });
                } else if grid.set(cell, tile).is_some() {
                    return Err(refuse("overlap earlier ones"));
                }
            }
        }
        Ok(grid.with_stacks(stacked))
    }
}
