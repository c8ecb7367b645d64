//! The overlay, read from its pixels.

mod crowded;
mod figures;
mod notes;
mod reading;
#[path = "../support/mod.rs"]
mod support;
mod switching;
