//! 2D meshes: triangles whose corners each have a colour and a place in an image.

use mangle_assets::Asset;
use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::drawables::Draw;
use crate::base::{Blend, Color, Filter, Image};
use crate::canvas::Canvas;
use crate::canvas::image_cache::LoadState;
use crate::canvas::quad::Paint;
use crate::canvas::quad_state::TriangleCorners;

/// Triangles with an image, with colours that blend between their corners, or with both.
///
/// A mesh is read anew in each frame, so a system may change any vertex at no further cost.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// let corner = |x, y, color| Vertex2d::at(vec2(x, y)).with_color(color);
/// let corners = [corner(0.0, 40.0, Color::RED), corner(-40.0, -30.0, Color::GREEN), corner(40.0, -30.0, Color::BLUE)];
/// let mut prism = Mesh2d::new(corners, [[0, 1, 2]]);
/// prism.vertices[0].position.y += 10.0;
/// ```
#[derive(Mangle, Clone, Debug, Default, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Mesh2d {
    /// The corners of the triangles.
    pub vertices: Vec<Vertex2d>,
    /// Three indices of `vertices` for each triangle, either way round. Later triangles are on top.
    pub triangles: Vec<[u32; 3]>,
    /// The image, or `None` for colours alone.
    pub image: Option<Asset<Image>>,
    /// The tint that each pixel is multiplied by; white by default.
    pub color: Color,
    /// How the image is sampled.
    pub filter: Filter,
    /// The blend mode.
    pub blend: Blend,
}

/// A corner of the triangles of a [`Mesh2d`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Vertex2d {
    /// The position, relative to the transform.
    pub position: Vec2,
    /// The place in the image, from (0, 0) at the top left to (1, 1). Beyond, the image repeats.
    pub uv: Vec2,
    /// Multiplies the mesh's colour; white by default.
    pub color: Color,
}

impl Vertex2d {
    /// A white vertex, at the image's top left.
    pub const fn at(position: Vec2) -> Self {
        Self { position, uv: Vec2::ZERO, color: Color::WHITE }
    }

    setters! {
        with_uv => uv: Vec2,
        with_color => color: Color,
    }
}

impl Mesh2d {
    /// A mesh with no image.
    pub fn new(
        vertices: impl IntoIterator<Item = Vertex2d>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Self {
        let (vertices, triangles) = (Vec::from_iter(vertices), Vec::from_iter(triangles));
        Self { vertices, triangles, ..Self::default() }
    }

    /// Sets [`image`](Self::image), to an asset path or a handle.
    #[must_use]
    pub fn with_image(self, image: impl Into<Asset<Image>>) -> Self {
        Self { image: Some(image.into()), ..self }
    }

    setters! {
        with_color => color: Color,
        with_filter => filter: Filter,
        with_blend => blend: Blend,
    }

    fn push_triangles(&self, canvas: &mut Canvas, at: Placement2d) {
        let image = self.image.as_ref().map(|image| canvas.images.get(image, &canvas.assets));
        let paint = match image {
            Some(LoadState::Ready(slot)) => Paint::image(&slot, 0, self.filter),
            Some(LoadState::Loading) => return,
            Some(LoadState::Broken) => canvas.images.placeholder_paint(),
            None => canvas.images.solid_paint(0),
        };
        for indices in &self.triangles {
            let [Some(a), Some(b), Some(c)] = indices.map(|it| self.vertices.get(it as usize))
            else {
                canvas.warnings.once("a `Mesh2d` has a triangle with an index past its vertices");
                continue;
            };
            let colors = [a, b, c].map(|it| (it.color * self.color).pack(self.blend));
            let corners = TriangleCorners::new([a.uv, b.uv, c.uv], colors);
            let points = [a, b, c].map(|it| at.point(it.position));
            canvas.draw_list.push_triangle(points, paint, corners, at.depth);
        }
    }
}

impl Draw for Mesh2d {
    fn draw(&self, canvas: &mut Canvas, at: Placement2d) {
        canvas.blended(self.blend, |canvas| self.push_triangles(canvas, at));
    }

    fn image(&self) -> Option<&Asset<Image>> {
        self.image.as_ref()
    }
}
