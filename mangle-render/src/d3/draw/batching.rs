//! Resolves a mesh and a material to a batch and an instance, with caches for the hot path.

use std::sync::Arc;

use mangle_assets::{Asset, Assets};
use mangle_core::prelude::*;
use mangle_transform::Placement3d;
use rustc_hash::FxHashMap;

use crate::base::{Color, Filter, Image};
use crate::canvas::image_cache::LoadState;
use crate::d3::asset_cache::AssetCache;
use crate::d3::frame::{Aabb, BatchId, Frame3d, Instance, Surface, TextureMap, radiance_of};
use crate::d3::geometry::Geometry;
use crate::d3::material::{AlphaMode, Material, MaterialMaps};
use crate::d3::mesh::{Mesh, Shape};
use crate::d3::primitives::Primitive;

/// Everything about a mesh and a material that determines their batch.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct BatchKey {
    /// An asset's id, or a primitive's discriminant.
    shape: u64,
    /// The address of the material's `MaterialMaps`, or 0.
    maps: usize,
    /// The alpha mode and the material's four `bool`s, packed for a fast comparison.
    flags: u64,
}

impl BatchKey {
    #[inline(always)]
    fn of(shape: u64, material: &Material) -> Self {
        let alpha = match material.effective_alpha() {
            AlphaMode::Opaque => 0,
            AlphaMode::Blend => 1 + u64::from(material.alpha_mode == AlphaMode::Opaque),
            AlphaMode::Mask(cutoff) => 3 + u64::from(cutoff.to_bits()),
        };
        let Material { double_sided, unlit, wireframe, casts_shadow, .. } = *material;
        let switches = [double_sided, unlit, wireframe, casts_shadow].map(u8::from);
        let flags = alpha << 31 | u64::from(u32::from_le_bytes(switches));
        Self { shape, maps: material.maps.as_ref().map_or(0, |it| Arc::as_ptr(it).addr()), flags }
    }
}

/// A batch and its geometry's bounds, or `None` while the geometry or a texture map loads.
type ResolvedBatch = Option<(BatchId, Aabb)>;

/// The material values that are stored per instance, packed for a fast comparison.
#[derive(Clone, Copy)]
struct InstanceValues([Vec4; 3]);

/// All NaN, which equals no material's values, so the first lookup misses the cache.
impl Default for InstanceValues {
    fn default() -> Self {
        Self([Vec4::NAN; 3])
    }
}

impl InstanceValues {
    #[inline(always)]
    fn of(material: &Material) -> Self {
        let Material { color, emissive, metallic, roughness, emissive_strength, .. } = *material;
        Self([
            vec4(color.r, color.g, color.b, color.a),
            vec4(emissive.r, emissive.g, emissive.b, emissive.a),
            vec4(metallic, roughness, emissive_strength, 0.0),
        ])
    }

    #[inline(always)]
    fn equals(self, Self([a, b, c]): Self) -> bool {
        (self.0[0].cmpeq(a) & self.0[1].cmpeq(b) & self.0[2].cmpeq(c)).all()
    }
}

/// The geometries, images and batches that drawing meshes has already looked up.
#[derive(Default)]
pub(crate) struct BatchCache {
    geometries: AssetCache<Geometry>,
    images: AssetCache<Image>,
    primitives: [Option<Arc<Geometry>>; Primitive::COUNT],
    chequerboard: Option<Arc<Image>>,
    /// The image of particles that have none of their own.
    pub(crate) disc: Option<Arc<Image>>,
    /// This frame's batches. Each entry keeps its maps alive, so that their address isn't reused.
    batches: FxHashMap<BatchKey, (ResolvedBatch, Option<Arc<MaterialMaps>>)>,
    /// The most recent lookups, since neighbouring rows usually have the same mesh and material.
    last_batch: (Option<BatchKey>, ResolvedBatch),
    last_instance: (InstanceValues, Instance),
}

impl BatchCache {
    pub(crate) fn clear_batches(&mut self) {
        self.batches.clear();
        self.last_batch.0 = None;
    }

