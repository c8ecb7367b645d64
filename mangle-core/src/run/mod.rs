//! Runs systems on their matches.
//!
//! An entry for `T` is *`in_option`* if it is bound to an `Option<T>` field. A plan or a binding is
//! *confirmed* once its types, which were matched by hashed key, have been checked by `TypeId`.
//!
//! The `SAFETY` comments in this crate rely on three invariants.
//!
//! 1. A binding gives each entry a different field, of the type that the entry asks for. The planner
//!    makes the fields distinct, and `Model::confirm_keys` and `Plan::confirm` check the types.
//! 2. Rows and their slots are added, removed and moved only through `&mut State`. Systems run on
//!    `&State`, so no row moves while any system is running.
//! 3. At any moment, fields and extra data are accessed through only one of these: a system's
//!    references and queries, which `plan/clash.rs` keeps apart, a `Writer`, or any number of
//!    `Reader`s. Nested systems start only from a `Writer`.

pub(crate) mod batch;
pub(crate) mod bound_system;
pub(crate) mod call;
pub(crate) mod changes;
pub(crate) mod check;
pub(crate) mod constants;
pub(crate) mod dispatch;
mod exhaustive;
pub(crate) mod extras;
pub(crate) mod flush;
pub(crate) mod kernel;
pub(crate) mod lanes;
pub(crate) mod large;
pub(crate) mod leftovers;
pub(crate) mod lifecycle;
pub(crate) mod parts;
pub(crate) mod profiling;
pub(crate) mod queries;
pub(crate) mod reason;
pub(crate) mod schedule;
pub(crate) mod stage;
mod stages;
pub(crate) mod state;
#[cfg(feature = "parallel")]
pub(crate) mod threads;
pub(crate) mod time;
pub mod tuning;
pub(crate) mod ways;
