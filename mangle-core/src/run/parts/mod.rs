//! Walks over the parts that rows own.

pub(crate) mod compiled;
pub(crate) mod cursor;
pub(crate) mod detached;
pub(crate) mod node;
pub(crate) mod place;
pub(crate) mod pool;
