//! Physics through its public API. What is in `common` runs once for each dimension.

mod plane;
mod space;
