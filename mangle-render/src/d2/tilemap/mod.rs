//! Tilemaps: the map's data, loading it from Tiled and LDtk, editing it and drawing it.

mod cell_shape;
mod component;
mod draw;
mod edits;
mod embedded;
mod file;
mod grid;
mod in_view;
mod layer;
#[cfg(feature = "ldtk")]
mod ldtk;
mod level;
mod lookup;
mod map;
mod object;
mod properties;
#[cfg(any(feature = "ldtk", feature = "tiled"))]
mod reading;
mod solids;
#[cfg(feature = "scene")]
mod stored_tiles;
mod tile;
#[cfg(feature = "tiled")]
mod tiled;
mod tileset;

use mangle_core::prelude::*;

pub use self::cell_shape::{CellShape, Stagger};
use self::component::follow_map;
pub use self::component::{MapLoaded, Tilemap};
pub use self::grid::TileGrid;
pub use self::layer::{LayerImage, MapLayer};
pub use self::level::MapLevel;
pub use self::map::{Map, TileOrder};
pub use self::object::{MapObject, ObjectShape, TileFit};
pub use self::properties::{Properties, Property};
pub use self::tile::{Flip, Tile};
pub use self::tileset::{TileFrame, TileInfo, Tileset};
use super::animation::AnimationSpeed;
use super::drawables::draw_each;

#[derive(Schema)]
#[mangle(plugin, plugins(crate::canvas::plugin::CanvasPlugin, solids::GroundPlugin))]
#[mangle(systems(follow_map, animate_tiles, draw_each::<Tilemap>))]
#[cfg_attr(feature = "scene", mangle(systems(component::resume_map)))]
pub(crate) struct TilemapPlugin;

#[system(optional, stage = PostUpdate)]
fn animate_tiles(tilemap: &mut Tilemap, #[extra] speed: &AnimationSpeed, delta: Delta) {
    let step = delta.seconds() * speed;
    if step.is_finite() {
        tilemap.seconds += f64::from(step);
    }
}

#[cfg(all(doctest, feature = "tiled"))]
#[doc = include_str!("../../../../docs/tilemaps.md")]
struct Manual;

#[cfg(all(doctest, feature = "ldtk"))]
#[doc = include_str!("../../../../docs/ldtk.md")]
struct LdtkManual;