    /// Drops any cached data that an asset change may have made stale.
    pub(crate) fn refresh(&mut self, assets: &Assets) {
        self.clear_batches();
        self.geometries.refresh(assets);
        self.images.refresh(assets);
    }

    pub(crate) fn is_loading(&mut self, geometry: &Asset<Geometry>, assets: &Assets) -> bool {
        matches!(self.geometries.get(geometry, assets), LoadState::Loading)
    }

    /// The material's surface, or `None` while a texture map loads. If any map failed to load, a
    /// chequerboard replaces the colour map.
    pub(crate) fn surface(&mut self, material: &Material, assets: &Assets) -> Option<Surface> {
        let Material { double_sided, unlit, wireframe, casts_shadow, .. } = *material;
        let alpha = match material.effective_alpha() {
            AlphaMode::Mask(cutoff) if cutoff.is_nan() => AlphaMode::Mask(0.5),
            AlphaMode::Mask(..=0.0) => AlphaMode::Opaque,
            alpha => alpha,
        };
        let mut surface =
            Surface { alpha, double_sided, unlit, wireframe, casts_shadow, ..Surface::default() };
        surface.ignores_map_alpha = material.alpha_mode == AlphaMode::Opaque;
        let Some(maps) = material.maps.as_deref() else { return Some(surface) };
        let tiling = Affine2::from_scale_angle_translation(maps.tiling, 0.0, maps.offset);
        let mut uv_transform = Affine2::IDENTITY;
        if tiling.is_finite() && maps.normal_scale.is_finite() {
            (uv_transform, surface.normal_scale) = (tiling, maps.normal_scale);
        }
        let MaterialMaps { color, metallic_roughness, normal, occlusion, emissive, .. } = maps;
        let handles = [color, metallic_roughness, normal, occlusion, emissive];
        let (mut is_loading, mut is_broken) = (false, false);
        surface.maps = handles.map(|handle| {
            match self.images.get(handle.as_ref()?, assets) {
                LoadState::Ready(image) if !image.pixels().is_empty() => {
                    return Some(TextureMap {
                        uv_transform,
                        ..TextureMap::new(image, maps.filter)
                    });
                }
                LoadState::Loading => is_loading = true,
                LoadState::Ready(_) | LoadState::Broken => is_broken = true,
            }
            None
        });
        if is_broken {
            surface.maps[0] = Some(TextureMap { uv_transform, ..self.chequerboard() });
        }
        (!is_loading).then_some(surface)
    }

    /// An image as a map: `None` while the image loads, and a chequerboard if loading failed.
    pub(crate) fn map(
        &mut self,
        image: &mangle_assets::Asset<Image>,
        filter: Filter,
        assets: &Assets,
    ) -> Option<TextureMap> {
        match self.images.get(image, assets) {
            LoadState::Ready(image) if !image.pixels().is_empty() => {
                Some(TextureMap::new(image, filter))
            }
            LoadState::Loading => None,
            LoadState::Ready(_) | LoadState::Broken => Some(self.chequerboard()),
        }
    }

    /// The unit square that faces +y.
    pub(crate) fn plane(&mut self) -> Arc<Geometry> {
        self.primitive(Primitive::Plane)
    }

    fn chequerboard(&mut self) -> TextureMap {
        let pixel = |x, y| if (x + y) % 2 == 0 { [255, 0, 255, 255] } else { [0, 0, 0, 255] };
        let image = self.chequerboard.get_or_insert_with(|| Arc::new(Image::from_fn(4, 4, pixel)));
        TextureMap::new(image.clone(), Filter::Nearest)
    }

    fn primitive(&mut self, primitive: Primitive) -> Arc<Geometry> {
        let made = &mut self.primitives[primitive as usize];
        made.get_or_insert_with(|| Arc::new(primitive.geometry(Vec3::ONE))).clone()
    }

    fn placeholder(&mut self) -> (Arc<Geometry>, Surface) {
        let maps = [Some(self.chequerboard()), None, None, None, None];
        (self.primitive(Primitive::Cube), Surface { maps, unlit: true, ..Surface::default() })
    }
}

