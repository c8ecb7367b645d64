//! Keeps a heightfield the same as the terrain beside it.

use std::sync::Arc;

use mangle_core::prelude::*;
use mangle_render::{Assets, Terrain};

use crate::{Collider3d, Shape3d};

#[system(optional, stage = PostFixedUpdate)]
pub(super) fn follow_terrain(
    terrain: &mut Terrain,
    collider: &mut Collider3d,
    #[extra] assets: Option<&Assets>,
) {
    let is_first = match &collider.shape {
        Shape3d::Terrain => true,
        Shape3d::Heightfield { heights, .. } if !Arc::ptr_eq(heights, terrain.heights()) => false,
        _ => return,
    };
    // Bodies would fall through ground that came a few steps late.
    let is_loaded = assets.map_or(terrain.is_loaded(), |assets| terrain.wait(assets));
    if is_loaded || is_first {
        let (heights, columns) = (terrain.heights().clone(), terrain.points().x);
        collider.shape = Shape3d::Heightfield { heights, columns, size: terrain.size() };
    }
}
