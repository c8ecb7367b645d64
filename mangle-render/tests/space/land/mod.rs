//! Terrain, water, and text in the world.

mod stage;
mod terrain;
mod terrain_files;
mod text;
mod water;
