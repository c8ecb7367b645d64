//! Sends events to their receivers: at once, after the sender, after a delay, or along relations.

pub(crate) mod budget;
pub(crate) mod builtin;
mod chain;
pub(crate) mod delays;
mod deliver;
pub(crate) mod held;
#[cfg(feature = "scene")]
pub(crate) mod log;
mod nesting;
pub(crate) mod posts;
pub(crate) mod relinked;
mod row_walk;
#[cfg(feature = "scene")]
pub(crate) mod saving;
mod travel;

use std::cell::RefCell;

use crate::handle::AnyHandle;

/// A registry's undelivered events, and the limits on their delivery.
#[derive(Default)]
pub(crate) struct Events {
    pub(crate) posts: posts::PostBuffer,
    pub(crate) delays: RefCell<delays::Delays>,
    pub(crate) nesting: nesting::Nesting,
    pub(crate) budget: budget::Budget,
    row_walks: row_walk::RowWalks,
    /// The empty buffer of the last `Relinked`, kept to reuse its allocation.
    relinked: Vec<AnyHandle>,
    #[cfg(feature = "scene")]
    pub(crate) log: RefCell<log::EventLog>,
}
