//! Keeps a collider's shape the same as the model or the mesh beside it.

use std::fmt;
use std::sync::Arc;

use mangle_core::prelude::*;
use mangle_render::{Asset, Assets, Geometry, Mesh, Model};

use crate::{Body3d, BodyKind, Collider3d, Shape3d};

/// What a [`Shape3d::Model`] has taken from the model or the mesh beside it.
///
/// A save holds only a checksum, by which the simulation knows after a load that the file still has
/// the same triangles.
#[derive(Clone, Default)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct ModelShape {
    pub(super) checksum: u32,
    #[cfg_attr(feature = "scene", serde(skip))]
    taken: Option<Arc<Taken>>,
}

struct Taken {
    mesh: Mesh,
    /// A reloaded file has another `Arc`.
    file: Option<Arc<Geometry>>,
    is_convex: bool,
    shape: Option<Shape3d>,
}

impl ModelShape {
    pub(super) fn shape(&self) -> Option<&Shape3d> {
        self.taken.as_ref()?.shape.as_ref()
    }

    fn follow(&mut self, mesh: &Mesh, body: Option<&Body3d>, assets: &Assets) {
        // Bodies would fall through ground that came a few steps late.
        let file = if let Mesh::Geometry(asset) = mesh { assets.wait(asset) } else { None };
        // Triangles are hollow, and so would let a body that tumbles sink into others.
        let is_convex = body.is_some_and(|body| body.kind == BodyKind::Dynamic);
        let address = |file: &Option<Arc<Geometry>>| file.as_ref().map(Arc::as_ptr);
        if self.taken.as_ref().is_some_and(|old| {
            (&old.mesh, address(&old.file), old.is_convex) == (mesh, address(&file), is_convex)
        }) {
            return;
        }
        let geometry = file.clone().or_else(|| mesh.to_geometry(assets).map(Arc::new));
        self.checksum = geometry.as_deref().map_or(0, |it| checksum(it, is_convex));
        let shape = geometry.map(|geometry| shape_of(mesh, &geometry, is_convex));
        self.taken = Some(Arc::new(Taken { mesh: mesh.clone(), file, is_convex, shape }));
    }
}

fn shape_of(mesh: &Mesh, geometry: &Geometry, is_convex: bool) -> Shape3d {
    let points = || geometry.positions().into();
    match *mesh {
        Mesh::Cuboid { size } => Shape3d::Cuboid { size: size.abs() },
        Mesh::Sphere { radius } => Shape3d::Ball { radius: radius.abs() },
        Mesh::Cylinder { radius, height } => {
            Shape3d::Cylinder { radius: radius.abs(), height: height.abs() }
        }
        Mesh::Cone { .. } => Shape3d::Hull { points: points() },
        Mesh::Geometry(_) if is_convex => Shape3d::Hull { points: points() },
        _ => Shape3d::Mesh { vertices: points(), triangles: geometry.triangles().into() },
    }
}

/// FNV-1a over words, with a rotation that brings a float's sign into the low bits. It is never zero.
fn checksum(geometry: &Geometry, is_convex: bool) -> u32 {
    let positions = geometry.positions().iter().flat_map(|it| it.to_array().map(f32::to_bits));
    let words = positions.chain(geometry.triangles().as_flattened().iter().copied());
    let mix = |sum: u32, word: u32| (sum ^ word).wrapping_mul(0x0100_0193).rotate_left(13);
    words.chain([u32::from(is_convex)]).fold(0x811c_9dc5, mix).max(1)
}

impl PartialEq for ModelShape {
    fn eq(&self, other: &Self) -> bool {
        self.checksum == other.checksum
    }
}

impl fmt::Debug for ModelShape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "ModelShape({:08x})", self.checksum)
    }
}

impl Collider3d {
    /// One that follows [the model or the mesh beside it](Shape3d::Model).
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// # use mangle_physics::prelude::*;
    /// # use mangle_render::prelude::*;
    /// #[derive(Mangle)]
    /// struct Ruin(Transform3d, Model, Body3d, Collider3d);
    ///
    /// let ruin = Ruin(Transform3d::IDENTITY, Model::new("ruin.glb"), Body3d::fixed(), Collider3d::model());
    /// ```
    pub const fn model() -> Self {
        Self::new(Shape3d::Model { found: ModelShape { checksum: 0, taken: None } })
    }
}

#[system(optional, stage = PostFixedUpdate)]
pub(super) fn follow_model(
    model: &Model,
    collider: &mut Collider3d,
    body: Option<&Body3d>,
    #[extra] assets: Option<&Assets>,
) {
    let (Shape3d::Model { found: shape }, Some(assets)) = (&mut collider.shape, assets) else {
        return;
    };
    // The last step's asset is reused, because a new one would allocate its path.
    let file = match shape.taken.as_ref().map(|it| &it.mesh) {
        Some(Mesh::Geometry(file)) if file.path() == model.file.path() => file.clone(),
        _ => Asset::from(model.file.path().to_owned()),
    };
    shape.follow(&Mesh::Geometry(file), body, assets);
}

#[system(optional, stage = PostFixedUpdate)]
pub(super) fn follow_mesh(
    mesh: Option<&Mesh>,
    model: Option<&Model>,
    collider: &mut Collider3d,
    body: Option<&Body3d>,
    #[extra] assets: Option<&Assets>,
) {
    let (Shape3d::Model { found: shape }, None) = (&mut collider.shape, model) else { return };
    match mesh.zip(assets) {
        Some((mesh, assets)) => shape.follow(mesh, body, assets),
        None => *shape = ModelShape::default(),
    }
}
