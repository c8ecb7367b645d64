//! Triangle meshes in memory.

use mangle_core::prelude::*;

use super::bounds::Bounds3d;
use super::morphs::Morphs;
use crate::base::Color;
use crate::gpu::Primitive;

/// A triangle mesh in memory. To show it, add it with [`Assets::insert`](crate::Assets::insert) and
/// put the handle in a [`Mesh`](crate::Mesh). Inserting under the same name replaces it.
///
/// A triangle's front is the side from which its corners run counter-clockwise.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// let sail = Geometry::new([Vec3::ZERO, Vec3::X, Vec3::Y], [[0, 1, 2]])?
///     .with_colors([Color::RED, Color::GREEN, Color::BLUE])?;
/// assert_eq!(sail.bounds().size(), vec3(1.0, 1.0, 0.0));
///
/// let mesh = Mesh::Geometry(Assets::default().insert("sail", sail));
/// # Ok::<(), mangle_render::GeometryError>(())
/// ```
// Each list of attributes is either empty or as long as `positions`.
#[derive(Clone, Default, PartialEq)]
pub struct Geometry {
    pub(crate) positions: Vec<Vec3>,
    pub(crate) normals: Vec<Vec3>,
    pub(crate) uvs: Vec<Vec2>,
    pub(crate) second_uvs: Vec<Vec2>,
    pub(crate) tangents: Vec<Vec4>,
    /// In linear colour space.
    pub(crate) colors: Vec<Vec4>,
    pub(crate) joints: Vec<[u16; 4]>,
    pub(crate) weights: Vec<Vec4>,
    pub(crate) morphs: Morphs,
    pub(crate) triangles: Vec<[u32; 3]>,
    /// A part of a model file may have lines or points in place of triangles.
    pub(crate) lines: Vec<[u32; 2]>,
    pub(crate) points: Vec<[u32; 1]>,
    pub(crate) bounds: Bounds3d,
}

/// Why vertex data doesn't form a valid [`Geometry`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GeometryError {
    /// A triangle has a vertex index that is out of range.
    #[error("triangle {triangle} names vertex {vertex}, but there are only {vertices}")]
    #[non_exhaustive]
    NoSuchVertex {
        /// The triangle's index.
        triangle: usize,
        /// The vertex index that is out of range.
        vertex: u32,
        /// How many positions there are.
        vertices: usize,
    },
    /// A list doesn't have one item for each position.
    #[error("there are {found} {what}s for {vertices} vertices")]
    #[non_exhaustive]
    WrongCount {
        /// What the list holds, such as `normal`.
        what: &'static str,
        /// The list's length.
        found: usize,
        /// How many positions there are.
        vertices: usize,
    },
    /// A number is infinite or NaN.
    #[error("the {what} of vertex {vertex} is not finite")]
    #[non_exhaustive]
    NotFinite {
        /// The attribute that holds the number, such as `position`.
        what: &'static str,
        /// The vertex's index.
        vertex: usize,
    },
}

