//! Which fields each system binds, and the compile errors for a system that can't be bound.
//!
//! Nearly everything here is a `const fn` over plain data. Const evaluation is slow, and stops
//! after about two million steps, so each system is planned in a separate constant.

pub(crate) mod bind;
#[cfg(test)]
mod bind_tests;
pub(crate) mod check;
pub(crate) mod clash;
pub(crate) mod extra;
pub(crate) mod extra_source;
pub(crate) mod late;
pub(crate) mod mismatch;
pub(crate) mod planner;
pub(crate) mod query;
