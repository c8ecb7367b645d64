//! What games call: the registry, and the parameters that systems take.

#[macro_use]
mod lookup_methods;
#[macro_use]
mod methods;
#[macro_use]
mod relations;
#[macro_use]
mod time_methods;

pub(crate) mod after_frame;
pub(crate) mod any_registry;
pub(crate) mod context;
pub(crate) mod filter;
pub(crate) mod iter;
pub(crate) mod lend;
#[cfg(feature = "parallel")]
pub(crate) mod parallel;
pub(crate) mod parameter;
pub(crate) mod provided;
pub(crate) mod query;
pub(crate) mod registry;
pub(crate) mod relatives;
pub(crate) mod schema;
pub(crate) mod signature;
pub(crate) mod system;
pub(crate) mod world;
