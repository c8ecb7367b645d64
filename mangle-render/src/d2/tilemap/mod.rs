//! Tilemaps: the map's data, loading it from Tiled, editing it and drawing it.

mod cell_shape;
mod component;
mod draw;
mod edits;
mod grid;
mod in_view;
mod layer;
mod map;
mod object;
mod properties;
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
pub use self::map::{Map, TileOrder};
pub use self::object::{MapObject, ObjectShape};
pub use self::properties::{Properties, Property};
pub use self::tile::{Flip, Tile};
pub use self::tileset::{TileFrame, TileInfo, Tileset};
use super::animation::AnimationSpeed;
use super::drawables::draw_each;

#[derive(Schema)]
#[mangle(plugin, plugins(crate::canvas::plugin::CanvasPlugin))]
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

#[cfg(not(feature = "tiled"))]
impl mangle_assets::AssetKind for Map {
    fn load(_: &[u8], _: &mut mangle_assets::Loader) -> Result<Self, mangle_core::BoxError> {
        Err("reading a map needs the `tiled` feature of mangle-render".into())
    }
}

#[cfg(all(doctest, feature = "tiled"))]
#[doc = include_str!("../../../../docs/tilemaps.md")]
struct Manual;
