//! [`Model`], which shows a glTF file.

mod draw;

use mangle_assets::{Asset, Assets};
use mangle_core::prelude::*;
use mangle_transform::Placement3d;

pub(crate) use self::draw::{ModelScratch, draw_models};
use super::animator::{Animator, PoseSampler};
use super::gltf::Gltf;
use crate::base::Color;

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/models.md")]
struct Manual;

/// Shows a glTF file, with its own materials, at the [`Transform3d`](crate::Transform3d) beside it.
/// An [`Animator`] beside the model animates it.
///
/// Nothing is shown while the file loads, and a magenta cube is shown if loading fails.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[derive(Mangle)]
/// struct Tree(Transform3d, Model);
///
/// let autumn = Model::new("models/oak.glb").with_color(Color::hex(0xffc080));
/// let tree = Tree(Transform3d::at(vec3(4.0, 0.0, -9.0)), autumn);
/// ```
#[derive(Mangle, Clone, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub struct Model {
    /// The glTF asset.
    pub file: Asset<Gltf>,
    /// Multiplies the colour of every material. An alpha below 1 makes them all transparent.
    #[cfg_attr(feature = "scene", serde(default))]
    pub color: Color,
    /// Whether only the edges of triangles are drawn.
    #[cfg_attr(feature = "scene", serde(default))]
    pub wireframe: bool,
    /// Whether the model casts shadows. Defaults to true.
    #[cfg_attr(feature = "scene", serde(default = "yes"))]
    pub casts_shadow: bool,
}

#[cfg(feature = "scene")]
fn yes() -> bool {
    true
}

impl Model {
    /// A model that shows `file` untinted.
    pub fn new(file: impl Into<Asset<Gltf>>) -> Self {
        Self { file: file.into(), color: Color::WHITE, wireframe: false, casts_shadow: true }
    }

    setters! {
        with_color => color: Color,
        with_wireframe => wireframe: bool,
        with_casts_shadow => casts_shadow: bool,
    }

    /// The transform of the named node in the model's space, as `animator` poses it or else in the
    /// rest pose. Returns `None` while the file loads, or if there is no such node.
    ///
    /// Animators advance at the start of `PostUpdate`, so a system in that stage sees the pose that
    /// the frame will show.
    pub fn node(
        &self,
        name: &str,
        animator: Option<&Animator>,
        assets: &Assets,
    ) -> Option<Placement3d> {
        let file = assets.get(&self.file)?;
        let (nodes, &node) = (&file.tree.nodes, file.tree.by_name.get(name)?);
        let Some(animator) = animator else { return Some(nodes[node].rest_transform.into()) };
        let sampler = PoseSampler::new(&file, animator, assets);
        let lineage = std::iter::successors(Some(node), |&node| nodes[node].parent);
        let transforms = lineage.map(|node| sampler.local(node));
        transforms.reduce(|child, parent| parent * child).map(Into::into)
    }
}
