//! Where things are. Drawing and anything else that needs positions share these types, which need
//! no OpenGL.
//!
//! An owned part's [`Transform2d`] is relative to that of its nearest owner that has one, to any
//! depth, and a child row's to that of its nearest ancestor. [`Transform2dPlugin`] tells each where
//! that is.
//!
//! With the `3d` feature, `Transform3d` and `Transform3dPlugin` do the same in space. With the
//! `scene` feature, transforms can be written in scenes and saves.
//!
//! ```
//! use mangle_core::prelude::*;
//! use mangle_transform::{Transform2d, Transform2dPlugin};
//!
//! #[derive(Mangle)] struct Turret { transform: Transform2d }
//! #[derive(Mangle)] struct Ship { transform: Transform2d, turret: Turret }
//!
//! #[derive(Schema)]
//! #[mangle(types(Ship), plugins(Transform2dPlugin))]
//! struct Game;
//!
//! let mut registry = Registry::<Game>::default();
//! let ship = registry.add(Ship {
//!     transform: Transform2d::at(vec2(100.0, 0.0)).with_scale(Vec2::splat(2.0)),
//!     turret: Turret { transform: Transform2d::at(vec2(0.0, 5.0)) },
//! });
//! registry.process(0.0)?;
//! let turret = registry.get(ship).unwrap().turret;
//! assert_eq!(turret.transform.world().position, vec2(100.0, 10.0));
//! # Ok::<(), mangle_core::Error>(())
//! ```

#[cfg(feature = "scene")]
mod anchors;
mod frames;
#[doc(hidden)]
pub mod ground;
mod hierarchy;
#[cfg(feature = "3d")]
#[doc(hidden)]
pub mod obstacles;
mod placed;
mod plane;
mod plugin;
mod relink;
#[cfg(all(feature = "3d", feature = "scene"))]
pub mod rotation;
mod row_map;
mod rows;
#[cfg(feature = "3d")]
mod space;
mod transform;

pub use hierarchy::Hierarchy;
pub use placed::PlacedRows;
pub use plane::{Placement2d, Transform2d};
pub use plugin::{Transform2dPlugin, follow_owner_2d, follow_parents_2d};
#[cfg(feature = "3d")]
pub use plugin::{Transform3dPlugin, follow_owner_3d, follow_parents_3d};
pub use rows::ignore_parent;
#[cfg(feature = "3d")]
pub use space::{Placement3d, Transform3d};
pub use transform::{Inherit, Transform};
