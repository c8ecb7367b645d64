//! OpenGL's objects behind safe methods, which check every size and index that a driver trusts.
//!
//! An object is freed by its `delete`. One that is only dropped goes with the context.

mod blocks;
mod program;
mod state;
mod table;
mod target;
mod texture;
mod vertices;

pub(super) use self::blocks::{Block, Blocks};
pub(super) use self::program::Program;
pub(super) use self::state::{Depth, Faces, Raster, Screen};
pub(super) use self::table::Table;
pub(super) use self::target::{DepthLayers, Multisampled, Target};
pub(super) use self::texture::{Format, Sampler, Texture, Unit};
pub(super) use self::vertices::{Attribute, Cover, Primitive, Vertices};
