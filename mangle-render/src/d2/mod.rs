//! 2D: what a game describes, and the passes that draw it.

pub(crate) mod animation;
pub(crate) mod camera;
pub(crate) mod drawables;
pub(crate) mod passes;
pub(crate) mod sprite_sheet;
pub(crate) mod text;
pub(crate) mod tilemap;
