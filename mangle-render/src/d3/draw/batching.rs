//! From a mesh and a material to a batch and an instance.

use std::sync::Arc;

use mangle_assets::Assets;
use mangle_core::prelude::*;
use mangle_transform::Placement3d;
use rustc_hash::FxHashMap;

use crate::base::image::{Filter, Image};
use crate::d3::asset_cache::{Found, Known};
use crate::d3::frame::{BatchId, Extent, Frame3d, Instance, Surface, TextureMap, light_of};
use crate::d3::geometry::Geometry;
use crate::d3::material::{AlphaMode, Material, MaterialMaps};
use crate::d3::mesh::{Mesh, Shape};
use crate::d3::primitives::Primitive;

/// All of a mesh and a material that decides their batch.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    /// An asset's id, or a primitive's number.
    shape: u64,
    /// The address of the maps.
    maps: usize,
    flags: u64,
}

impl Key {
    #[inline(always)]
    fn of(shape: u64, material: &Material) -> Self {
        let alpha = match material.acting_alpha() {
            AlphaMode::Opaque => 0,
            AlphaMode::Blend => 1,
            AlphaMode::Mask(cutoff) => 2 + u64::from(cutoff.to_bits()),
        };
        let Material { double_sided, unlit, wireframe, casts_shadow, .. } = *material;
        let switches = [double_sided, unlit, wireframe, casts_shadow].map(u8::from);
        let flags = alpha << 31 | u64::from(u32::from_le_bytes(switches));
        Self { shape, maps: material.maps.as_ref().map_or(0, |it| Arc::as_ptr(it).addr()), flags }
    }
}

/// A batch and its geometry's bounds, or `None` while anything loads.
type Target = Option<(BatchId, Extent)>;

/// All of a material that goes into an instance.
#[derive(Clone, Copy)]
struct Finish([Vec4; 3]);

impl Finish {
    #[inline(always)]
    fn of(material: &Material) -> Self {
        let Material { color, emissive: glow, metallic, roughness, emissive_strength, .. } =
            *material;
        Self([
            vec4(color.r, color.g, color.b, color.a),
            vec4(glow.r, glow.g, glow.b, glow.a),
            vec4(metallic, roughness, emissive_strength, 0.0),
        ])
    }

    #[inline(always)]
    fn equals(self, Self([a, b, c]): Self) -> bool {
        (self.0[0].cmpeq(a) & self.0[1].cmpeq(b) & self.0[2].cmpeq(c)).all()
    }
}

pub(crate) struct Looks {
    geometries: Known<Geometry>,
    images: Known<Image>,
    primitives: [Option<Arc<Geometry>>; Primitive::COUNT],
    chequers: Option<Arc<Image>>,
    /// Of this frame. Each holds its maps, so that no others come to have their address.
    targets: FxHashMap<Key, (Target, Option<Arc<MaterialMaps>>)>,
    /// Neighbouring rows mostly look alike.
    last_target: (Option<Key>, Target),
    last_finish: (Finish, Instance),
}

impl Default for Looks {
    fn default() -> Self {
        Self {
            geometries: Known::default(),
            images: Known::default(),
            primitives: Default::default(),
            chequers: None,
            targets: FxHashMap::default(),
            last_target: (None, None),
            last_finish: (Finish([Vec4::NAN; 3]), Instance::at(Placement3d::IDENTITY)),
        }
    }
}

impl Looks {
    pub(crate) fn forget_batches(&mut self) {
        self.targets.clear();
        self.last_target.0 = None;
    }

    /// Forgets whatever an asset may have changed.
    pub(crate) fn refresh(&mut self, assets: &Assets) {
        self.forget_batches();
        self.geometries.refresh(assets);
        self.images.refresh(assets);
    }

