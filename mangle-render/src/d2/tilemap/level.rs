//! The levels of a file that has many, and the maps that show one level or a whole world.

use std::sync::Arc;

use mangle_core::prelude::*;

use super::layer::LayerId;
use super::{Map, Properties};
use crate::base::{Color, Rect};

/// A level of an LDtk project, or a map of a Tiled world.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// fn level_at(map: &Map, position: Vec2) -> Option<&str> {
///     let level = map.levels().iter().find(|level| level.bounds.contains(position))?;
///     Some(&level.name)
/// }
/// assert_eq!(level_at(&Map::new(Vec2::ONE), Vec2::ZERO), None);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapLevel {
    /// LDtk's identifier, or the name of Tiled's file without its folder and extension.
    pub name: String,
    /// The name of the level's world. It is empty unless the project has LDtk's multi-worlds on.
    pub world: String,
    /// Where the level lies in its world.
    pub bounds: Rect,
    /// The level's fields, or the properties of Tiled's map.
    pub properties: Properties,
    /// The level by itself, but with no tilesets: its tiles refer to the tilesets of the whole file.
    pub(super) alone: Map,
    /// Where the origin of `alone` lies in the world.
    pub(super) origin: Vec2,
    /// Added to the depths of the level's layers in the world.
    pub(super) depth: f32,
}

/// The levels of the file that a map came from.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Levels {
    all: Arc<[MapLevel]>,
    /// Indices into `all`, if the map shows a world.
    shown: Vec<usize>,
    /// The colour between the levels.
    background: Option<Color>,
}

impl Levels {
    /// The levels that the map lays out as a world.
    pub(super) fn shown(&self) -> impl Iterator<Item = &MapLevel> {
        self.shown.iter().map(|&index| &self.all[index])
    }
}

impl Map {
    /// Every level in the map's file, of every world, even if this map shows only one level.
    pub fn levels(&self) -> &[MapLevel] {
        &self.levels.all
    }

    /// One of the [`levels`](Self::levels) by itself, with its corner at the origin, as the file has it.
    /// `name` may also be `"World/Level"`, or a world's name for that whole world.
    pub fn level(&self, name: &str) -> Option<Self> {
        let is_named = |level: &&MapLevel| {
            level.name == name || name.split_once('/') == Some((&level.world, &level.name))
        };
        match self.levels().iter().find(is_named) {
            Some(level) => Some(self.lend_file_to(level.alone.clone())),
            None => self.levels().iter().any(|it| it.world == name).then(|| self.world(name)),
        }
    }

    /// Turns a map that has only a file's tilesets and background into the file's first world.
    #[cfg(any(feature = "ldtk", feature = "tiled"))]
    pub(super) fn with_levels(mut self, mut levels: Vec<MapLevel>) -> Self {
        for MapLevel { name, properties, alone, origin, .. } in &mut levels {
            alone.layers.iter_mut().for_each(|layer| layer.level.clone_from(name));
            *properties = alone.properties.clone();
            properties.translate(*origin);
        }
        let first = levels.first().map(|level| level.world.clone());
        self.levels = Levels { all: levels.into(), shown: Vec::new(), background: self.background };
        first.map(|name| self.world(&name)).unwrap_or(self)
    }

    fn lend_file_to(&self, map: Self) -> Self {
        let levels = Levels { shown: Vec::new(), ..self.levels.clone() };
        Self { tilesets: self.tilesets.clone(), embedded: self.embedded.clone(), levels, ..map }
    }

    /// Gathers the layers of a world's levels. The world's cells are those of its first level.
    fn world(&self, name: &str) -> Self {
        let all = self.levels();
        let shown = Vec::from_iter((0..all.len()).filter(|&index| all[index].world == name));
        let Self { cell_size, cell_shape, order, .. } = all[shown[0]].alone;
        let background = self.levels.background;
        let mut map =
            self.lend_file_to(Self { cell_shape, order, background, ..Self::new(cell_size) });
        for MapLevel { name, alone, origin, depth, .. } in shown.iter().map(|&index| &all[index]) {
            for layer in &alone.layers {
                let (shape, size) = alone.grid(layer);
                let layer = map.layers.push_mut(layer.clone());
                layer.cell_shape = Some(shape).filter(|&shape| shape != cell_shape);
                layer.cell_size = Some(size).filter(|&size| size != cell_size);
                layer.parallax_origin =
                    Some(layer.parallax_origin.unwrap_or(alone.parallax_origin) + *origin);
                layer.offset += *origin;
                layer.depth += depth;
                for object in &mut layer.objects {
                    object.position += *origin;
                    object.properties.translate(*origin);
                }
                // Each level has the same ids, and an edit must not stray to another level.
                if layer.id.0 != 0 {
                    layer.id = LayerId(stable_id(name).wrapping_add(layer.id.0));
                }
            }
        }
        map.levels.shown = shown;
        map
    }
}

/// A hash that is the same on every platform and in every release, since saves hold it.
pub(super) fn stable_id(text: &str) -> u32 {
    // FNV-1a.
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x100_0193))
}
