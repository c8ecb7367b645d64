//! Stands in for `saves.rs` in a game without the `scene` feature.

use mangle_core::BoxError;
use mangle_core::prelude::*;

const CAUSE: &str = "saves need the feature `scene` of mangle-render";

pub(super) fn check(_: &AnyRegistry) -> Result<(), BoxError> {
    Err(CAUSE.into())
}

/// With no load to precede, the stages can wait for the first frame.
pub(super) fn run_init_stages(_: &mut AnyRegistry) -> Result<(), mangle_core::Error> {
    Ok(())
}

pub(super) fn save(_: &mut AnyRegistry) -> Result<String, BoxError> {
    Err(CAUSE.into())
}

pub(super) fn load(_: &mut AnyRegistry, _: &str) -> Result<(), BoxError> {
    Err(CAUSE.into())
}
