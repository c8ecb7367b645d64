//! Converts between a registry and the text of a save.

use mangle_core::prelude::*;
use mangle_core::{BoxError, tools};
use ron::Options;
use ron::ser::PrettyConfig;

/// A save limits its own depth.
fn options() -> Options {
    Options::default().without_recursion_limit()
}

pub(super) fn check(game: &AnyRegistry) -> Result<(), BoxError> {
    Ok(tools::check_saved_types(game)?)
}

pub(super) fn run_init_stages(game: &mut AnyRegistry) -> Result<(), mangle_core::Error> {
    tools::run_init_stages(game)
}

pub(super) fn save(game: &mut AnyRegistry) -> Result<String, BoxError> {
    // This depth puts each row on one line.
    Ok(options().to_string_pretty(&game.save()?, PrettyConfig::new().depth_limit(5))?)
}

pub(super) fn load(game: &mut AnyRegistry, text: &str) -> Result<(), BoxError> {
    Ok(tools::load_after_rebuild(game, &options().from_str(text)?)?)
}
