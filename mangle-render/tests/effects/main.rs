//! Particles, nine-slices and polygons, checked in the pixels of a real OpenGL driver.

mod emission;
mod flight;
mod looks;
mod nine_slices;
mod polygons;
mod properties;
mod scenes;
mod space;
mod stage;
#[path = "../support/mod.rs"]
mod support;
