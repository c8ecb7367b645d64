//! A registry's contents as data: snapshots, saves, scenes and reflection.

pub(crate) mod contents;
pub(crate) mod reflect;
pub(crate) mod save;
mod scanner;
pub(crate) mod scene;
mod state;
