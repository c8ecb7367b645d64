//! Terrain: a grid of heights, and the systems that load and draw it.

mod brush;
mod chunks;
mod coarse;
mod component;
mod error;
mod grid;
mod heightmap;
mod layer;
mod offsets;
#[cfg(feature = "scene")]
mod runs;
mod source;
mod splat_map;
#[cfg(feature = "scene")]
mod stored;

use mangle_assets::Assets;
use mangle_core::Provided;
use mangle_core::prelude::*;
use mangle_transform::{PlacedRows, Placement3d, Transform3d};

pub use self::brush::Brush;
pub use self::component::{Terrain, TerrainHit};
pub use self::error::TerrainError;
pub use self::heightmap::Heightmap;
pub use self::layer::TerrainLayer;
use super::billboard::Billboard;
use super::draw::Draw3d;
use super::lod::{Lod, Remoteness};
use super::material::Material;
use crate::base::Color;
use crate::canvas::Canvas;
use crate::d2::drawables::{Hidden, Layers};
use crate::shaders::Shader;

/// Loads the heightmap as soon as a save is restored, so that the next system finds it ready.
#[cfg(feature = "scene")]
#[system(optional)]
pub(super) fn resume_terrain(
    #[event] _: &mangle_core::Restored,
    terrain: &mut Terrain,
    #[extra] assets: &Assets,
) {
    terrain.wait(assets);
}

#[system(optional, stage = PreUpdate)]
pub(super) fn follow_heightmap(terrain: &mut Terrain, #[extra] assets: &Assets) {
    terrain.sync_heightmap(|heightmap| assets.get(heightmap));
}

/// Apart from `draw_terrains`, since a system that looks for shaders can write no field.
#[system(optional, stage = Render)]
pub(super) fn prepare_terrains(
    terrain: &mut Terrain,
    lod: Option<&Lod>,
    transform: &Transform3d,
    _: Without<Hidden>,
    #[owner] owner: Option<&Transform3d>,
    layers: Option<&Layers>,
    #[owner] owner_layers: Option<&Layers>,
    row: AnyHandle,
    #[extra] placed: &PlacedRows<Transform3d>,
    #[extra] canvas: &Canvas,
) {
    // The terrain may have been added this frame, and a frozen game doesn't run `PreUpdate`.
    follow_heightmap(terrain, &canvas.assets);
    let at = placed.world(transform, owner, row);
    let mut remoteness = std::mem::take(&mut terrain.chunks.remoteness);
    if lod.is_some() {
        let layers = canvas.layers_of(row, layers.or(owner_layers));
        remoteness.resize(terrain.chunks.iter(terrain).count(), Remoteness::default());
        for (chunk, remoteness) in terrain.chunks.iter(terrain).zip(&mut remoteness) {
            remoteness.update(chunk.full.bounds, at, layers, canvas);
        }
    }
    terrain.chunks.remoteness = remoteness;
}

#[system(optional, stage = Render)]
pub(super) fn draw_terrains(
    #[exhaustive] terrain: &Terrain,
    material: Option<&Material>,
    lod: Option<&Lod>,
    transform: &Transform3d,
    billboard: Option<&Billboard>,
    _: Without<Hidden>,
    #[owner] owner: Option<&Transform3d>,
    #[owner] owner_hidden: Option<&Hidden>,
    layers: Option<&Layers>,
    #[owner] owner_layers: Option<&Layers>,
    shaders: Provided<dyn Shader>,
    row: AnyHandle,
    #[extra] placed: &PlacedRows<Transform3d>,
    #[extra] canvas: &mut Canvas,
) {
    let (at, first) = (placed.world(transform, owner, row), canvas.mesh_count());
    let what = Styled(terrain, material.unwrap_or(DEFAULT_MATERIAL), lod);
    canvas.draw_field_3d(what, at, row, owner_hidden, billboard);
    canvas.style_meshes(first, row, layers.or(owner_layers), shaders);
}

const DEFAULT_MATERIAL: &Material = &Material::new(Color::WHITE).with_roughness(1.0);

struct Styled<'a>(&'a Terrain, &'a Material, Option<&'a Lod>);

impl Draw3d for Styled<'_> {
    fn draw_3d(&self, canvas: &mut Canvas, at: Placement3d) {
        let Self(terrain, material, lod) = self;
        let Some(surface) = canvas.frame_3d.batch_cache.surface(material, &canvas.assets) else {
            return;
        };
        let instance = material.instance(at);
        for (index, chunk) in terrain.chunks.iter(terrain).enumerate() {
            let geometry = match lod.zip(terrain.chunks.remoteness.get(index)) {
                Some((lod, remoteness)) => chunk.within(remoteness.view_height() * lod.tolerance),
                None => &chunk.full,
            };
            canvas.frame_3d.push(geometry, &surface, instance, geometry.bounds);
        }
    }

    fn faces_up(&self) -> bool {
        true
    }
}

impl Draw3d for Terrain {
    fn draw_3d(&self, canvas: &mut Canvas, at: Placement3d) {
        Styled(self, DEFAULT_MATERIAL, None).draw_3d(canvas, at);
    }

    fn faces_up(&self) -> bool {
        true
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/terrain.md")]
struct Manual;
