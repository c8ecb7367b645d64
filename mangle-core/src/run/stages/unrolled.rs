//! A stage as straight-line code.
//!
//! A loop over a stage's systems makes all its calls from one place, and the processor can't
//! predict where a hundred of them go. Here the list is a constant and the loop is written out, so
//! the optimiser turns each into a direct call.
#![expect(unsafe_code, reason = "fields are reached through pointers that plans give")]

use std::marker::PhantomData;

use crate::api::schema::Schema;
use crate::error::Error;
use crate::run::call::Call;
use crate::run::compiled::Compiled;
use crate::run::dispatch::Dispatcher;
use crate::run::schedule::Step;
use crate::run::stage::Stage;

/// Runs steps of a registry, on a processor with wide vectors if it was made for those.
pub(crate) type Unrolled = unsafe fn(Dispatcher<'_>, &Call<'_>) -> Result<(), Error>;

const CHUNK: usize = 16;

/// Keeps the compiler under its limit for functions that instantiate each other.
const MAX_STEPS: usize = 64 * CHUNK;

/// The steps of a stage from some point on.
trait Rest {
    const STEPS: &'static [Step];
}

struct All<R, const STAGE: usize>(PhantomData<R>);
struct AfterChunk<S>(PhantomData<S>);

impl<R: Schema, const STAGE: usize> Rest for All<R, STAGE> {
    const STEPS: &'static [Step] = <R::Compiled>::SCHEDULE.list(STAGE);
}

impl<S: Rest> Rest for AfterChunk<S> {
    const STEPS: &'static [Step] = match S::STEPS.split_at_checked(CHUNK) {
        Some((_, rest)) => rest,
        None => &[],
    };
}

/// The stages of `R` that are worth writing out. A debug build would only pay for it.
pub(crate) const fn stages<R: Schema>() -> [Option<Unrolled>; Stage::COUNT] {
    macro_rules! each {
        ($($stage:literal)*) => {
            [$(match <R::Compiled>::SCHEDULE.list($stage).len() {
                1..=MAX_STEPS if !cfg!(debug_assertions) => Some(chunk::<All<R, $stage>> as Unrolled),
                _ => None,
            }),*]
        };
    }
    each!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16)
}

/// # Safety
///
/// The steps are of the dispatcher's registry, and its width is wide.
#[cfg_attr(any(target_arch = "x86", target_arch = "x86_64"), target_feature(enable = "avx2"))]
unsafe fn chunk<S: Rest>(dispatcher: Dispatcher<'_>, call: &Call<'_>) -> Result<(), Error> {
    macro_rules! each {
        ($($index:literal)*) => {$(
            if let Some(step) = S::STEPS.get($index) {
                // SAFETY: promised by the caller.
                unsafe { dispatcher.run_whole(call, step, true) }?;
            }
        )*};
    }
    each!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    let rest: Unrolled =
        const { if S::STEPS.len() > CHUNK { chunk::<AfterChunk<S>> } else { |_, _| Ok(()) } };
    // SAFETY: the caller's promise is passed on.
    unsafe { rest(dispatcher, call) }
}