impl Geometry {
    /// Each triangle is three indices into `positions`. A geometry without normals is flat-shaded.
    ///
    /// # Errors
    ///
    /// An index is out of range, or a position isn't finite.
    pub fn new(
        positions: impl IntoIterator<Item = Vec3>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self, GeometryError> {
        let (positions, triangles) = (Vec::from_iter(positions), Vec::from_iter(triangles));
        let vertices = positions.len();
        check_finite("position", &positions, Vec3::is_finite)?;
        for (triangle, corners) in triangles.iter().enumerate() {
            if let Some(&vertex) = corners.iter().find(|&&vertex| vertex as usize >= vertices) {
                return Err(GeometryError::NoSuchVertex { triangle, vertex, vertices });
            }
        }
        let bounds = Bounds3d::of_points(positions.iter().copied()).unwrap_or_default();
        Ok(Self { positions, triangles, bounds, ..Self::default() })
    }

    /// Sets the vertex normals, which are normalized.
    ///
    /// # Errors
    ///
    /// There isn't one normal for each position, or a normal isn't finite.
    pub fn with_normals(
        self,
        normals: impl IntoIterator<Item = Vec3>,
    ) -> Result<Self, GeometryError> {
        let mut normals = self.checked("normal", normals, Vec3::is_finite)?;
        normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
        Ok(Self { normals, tangents: Vec::new(), ..self })
    }

    /// Sets each vertex's normal to the area-weighted mean of its triangles' normals.
    #[must_use]
    pub fn with_smooth_normals(self) -> Self {
        let mut normals = vec![Vec3::ZERO; self.positions.len()];
        for corners in &self.triangles {
            let [a, b, c] = corners.map(|corner| self.positions[corner as usize]);
            corners.iter().for_each(|&corner| normals[corner as usize] += (b - a).cross(c - a));
        }
        normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
        Self { normals, tangents: Vec::new(), ..self }
    }

    /// Sets the texture coordinates: (0, 0) is an image's top left, and (1, 1) its bottom right.
    ///
    /// # Errors
    ///
    /// There isn't one uv for each position, or a uv isn't finite.
    pub fn with_uvs(self, uvs: impl IntoIterator<Item = Vec2>) -> Result<Self, GeometryError> {
        Ok(Self { uvs: self.checked("uv", uvs, Vec2::is_finite)?, tangents: Vec::new(), ..self })
    }

    /// Sets the vertex colours, which multiply the material's colour.
    ///
    /// # Errors
    ///
    /// There isn't one colour for each position.
    pub fn with_colors(
        self,
        colors: impl IntoIterator<Item = Color>,
    ) -> Result<Self, GeometryError> {
        let colors = colors.into_iter().map(Color::to_linear);
        Ok(Self { colors: self.checked("colour", colors, Vec4::is_finite)?, ..self })
    }

    /// The vertex positions.
    pub fn positions(&self) -> &[Vec3] {
        &self.positions
    }

    /// The unit normal of each vertex, or an empty slice if there are no normals.
    pub fn normals(&self) -> &[Vec3] {
        &self.normals
    }

    /// The texture coordinates of each vertex, or an empty slice if there are none.
    pub fn uvs(&self) -> &[Vec2] {
        &self.uvs
    }

    /// The indices of each triangle's corners.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The bounds of the vertices.
    pub fn bounds(&self) -> Bounds3d {
        self.bounds
    }

    /// Sets the points, the lines or the triangles, according to how many corners `each` has.
    pub(crate) fn set_corners(&mut self, corners: &[u32], each: usize) {
        match each {
            1 => self.points = corners.as_chunks().0.to_vec(),
            2 => self.lines = corners.as_chunks().0.to_vec(),
            _ => self.triangles = corners.as_chunks().0.to_vec(),
        }
    }

    /// What the geometry is drawn as, or `None` if it is empty.
    pub(crate) fn primitive(&self) -> Option<Primitive> {
        match (self.triangles.len(), self.lines.len(), self.points.len()) {
            (1.., ..) => Some(Primitive::Triangles),
            (_, 1.., _) => Some(Primitive::Lines),
            (.., 1..) => Some(Primitive::Points),
            _ => None,
        }
    }

    fn checked<T: Copy>(
        &self,
        what: &'static str,
        items: impl IntoIterator<Item = T>,
        is_finite: fn(T) -> bool,
    ) -> Result<Vec<T>, GeometryError> {
        let (items, vertices) = (Vec::from_iter(items), self.positions.len());
        if items.len() != vertices {
            return Err(GeometryError::WrongCount { what, found: items.len(), vertices });
        }
        check_finite(what, &items, is_finite).map(|()| items)
    }
}

fn check_finite<T: Copy>(
    what: &'static str,
    items: &[T],
    is_finite: fn(T) -> bool,
) -> Result<(), GeometryError> {
    let vertex = items.iter().position(|&item| !is_finite(item));
    vertex.map_or(Ok(()), |vertex| Err(GeometryError::NotFinite { what, vertex }))
}

impl std::fmt::Debug for Geometry {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (vertices, triangles) = (self.positions.len(), self.triangles.len());
        write!(formatter, "Geometry({vertices} vertices, {triangles} triangles)")
    }
}
