//! All of the crate's `unsafe`: storage, and the pointers into it.
//!
//! Three facts carry every argument here.
//!
//! 1. A binding gives each entry a different field, of the type that the entry asks for. The
//!    planner sees to the first half, and `Model::confirm_keys` with `Plan::confirm` to the second.
//! 2. Rows are added, removed and moved only through `&mut State`, and their slots with them.
//!    Systems run on `&State`, so a row stays where it is for as long as any system is running.
//! 3. At any moment, fields and extra data are reached through one holder: a system's references,
//!    a `Writer`, or any number of `Reader`s. Other systems start only from a `Writer`.

#![expect(unsafe_code, reason = "fields are reached through pointers that the plans vouch for")]

pub(crate) mod access;
pub(crate) mod batch;
pub(crate) mod call;
mod chain;
mod columns;
#[cfg(feature = "scene")]
pub(crate) mod copy;
pub(crate) mod cursor;
pub(crate) mod descent;
pub(crate) mod dispatch;
pub(crate) mod extras;
mod fused;
#[cfg(feature = "scene")]
pub(crate) mod graft;
pub(crate) mod identity;
pub(crate) mod iter;
pub(crate) mod kernel;
pub(crate) mod known;
pub(crate) mod lend;
pub(crate) mod mail;
pub(crate) mod node;
#[cfg(feature = "parallel")]
pub(crate) mod parallel;
pub(crate) mod parameter;
pub(crate) mod place;
pub(crate) mod posts;
pub(crate) mod queue;
pub(crate) mod schema;
pub(crate) mod scoped;
pub(crate) mod signature;
pub(crate) mod structure;
pub(crate) mod table;
mod unrolled;
