//! OpenGL's objects behind safe methods, which check every size and index that a driver trusts.
//!
//! An object is freed by its `delete`. One that is only dropped goes with the context.
#![expect(unsafe_code, reason = "every OpenGL call is unsafe")]

#[cfg(feature = "3d")]
mod blocks;
pub(crate) mod offscreen;
#[cfg(feature = "3d")]
mod program;
pub(crate) mod shader;
#[cfg(feature = "3d")]
mod state;
pub(crate) mod stopwatch;
#[cfg(feature = "3d")]
mod table;
#[cfg(feature = "3d")]
mod target;
#[cfg(feature = "3d")]
mod texture;
#[cfg(feature = "3d")]
mod vertices;

#[cfg(feature = "3d")]
pub(crate) use self::blocks::{Block, Blocks};
#[cfg(feature = "3d")]
pub(crate) use self::program::Program;
#[cfg(feature = "3d")]
pub(crate) use self::state::{Depth, Faces, Raster, Screen};
#[cfg(feature = "3d")]
pub(crate) use self::table::Table;
#[cfg(feature = "3d")]
pub(crate) use self::target::{DepthLayers, Multisampled, Target};
#[cfg(feature = "3d")]
pub(crate) use self::texture::{Format, Sampler, Texture, Unit};
#[cfg(feature = "3d")]
pub(crate) use self::vertices::{Attribute, Cover, Primitive, Vertices};
