//! The in-memory representation of a glTF model.

pub(crate) mod bounds;
mod clip;
mod error;
mod merge;
mod pose;
mod read;

use std::sync::Arc;

use mangle_assets::{AssetKind, Loader};
use mangle_core::BoxError;
use mangle_core::prelude::*;
use rustc_hash::FxHashMap;

pub use self::clip::Clip;
pub(crate) use self::pose::Pose;
use self::read::ReadMode;
use super::bounds::Bounds3d;
use super::frame::{Instance, Surface};
use super::geometry::Geometry;

/// A `.gltf` or `.glb` file: its meshes, materials, nodes, skins and clips. A
/// [`Model`](crate::Model) shows one.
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
pub struct Gltf {
    pub(crate) tree: NodeTree,
    pub(crate) primitives: Vec<NodePrimitive>,
    pub(crate) skins: Vec<Skin>,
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
}

impl AssetKind for Gltf {
    fn load(bytes: &[u8], loader: &mut Loader) -> Result<Self, BoxError> {
        Ok(read::read(bytes, loader, ReadMode::Everything)?)
    }
}

/// Loads a glTF file's rest pose as a single geometry, without materials.
impl AssetKind for Geometry {
    fn load(bytes: &[u8], loader: &mut Loader) -> Result<Self, BoxError> {
        Ok(merge::merge(&read::read(bytes, loader, ReadMode::GeometryOnly)?)?)
    }
}

impl std::fmt::Debug for Gltf {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Gltf");
        fields.field("bounds", &self.bounds).field("clips", &self.clips).finish_non_exhaustive()
    }
}

pub(crate) struct NodeTree {
    pub(crate) nodes: Vec<Node>,
    /// All node indices, with parents before their children.
    pub(crate) order: Vec<usize>,
    /// The index of the first node with each name.
    pub(crate) by_name: FxHashMap<Box<str>, usize>,
}

pub(crate) struct Node {
    pub(crate) name: Box<str>,
    pub(crate) parent: Option<usize>,
    /// Whether the node belongs to the file's default scene.
    is_in_scene: bool,
    /// The local rest pose, which clips override.
    pub(crate) pose: Pose,
    /// The local rest pose as a matrix, which unlike `pose` preserves skew.
    pub(crate) local: Affine3A,
    /// The transform from the node's space to the model's, in the rest pose.
    pub(crate) rest_transform: Affine3A,
}

/// A primitive attached to a node.
pub(crate) struct NodePrimitive {
    pub(crate) node: usize,
    /// A skinned primitive is positioned by its joints, and ignores its node's transform.
    pub(crate) skin: Option<usize>,
    pub(crate) primitive: Arc<Primitive>,
}

pub(crate) struct Primitive {
    pub(crate) geometry: Arc<Geometry>,
    pub(crate) material: Arc<Material>,
    /// The bounds of the vertices that each joint influences, sorted by joint.
    joint_bounds: Vec<(usize, Bounds3d)>,
}

pub(crate) struct Material {
    pub(crate) surface: Surface,
    /// The per-instance values, with an identity transform.
    pub(crate) instance: Instance,
    /// The `TEXCOORD_n` sets to load as a geometry's `uvs` and `second_uvs`.
    uv_sets: [u32; 2],
}

pub(crate) type Skin = Vec<Joint>;

pub(crate) struct Joint {
    pub(crate) node: usize,
    pub(crate) inverse_bind: Affine3A,
}

impl NodePrimitive {
    /// The transform from a vertex to the model's space, in the rest pose.
    fn rest_transform(&self, vertex: usize, Gltf { tree, skins, .. }: &Gltf) -> Affine3A {
        let Some(skin) = self.skin else { return tree.nodes[self.node].rest_transform };
        let geometry = &self.primitive.geometry;
        let influences =
            geometry.joints[vertex].into_iter().zip(geometry.weights[vertex].to_array());
        let weighted = |(joint, weight): (u16, f32)| {
            let joint = &skins[skin][usize::from(joint)];
            Mat4::from(tree.nodes[joint.node].rest_transform * joint.inverse_bind) * weight
        };
        Affine3A::from_mat4(influences.filter(|it| it.1 > 0.0).map(weighted).sum())
    }
}
