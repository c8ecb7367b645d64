//! Typed handles to a game's files, loaded in the background.
//!
//! An [`Asset`] is a name, an [`AssetKind`] turns bytes into a value, and [`Assets`] holds the
//! values. [`AssetPlugin`] gives a game one such store.
//!
//! ```
//! use mangle_assets::{Asset, Assets, Source};
//!
//! const MOTTO: Asset<String> = Asset::new("motto.txt");
//!
//! let assets = Assets::default();
//! assets.set_source(Source::embedded(&[("motto.txt", b"Onwards")]));
//! assert_eq!(assets.get(&MOTTO), None);
//! while assets.is_loading() {
//!     assets.update(); // in a game, the plugin does this
//! }
//! assert_eq!(*assets.get(&MOTTO).unwrap(), "Onwards");
//! ```
//!
//! | Feature | What it adds |
//! | --- | --- |
//! | `hot-reload`, a default | Assets reload when their files change. |
//! | `include-dir` | A [`Source`] from a whole folder that the `include_dir` crate has embedded. |
//! | `scene` | Handles are written as paths in scenes and saves. Scenes are assets, and a `SceneInstance` keeps one loaded. |

mod assets;
mod error;
mod event;
mod files;
mod folder;
mod handle;
mod kinds;
mod layer;
mod listings;
mod loader;
mod pack;
mod path;
mod path_index;
mod plugin;
mod report;
#[cfg(feature = "scene")]
mod scene;
mod source;
mod store;
#[cfg_attr(any(not(feature = "hot-reload"), target_family = "wasm"), path = "no_watch.rs")]
mod watch;
mod worker;

pub use mangle_core::file::decode_text;

pub use crate::assets::{AssetState, Assets};
pub use crate::error::{AssetError, AssetErrorKind};
pub use crate::event::{AssetChange, AssetEvent};
pub use crate::files::KnownAsset;
pub use crate::handle::Asset;
pub use crate::loader::{AssetKind, Loader};
pub use crate::pack::PackWriter;
pub use crate::plugin::AssetPlugin;
#[cfg(feature = "scene")]
pub use crate::scene::{SceneFailed, SceneInstance, SceneLoaded};
pub use crate::source::Source;

#[cfg(doctest)]
#[doc = include_str!("../../docs/assets.md")]
struct Manual;
