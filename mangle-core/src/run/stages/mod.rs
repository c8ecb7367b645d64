//! The ways of running the systems of one stage.

pub(crate) mod fused;
pub(crate) mod fusion;
pub(crate) mod unrolled;
