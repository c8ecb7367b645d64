//! Depth-first walks over the parts that rows own.
//!
//! There are two walkers, and both visit parts in the same order:
//!
//! - [`compiled`] generates nested loops for one system. It is the faster, but can't be paused.
//! - [`cursor`] keeps an explicit stack. It serves lenders, `each`, `walk`, `iter`, travelling
//!   events and, through [`reader`], the `inspect` module.
//!
//! Both enter fields and variants through [`node`], and containers through their erased
//! [`Contains`](crate::model::access::Contains) impl. Neither knows any container by name.

pub(crate) mod compiled;
pub(crate) mod cursor;
pub(crate) mod detached;
mod node;
pub(crate) mod place;
pub(crate) mod pool;
pub(crate) mod reader;
