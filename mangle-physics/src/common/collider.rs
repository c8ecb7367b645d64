//! The field that gives a row a shape.

use std::sync::Arc;

use mangle_core::prelude::*;

use super::dimension::{Rotation, Shape, UPRIGHT, Vector, checked_rotation};
use crate::check;
use crate::error::Cause;
use crate::words::{join, unlike};

named! {
    /// A shape, in a row or in any part that it owns. It grows and mirrors with the transform.
    ///
    /// If the row has a body, this is a piece of it. Otherwise it stops nothing, and only reports
    /// overlaps and answers queries. A struct can have one, an `Option` of one, or a `Vec` of them.
    /// One that has no size is left out, with a warning, until it gets one.
    ///
    /// ```
    /// # use mangle_physics::prelude::*;
    #[doc = either!(
        "let rubber = Collider2d::ball(16.0).with_restitution(0.8).with_mass(0.2);",
        "let rubber = Collider3d::ball(0.16).with_restitution(0.8).with_mass(0.2);",
    )]
    /// assert_eq!(rubber.friction, 0.5);
    /// ```
    #[derive(Mangle, Clone, Debug, PartialEq)]
    #[mangle(leaf)]
    #[non_exhaustive]
    #[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
    #[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
    pub struct Collider2d or Collider3d as Collider {
        /// Its shape.
        pub shape: Shape,
        /// Where the shape is, inside the transform.
        #[cfg_attr(feature = "scene", serde(default))]
        pub offset: Vector,
        /// How the shape is turned, inside the transform.
        #[cfg_attr(feature = "scene", serde(default, with = "super::dimension::rotation"))]
        pub rotation: Rotation,
        /// 0 for ice, about 1 for rubber. Two that touch use the root of their product.
        #[cfg_attr(feature = "scene", serde(default = "defaults::friction"))]
        pub friction: f32,
        /// How much of its speed it keeps in a bounce, from 0 to 1. Two that touch use the greater.
        #[cfg_attr(feature = "scene", serde(default))]
        pub restitution: f32,
        #[doc = either!("In kilograms for each square metre.", "In kilograms for each cubic metre.")]
        #[cfg_attr(feature = "scene", serde(default = "defaults::density"))]
        pub density: f32,
        /// If set, it weighs this many kilograms, whatever its size and density.
        pub mass: Option<f32>,
        /// A sensor reports overlaps, and stops and weighs nothing.
        #[cfg_attr(feature = "scene", serde(default))]
        pub sensor: bool,
        /// Whether it blocks only what comes from its own +y side, as a platform to jump through.
        #[cfg_attr(feature = "scene", serde(default))]
        pub one_way: bool,
        /// The layers that it is on, one for each bit. The default is the first alone.
        #[cfg_attr(feature = "scene", serde(default = "defaults::layers"))]
        pub layers: u32,
        /// The layers that it meets; by default all. Two collide only if each meets the other.
        #[cfg_attr(feature = "scene", serde(default = "defaults::mask"))]
        pub mask: u32,
        /// A number of your own, which collisions and hits report, to tell a row's colliders apart.
        #[cfg_attr(feature = "scene", serde(default))]
        pub tag: u32,
    }
}

mod defaults {
    pub(super) const fn friction() -> f32 {
        0.5
    }

    pub(super) const fn density() -> f32 {
        1.0
    }

    pub(super) const fn layers() -> u32 {
        1
    }

    pub(super) const fn mask() -> u32 {
        u32::MAX
    }
}

impl Collider {
    /// A solid one that doesn't bounce.
    pub const fn new(shape: Shape) -> Self {
        Self {
            shape,
            offset: Vector::ZERO,
            rotation: UPRIGHT,
            friction: defaults::friction(),
            restitution: 0.0,
            density: defaults::density(),
            mass: None,
            sensor: false,
            one_way: false,
            layers: defaults::layers(),
            mask: defaults::mask(),
            tag: 0,
        }
    }

