//! The renderer's types in scenes and saves.

mod forms;
mod manual;
mod saves;
#[path = "../support/mod.rs"]
mod support;
