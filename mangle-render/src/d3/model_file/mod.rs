//! A model file in memory. Each format's reader fills in a `Builder`.

pub(crate) mod bounds;
mod builder;
mod clip;
mod error;
#[cfg(any(feature = "fbx", feature = "obj"))]
mod fbx;
mod gltf;
mod limits;
mod merge;
mod nodes;
mod parts;
mod pose;
mod textures;

use std::collections::BTreeSet;

use mangle_assets::{AssetKind, Loader};
use mangle_core::BoxError;

pub use self::clip::Clip;
use self::error::{ModelError, Result};
use self::nodes::NodeTree;
pub(crate) use self::parts::{Light, LightShape, MorphSet, NodePrimitive, Primitive, Skin};
pub(crate) use self::pose::Pose;
use super::bounds::Bounds3d;
use super::camera::Camera3d;
use super::geometry::Geometry;
use crate::base::file_format::{Kind, explain};

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/model-files.md")]
struct Manual;

/// A model file, held as glTF describes one: its meshes, materials, nodes, skins, morph targets,
/// clips, lights and cameras. A [`Model`](crate::Model) shows one.
///
/// It loads from `.gltf` and `.glb`, and from `.fbx` and `.obj` with the features of those names.
///
/// ```no_run
/// use mangle_render::prelude::*;
///
/// let fox = Assets::default().wait(&Asset::<Gltf>::new("fox.glb")).unwrap();
/// println!("it is {} m tall", fox.bounds().size().y);
/// for clip in fox.clips() {
///     println!("{} lasts {} s", clip.name(), clip.duration());
/// }
/// ```
#[derive(Default)]
pub struct Gltf {
    pub(crate) tree: NodeTree,
    pub(crate) primitives: Vec<NodePrimitive>,
    pub(crate) skins: Vec<Skin>,
    pub(crate) morph_sets: Vec<MorphSet>,
    pub(crate) morph_names: BTreeSet<Box<str>>,
    pub(crate) lights: Vec<Light>,
    /// Each has a node with a name of its own.
    cameras: Vec<(usize, Camera3d)>,
    clips: Vec<Clip>,
    bounds: Bounds3d,
}

impl Gltf {
    /// The bounds of the model's vertices in the rest pose.
    pub fn bounds(&self) -> Bounds3d {
        self.bounds
    }

    /// The animation clips, in file order.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The animation clip with this name.
    pub fn clip(&self, name: &str) -> Option<&Clip> {
        self.clips.iter().find(|clip| clip.name() == name)
    }

    /// The names of all named nodes, including joints, in file order.
    pub fn node_names(&self) -> impl Iterator<Item = &str> {
        self.tree.nodes.iter().map(|node| &*node.name).filter(|name| !name.is_empty())
    }

    /// The names that [`Model::morphs`](crate::Model::morphs) can set, sorted.
    /// An unnamed morph target is named by its index in its mesh.
    pub fn morph_names(&self) -> impl Iterator<Item = &str> {
        self.morph_names.iter().map(|name| &**name)
    }

    /// Each camera, with the name of its node, which [`Model::node`](crate::Model::node) places.
    pub fn cameras(&self) -> impl Iterator<Item = (&str, Camera3d)> {
        self.cameras.iter().map(|&(node, camera)| (&*self.tree.nodes[node].name, camera))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum ReadMode {
    Everything,
    /// Skips images and clips.
    GeometryOnly,
}

fn read(bytes: &[u8], loader: &mut Loader, mode: ReadMode) -> Result<Gltf> {
    #[cfg(any(feature = "fbx", feature = "obj"))]
    if let Some(format) = fbx::format_of(bytes, loader.path()) {
        return fbx::read(bytes, format, loader, mode);
    }
    gltf::read(bytes, loader, mode).map_err(|error| match error {
        ModelError::NotGltf | ModelError::NotText(_) => {
            explain(bytes, loader.path(), Kind::Model).map_or(error, ModelError::WrongFormat)
        }
        error => error,
    })
}

impl AssetKind for Gltf {
    fn load(bytes: &[u8], loader: &mut Loader) -> Result<Self, BoxError> {
        Ok(read(bytes, loader, ReadMode::Everything)?)
    }
}

/// Loads the triangles of a model file's rest pose as a single geometry, without materials.
impl AssetKind for Geometry {
    fn load(bytes: &[u8], loader: &mut Loader) -> Result<Self, BoxError> {
        Ok(merge::merge(&read(bytes, loader, ReadMode::GeometryOnly)?)?)
    }
}

impl std::fmt::Debug for Gltf {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Gltf");
        fields.field("bounds", &self.bounds).field("clips", &self.clips).finish_non_exhaustive()
    }
}
