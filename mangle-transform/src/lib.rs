//! Where things are. Drawing and anything else that needs positions share these types, which need
//! no OpenGL.
//!
//! An owned part's [`Transform2d`] is relative to that of its nearest owner that has one, to any
//! depth, and a child row's to that of its nearest ancestor. [`TransformPlugin`] tells each where
//! that is. With the `scene` feature, transforms can be written in scenes and saves.
//!
//! ```
//! use mangle_core::prelude::*;
//! use mangle_transform::{Transform2d, TransformPlugin};
//!
//! #[derive(Mangle)] struct Turret { transform: Transform2d }
//! #[derive(Mangle)] struct Ship { transform: Transform2d, turret: Turret }
//!
//! #[derive(Schema)]
//! #[mangle(types(Ship), plugins(TransformPlugin))]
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
mod form;
mod hierarchy;
mod placed;
mod placement;
mod plugin;
mod rows;
mod transform;

pub use hierarchy::Hierarchy2d;
pub use placed::PlacedRows;
pub use placement::Placement2d;
pub use plugin::{TransformPlugin, follow_owner};
pub use rows::{follow_parents, ignore_parent};
pub use transform::{Inherit, Transform2d};
