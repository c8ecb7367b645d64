//! Physics through its public API. What is in `common` runs once for each dimension.

mod camera;
mod characters_3d;
mod laws;
mod maps;
mod models;
mod other_games;
mod plane;
mod space;
mod terrain;
mod tweens;
mod warnings;
