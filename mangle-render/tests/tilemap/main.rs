//! Maps, built in code and read from files.

#[path = "../support/mod.rs"]
mod support;

mod cost;
mod level;
