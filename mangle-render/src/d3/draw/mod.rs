//! The [`Draw3d`] trait, and the systems that draw fields which implement it.

mod batching;
mod styling;

use std::borrow::Borrow;

use mangle_core::Identity;
use mangle_core::Provided;
use mangle_core::prelude::*;
use mangle_transform::{PlacedRows, Placement3d, Transform3d};

pub(crate) use self::batching::BatchCache;
use super::billboard::Billboard;
use super::lod::Lod;
use super::material::Material;
use super::mesh::Mesh;
use crate::base::Color;
use crate::canvas::Canvas;
use crate::d2::drawables::{Hidden, Layers};
use crate::shaders::Shader;

/// Something that can be drawn in 3D, such as a `(Mesh, Material)` pair.
///
/// The engine's types are drawn wherever they are a field beside a [`Transform3d`]. To draw your
/// own type in the same way, list [`draw_each_3d`] for it:
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[derive(Mangle)]
/// struct Fence {
///     posts: u16,
/// }
///
/// impl Draw3d for Fence {
///     fn draw_3d(&self, canvas: &mut Canvas, at: Placement3d) {
///         let post = (Mesh::cylinder(0.05, 1.0), Material::new(Color::hex(0x8a6a40)));
///         for index in 0..self.posts {
///             canvas.draw_3d(&post, at * vec3(index.into(), 0.5, 0.0).into());
///         }
///     }
/// }
///
/// #[derive(Mangle)]
/// struct Paddock(Transform3d, Fence);
///
/// #[derive(Schema)]
/// #[mangle(types(Paddock), systems(draw_each_3d::<Fence>), plugins(Render3dPlugin))]
/// struct Game;
/// # let mut registry = Registry::<Game>::default();
/// # registry.add(Paddock(Transform3d::IDENTITY, Fence { posts: 3 }));
/// # registry.process(0.0).unwrap();
/// # assert_eq!(registry.extra_of::<Canvas>().unwrap().mesh_count(), 3);
/// ```
pub trait Draw3d {
    /// Adds `self` to the canvas, with its origin at `at`.
    fn draw_3d(&self, canvas: &mut Canvas, at: Placement3d);

    /// Whether the shape lies flat, as [`Mesh::plane`] does. A [`Billboard`] then turns its +y to
    /// the camera, with −z at the top. Otherwise a billboard turns its +z to the camera.
    fn faces_up(&self) -> bool {
        false
    }
}

impl<D: Draw3d + ?Sized> Draw3d for &D {
    #[inline(always)]
    fn draw_3d(&self, canvas: &mut Canvas, at: Placement3d) {
        D::draw_3d(self, canvas, at);
    }

    #[inline]
    fn faces_up(&self) -> bool {
        D::faces_up(self)
    }
}

impl<M: Borrow<Mesh>, Mat: Borrow<Material>> Draw3d for (M, Mat) {
    #[inline(always)]
    fn draw_3d(&self, canvas: &mut Canvas, at: Placement3d) {
        let (mesh, material, row) = (self.0.borrow(), self.1.borrow(), canvas.frame_3d.row);
        canvas.frame_3d.draw_mesh(mesh, material, at.to_affine(), row, &canvas.assets);
    }

    #[inline]
    fn faces_up(&self) -> bool {
        matches!(self.0.borrow(), Mesh::Plane { .. })
    }
}

impl Canvas {
    /// Draws something in 3D for this frame, at a position, a transform or a placement.
    #[inline]
    pub fn draw_3d(&mut self, what: impl Draw3d, at: impl Into<Placement3d>) {
        self.frame_3d.is_planned = false;
        what.draw_3d(self, at.into());
    }

    /// The number of meshes drawn so far this frame, before culling.
    pub fn mesh_count(&self) -> usize {
        self.frame_3d.mesh_list.instances.len()
    }

    /// Draws a row's field at its world transform unless hidden, and records the row for picking.
    #[inline(always)]
    pub(crate) fn draw_field_3d(
        &mut self,
        what: impl Draw3d,
        at: Placement3d,
        row: AnyHandle,
        owner_hidden: Option<&Hidden>,
        billboard: Option<&Billboard>,
    ) {
        if self.is_visible(row, owner_hidden) {
            self.frame_3d.row = Some(row);
            what.draw_3d(self, self.apply_billboard(at, billboard, what.faces_up()));
            self.frame_3d.row = None;
        }
    }
}

/// Draws each field of type `D` at the [`Transform3d`] beside it. See [`Draw3d`].
///
/// A field of type `D` that this system can't reach is a compile error, as for
/// [`draw_each`](crate::draw_each).
///
/// Only list this in `systems(..)`, since a later release may change its parameters.
#[system(optional, stage = Render)]
pub fn draw_each_3d<D: Draw3d + Identity<Value = D>>(
    #[exhaustive] drawable: &D,
    transform: &Transform3d,
    billboard: Option<&Billboard>,
    _: Without<Hidden>,
    #[owner] owner: Option<&Transform3d>,
    #[owner] owner_hidden: Option<&Hidden>,
    layers: Option<&Layers>,
    #[owner] owner_layers: Option<&Layers>,
    shaders: Provided<dyn Shader>,
    row: AnyHandle,
    #[extra] placed: &PlacedRows<Transform3d>,
    #[extra] canvas: &mut Canvas,
) {
    let at = placed.world(transform, owner, row);
    let first = canvas.mesh_count();
    canvas.draw_field_3d(drawable, at, row, owner_hidden, billboard);
    canvas.style_meshes(first, row, layers.or(owner_layers), shaders);
}

/// The material for a mesh that has none beside it.
pub(super) const WHITE: &Material = &Material::new(Color::WHITE);

#[system(optional, stage = Render)]
pub(super) fn draw_meshes(
    #[exhaustive] mesh: &Mesh,
    material: Option<&Material>,
    transform: &Transform3d,
    billboard: Option<&Billboard>,
    _: Without<Lod>,
    _: Without<Hidden>,
    #[owner] owner: Option<&Transform3d>,
    #[owner] owner_hidden: Option<&Hidden>,
    layers: Option<&Layers>,
    #[owner] owner_layers: Option<&Layers>,
    shaders: Provided<dyn Shader>,
    row: AnyHandle,
    #[extra] placed: &PlacedRows<Transform3d>,
    #[extra] canvas: &mut Canvas,
) {
    if canvas.is_visible(row, owner_hidden) {
        let material = material.unwrap_or(WHITE);
        let at = match owner.is_none() && placed.is_empty() && billboard.is_none() {
            true => transform.local_affine(),
            false => {
                let at = placed.world(transform, owner, row);
                canvas.apply_billboard(at, billboard, (mesh, material).faces_up()).to_affine()
            }
        };
        let first = canvas.mesh_count();
        canvas.frame_3d.draw_mesh(mesh, material, at, Some(row), &canvas.assets);
        canvas.style_meshes(first, row, layers.or(owner_layers), shaders);
    }
}

#[system(optional, stage = Render)]
pub(crate) fn warn_unplaced_3d<D: Identity<Value = D>, R: Schema>(
    _: &D,
    _: Without<Transform3d>,
    #[extra] canvas: &mut Canvas,
    cx: Context<R>,
) {
    canvas.warnings.missing_field::<D>(cx.shape().name(), "Transform3d");
}