impl Material {
    #[inline(always)]
    fn effective_alpha(&self) -> AlphaMode {
        match self.alpha_mode {
            AlphaMode::Opaque if self.color.a < 1.0 => AlphaMode::Blend,
            alpha => alpha,
        }
    }

    /// An instance with this material's values, clamped to their valid ranges.
    pub(crate) fn instance(&self, at: Placement3d) -> Instance {
        let fraction = |it: f32| if it > 0.0 { it.min(1.0) } else { 0.0 };
        Instance {
            color: self.color.to_linear().to_array(),
            emissive: radiance_of(self.emissive, self.emissive_strength).to_array(),
            metallic: fraction(self.metallic),
            roughness: fraction(self.roughness),
            ..Instance::at(at)
        }
    }
}

impl Frame3d {
    #[inline(always)]
    pub(super) fn draw_mesh(
        &mut self,
        mesh: &Mesh,
        material: &Material,
        mut at: Affine3A,
        row: Option<AnyHandle>,
        assets: &Assets,
    ) {
        let shape = match mesh.shape() {
            Shape::Primitive(primitive, size) => {
                at.matrix3.x_axis *= size.x;
                at.matrix3.y_axis *= size.y;
                at.matrix3.z_axis *= size.z;
                primitive as u64
            }
            Shape::Asset(asset) => asset.id(),
        };
        let key = BatchKey::of(shape, material);
        if self.batch_cache.last_batch.0 != Some(key) {
            self.cache_batch(key, mesh, material, assets);
        }
        if !self.batch_cache.last_instance.0.equals(InstanceValues::of(material)) {
            self.cache_instance(material);
        }
        if let Some((batch, bounds)) = self.batch_cache.last_batch.1 {
            self.mesh_list.push(batch, at, &self.batch_cache.last_instance.1, bounds, row);
        }
    }

    /// Draws the unit square that faces +y.
    pub(in crate::d3) fn draw_plane(&mut self, surface: &Surface, color: Color, at: Placement3d) {
        let plane = self.batch_cache.primitive(Primitive::Plane);
        let instance = Instance { color: color.to_linear().to_array(), ..Instance::at(at) };
        self.push(&plane, surface, instance, plane.bounds);
    }

    /// Draws a chequered cube in place of something that failed to load.
    pub(in crate::d3) fn draw_placeholder(&mut self, at: Affine3A) {
        let (cube, surface) = self.batch_cache.placeholder();
        self.push(&cube, &surface, Instance::at(at.into()), cube.bounds);
    }

    #[inline(never)]
    fn cache_instance(&mut self, material: &Material) {
        self.batch_cache.last_instance =
            (InstanceValues::of(material), material.instance(Placement3d::IDENTITY));
    }

    #[inline(never)]
    fn cache_batch(&mut self, key: BatchKey, mesh: &Mesh, material: &Material, assets: &Assets) {
        let cached = self.batch_cache.batches.get(&key).map(|&(resolved, _)| resolved);
        let resolved = cached.unwrap_or_else(|| {
            let resolved = self.resolve(mesh, material, assets);
            self.batch_cache.batches.insert(key, (resolved, material.maps.clone()));
            resolved
        });
        self.batch_cache.last_batch = (Some(key), resolved);
    }

    fn resolve(&mut self, mesh: &Mesh, material: &Material, assets: &Assets) -> ResolvedBatch {
        let surface = self.batch_cache.surface(material, assets);
        let (geometry, surface) = match mesh.shape() {
            Shape::Primitive(primitive, _) => (self.batch_cache.primitive(primitive), surface?),
            Shape::Asset(asset) => match self.batch_cache.geometries.get(asset, assets) {
                LoadState::Ready(geometry) => (geometry, surface?),
                LoadState::Loading => return None,
                LoadState::Broken => self.batch_cache.placeholder(),
            },
        };
        Some((self.mesh_list.batch(&geometry, &surface), geometry.bounds.into()))
    }
}
