//! Unrolls the loop over a stage's systems into straight-line code.
//!
//! A loop makes all its calls from one site, whose targets the processor can't predict for a
//! hundred systems. Here the list is a constant and the loop is unrolled, so each call becomes a
//! direct call.
#![expect(unsafe_code, reason = "calls loops that need AVX2")]

use std::marker::PhantomData;

use crate::api::schema::Schema;
use crate::error::Error;
use crate::run::call::Call;
use crate::run::constants::HasSchedule;
use crate::run::dispatch::Dispatcher;
use crate::run::schedule::Step;
use crate::run::stage::Stage;

/// Runs the steps of a stage. The safety conditions are those of [`chunk`].
pub(super) type Unrolled = unsafe fn(Dispatcher<'_>, &Call<'_>, u64) -> Result<(), Error>;

/// The copy of each system's dense loop that is inlined: the one that most processors run.
pub(super) const COPY: usize = cfg!(target_arch = "x86_64") as usize;

const CHUNK: usize = 16;

/// Keeps the nested instantiations of [`chunk`] under the compiler's recursion limit.
const MAX_STEPS: usize = 64 * CHUNK;

/// The steps of a stage from some point on.
trait StepList {
    const STEPS: &'static [Step];
}

struct All<R, const STAGE: usize>(PhantomData<R>);
struct AfterChunk<S>(PhantomData<S>);

impl<R: Schema, const STAGE: usize> StepList for All<R, STAGE> {
    const STEPS: &'static [Step] = <R::Order>::SCHEDULE.list(STAGE);
}

impl<S: StepList> StepList for AfterChunk<S> {
    const STEPS: &'static [Step] = match S::STEPS.split_at_checked(CHUNK) {
        Some((_, rest)) => rest,
        None => &[],
    };
}

/// Unrolling would only cost a debug build compile time, and a browser a larger download.
const IS_WANTED: bool = !cfg!(any(debug_assertions, target_family = "wasm"));

/// The unrolled function of each stage of `R`.
pub(super) const fn stages<R: Schema>() -> [Option<Unrolled>; Stage::COUNT] {
    macro_rules! each {
        ($($stage:literal)*) => {
            [$(match <R::Order>::SCHEDULE.list($stage).len() {
                1..=MAX_STEPS if IS_WANTED => Some(chunk::<All<R, $stage>> as Unrolled),
                _ => None,
            }),*]
        };
    }
    each!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16)
}

/// Runs the first `CHUNK` steps, and then recurses for the rest.
///
/// # Safety
///
/// The steps belong to the dispatcher's registry, whose `dense_index` is [`COPY`].
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
unsafe fn chunk<S: StepList>(
    dispatcher: Dispatcher<'_>,
    call: &Call<'_>,
    mut waiting: u64,
) -> Result<(), Error> {
    macro_rules! each {
        ($($index:literal)*) => {$(
            if let Some(step) = S::STEPS.get($index) {
                // SAFETY: promised by the caller.
                unsafe { dispatcher.begin_step(call, step, COPY, &mut waiting) }?;
                dispatcher.end_step(call, step, &mut waiting);
            }
        )*};
    }
    each!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    let rest: Unrolled =
        const { if S::STEPS.len() > CHUNK { chunk::<AfterChunk<S>> } else { |_, _, _| Ok(()) } };
    // Inlining every chunk into one function can put alike systems at equal distances, where their
    // branches compete for the same few slots of the branch predictor.
    let rest = if const { S::STEPS.len() > CHUNK } { std::hint::black_box(rest) } else { rest };
    // SAFETY: the remaining steps are this registry's too, and need the same instructions.
    unsafe { rest(dispatcher, call, waiting) }
}
