//! Maps, built in code and read from files.

#[path = "../support/mod.rs"]
mod support;

mod cell_shapes;
mod cost;
mod folder;
mod grid;
mod layers;
#[cfg(feature = "ldtk")]
mod ldtk;
mod level;
#[cfg(feature = "paths")]
mod paths;
mod play;
mod tiles;
#[cfg(feature = "tiled")]
mod tmx;
