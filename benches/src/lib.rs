//! The workloads that Mangle is measured on, each written for Mangle, by hand, and for its peers.

mod overheads;
mod parts;
mod workload;
mod workloads;

pub use crate::overheads::{Overhead, overheads};
pub use crate::workload::{Contender, Engine, Running, Target, VerifyError, Workload};
pub use crate::workloads::all;
