//! Services for which `std` has nothing that also works in a browser: a clock, a random seed, and
//! the memory in use.
//!
//! ```
//! use mangle_core::host::{Instant, random_seed};
//!
//! let start = Instant::now();
//! assert_ne!(random_seed(), random_seed());
//! assert!(start <= Instant::now());
//! ```

#[cfg(target_family = "wasm")]
pub(crate) mod browser;

#[cfg(not(target_family = "wasm"))]
#[doc(no_inline)]
pub use std::time::Instant;

#[cfg(target_family = "wasm")]
pub use web_time::Instant;

/// A number that differs for each call and each run. It is not fit for cryptography.
pub fn random_seed() -> u64 {
    use std::hash::{BuildHasher, RandomState};

    // In a browser, `RandomState` starts from the same keys in every run.
    #[cfg(target_family = "wasm")]
    let entropy = [browser::random().to_bits(), browser::random().to_bits()];
    #[cfg(not(target_family = "wasm"))]
    let entropy = ();
    RandomState::new().hash_one(entropy)
}

/// The bytes of physical memory that the process uses, or `None` if the system doesn't tell. In a
/// browser the number never falls. A call takes several microseconds.
pub fn memory_in_use() -> Option<u64> {
    cfg_select! {
        target_family = "wasm" => Some(std::arch::wasm32::memory_size::<0>() as u64 * 65_536),
        miri => None,
        any(windows, target_os = "macos") => {
            memory_stats::memory_stats().map(|stats| stats.physical_mem as u64)
        }
        _ => {
            let status = std::fs::read_to_string("/proc/self/status").ok()?;
            let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
            Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
        }
    }
}

/// Runs a parser on a stack of its own if the thread's is too small for the deepest file. The main
/// thread on Windows has 1 MiB, and unoptimised parsers have large frames. Moving to another stack
/// takes a few system calls, so a loop goes inside.
#[cfg(feature = "scene")]
pub(crate) fn with_deep_stack<T>(parse: impl FnOnce() -> T) -> T {
    cfg_select! {
        // `cargo mangle` links a game with a large stack.
        any(miri, target_family = "wasm") => parse(),
        _ => {
            const NEEDED: usize = if cfg!(debug_assertions) { 1792 << 10 } else { 768 << 10 };
            stacker::maybe_grow(NEEDED, 4 << 20, parse)
        }
    }
}
