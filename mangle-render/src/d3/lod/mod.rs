//! Levels of detail: cheaper things to draw when a row is small on the screen.

mod draw;
mod remoteness;

use mangle_assets::Asset;
use mangle_core::prelude::*;

pub(super) use self::draw::{draw_levels, measure_levels};
pub(super) use self::remoteness::Remoteness;
use super::mesh::Mesh;
use super::model_file::Gltf;

/// Levels of detail, which replace the [`Mesh`] or the [`Model`](crate::Model) beside this field as
/// it gets small on the screen. Beside a [`Terrain`](crate::Terrain), it coarsens distant ground.
///
/// Distances are for a camera of 45° that fills the screen, and a scale of 1. With any other camera
/// or scale, a level starts where the thing looks as large as it would there.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[derive(Mangle)]
/// struct Tree(Transform3d, Model, Lod);
///
/// let lod = Lod::default().with_model(30.0, "oak_simple.glb").with_nothing(400.0);
/// let tree = Tree(Transform3d::IDENTITY, Model::new("oak.glb"), lod);
/// ```
#[derive(Mangle, Clone, Debug)]
#[mangle(leaf)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Lod {
    /// Each level, after the distance at which it starts. The order doesn't matter.
    pub levels: Vec<(f32, Detail)>,
    /// How far a terrain may be drawn from its true shape, as a fraction of the screen's height.
    /// Defaults to 0.002.
    pub tolerance: f32,
    #[cfg_attr(feature = "scene", serde(skip))]
    remoteness: Remoteness,
}

/// What a level of a [`Lod`] shows.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum Detail {
    /// A mesh, in the [`Material`](crate::Material) beside the `Lod`.
    Mesh(Mesh),
    /// A model file, with the settings of the [`Model`](crate::Model) and the
    /// [`Animator`](crate::Animator) beside the `Lod`.
    Model(Asset<Gltf>),
    /// Nothing, which also casts no shadow and can't be picked.
    #[default]
    Nothing,
}

impl Lod {
    /// Adds a level that shows a mesh beyond `distance`.
    #[must_use]
    pub fn with_mesh(self, distance: f32, mesh: impl Into<Mesh>) -> Self {
        self.with_level(distance, Detail::Mesh(mesh.into()))
    }

    /// Adds a level that shows a model file beyond `distance`.
    #[must_use]
    pub fn with_model(self, distance: f32, file: impl Into<Asset<Gltf>>) -> Self {
        self.with_level(distance, Detail::Model(file.into()))
    }

    /// Adds a level that shows nothing beyond `distance`.
    #[must_use]
    pub fn with_nothing(self, distance: f32) -> Self {
        self.with_level(distance, Detail::Nothing)
    }

    setters! {
        with_tolerance => tolerance: f32,
    }

    fn with_level(mut self, distance: f32, detail: Detail) -> Self {
        self.levels.push((distance, detail));
        self
    }
}

/// Has no levels, which is all that a terrain needs.
impl Default for Lod {
    fn default() -> Self {
        Self { levels: Vec::new(), tolerance: 0.002, remoteness: Remoteness::default() }
    }
}

/// Compares the settings, and not which level is showing.
impl PartialEq for Lod {
    fn eq(&self, other: &Self) -> bool {
        (&self.levels, self.tolerance) == (&other.levels, other.tolerance)
    }
}
