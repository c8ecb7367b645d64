//! A window, keys and OpenGL drawing for Mangle.
//!
//! List [`RenderPlugin`] among a schema's plugins. Its systems can then read the [`Keys`], hear
//! [`KeyPressed`] and [`KeyReleased`], and draw [`Quad`]s on the [`Canvas`]. An [`App`] runs the
//! registry in a window, or headless with the same pictures.
//!
//! ```
//! use mangle_core::prelude::*;
//! use mangle_render::{App, Canvas, Color, CommandLine, Key, Keys, Quad, RenderPlugin};
//!
//! #[derive(Alias)]
//! struct Position(Vec2);
//!
//! #[derive(Mangle)]
//! struct Player {
//!     position: Position,
//! }
//!
//! #[system]
//! fn walk(position: &mut Position, #[extra] keys: &Keys, delta: Delta) {
//!     position.x += keys.axis(Key::Left, Key::Right) * 300.0 * delta.seconds();
//! }
//!
//! #[system(stage = Render)]
//! fn draw(position: &Position, #[extra] canvas: &mut Canvas) {
//!     canvas.draw(Quad::new(*position, Vec2::splat(40.0), Color::hex(0x4fd6ff)));
//! }
//!
//! #[derive(Schema)]
//! #[mangle(types(Player), systems(walk, draw), plugins(RenderPlugin))]
//! struct Game;
//!
//! fn main() -> Result<(), mangle_render::Error> {
//!     let options = CommandLine::new("A square that walks.").parse();
//! #   let mut options = options;
//! #   options.headless = true;
//! #   options.frames = Some(2);
//!     let mut registry = Registry::<Game>::default();
//!     registry.add(Player { position: Position(Vec2::ZERO) });
//!     App::new("Walk").options(options).run(&mut registry)
//! }
//! ```
//!
//! # Features
//!
//! `window` (default) builds GLFW, which needs cmake and, on Linux, the X11 headers. Without it
//! only headless runs work.

mod app;
mod backend;
mod command_line;
mod draw;
mod error;
mod input;
mod options;
mod picture;
mod plugin;

pub use app::App;
pub use command_line::CommandLine;
pub use draw::{Canvas, Color, Quad};
pub use error::Error;
pub use input::{Key, KeyPressed, KeyReleased, Keys};
pub use options::Options;
pub use plugin::{RenderData, RenderPlugin};
