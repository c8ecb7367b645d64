//! Text, as OpenGL draws it.

mod cost;
mod fonts;
mod layout;
mod looks;
mod page;
#[path = "../support/mod.rs"]
mod support;
mod unicode;
