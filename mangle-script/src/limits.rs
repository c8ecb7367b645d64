//! How much a script may do.

use std::time::Duration;

/// How much a script may do. One that goes further is stopped.
///
/// ```
/// # use mangle_script::Scripts;
/// # let mut scripts = Scripts::default();
/// scripts.limits_mut().operations = 50_000;
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ScriptLimits {
    /// Steps of the interpreter in one call of a hook: 1,000,000. Handling a large value counts as
    /// several.
    pub operations: u32,
    /// Once the hooks of one file have taken this many in a frame, its further ones may take only
    /// 1,000 each: 20,000,000.
    pub frame_operations: u64,
    /// How long one call of a hook may take, however few its operations: 10 seconds.
    pub time: Duration,
    /// How many bytes the process may grow by during one call of a hook: 256 MiB. It is measured
    /// every few milliseconds, and other threads count too.
    pub memory: usize,
    /// About how many bytes the `state` of all rows may take together: 512 MiB. A hook that would
    /// make it grow beyond that is stopped.
    pub state_memory: usize,
    /// Functions calling functions: 48.
    pub call_depth: usize,
    /// Expressions and blocks inside one another: 128.
    pub expression_depth: usize,
    /// The size of a file: 1 MiB.
    pub source_bytes: usize,
    /// All the text in one value, such as a row's state: 64 KiB.
    pub string_bytes: usize,
    /// All the items of arrays and maps in one value: 10,000.
    pub items: usize,
    /// Variables in one function: 256.
    pub variables: usize,
    /// Rows appended in one call of a hook: 10,000.
    pub appends: usize,
    /// Scripts can't append to a type that has this many rows: 100,000.
    pub rows: usize,
    /// Whether the first frame [confines](mangle_assets::Assets::set_confined) the assets, so that no
    /// path that a script writes to a field leads out of their folders: `true`.
    pub confines_assets: bool,
}

impl ScriptLimits {
    /// Arrays and maps inside one another. A save could hold no more.
    pub const NESTING: usize = 32;

    /// Hooks that are running at once, each for an event from the one before.
    pub const HOOK_DEPTH: usize = 16;
}

impl Default for ScriptLimits {
    fn default() -> Self {
        Self {
            operations: 1_000_000,
            frame_operations: 20_000_000,
            time: Duration::from_secs(10),
            memory: 256 << 20,
            state_memory: 512 << 20,
            call_depth: 48,
            expression_depth: 128,
            source_bytes: 1 << 20,
            string_bytes: 1 << 16,
            items: 10_000,
            variables: 256,
            appends: 10_000,
            rows: 100_000,
            confines_assets: true,
        }
    }
}
