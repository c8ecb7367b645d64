//! OpenGL's objects behind safe methods, which check every size and index that a driver trusts.
//!
//! An object is freed by its `delete`. One that is only dropped goes with the context.
#![expect(unsafe_code, reason = "every OpenGL call is unsafe")]

#[cfg(feature = "3d")]
mod data_texture;
pub(crate) mod offscreen;
#[cfg(feature = "3d")]
mod program;
#[cfg(feature = "3d")]
mod render_target;
pub(crate) mod shader;
#[cfg(feature = "3d")]
mod state;
#[cfg(feature = "3d")]
mod texture;
pub(crate) mod timer;
#[cfg(feature = "3d")]
mod uniform_buffer;
#[cfg(feature = "3d")]
mod vertex_array;

#[cfg(feature = "3d")]
pub(crate) use self::data_texture::Table;
#[cfg(feature = "3d")]
pub(crate) use self::program::Program;
#[cfg(feature = "3d")]
pub(crate) use self::render_target::{DepthLayers, Multisampled, Target};
#[cfg(feature = "3d")]
pub(crate) use self::state::{Depth, Faces, Raster, Screen};
#[cfg(feature = "3d")]
pub(crate) use self::texture::{Format, Sampler, Texture, Unit};
#[cfg(feature = "3d")]
pub(crate) use self::uniform_buffer::{Block, Blocks};
#[cfg(feature = "3d")]
pub(crate) use self::vertex_array::{Attribute, Cover, Primitive, Vertices};
