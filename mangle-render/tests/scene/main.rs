//! The renderer's types in scenes and saves.

mod forms;
#[path = "../support/mod.rs"]
mod support;
