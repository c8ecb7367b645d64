//! Draws the level that suits each row.

use mangle_assets::Assets;
use mangle_core::Provided;
use mangle_core::prelude::*;
use mangle_transform::{PlacedRows, Transform3d};

use super::{Detail, Lod};
use crate::canvas::Canvas;
use crate::d2::drawables::{Hidden, Layers};
use crate::d3::animator::Animator;
use crate::d3::billboard::Billboard;
use crate::d3::bounds::Bounds3d;
use crate::d3::draw::WHITE;
use crate::d3::material::Material;
use crate::d3::mesh::Mesh;
use crate::d3::model::Model;
use crate::shaders::Shader;

impl Lod {
    /// The farthest level that has been reached. A finer level stands in for a level that is loading.
    fn level_at(&self, remoteness: f32, canvas: &mut Canvas) -> Option<&Detail> {
        let mut best: Option<&(f32, Detail)> = None;
        for level @ (start, detail) in self.levels.iter().rev() {
            let is_better = *start <= remoteness && best.is_none_or(|(other, _)| start > other);
            if is_better && !detail.is_loading(canvas) {
                best = Some(level);
            }
        }
        best.map(|(_, detail)| detail)
    }

    /// Starts to load every level, so that none is missing when a camera comes near.
    fn load(&self, mesh: Option<&Mesh>, assets: &Assets) {
        if let Some(Mesh::Geometry(geometry)) = mesh {
            assets.load(geometry);
        }
        for (_, detail) in &self.levels {
            match detail {
                Detail::Mesh(Mesh::Geometry(geometry)) => assets.load(geometry),
                Detail::Model(file) => assets.load(file),
                Detail::Mesh(_) | Detail::Nothing => {}
            }
        }
    }
}

impl Detail {
    fn is_loading(&self, Canvas { assets, frame_3d, .. }: &mut Canvas) -> bool {
        match self {
            Self::Mesh(Mesh::Geometry(geometry)) => {
                frame_3d.batch_cache.is_loading(geometry, assets)
            }
            Self::Model(file) => assets.get(file).is_none() && assets.error(file).is_none(),
            Self::Mesh(_) | Self::Nothing => false,
        }
    }
}

/// Apart from `draw_levels`, since a system that looks for shaders can write no field.
#[system(optional, stage = Render)]
pub(crate) fn measure_levels(
    lod: &mut Lod,
    mesh: Option<&Mesh>,
    transform: &Transform3d,
    _: Without<Hidden>,
    #[owner] owner: Option<&Transform3d>,
    layers: Option<&Layers>,
    #[owner] owner_layers: Option<&Layers>,
    row: AnyHandle,
    #[extra] placed: &PlacedRows<Transform3d>,
    #[extra] canvas: &Canvas,
) {
    if lod.remoteness.is_new() {
        lod.load(mesh, &canvas.assets);
    }
    let (at, layers) = (placed.world(transform, owner, row), layers.or(owner_layers));
    lod.remoteness.update(Bounds3d::default(), at, canvas.layers_of(row, layers), canvas);
}

/// Does the work of `draw_meshes` and `draw_models` for a struct that has a `Lod`.
#[system(optional, stage = Render)]
pub(crate) fn draw_levels(
    #[exhaustive] lod: &Lod,
    mesh: Option<&Mesh>,
    material: Option<&Material>,
    model: Option<&Model>,
    animator: Option<&Animator>,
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
    let at = placed.world(transform, owner, row);
    let first = canvas.mesh_count();
    let (mesh, file) = match lod.level_at(lod.remoteness.get(), canvas) {
        None => (mesh, model.map(|model| &model.file)),
        Some(Detail::Mesh(mesh)) => (Some(mesh), None),
        Some(Detail::Model(file)) => (None, Some(file)),
        Some(Detail::Nothing) => (None, None),
    };
    if let Some(mesh) = mesh {
        canvas.draw_field_3d((mesh, material.unwrap_or(WHITE)), at, row, owner_hidden, billboard);
    }
    let plain = file.filter(|_| model.is_none()).cloned().map(Model::new);
    if let Some(model) = model.or(plain.as_ref()) {
        canvas.draw_field_3d(model.at_level(file, animator), at, row, owner_hidden, billboard);
    }
    canvas.style_meshes(first, row, layers.or(owner_layers), shaders);
}
