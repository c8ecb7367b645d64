//! 3D, checked in what a frame holds and in the pixels of a real OpenGL driver.

mod picking;
mod stage;
#[path = "../support/mod.rs"]
mod support;
