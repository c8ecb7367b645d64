//! Compile errors that need a full build or a feature, or that come with a trace through the core.
//! Only their sentences are compared.

use crate::project::{Project, core_as, plain};

#[test]
fn an_ambiguous_look_up_names_the_candidates() {
    let message = "is ambiguous on `Beam`: `Position` could bind `from` or `to`";
    plain("ambiguous").refuse(include_str!("refused/ambiguous_look_up.rs"), &[message]);
}

#[test]
fn an_unregistered_type_cannot_be_counted() {
    let program = include_str!("refused/counting_an_unregistered_type.rs");
    plain("counting").refuse(program, &["`Rock` is not registered in `Game`", "src/main.rs"]);
}

#[test]
fn a_generic_system_cannot_append_an_unregistered_type() {
    let program = include_str!("refused/generic_system_appends_an_unregistered_type.rs");
    plain("appending").refuse(program, &["`Spark` is not registered in `Game`", "src/main.rs"]);
}

#[test]
fn a_plugin_whose_systems_need_a_game_cannot_run_by_itself() {
    let program = include_str!("refused/plugin_run_by_itself.rs");
    plain("lonely").refuse(program, &["system `heal` matches no type in `Healing`"]);
}

#[test]
fn the_limit_on_entries_is_stated() {
    let program = include_str!("refused/signature_with_too_many_entries.rs");
    plain("greedy").refuse(program, &["a signature may have at most 32 entries"]);
}

#[test]
fn the_limit_on_plugins_is_stated() {
    let program = include_str!("refused/too_many_plugins.rs");
    plain("crowded").refuse(program, &["a registry may join at most 250 schemas"]);
}

#[test]
fn a_parallel_system_is_refused_whatever_is_not_safe_on_threads() {
    let with_feature = core_as("mangle-core").replace(" }", ", features = [\"parallel\"] }");
    let messages = [
        "a parallel system returns nothing",
        "a parallel system can't have a `#[changed]` parameter",
        "a parallel system can't take `mangle_core::World<",
        "a parallel system can't take `mangle_core::__private::Extra<&mut u8>`",
        "a parallel system can't take `&mut Rc<u32>`",
        "`Cell<u16>` cannot be shared between threads",
        "`&mut i8` is not a read-only signature",
        "`Cell<i16>` cannot be shared between threads",
        "`Rc<u64>` cannot be sent between threads",
    ];
    Project::new("threaded", &with_feature)
        .refuse(include_str!("refused/unsafe_in_parallel.rs"), &messages);
}
