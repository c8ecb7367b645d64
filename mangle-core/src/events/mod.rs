//! Sends events to their receivers: at once, after the sender, after a delay, or along relations.

pub(crate) mod budget;
pub(crate) mod builtin;
pub(crate) mod chain;
pub(crate) mod delays;
pub(crate) mod deliver;
pub(crate) mod held;
#[cfg(feature = "scene")]
pub(crate) mod log;
mod nesting;
pub(crate) mod posts;
pub(crate) mod relinked;
pub(crate) mod row_walk;
#[cfg(feature = "scene")]
pub(crate) mod saving;
pub(crate) mod travel;

use std::cell::RefCell;

use crate::handle::AnyHandle;

/// A registry's events that are under way, and the limits on them.
#[derive(Default)]
pub(crate) struct Events {
    pub(crate) posts: posts::PostBuffer,
    pub(crate) delays: RefCell<delays::Delays>,
    pub(crate) nesting: nesting::Nesting,
    pub(crate) budget: budget::Budget,
    row_walks: row_walk::RowWalks,
    /// The list of the last `Relinked`, emptied and kept for its memory.
    relinked: Vec<AnyHandle>,
    #[cfg(feature = "scene")]
    pub(crate) log: RefCell<log::EventLog>,
}
