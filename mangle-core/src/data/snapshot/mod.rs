//! A registry's contents as data, with their types erased: what scenes, saves and snapshots are
//! built on.

mod links;
mod restore;
mod snapshot;
mod staged;
mod types;

pub(crate) use self::links::Links;
pub use self::snapshot::Snapshot;
pub(crate) use self::staged::{Clock, Delayed, Image, Part};
pub(crate) use self::types::Kept;
