//! Depth-first walks over the parts that rows own.
//!
//! There are two walkers, and both visit parts in the same order:
//!
//! - [`compiled`] generates nested loops for one system. It is the faster, but can't be paused.
//! - [`cursor`] keeps an explicit stack. It serves lenders, `each`, `walk`, `iter`, travelling
//!   events and, through [`reader`], the `inspect` module.
//!
//! Both open a container through its `ContainerAccess`, so a new container type needs only an impl
//! of [`Contains`](crate::model::access::Contains). Both enter fields and variants through [`node`].

pub(crate) mod compiled;
pub(crate) mod cursor;
pub(crate) mod detached;
mod node;
pub(crate) mod place;
pub(crate) mod pool;
pub(crate) mod reader;
