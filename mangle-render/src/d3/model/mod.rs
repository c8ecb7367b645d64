//! [`Model`], which shows a model file.

mod draw;
mod lights;
mod morphs;

use std::collections::BTreeMap;

use mangle_assets::{Asset, Assets};
use mangle_core::prelude::*;
use mangle_transform::Placement3d;

pub(crate) use self::draw::{ModelScratch, draw_models};
use super::animator::{Animator, PoseSampler};
use super::lights::Shadows;
use super::model_file::Gltf;
use crate::base::Color;

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/models.md")]
struct Manual;

/// Shows a [model file](Gltf), with its own materials and lights, at the
/// [`Transform3d`](crate::Transform3d) beside it.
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
    /// The model file.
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
    /// Multiplies the intensity of the file's own lights. Defaults to 1, and 0 turns them off.
    #[cfg_attr(feature = "scene", serde(default = "one"))]
    pub light_scale: f32,
    /// The shadows of each of the file's own lights, or `None` (the default) for no shadows.
    #[cfg_attr(feature = "scene", serde(default))]
    pub light_shadows: Option<Shadows>,
    /// Weights of morph targets, by [name](Gltf::morph_names). Each replaces the weight that the
    /// file or a clip gives. A name that the file lacks logs one warning.
    #[cfg_attr(feature = "scene", serde(default))]
    pub morphs: BTreeMap<String, f32>,
}

#[cfg(feature = "scene")]
fn one() -> f32 {
    1.0
}

#[cfg(feature = "scene")]
fn yes() -> bool {
    true
}

impl Model {
    /// A model that shows `file` untinted.
    pub fn new(file: impl Into<Asset<Gltf>>) -> Self {
        Self {
            file: file.into(),
            color: Color::WHITE,
            wireframe: false,
            casts_shadow: true,
            light_scale: 1.0,
            light_shadows: None,
            morphs: BTreeMap::new(),
        }
    }

    setters! {
        with_color => color: Color,
        with_wireframe => wireframe: bool,
        with_casts_shadow => casts_shadow: bool,
        with_light_scale => light_scale: f32,
        with_light_shadows => light_shadows: Shadows as Some,
    }

    /// Sets one of the [`morphs`](Self::morphs). Only a new name allocates.
    ///
    /// ```
    /// # use mangle_render::Model;
    /// let mut face = Model::new("face.glb");
    /// face.set_morph("Smile", 0.8);
    /// assert_eq!(face.morphs["Smile"], 0.8);
    /// ```
    pub fn set_morph(&mut self, name: &str, weight: f32) {
        match self.morphs.get_mut(name) {
            Some(stored) => *stored = weight,
            None => _ = self.morphs.insert(name.into(), weight),
        }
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
