//! Text, as OpenGL draws it.

mod bitmap_fonts;
mod color_fonts;
mod cost;
mod editing;
mod fonts;
mod layout;
mod looks;
mod page;
mod scripts;
mod spans;
#[path = "../support/mod.rs"]
mod support;
mod unicode;
