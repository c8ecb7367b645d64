//! 3D drawing: the types that a game describes a scene with, the frame built from them, and the
//! passes that draw the frame.

mod animator;
mod asset_cache;
mod billboard;
mod bounds;
pub(crate) mod camera;
mod controllers;
pub(crate) mod draw;
mod fog;
pub(crate) mod frame;
pub(crate) mod geometry;
mod lights;
mod lod;
mod material;
mod mesh;
mod model;
mod model_file;
mod morphs;
mod panorama;
pub(crate) mod passes;
mod picking;
mod plugin;
mod primitives;
mod terrain;
mod text;
pub(crate) mod water;

pub use self::geometry::GeometryError;
pub use self::picking::Footprint3d;
pub(crate) use self::plugin::Draw3dPlugin;
pub use self::terrain::{Heightmap, TerrainError, TerrainHit};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/3d.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/lighting.md")]
struct LightingManual;

/// The items that both the crate root and its prelude export.
pub(crate) mod prelude {
    pub use mangle_transform::{Placement3d, Transform3d, follow_owner_3d, follow_parents_3d};

    pub use super::animator::{Animator, ClipBlend, ClipEvent, ClipMark};
    pub use super::billboard::Billboard;
    pub use super::bounds::Bounds3d;
    pub use super::camera::{Camera3d, Projection, ToneMapping};
    pub use super::controllers::follow::FollowCamera;
    pub use super::controllers::orbit::OrbitCamera;
    pub use super::controllers::third_person::ThirdPersonCamera;
    pub use super::draw::{Draw3d, draw_each_3d};
    pub use super::fog::Fog;
    pub use super::geometry::Geometry;
    pub use super::lights::{AmbientLight, DirectionalLight, PointLight, Shadows, Sky, SpotLight};
    pub use super::lod::{Detail, Lod};
    pub use super::material::{AlphaMode, Material, MaterialMaps};
    pub use super::mesh::Mesh;
    pub use super::model::Model;
    pub use super::model_file::{Clip, Gltf};
    pub use super::panorama::{Environment, Panorama};
    pub use super::picking::{Pick, Ray3d};
    pub use super::terrain::{Brush, Terrain, TerrainLayer};
    pub use super::water::Water;
}
