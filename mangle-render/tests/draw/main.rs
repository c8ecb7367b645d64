//! Sprites, shapes and cameras, checked in the pixels of a real OpenGL driver.

mod animation;
#[cfg(feature = "aseprite")]
mod aseprite;
mod cameras;
mod crowds;
mod image_files;
mod images;
mod order;
mod picking;
mod relations;
mod shapes;
mod sprites;
mod structures;
#[path = "../support/mod.rs"]
mod support;
