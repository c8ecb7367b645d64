//! Scripts for the Mangle game engine, in [rhai](https://rhai.rs/book/language/).
//!
//! A [`Script`] is a field that names a file. The file's functions are called as the game runs,
//! and reach the row's fields by name.
//!
//! ```
//! use mangle_assets::{Assets, Source};
//! use mangle_core::prelude::*;
//! use mangle_script::{Script, ScriptPlugin};
//!
//! #[derive(Mangle)] struct Cloud { position: Vec2, script: Script }
//!
//! #[derive(Schema)]
//! #[mangle(types(Cloud), plugins(ScriptPlugin))]
//! struct Game;
//!
//! const DRIFT: &[u8] = b"fn update(seconds) { this.position.x += 4 * seconds; }";
//!
//! let mut registry = Registry::<Game>::default();
//! registry.extra_of::<Assets>().unwrap().set_source(Source::embedded(&[("drift.rhai", DRIFT)]));
//! let cloud = registry.add(Cloud { position: Vec2::ZERO, script: Script::new("drift.rhai") });
//! registry.process(0.5)?;
//! assert_eq!(registry.peek::<&Vec2>(cloud), Some(&vec2(2.0, 0.0)));
//! # Ok::<(), mangle_core::Error>(())
//! ```
//!
//! | Feature | What it adds |
//! | --- | --- |
//! | `hot-reload`, a default | Scripts reload when their files change. |
//! | `input` | Scripts can read the keys, the mouse and gamepads of `mangle-render`. |
//! | `physics-2d`, `physics-3d` | Scripts can push the bodies of `mangle-physics`, and cast rays. |

mod confine;
mod console;
mod convert;
mod error;
mod evaluate;
mod events;
mod function;
mod hooks;
mod library;
mod limits;
mod order;
mod plugin;
mod program;
mod sandbox;
mod script;
mod scripts;
mod spelling;
mod state;
mod stop;

pub use crate::console::{Console, ConsolePlugin};
pub use crate::events::{ScriptFailed, ScriptPrinted};
pub use crate::function::{ScriptCall, ScriptFunction};
pub use crate::library::ScriptDice;
pub use crate::limits::ScriptLimits;
pub use crate::plugin::ScriptPlugin;
pub use crate::program::ScriptFile;
pub use crate::script::Script;
pub use crate::scripts::Scripts;

#[cfg(doctest)]
#[doc = include_str!("../../docs/scripts.md")]
struct Manual;
