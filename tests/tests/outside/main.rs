//! Programs built and run as a user's would be: by cargo, from a package outside the workspace.

mod project;
mod refusals;

use crate::project::{Project, core_as, plain};

const WHOLE_PROGRAM: &str = include_str!("programs/whole_program.rs");
const EVERY_MACRO: &str = include_str!("programs/every_macro.rs");

/// A program that has `opening` in the same module as a use of every macro.
fn every_macro_after(opening: &str) -> String {
    format!("mod game {{\n{opening}\n{EVERY_MACRO}}}\nfn main() {{ game::play() }}")
}

#[test]
fn the_whole_program_passes() {
    plain("whole").run(WHOLE_PROGRAM);
}

#[test]
fn the_whole_program_passes_with_the_dependency_renamed() {
    Project::new("renamed", &core_as("engine"))
        .run(&WHOLE_PROGRAM.replace("mangle_core", "engine"));
}

#[test]
fn the_whole_program_passes_with_unsafe_code_forbidden() {
    plain("forbidding").run(&format!("#![forbid(unsafe_code)]\n{WHOLE_PROGRAM}"));
}

#[test]
fn the_core_can_be_reached_through_a_facade() {
    Project::new("behind-facade", "facade.path = \"facade\"")
        .library("facade", "pub use mangle_core as engine;")
        .run(include_str!("programs/facade_user.rs"));
}

#[test]
fn a_plugin_can_come_from_another_crate() {
    Project::new("plugged", &(core_as("mangle-core") + "mortality.path = \"mortality\""))
        .library("mortality", include_str!("programs/plugin.rs"))
        .run(include_str!("programs/plugin_user.rs"));
}

#[test]
fn generated_code_ignores_local_items_with_well_known_names() {
    plain("shadowed").run(&every_macro_after(include_str!("programs/shadows.rs")));
}

#[test]
fn generated_code_needs_no_prelude() {
    plain("bare").run(&every_macro_after("#![no_implicit_prelude]"));
}

#[test]
fn generated_code_causes_no_warning_in_a_strict_library() {
    let lints = "//! A strict library.
        #![forbid(unsafe_code)]
        #![deny(warnings, missing_docs, unreachable_pub, rust_2018_idioms, unused, trivial_casts)]
        #![deny(unused_qualifications, unused_results, unnameable_types, unused_lifetimes)]";
    Project::new("strict-user", "strict.path = \"strict\"")
        .library("strict", &format!("{lints}\n{EVERY_MACRO}"))
        .run("fn main() { strict::play() }");
}
