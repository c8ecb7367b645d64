//! Rigid bodies in 2D and 3D for the Mangle game engine, on [rapier](https://rapier.rs).
//!
//! A struct with a transform, a body and a collider is simulated. The fields are plain data: write
//! to them, and the next fixed step goes on from there.
//!
//! ```
//! use mangle_core::prelude::*;
//! use mangle_physics::prelude::*;
//!
//! #[derive(Mangle)] struct Thing { transform: Transform2d, body: Body2d, collider: Collider2d }
//!
//! #[derive(Schema)]
//! #[mangle(types(Thing), plugins(Physics2dPlugin))]
//! struct Game;
//!
//! let mut registry = Registry::<Game>::default();
//! registry.add(Thing {
//!     transform: Transform2d::IDENTITY,
//!     body: Body2d::fixed(),
//!     collider: Collider2d::cuboid(vec2(800.0, 20.0)),
//! });
//! let ball = registry.add(Thing {
//!     transform: Transform2d::at(vec2(0.0, 200.0)),
//!     body: Body2d::dynamic(),
//!     collider: Collider2d::ball(16.0),
//! });
//! for _ in 0..90 {
//!     registry.process(1.0 / 60.0)?;
//! }
//! assert_eq!(registry.get(ball).unwrap().transform.position.y.round(), 26.0);
//! # Ok::<(), mangle_core::Error>(())
//! ```
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `2d`, the default | the types that end in `2d` |
//! | `3d` | the same in `3d` |
//! | `scene` | serde's traits, for scenes, saves and scripts |
//! | `draw-2d` | `Outlines2dPlugin`, which draws colliders and joints |
//! | `draw-3d` | `Outlines3dPlugin`, the same in 3D |
//! | `terrain` | `Collider3d::terrain`, which follows a `Terrain` as it is sculpted |
//! | `models` | `Collider3d::model`, which follows a `Model` or a `Mesh` |

#![cfg(any(feature = "2d", feature = "3d"))]

/// Builders that each set one public field.
macro_rules! setters {
    ($($method:ident => $field:ident: $type:ty $(as $wrap:path)?),* $(,)?) => {$(
        #[doc = concat!("Sets its [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        pub const fn $method(mut self, $field: $type) -> Self {
            self.$field = setters!(@wrap $field $($wrap)?);
            self
        }
    )*};
    (@wrap $value:ident) => { $value };
    (@wrap $value:ident $wrap:path) => { $wrap($value) };
}

mod angle;
mod check;
#[cfg(any(feature = "draw-2d", feature = "draw-3d"))]
mod draw;
mod error;
mod filter;
mod kinds;
mod motor;
#[cfg(feature = "2d")]
mod plane;
mod row_index;
mod row_order;
#[cfg(feature = "scene")]
mod seal;
#[cfg(feature = "3d")]
mod space;
mod words;

#[cfg(feature = "draw-2d")]
pub use draw::plane::Outlines2dPlugin;
#[cfg(feature = "draw-3d")]
pub use draw::space::Outlines3dPlugin;
pub use error::PhysicsError;
pub use filter::QueryFilter;
pub use kinds::{BodyKind, CollisionPhase, OutlineKind};
pub use motor::Motor;
#[cfg(feature = "2d")]
pub use plane::api::*;
#[cfg(feature = "3d")]
pub use space::api::*;

/// What most games need: `use mangle_physics::prelude::*;`.
pub mod prelude {
    #[cfg(feature = "2d")]
    pub use mangle_transform::Transform2d;
    #[cfg(feature = "3d")]
    pub use mangle_transform::Transform3d;

    #[cfg(feature = "draw-2d")]
    pub use crate::Outlines2dPlugin;
    #[cfg(feature = "draw-3d")]
    pub use crate::Outlines3dPlugin;
    #[cfg(feature = "2d")]
    pub use crate::{
        Body2d, Character2d, Collider2d, Collision2d, Joint2d, Physics2d, Physics2dPlugin, Shape2d,
    };
    #[cfg(feature = "3d")]
    pub use crate::{
        Body3d, Character3d, Collider3d, Collision3d, Joint3d, Physics3d, Physics3dPlugin, Shape3d,
    };
    pub use crate::{BodyKind, CollisionPhase, Motor, QueryFilter};
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/physics.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../docs/map-colliders.md")]
struct MapManual;

#[cfg(doctest)]
#[doc = include_str!("../../docs/characters.md")]
struct CharactersManual;
