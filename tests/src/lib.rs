//! Tests of `mangle-core` through its public API. They are all in `tests/`:
//!
//! | Target | What it checks |
//! | --- | --- |
//! | `core` | behaviour, by topic and against a naive model; also run under valgrind |
//! | `allocation` | that a steady frame allocates nothing |
//! | `compile_fail` | the text and place of each compile error |
//! | `outside` | the macros in crates outside the workspace, and errors that only `cargo build` gives |
//! | `parallel` | that `#[system(parallel)]` has the outcome of one thread |
//! | `scenes` | scene files, good, bad and mutated |
//! | `saves` | that a loaded game goes on exactly; old, bad and mutated saves |
//! | `long` | what takes too many steps for valgrind |
//!
//! After changing a compile error, `TRYBUILD=overwrite cargo test --test compile_fail` rewrites the
//! expected text.

/// The programs in the manual run as tests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../docs/from-an-ecs.md")]
    struct FromAnEcs;
    #[doc = include_str!("../../docs/matching.md")]
    struct Matching;
    #[doc = include_str!("../../docs/systems.md")]
    struct Systems;
    #[doc = include_str!("../../docs/events.md")]
    struct Events;
    #[doc = include_str!("../../docs/states.md")]
    struct States;
    #[doc = include_str!("../../docs/relations.md")]
    struct Relations;
    #[doc = include_str!("../../docs/plugins.md")]
    struct Plugins;
    #[doc = include_str!("../../docs/scenes.md")]
    struct Scenes;
    #[doc = include_str!("../../docs/saves.md")]
    struct Saves;
}
