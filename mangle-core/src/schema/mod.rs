//! What a schema lists, joined with its plugins' lists into one graph of shapes.
//!
//! Nearly everything here is a `const fn` over plain data.

pub(crate) mod declaration;
pub(crate) mod graph;
pub(crate) mod routes;
