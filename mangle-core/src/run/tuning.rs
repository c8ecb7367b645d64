//! Settings for the faster ways of running systems, for measuring and debugging.
//!
//! By default a registry times each way on its own rows as the game runs, and keeps the fastest.
//! All ways give the same results, unless systems share state behind the registry's back, as in a
//! `static`. [`AnyRegistry::explain`](crate::AnyRegistry::explain) tells
//! which were chosen.
//!
//! ```
//! # use mangle_core::prelude::*;
//! use mangle_core::tuning::{Choice, Tuning, Vectors};
//!
//! # #[derive(Schema)] struct Game;
//! # let mut registry = Registry::<Game>::default();
//! // How fast is the game on an older processor with one core?
//! registry.set_tuned(Tuning { vectors: Vectors::Avx2, threads: Choice::Never, ..Tuning::ON });
//! ```

/// Which ways a registry may use. Pass it to [`set_tuned`](crate::Registry::set_tuned).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tuning {
    /// The widest vectors to use, if the processor has them.
    pub vectors: Vectors,
    /// Whether neighbouring row-local systems take turns on blocks of rows. Fusion needs this.
    pub interleaves: bool,
    /// Whether a row-local system runs on many rows at once.
    pub lanes: Choice,
    /// Whether neighbouring systems run as one loop, in lanes.
    pub fusion: Choice,
    /// Whether row-local systems that aren't `parallel` spread over threads.
    pub threads: Choice,
}

/// When to use one way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Where it is measured to be faster. A debug build measures nothing.
    IfFaster,
    /// Wherever it is possible.
    Always,
    /// Nowhere.
    Never,
}

/// A set of vector instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Vectors {
    /// What the target is compiled for, such as SSE2, NEON or simd128.
    Baseline,
    /// 256 bits, on x86-64.
    Avx2,
    /// 512 bits, on x86-64.
    Avx512,
}

impl Tuning {
    /// The default.
    pub const ON: Self = Self {
        vectors: Vectors::Avx512,
        interleaves: true,
        lanes: Choice::IfFaster,
        fusion: Choice::IfFaster,
        threads: Choice::IfFaster,
    };

    /// One plain loop for each system and type. A `parallel` system still uses threads.
    pub const OFF: Self = Self {
        vectors: Vectors::Baseline,
        interleaves: false,
        lanes: Choice::Never,
        fusion: Choice::Never,
        threads: Choice::Never,
    };
}

impl Default for Tuning {
    fn default() -> Self {
        Self::ON
    }
}

/// `true` is [`ON`](Tuning::ON), and `false` is [`OFF`](Tuning::OFF).
impl From<bool> for Tuning {
    fn from(on: bool) -> Self {
        if on { Self::ON } else { Self::OFF }
    }
}

/// A [`Tuning`] whose vectors the processor is known to have. Unsafe code relies on that.
pub(crate) struct Supported(Tuning);

impl Supported {
    pub(crate) fn new(tuning: Tuning) -> Self {
        Self(Tuning { vectors: tuning.vectors.min(widest_vectors()), ..tuning })
    }

    /// Which of `Kernels::dense` to call: 0 for the portable loop, and 1 for the AVX2 loop.
    #[inline(always)]
    pub(crate) fn dense_index(&self) -> usize {
        (self.0.vectors >= Vectors::Avx2).into()
    }
}

impl std::ops::Deref for Supported {
    type Target = Tuning;

    #[inline(always)]
    fn deref(&self) -> &Tuning {
        &self.0
    }
}

fn widest_vectors() -> Vectors {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // Every processor with these also has the older features that they turn on.
        let has_avx512 = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512bw");
        return if has_avx512 { Vectors::Avx512 } else { Vectors::Avx2 };
    }
    Vectors::Baseline
}
