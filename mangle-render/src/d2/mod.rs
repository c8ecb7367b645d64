//! 2D: the types that a game draws with, and the render passes for quads.

pub(crate) mod animation;
pub(crate) mod camera;
pub(crate) mod drawables;
pub(crate) mod passes;
pub(crate) mod sprite_sheet;
pub(crate) mod text;
pub(crate) mod tilemap;
