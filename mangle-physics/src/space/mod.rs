//! Physics in space: the common code, and what it needs to know of 3D.

/// Of a thing for 2D and one for 3D, the one for here.
macro_rules! either {
    ($plane:expr, $space:expr $(,)?) => {
        $space
    };
}

/// The same for items.
macro_rules! either_item {
    ($plane:item $space:item) => {
        $space
    };
}

/// Defines a struct under its name for 3D. The common code knows it by the short one.
macro_rules! named {
    ($(#[$meta:meta])* pub struct $plane:ident or $space:ident as $short:ident { $($field:tt)* }) => {
        $(#[$meta])*
        pub struct $space { $($field)* }
        pub(crate) use $space as $short;
    };
    ($(#[$meta:meta])* pub struct $plane:ident or $space:ident;) => {
        $(#[$meta])*
        pub struct $space;
    };
}

#[allow(clippy::duplicate_mod, reason = "it is compiled once for each dimension")]
#[path = "../common/mod.rs"]
mod common;
mod dimension;
mod joint_kind;
mod links;
#[cfg(feature = "models")]
mod model;
mod normals;
mod shape;
#[cfg(feature = "terrain")]
mod terrain;

pub(crate) mod api {
    pub use super::common::body::Body3d;
    pub use super::common::character::{Character3d, CharacterHit3d};
    pub use super::common::collider::Collider3d;
    pub use super::common::collision::{Collision3d, Contact3d};
    pub use super::common::joint::Joint3d;
    pub use super::common::outlines::Outline3d;
    pub use super::common::physics::Physics3d;
    pub use super::common::plugin::Physics3dPlugin;
    pub use super::common::queries::Hit3d;
    pub use super::joint_kind::JointKind3d;
    #[cfg(feature = "models")]
    pub use super::model::ModelShape;
    pub use super::shape::Shape3d;
}
