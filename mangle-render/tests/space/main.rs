//! 3D, checked in what a frame holds and in the pixels of a real OpenGL driver.

mod cameras;
mod collecting;
mod land;
mod lod;
mod models;
mod panorama_files;
mod passes;
mod picking;
mod pixels;
mod scenes;
mod shapes;
mod stage;
#[path = "../support/mod.rs"]
mod support;
