//! A system's loop, and the copies of it that a registry chooses from.

use std::any::{TypeId, type_name};
use std::marker::PhantomData;

use super::batch::{Batch, Lane};
use super::parameter::Parameter;
use crate::matching::plan::Plan;
use crate::matching::record::{SystemInfo, Traits};
use crate::{Match, Schema, System, SystemResult};

/// A system as a registry of `R` runs it. `#[system]` implements this.
///
/// # Safety
///
/// `run` must use just the parameters of `INFO`, each as its own entry, and hear only its event.
pub unsafe trait Kernel<R>: 'static {
    /// What the system says about itself.
    const INFO: &'static SystemInfo;

    /// Calls the system for every match of the batch that its parameters admit.
    ///
    /// # Safety
    ///
    /// The batch is bound for `INFO`, and dense if `DENSE` is set. The parameters have passed the
    /// checks, and nothing that they reach is borrowed.
    unsafe fn run<const DENSE: bool>(batch: &Batch<'_>) -> SystemResult;
}

pub(crate) type Loop = unsafe fn(&Batch<'_>) -> SystemResult;

/// The compiler emits only the copies that end up in here.
#[derive(Clone, Copy)]
pub(crate) struct Kernels {
    /// For dense batches: the portable copy, then the one for wide vectors.
    pub(crate) dense: [Loop; 2],
    pub(crate) general: Loop,
}

impl Kernels {
    pub(crate) const NONE: Self = Self { dense: [never; 2], general: never };

    pub(crate) const fn of<K: Kernel<R>, R>(traits: &Traits, plan: &Plan<'_>) -> Self {
        let mut kernels = Self::NONE;
        if !traits.per_match || traits.lends {
            return Self { dense: [K::run::<false>; 2], general: K::run::<false> };
        }
        if plan.summary.needs_general_loop {
            kernels.general = K::run::<false>;
        }
        if !plan.tables.is_empty() {
            kernels.dense = [K::run::<true>, wide::<K, R>];
        }
        kernels
    }
}

fn never(_: &Batch<'_>) -> SystemResult {
    unreachable!("the plan has no batch for this loop")
}

/// The dense loop again, for AVX2. Fused multiply-add stays off, because it rounds differently.
///
/// # Safety
///
/// As for [`Kernel::run`], and [`has_wide_vectors`] is true.
#[cfg_attr(any(target_arch = "x86", target_arch = "x86_64"), target_feature(enable = "avx2"))]
unsafe fn wide<K: Kernel<R>, R>(batch: &Batch<'_>) -> SystemResult {
    // SAFETY: promised by the caller.
    unsafe { K::run::<true>(batch) }
}

/// Whether the loops for wide vectors may run. Only this decides it.
#[derive(Clone, Copy)]
pub(crate) struct Width(bool);

impl Width {
    pub(crate) const PORTABLE: Self = Self(false);

    pub(crate) fn widest() -> Self {
        Self(has_wide_vectors())
    }

    #[inline(always)]
    pub(crate) fn is_wide(self) -> bool {
        self.0
    }
}

fn has_wide_vectors() -> bool {
    std::cfg_select! {
        any(target_arch = "x86", target_arch = "x86_64") => std::arch::is_x86_feature_detected!("avx2"),
        _ => false,
    }
}

/// Something in the `systems(..)` of `P`, which is `R` or one of its plugins.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system of `{P}`",
    label = "it needs `#[system]`, or an `impl System<{P}>`"
)]
pub trait Listed<P, R, How> {
    /// Its loop.
    type Kernel: Kernel<R>;
}

/// A system that `#[system]` made.
pub struct ByMacro;

/// A system that implements [`System`].
pub struct ByHand;

#[diagnostic::do_not_recommend]
impl<S: Kernel<R>, P, R> Listed<P, R, ByMacro> for S {
    type Kernel = S;
}

#[diagnostic::do_not_recommend]
impl<S: System<P>, P: Schema, R> Listed<P, R, ByHand> for S {
    type Kernel = HandWritten<S, P>;
}

/// The loop of a hand-written system.
pub struct HandWritten<S, P>(PhantomData<(S, P)>);

// SAFETY: it takes the one `Match` that it declares, and checks the event's type itself.
unsafe impl<S: System<P>, P: Schema, R> Kernel<R> for HandWritten<S, P> {
    const INFO: &'static SystemInfo = &SystemInfo {
        name: "",
        type_name: Some(type_name::<S>),
        stage: S::STAGE,
        event: Some(TypeId::of::<S::Event>()),
        parameters: &[<Match<'_, S::Signature, P> as Parameter>::WANT],
        when: None,
        optional: S::OPTIONAL,
        fallible: true,
        parallel: false,
    };

    unsafe fn run<const DENSE: bool>(batch: &Batch<'_>) -> SystemResult {
        for index in batch.start..batch.end {
            // SAFETY: promised by the caller.
            let it = unsafe {
                if !<Match<'_, S::Signature, P> as Parameter>::admits::<DENSE>(
                    batch,
                    &Lane::NONE,
                    index,
                ) {
                    continue;
                }
                <Match<'_, S::Signature, P> as Parameter>::get::<DENSE>(batch, &Lane::NONE, index)
            };
            match batch.event.and_then(|event| event.heard_as()) {
                Some(event) => S::receive(event, it)?,
                None => S::process(it)?,
            }
        }
        Ok(())
    }
}
