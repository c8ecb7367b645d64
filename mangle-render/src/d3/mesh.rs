//! The shape of a thing.

use std::sync::Arc;

use mangle_assets::Asset;
use mangle_core::prelude::*;

use super::geometry::Geometry;
use super::primitives::Primitive;

/// A shape, which is drawn wherever it is a field beside a [`Transform3d`](crate::Transform3d) and
/// a [`Material`](crate::Material).
///
/// The built-in shapes are centred on their origin, with their height along y. All of one kind
/// share their triangles, so they are drawn together whatever their sizes.
#[derive(Mangle, Clone, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub enum Mesh {
    /// A box. Each face shows all of a map.
    Cuboid {
        /// The lengths of its edges.
        size: Vec3,
    },
    /// A ball. A map is wrapped around it as on a globe.
    Sphere {
        /// Half its width.
        radius: f32,
    },
    /// A closed cylinder.
    Cylinder {
        /// Half its width.
        radius: f32,
        /// From end to end.
        height: f32,
    },
    /// A closed cone that points up.
    Cone {
        /// Half the width of its base.
        radius: f32,
        /// From base to tip.
        height: f32,
    },
    /// A rectangle that faces up. A map's top is towards −z.
    Plane {
        /// Its extent along x and z.
        size: Vec2,
    },
    /// Triangles made in code, or all those of a glTF file.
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

    /// A copy of its triangles, at its size, to build on. For a [`Geometry`](Self::Geometry), that
    /// is `None` until the asset has loaded.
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
    /// With how far it is stretched.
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
