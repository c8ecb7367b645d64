//! Models from glTF files, as they are kept in memory.

pub(crate) mod bounds;
mod clip;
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
use self::read::Wanted;
use super::bounds::Bounds3d;
use super::frame::Surface;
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
    pub(crate) tree: Tree,
    pub(crate) parts: Vec<Part>,
    pub(crate) skins: Vec<Skin>,
    clips: Vec<Clip>,
    bounds: Bounds3d,
}

impl Gltf {
    /// The box around its vertices while no clip plays.
    pub fn bounds(&self) -> Bounds3d {
        self.bounds
    }

    /// Its animations, in the file's order.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The animation with this name.
    pub fn clip(&self, name: &str) -> Option<&Clip> {
        self.clips.iter().find(|clip| clip.name() == name)
    }

    /// The names of its nodes, joints among them, in the file's order.
    pub fn node_names(&self) -> impl Iterator<Item = &str> {
        self.tree.nodes.iter().map(|node| &*node.name).filter(|name| !name.is_empty())
    }
}

impl AssetKind for Gltf {
    fn load(bytes: &[u8], loader: &mut Loader) -> Result<Self, BoxError> {
        Ok(read::read(bytes, loader, Wanted::Everything)?)
    }
}

/// All that a glTF file shows while no clip plays, as one shape with no materials.
impl AssetKind for Geometry {
    fn load(bytes: &[u8], loader: &mut Loader) -> Result<Self, BoxError> {
        merge::merge(&read::read(bytes, loader, Wanted::Shapes)?)
    }
}

impl std::fmt::Debug for Gltf {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Gltf");
        fields.field("bounds", &self.bounds).field("clips", &self.clips).finish_non_exhaustive()
    }
}

pub(crate) struct Tree {
    pub(crate) nodes: Vec<Node>,
    /// Every node, each after its parent.
    pub(crate) order: Vec<usize>,
    /// The first node of each name.
    pub(crate) by_name: FxHashMap<Box<str>, usize>,
}

pub(crate) struct Node {
    pub(crate) name: Box<str>,
    pub(crate) parent: Option<usize>,
    /// Whether it is in the file's scene.
    is_shown: bool,
    /// What clips start from.
    pub(crate) pose: Pose,
    /// The same as a matrix, which keeps any skew.
    pub(crate) local: Affine3A,
    /// To the model's space, while no clip plays.
    pub(crate) at_rest: Affine3A,
}

/// A primitive on a node.
pub(crate) struct Part {
    pub(crate) node: usize,
    /// With a skin, the joints place it and its node doesn't.
    pub(crate) skin: Option<usize>,
    pub(crate) primitive: Arc<Primitive>,
}

pub(crate) struct Primitive {
    pub(crate) geometry: Arc<Geometry>,
    pub(crate) look: Arc<Look>,
    /// In the order of the joints, each that moves any vertices, and the box around those.
    reaches: Vec<(usize, Bounds3d)>,
}

/// A material. Its colours are linear.
pub(crate) struct Look {
    pub(crate) surface: Surface,
    pub(crate) color: Vec4,
    pub(crate) emissive: Vec3,
    pub(crate) metallic: f32,
    pub(crate) roughness: f32,
}

pub(crate) type Skin = Vec<Joint>;

pub(crate) struct Joint {
    pub(crate) node: usize,
    pub(crate) inverse_bind: Affine3A,
}

impl Part {
    /// What takes a vertex to the model's space while no clip plays.
    fn at_rest(&self, vertex: usize, tree: &Tree, skins: &[Skin]) -> Affine3A {
        let Some(skin) = self.skin else { return tree.nodes[self.node].at_rest };
        let geometry = &self.primitive.geometry;
        let pulls = geometry.joints[vertex].into_iter().zip(geometry.weights[vertex].to_array());
        let pull = |(joint, weight): (u16, f32)| {
            let joint = &skins[skin][usize::from(joint)];
            Mat4::from(tree.nodes[joint.node].at_rest * joint.inverse_bind) * weight
        };
        Affine3A::from_mat4(pulls.filter(|it| it.1 > 0.0).map(pull).sum())
    }
}
