//! A registry's contents as data: snapshots, saves, scenes and reflection.

mod catalogue;
mod insert;
pub(crate) mod reflect;
pub(crate) mod save;
mod scanner;
pub(crate) mod scene;
pub(crate) mod snapshot;
mod state;
