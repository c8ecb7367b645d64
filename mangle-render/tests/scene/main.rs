//! The renderer's types in scenes and saves.

mod forms;
mod looks;
mod manual;
mod runs;
mod saves;
#[path = "../support/mod.rs"]
mod support;
