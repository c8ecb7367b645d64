//! A registry's contents as data, with their types erased: what scenes, saves and snapshots are
//! built on.

mod adding;
mod image;
mod links;
mod rewind;
mod snapshot;
mod types;

pub(crate) use self::image::{Clock, Delayed, Image, Part};
pub(crate) use self::links::Links;
pub use self::snapshot::Snapshot;
pub(crate) use self::types::Kept;