    /// Gives `None` while a map loads. If one is broken, the surface is chequered.
    pub(crate) fn surface(&mut self, material: &Material, assets: &Assets) -> Option<Surface> {
        let Material { double_sided, unlit, wireframe, casts_shadow, .. } = *material;
        let alpha = match material.acting_alpha() {
            AlphaMode::Mask(cutoff) if cutoff.is_nan() => AlphaMode::Mask(0.5),
            alpha => alpha,
        };
        let mut surface =
            Surface { alpha, double_sided, unlit, wireframe, casts_shadow, ..Surface::default() };
        let Some(maps) = material.maps.as_deref() else { return Some(surface) };
        let tiling = Affine2::from_scale_angle_translation(maps.tiling, 0.0, maps.offset);
        if tiling.is_finite() && maps.normal_scale.is_finite() {
            (surface.uv_transform, surface.normal_scale) = (tiling, maps.normal_scale);
        }
        let MaterialMaps { color, metallic_roughness, normal, occlusion, emissive, .. } = maps;
        let handles = [color, metallic_roughness, normal, occlusion, emissive];
        let (mut is_loading, mut is_broken) = (false, false);
        surface.maps = handles.map(|handle| {
            match self.images.get(handle.as_ref()?, assets) {
                Found::Ready(image) if !image.pixels().is_empty() => {
                    return Some(TextureMap::new(image.clone(), maps.filter));
                }
                Found::Loading => is_loading = true,
                Found::Ready(_) | Found::Broken => is_broken = true,
            }
            None
        });
        if is_broken {
            surface.maps[0] = Some(self.chequers());
        }
        (!is_loading).then_some(surface)
    }

    fn chequers(&mut self) -> TextureMap {
        let pixel = |x, y| if (x + y) % 2 == 0 { [255, 0, 255, 255] } else { [0, 0, 0, 255] };
        let image = self.chequers.get_or_insert_with(|| Arc::new(Image::from_fn(4, 4, pixel)));
        TextureMap::new(image.clone(), Filter::Nearest)
    }

    pub(crate) fn primitive(&mut self, primitive: Primitive) -> Arc<Geometry> {
        let made = &mut self.primitives[primitive as usize];
        made.get_or_insert_with(|| Arc::new(primitive.geometry(Vec3::ONE))).clone()
    }

    fn placeholder(&mut self) -> (Arc<Geometry>, Surface) {
        let maps = [Some(self.chequers()), None, None, None, None];
        (self.primitive(Primitive::Cube), Surface { maps, unlit: true, ..Surface::default() })
    }
}

impl Material {
    #[inline(always)]
    fn acting_alpha(&self) -> AlphaMode {
        match self.alpha_mode {
            AlphaMode::Opaque if self.color.a < 1.0 => AlphaMode::Blend,
            alpha => alpha,
        }
    }

    /// Its numbers, within their limits.
    pub(crate) fn instance(&self, at: Placement3d) -> Instance {
        let fraction = |it: f32| if it > 0.0 { it.min(1.0) } else { 0.0 };
        Instance {
            color: self.color.to_linear().to_array(),
            emissive: light_of(self.emissive, self.emissive_strength).to_array(),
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
        let key = Key::of(shape, material);
        if self.looks.last_target.0 != Some(key) {
            self.look_up(key, mesh, material, assets);
        }
        if !self.looks.last_finish.0.equals(Finish::of(material)) {
            self.convert(material);
        }
        if let Some((batch, bounds)) = self.looks.last_target.1 {
            self.mesh_list.push(batch, at, &self.looks.last_finish.1, bounds, row);
        }
    }

    pub(super) fn draw_placeholder(&mut self, at: Affine3A) {
        let (cube, surface) = self.looks.placeholder();
        let batch = self.batch(&cube, &surface);
        self.push(batch, Instance::at(at.into()), cube.bounds);
    }

    #[inline(never)]
    fn convert(&mut self, material: &Material) {
        self.looks.last_finish = (Finish::of(material), material.instance(Placement3d::IDENTITY));
    }

    #[inline(never)]
    fn look_up(&mut self, key: Key, mesh: &Mesh, material: &Material, assets: &Assets) {
        let known = self.looks.targets.get(&key).map(|&(target, _)| target);
        let target = known.unwrap_or_else(|| {
            let target = self.find_target(mesh, material, assets);
            self.looks.targets.insert(key, (target, material.maps.clone()));
            target
        });
        self.looks.last_target = (Some(key), target);
    }

    fn find_target(&mut self, mesh: &Mesh, material: &Material, assets: &Assets) -> Target {
        let surface = self.looks.surface(material, assets);
        let (geometry, surface) = match mesh.shape() {
            Shape::Primitive(primitive, _) => (self.looks.primitive(primitive), surface?),
            Shape::Asset(asset) => match self.looks.geometries.get(asset, assets) {
                Found::Ready(geometry) => (geometry.clone(), surface?),
                Found::Loading => return None,
                Found::Broken => self.looks.placeholder(),
            },
        };
        Some((self.batch(&geometry, &surface), geometry.bounds.into()))
    }
}
