//! Physics through its public API. What is in `common` runs once for each dimension.

mod laws;
mod plane;
mod space;
