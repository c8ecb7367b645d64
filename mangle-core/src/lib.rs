//! Structural typing for games.
//!
//! Game objects are plain structs. A system says which *fields* it needs, and the compiler binds it
//! to every registered type, and every structure inside one, that has them.
//!
//! ```
//! use mangle_core::prelude::*;
//!
//! #[derive(Alias)] struct Position(Vec2);
//! #[derive(Alias)] struct Velocity(Vec2);
//!
//! #[derive(Mangle)] struct Body { position: Position, velocity: Velocity }
//! #[derive(Mangle)] struct Rock { #[mangle(compose)] body: Body, mass: f32 }
//! #[derive(Mangle)] struct Comet { position: Position, velocity: Velocity, tail: Vec<Body> }
//!
//! // Runs on rocks, on comets, and on every body in a comet's tail.
//! #[system]
//! fn integrate(position: &mut Position, velocity: &Velocity, delta: Delta) {
//!     *position += *velocity * delta.seconds();
//! }
//!
//! #[derive(Schema)]
//! #[mangle(types(Rock, Comet), systems(integrate))]
//! struct Game;
//!
//! let mut registry = Registry::<Game>::default();
//! let body = Body { position: Position(Vec2::ZERO), velocity: Velocity(Vec2::X) };
//! let rock = registry.add(Rock { body, mass: 3.0 });
//! registry.process(2.0)?;
//! assert_eq!(registry.find::<&Position>(rock), Some(&vec2(2.0, 0.0)));
//! # Ok::<(), mangle_core::Error>(())
//! ```
//!
//! | To learn about | Read |
//! | --- | --- |
//! | structs, flags and what matches | [`Mangle`], [`Alias`], [`data`](macro@data), [`Identity`] |
//! | systems and their parameters | [`system`](macro@system), [`Query`], [`Context`], [`World`], [`Match`] |
//! | games and plugins | [`Schema`](macro@Schema), [`Registry`], [`Stage`] |
//! | states and pausing | [`state`](macro@state), [`States`], [`InState`], [`Registry::set_paused`] |
//! | events | [`Registry::emit`], [`Context::post`], [`Added`], [`AnyEvent`] |
//! | editors and debuggers | [`inspect`], [`tools`], [`tuning`] |
//!
//! # Features
//!
//! | Feature | Gives |
//! | --- | --- |
//! | `scene` | scenes, saves, snapshots and reflection, and serde's traits on handles and glam's types |
//! | `parallel` | threads for large row-local work, and `#[system(parallel)]` |
//! | `file` | the `file` module, for a player's files and for plugins with formats of their own; `scene` includes it |
//! | `log` | the `log` module, for plugins that warn |
//! | `glam-all-types` | glam's 8-, 16- and 64-bit and pointer-sized vectors |

#[macro_use]
mod model;
#[macro_use]
mod api;

#[cfg(feature = "scene")]
mod data;
mod error;
mod events;
#[cfg(feature = "file")]
pub mod file;
mod handle;
pub mod host;
pub mod inspect;
#[cfg(feature = "log")]
pub mod log;
mod plan;
mod random;
mod run;
mod schema;
mod states;
mod storage;
pub mod tools;
#[cfg(feature = "scene")]
mod value;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use mangle_derive::{Alias, Mangle, Schema, Signature, data, state, system};
pub use {bumpalo, glam};

pub use crate::api::any_registry::AnyRegistry;
pub use crate::api::context::Context;
pub use crate::api::filter::{Live, Part, Root, Without};
pub use crate::api::iter::Iter;
pub use crate::api::lend::{Match, Walk};
#[cfg(feature = "parallel")]
pub use crate::api::parallel::ParallelContext;
pub use crate::api::provided::Provided;
pub use crate::api::query::Query;
pub use crate::api::registry::Registry;
pub use crate::api::relatives::Relatives;
pub use crate::api::schema::{Schema, Stores};
pub use crate::api::signature::{ReadOnly, Signature};
pub use crate::api::system::System;
pub use crate::api::world::World;
#[cfg(feature = "scene")]
pub use crate::data::reflect::Reflect;
#[cfg(feature = "scene")]
pub use crate::data::save::Save;
#[cfg(feature = "scene")]
pub use crate::data::scene::{LoadedScene, Scene};
#[cfg(feature = "scene")]
pub use crate::data::snapshot::Snapshot;
pub use crate::error::{BoxError, Error, MAX_EVENT_DEPTH, SystemResult};
pub use crate::events::builtin::{Added, DEFAULT_CHAIN_LIMIT, Dropped};
pub use crate::events::posts::AnyEvent;
pub use crate::events::relinked::Relinked;
#[cfg(feature = "scene")]
pub use crate::events::saving::{Reparented, Restored, Restoring, Saving};
#[cfg(feature = "file")]
pub use crate::file::error::FileError;
pub use crate::handle::{AnyHandle, Handle, PendingPost};
pub use crate::model::identity::Identity;
pub use crate::model::needs_system::NeedsSystem;
pub use crate::model::provides::Provides;
pub use crate::model::shape::{Field, Shape};
pub use crate::model::structure::Structure;
pub use crate::model::typed_handle::WrongType;
pub use crate::random::{Random, RandomRange};
pub use crate::run::profiling::Timing;
pub use crate::run::stage::Stage;
pub use crate::run::time::Delta;
pub use crate::run::tuning;
pub use crate::states::{InState, StateEnum, States};
pub use crate::storage::relations::RelationError;
#[cfg(feature = "scene")]
pub use crate::value::{Value, ValueError, ValueForm, ValueType};

/// What most games need: `use mangle_core::prelude::*;`.
pub mod prelude {
    pub use glam::{
        Affine2, Affine3A, EulerRot, IVec2, IVec3, IVec4, Mat2, Mat3, Mat4, Quat, UVec2, UVec3,
        UVec4, Vec2, Vec2Swizzles, Vec3, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles, ivec2, ivec3,
        uvec2, uvec3, vec2, vec3, vec4,
    };
    #[doc(hidden)]
    pub use mangle_derive::mangle;
    pub use mangle_derive::{data, state, system};

    pub use crate::{
        Added, Alias, AnyEvent, AnyHandle, AnyRegistry, Context, Delta, Dropped, Handle, InState,
        Live, Mangle, Match, Part, Query, Random, Registry, Root, Schema, Signature, Stage, States,
        Stores, System, SystemResult, Without, World,
    };
    #[cfg(feature = "scene")]
    pub use crate::{Save, Scene};
}
