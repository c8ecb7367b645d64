//! Scripts and the console, as a game uses them.

mod console;
mod fidelity;
mod fields;
mod hooks;
#[cfg(feature = "input")]
mod input;
mod limits;
mod modders;
mod mutation;
#[cfg(all(feature = "physics-2d", feature = "physics-3d"))]
mod physics;
mod reload;
mod rewinding;
mod saves;
mod support;
