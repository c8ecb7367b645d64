//! Sprites, shapes and cameras, checked in the pixels of a real OpenGL driver.

mod animation;
#[cfg(feature = "aseprite")]
mod aseprite;
mod cameras;
mod crowds;
mod follow;
mod image_files;
mod images;
mod lights;
mod modifiers;
mod order;
mod passes;
mod picking;
mod pixel_art;
mod relations;
mod shaders;
mod shapes;
mod sprites;
mod structures;
#[path = "../support/mod.rs"]
mod support;
mod targets;
mod tweens;
