//! An editor for any Mangle game. List [`EditorPlugin`], and the game opens in it, with its own
//! types, in 2D or 3D.
//!
//! ```no_run
//! use mangle_core::prelude::*;
//! use mangle_editor::EditorPlugin;
//! use mangle_render::prelude::*;
//!
//! #[derive(Mangle, Clone, serde::Deserialize)]
//! struct Wall { transform: Transform2d, shape: Rectangle }
//!
//! #[derive(Schema)]
//! #[mangle(types(Wall), plugins(RenderPlugin, EditorPlugin))]
//! struct Game;
//!
//! App::new("Mine").run(&mut Registry::<Game>::default())?;
//! # Ok::<(), mangle_render::Error>(())
//! ```
//!
//! Code can select, edit, undo, play and save too, through [`Editor`].

mod assets;
mod editor;
mod events;
mod hash;
mod hierarchy;
mod host;
mod inspector;
mod plugin;
mod restart;
mod shell;
mod systems;
mod tools;
mod viewport;

pub use crate::editor::{Editor, Error, Mode, Origin, PlayStarted};
pub use crate::plugin::EditorPlugin;

#[cfg(doctest)]
#[doc = include_str!("../../docs/editor.md")]
struct Manual;
