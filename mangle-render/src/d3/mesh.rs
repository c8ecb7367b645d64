//! [`Mesh`]: a built-in shape, or a geometry asset.

use std::sync::Arc;

use mangle_assets::Asset;
use mangle_core::prelude::*;

use super::geometry::Geometry;
use super::primitives::Primitive;

/// A shape, which is drawn wherever it is a field beside a [`Transform3d`](crate::Transform3d) and
/// a [`Material`](crate::Material).
///
/// The built-in shapes are centred on their origin, with their height along y. Shapes of one kind
/// share a geometry, so they are batched whatever their sizes.
#[derive(Mangle, Clone, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub enum Mesh {
    /// A box. Each face shows the whole of a texture map.
    Cuboid {
        /// The length along each axis.
        size: Vec3,
    },
    /// A sphere. A texture map wraps around it as on a globe.
    Sphere {
        /// The radius.
        radius: f32,
    },
    /// A closed cylinder.
    Cylinder {
        /// The radius.
        radius: f32,
        /// The length along y.
        height: f32,
    },
    /// A closed cone that points up.
    Cone {
        /// The radius of the base.
        radius: f32,
        /// From base to tip.
        height: f32,
    },
    /// A rectangle that faces up. The top of a texture map is towards −z.
    Plane {
        /// The extent along x and z.
        size: Vec2,
    },
    /// A geometry made in code, or all the meshes of a glTF file.
    Geometry(Asset<Geometry>),
}

impl Mesh {
    /// A box with equal edges.
    pub const fn cube(side: f32) -> Self {
        Self::cuboid(Vec3::splat(side))
    }

    /// A [`Cuboid`](Self::Cuboid).
    pub const fn cuboid(size: Vec3) -> Self {
        Self::Cuboid { size }
    }

    /// A [`Sphere`](Self::Sphere).
    pub const fn sphere(radius: f32) -> Self {
        Self::Sphere { radius }
    }

    /// A [`Cylinder`](Self::Cylinder).
    pub const fn cylinder(radius: f32, height: f32) -> Self {
        Self::Cylinder { radius, height }
    }

    /// A [`Cone`](Self::Cone).
    pub const fn cone(radius: f32, height: f32) -> Self {
        Self::Cone { radius, height }
    }

    /// A [`Plane`](Self::Plane).
    pub const fn plane(size: Vec2) -> Self {
        Self::Plane { size }
    }

    /// A copy of the mesh's triangles at its size, for further editing. For a
    /// [`Geometry`](Self::Geometry), this is `None` until the asset has loaded.
    pub fn to_geometry(&self, assets: &mangle_assets::Assets) -> Option<Geometry> {
        match self.shape() {
            Shape::Primitive(primitive, size) => Some(primitive.geometry(size)),
            Shape::Asset(asset) => assets.get(asset).map(Arc::unwrap_or_clone),
        }
    }

    #[inline(always)]
    pub(super) fn shape(&self) -> Shape<'_> {
        let round = |radius: f32, height| vec3(radius * 2.0, height, radius * 2.0);
        let (primitive, size) = match *self {
            Self::Cuboid { size } => (Primitive::Cube, size),
            Self::Sphere { radius } => (Primitive::Sphere, round(radius, radius * 2.0)),
            Self::Cylinder { radius, height } => (Primitive::Cylinder, round(radius, height)),
            Self::Cone { radius, height } => (Primitive::Cone, round(radius, height)),
            Self::Plane { size } => (Primitive::Plane, vec3(size.x, 1.0, size.y)),
            Self::Geometry(ref asset) => return Shape::Asset(asset),
        };
        Shape::Primitive(primitive, size)
    }
}

pub(super) enum Shape<'a> {
    /// A unit shape and its scale.
    Primitive(Primitive, Vec3),
    Asset(&'a Asset<Geometry>),
}

/// A cube of one metre.
impl Default for Mesh {
    fn default() -> Self {
        Self::cube(1.0)
    }
}

impl From<Asset<Geometry>> for Mesh {
    fn from(geometry: Asset<Geometry>) -> Self {
        Self::Geometry(geometry)
    }
}
