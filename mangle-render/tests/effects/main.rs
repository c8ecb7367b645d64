//! Particles, nine-slices, polygons and meshes, checked in the pixels of a real OpenGL driver.

mod emission;
mod flight;
mod looks;
mod meshes;
mod nine_slices;
mod polygons;
mod properties;
mod scenes;
mod space;
mod stage;
#[path = "../support/mod.rs"]
mod support;
