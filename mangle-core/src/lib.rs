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
//! | structs, flags and what matches | [`Mangle`], [`Alias`], [`Identity`] |
//! | systems and their parameters | [`system`](macro@system), [`Context`], [`World`], [`Match`] |
//! | games and plugins | [`Schema`](macro@Schema), [`Registry`], [`Stage`] |
//! | events | [`Registry::emit`], [`Context::post`], [`Added`], [`AnyEvent`] |
//! | what matches what, for tools | [`inspect`] |
//!
//! # Features
//!
//! | Feature | Gives |
//! | --- | --- |
//! | `scene` | scenes, saves, snapshots and reflection, and serde's traits on handles and glam's types |
//! | `parallel` | `#[system(parallel)]` |
//! | `file` | the `file` module, for plugins with formats of their own; `scene` includes it |
//! | `log` | the `log` module, for plugins that warn |
//! | `glam-all-types` | glam's 8-, 16- and 64-bit and pointer-sized vectors |

#[macro_use]
mod delays;
#[macro_use]
mod methods;
#[macro_use]
mod relations;

mod any_registry;
mod budget;
mod changes;
#[cfg(feature = "scene")]
mod contents;
mod context;
mod detached;
mod error;
mod event;
#[cfg(feature = "file")]
pub mod file;
mod filter;
mod flush;
mod handle;
pub mod inspect;
#[cfg(feature = "log")]
pub mod log;
mod matching;
mod panics;
#[cfg(feature = "parallel")]
mod parallel;
mod raw;
#[cfg(feature = "scene")]
mod reflect;
mod registry;
mod revision;
#[cfg(feature = "scene")]
mod save;
#[cfg(feature = "scene")]
mod scene;
mod slots;
mod stage;
mod state;
#[cfg(feature = "scene")]
mod suggest;
mod system;
mod time;
mod timing;
#[cfg(feature = "scene")]
mod value;
mod world;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use mangle_derive::{Alias, Mangle, Schema, Signature, system};
pub use {bumpalo, glam};

pub use crate::any_registry::AnyRegistry;
#[cfg(feature = "scene")]
pub use crate::contents::{Reparented, Restored, Restoring, Snapshot};
pub use crate::context::{Context, Walk};
pub use crate::delays::PendingPost;
pub use crate::error::{BoxError, Error, SystemResult};
#[cfg(feature = "scene")]
pub use crate::event::Saving;
pub use crate::event::{Added, DEFAULT_CHAIN_LIMIT, Dropped, MAX_EVENT_DEPTH};
#[cfg(feature = "file")]
pub use crate::file::error::FileError;
pub use crate::filter::{Live, Part, Root, Without};
pub use crate::handle::{AnyHandle, Handle, WrongType};
pub use crate::matching::shape::{Field, Shape};
#[cfg(feature = "parallel")]
pub use crate::parallel::ParallelContext;
pub use crate::raw::identity::Identity;
pub use crate::raw::iter::Iter;
pub use crate::raw::posts::AnyEvent;
pub use crate::raw::schema::{Schema, Stores};
pub use crate::raw::signature::{ReadOnly, Signature};
pub use crate::raw::structure::Structure;
#[cfg(feature = "scene")]
pub use crate::reflect::Reflect;
pub use crate::registry::{Explain, Registry};
pub use crate::relations::{RelationError, Relatives, Relinked};
#[cfg(feature = "scene")]
pub use crate::save::Save;
#[cfg(feature = "scene")]
pub use crate::scene::{FieldEdit, LoadedScene, Scene, SceneChange, SceneDraft, SceneEdit};
pub use crate::stage::Stage;
pub use crate::system::System;
pub use crate::time::Delta;
pub use crate::timing::Timing;
#[cfg(feature = "scene")]
pub use crate::value::{Value, ValueError, ValueForm, ValueType};
pub use crate::world::{Match, World};

/// What most games need: `use mangle_core::prelude::*;`.
pub mod prelude {
    pub use glam::{
        Affine2, Affine3A, EulerRot, IVec2, IVec3, IVec4, Mat2, Mat3, Mat4, Quat, UVec2, UVec3,
        UVec4, Vec2, Vec2Swizzles, Vec3, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles, ivec2, ivec3,
        uvec2, uvec3, vec2, vec3, vec4,
    };
    pub use mangle_derive::system;

    pub use crate::{
        Added, Alias, AnyEvent, AnyHandle, AnyRegistry, Context, Delta, Dropped, Explain as _,
        Handle, Live, Mangle, Match, Part, Registry, Root, Schema, Signature, Stage, Stores,
        System, SystemResult, Without, World,
    };
    #[cfg(feature = "scene")]
    pub use crate::{Save, Scene};
}
