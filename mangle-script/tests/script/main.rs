//! Scripts and the console, as a game uses them.

mod console;
mod fields;
mod hooks;
#[cfg(feature = "input")]
mod input;
mod limits;
mod modders;
mod mutation;
mod reload;
mod saves;
mod support;
