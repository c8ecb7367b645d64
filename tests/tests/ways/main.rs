//! Every way of running row-local systems gives the result of calling them on each row in turn.
//!
//! Only an optimised build has lanes and fusion, so `scripts/test` runs these tests in one.

#![forbid(unsafe_code)]

mod game;
mod matches;
mod model;
mod reports;
mod threads;

use mangle_core::tuning::{Choice, Tuning, Vectors};

/// Whether this build has lane loops, and this processor can run them.
fn has_lanes() -> bool {
    let has_vectors = cfg_select! {
        target_arch = "x86_64" => is_x86_feature_detected!("avx2"),
        _ => cfg!(any(target_feature = "neon", target_feature = "simd128")),
    };
    cfg!(miri) || has_vectors && !cfg!(debug_assertions)
}

const BLOCKS: Tuning = Tuning { vectors: Vectors::Avx512, interleaves: true, ..Tuning::OFF };
const LANES: Tuning = Tuning { lanes: Choice::Always, ..BLOCKS };
const FUSED: Tuning = Tuning { fusion: Choice::Always, ..LANES };
const THREADS: Tuning = Tuning { threads: Choice::Always, ..BLOCKS };

const TUNINGS: [Tuning; 10] = [
    Tuning::OFF,
    Tuning::ON,
    BLOCKS,
    LANES,
    FUSED,
    THREADS,
    Tuning { threads: Choice::Always, ..FUSED },
    Tuning { interleaves: false, ..LANES },
    Tuning { vectors: Vectors::Avx2, ..LANES },
    Tuning { vectors: Vectors::Avx2, ..FUSED },
];
