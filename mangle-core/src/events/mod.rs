//! Sends events to their receivers: at once, after the sender, after a delay, or along relations.

pub(crate) mod budget;
pub(crate) mod builtin;
pub(crate) mod chain;
pub(crate) mod delays;
pub(crate) mod deliver;
#[cfg(feature = "scene")]
pub(crate) mod log;
pub(crate) mod mail;
pub(crate) mod posts;
pub(crate) mod relinked;
pub(crate) mod row_walk;
#[cfg(feature = "scene")]
pub(crate) mod saving;
pub(crate) mod travel;
