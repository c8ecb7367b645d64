//! Runs systems on their matches.
//!
//! Three facts carry every `SAFETY` comment in this crate.
//!
//! 1. A binding gives each entry a different field, of the type that the entry asks for. The
//!    planner sees to the first half, and `Model::confirm_keys` with `Plan::confirm` to the second.
//! 2. Rows are added, removed and moved only through `&mut State`, and their slots with them.
//!    Systems run on `&State`, so a row stays where it is for as long as any system is running.
//! 3. At any moment, fields and extra data are reached through one holder: a system's references,
//!    a `Writer`, or any number of `Reader`s. Other systems start only from a `Writer`.

pub(crate) mod batch;
pub(crate) mod bound_system;
pub(crate) mod call;
pub(crate) mod changes;
pub(crate) mod check;
pub(crate) mod compiled;
pub(crate) mod dispatch;
pub(crate) mod exhaustive;
pub(crate) mod extras;
pub(crate) mod flush;
pub(crate) mod kernel;
pub(crate) mod leftovers;
pub(crate) mod lifecycle;
pub(crate) mod parts;
pub(crate) mod schedule;
pub(crate) mod stage;
pub(crate) mod stages;
pub(crate) mod state;
#[cfg(feature = "parallel")]
pub(crate) mod threads;
pub(crate) mod time;
pub(crate) mod timing;
