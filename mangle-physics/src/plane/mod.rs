//! Physics in the plane: the common code, and what it needs to know of 2D.

/// Of a thing for 2D and one for 3D, the one for here.
macro_rules! either {
    ($plane:expr, $space:expr $(,)?) => {
        $plane
    };
}

/// The same for items.
macro_rules! either_item {
    ($plane:item $space:item) => {
        $plane
    };
}

/// Defines a struct under its name for 2D. The common code knows it by the short one.
macro_rules! named {
    ($(#[$meta:meta])* pub struct $plane:ident or $space:ident as $short:ident { $($field:tt)* }) => {
        $(#[$meta])*
        pub struct $plane { $($field)* }
        pub(crate) use $plane as $short;
    };
    ($(#[$meta:meta])* pub struct $plane:ident or $space:ident;) => {
        $(#[$meta])*
        pub struct $plane;
    };
}

#[allow(clippy::duplicate_mod, reason = "it is compiled once for each dimension")]
#[path = "../common/mod.rs"]
mod common;
mod dimension;
mod joint_kind;
mod normals;
mod shape;

pub(crate) mod api {
    pub use super::common::body::Body2d;
    pub use super::common::character::{Character2d, CharacterHit2d};
    pub use super::common::collider::Collider2d;
    pub use super::common::collision::{Collision2d, Contact2d};
    pub use super::common::joint::Joint2d;
    pub use super::common::outlines::Outline2d;
    pub use super::common::physics::Physics2d;
    pub use super::common::plugin::Physics2dPlugin;
    pub use super::common::queries::Hit2d;
    pub use super::joint_kind::JointKind2d;
    pub use super::shape::Shape2d;
}
