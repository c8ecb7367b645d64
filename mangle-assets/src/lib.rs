//! Typed handles to a game's files, loaded in the background.
//!
//! An [`Asset`] is a name, an [`AssetKind`] turns bytes into a value, and [`Assets`] holds the
//! values. [`AssetPlugin`] gives a game one such store.

mod assets;
mod error;
mod event;
mod folder;
mod handle;
mod loader;
mod path;
mod plugin;
mod source;
mod store;
mod worker;

pub use crate::assets::{AssetState, Assets};
pub use crate::error::{AssetError, AssetErrorKind};
pub use crate::event::{AssetChange, AssetEvent};
pub use crate::handle::Asset;
pub use crate::loader::{AssetKind, Loader};
pub use crate::plugin::AssetPlugin;
pub use crate::source::Source;
