//! Where rows and extra data are kept: tables, handles, queued work and relations.

pub(crate) mod columns;
#[cfg(feature = "scene")]
pub(crate) mod copy;
pub(crate) mod panics;
pub(crate) mod queue;
pub(crate) mod relations;
pub(crate) mod revision;
pub(crate) mod slot_set;
pub(crate) mod slots;
pub(crate) mod table;
pub(crate) mod vtable;
pub(crate) mod weight;
