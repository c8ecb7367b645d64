//! The declarations of a schema and its plugins, and the graph of shapes that is built from them.
//!
//! Nearly everything here is a `const fn` over plain data.

pub(crate) mod declaration;
pub(crate) mod graph;
pub(crate) mod index;
pub(crate) mod routes;