    /// A [ball](Shape::Ball).
    pub const fn ball(radius: f32) -> Self {
        Self::new(Shape::Ball { radius })
    }

    /// A [box](Shape::Cuboid) of this whole size.
    pub const fn cuboid(size: Vector) -> Self {
        Self::new(Shape::Cuboid { size })
    }

    /// A [capsule](Shape::Capsule) of this whole height.
    pub const fn capsule(radius: f32, height: f32) -> Self {
        Self::new(Shape::Capsule { radius, height })
    }

    /// A [convex hull](Shape::Hull).
    pub fn hull(points: impl Into<Arc<[Vector]>>) -> Self {
        Self::new(Shape::Hull { points: points.into() })
    }

    /// A [mesh of triangles](Shape::Mesh).
    pub fn mesh(vertices: impl Into<Arc<[Vector]>>, triangles: impl Into<Arc<[[u32; 3]]>>) -> Self {
        Self::new(Shape::Mesh { vertices: vertices.into(), triangles: triangles.into() })
    }

    /// Makes it [block from one side only](field@Self::one_way).
    #[must_use]
    pub const fn one_way(mut self) -> Self {
        self.one_way = true;
        self
    }

    setters! {
        with_offset => offset: Vector,
        with_rotation => rotation: Rotation,
        with_friction => friction: f32,
        with_restitution => restitution: f32,
        with_density => density: f32,
        with_mass => mass: f32 as Some,
        with_sensor => sensor: bool,
        with_layers => layers: u32,
        with_mask => mask: u32,
        with_tag => tag: u32,
    }

    /// Colliders with one print are equal. Equal ones have one print if they share their lists.
    #[inline(always)]
    pub(super) fn print(&self) -> ColliderPrint {
        let Self {
            ref shape,
            offset,
            rotation,
            friction,
            restitution,
            density,
            mass,
            sensor,
            one_way,
            layers,
            mask,
            tag,
        } = *self;
        ColliderPrint {
            shape: shape.print(),
            numbers: either!(
                join!(offset, rotation, friction, restitution, density, layers, mask, tag),
                join!(rotation, offset, friction, restitution, density, layers, mask, tag),
            ),
            mass: mass.map_or(u64::MAX, |mass| mass.to_bits().into()),
            switches: u16::from_le_bytes([sensor.into(), one_way.into()]),
        }
    }

    #[inline]
    pub(super) fn is_same(&self, other: &Self) -> bool {
        other.print().matches(self)
    }

    /// All but the shape, which is checked as it is built.
    pub(super) fn check(&self) -> Result<(), Cause> {
        check::offset("collider's offset", self.offset)?;
        checked_rotation("collider's rotation", self.rotation)?;
        check::not_negative("collider's friction", self.friction)?;
        check::within("collider's restitution", self.restitution, 0.0, 1.0)?;
        check::not_negative("collider's density", self.density)?;
        check::not_negative("collider's mass", self.mass.unwrap_or(0.0)).map(drop)
    }
}

/// A collider's bits. No collider has `NONE`.
#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) struct ColliderPrint {
    shape: [u64; 3],
    numbers: [u32; either!(9, 13)],
    mass: u64,
    switches: u16,
}

impl ColliderPrint {
    pub(super) const NONE: Self = Self { shape: [0; _], numbers: [0; _], mass: 0, switches: 0 };

    #[inline(always)]
    pub(super) fn is_none(&self) -> bool {
        self.shape[0] == 0
    }

    #[inline(always)]
    pub(super) fn matches(&self, collider: &Collider) -> bool {
        let other = collider.print();
        self.shape[0] == other.shape[0]
            && self.shape[1] == other.shape[1]
            && self.shape[2] == other.shape[2]
            && unlike(&self.numbers, &other.numbers) == 0
            && self.mass == other.mass
            && self.switches == other.switches
    }
}
