//! A map's objects, as rows of the game's types.
#![cfg(all(feature = "ldtk", feature = "tiled"))]

#[path = "../support/logs.rs"]
mod logs;
#[path = "../support/mod.rs"]
mod support;

mod drawn;
mod errors;
mod fields;
mod formats;
mod game;
mod lifetime;
mod saves;
