//! A system's loop, and the copies of it that a registry chooses from.
#![expect(unsafe_code, reason = "fields are reached through pointers that plans give")]

use std::any::{TypeId, type_name};
use std::marker::PhantomData;
use std::ops::Range;

use super::batch::{Batch, Fetch};
use super::bound_system::{BoundSystem, SystemInfo};
use super::call::Call;
use super::compiled::ListedSystem;
use super::parts;
use super::stages::fusion::is_fusable;
use crate::api::parameter::Parameter;
use crate::api::schema::Schema;
use crate::api::system::System;
use crate::api::world::Match;
use crate::error::SystemResult;
use crate::plan::query::Query;
use crate::schema::declaration::Model;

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

/// A system together with its record in one registry, so that its loops can treat that as constant.
pub(crate) trait StaticSystem: 'static {
    const SYSTEM: &'static BoundSystem;
    const MODEL: &'static Model;

    /// # Safety
    ///
    /// As for [`Kernel::run`].
    unsafe fn run<const DENSE: bool>(batch: &Batch<'_>) -> SystemResult;
}

impl<K: Kernel<R>, P: Schema, R: Schema> StaticSystem for ListedSystem<K, P, R> {
    const SYSTEM: &'static BoundSystem = Self::BOUND;
    const MODEL: &'static Model = R::MODEL;

    #[inline(always)]
    unsafe fn run<const DENSE: bool>(batch: &Batch<'_>) -> SystemResult {
        // SAFETY: the caller's promise is passed on.
        unsafe { K::run::<DENSE>(batch) }
    }
}

/// Runs a system on the rows of some tables, as far as each has rows in the range.
pub(crate) type OnTables = unsafe fn(&Call<'_>, &[u16], usize, usize) -> SystemResult;

/// Runs a system on what some rows of a table own.
pub(crate) type OnParts = unsafe fn(&Call<'_>, usize, Range<usize>) -> SystemResult;

pub(crate) type OnBatch = unsafe fn(&Batch<'_>) -> SystemResult;

/// The compiler emits only the copies that end up in here.
#[derive(Clone, Copy)]
pub(crate) struct Kernels {
    /// For rows with no stand-in: the portable copy, then the one for wide vectors.
    pub(crate) dense: Option<[OnTables; 2]>,
    /// For a dense batch inside a loop that it shares with other systems.
    pub(crate) fusable: Option<OnBatch>,
    pub(crate) parts: Option<OnParts>,
    /// For any batch that the others don't serve.
    pub(crate) general: OnBatch,
}

impl Kernels {
    pub(crate) const NONE: Self = Self { dense: None, fusable: None, parts: None, general: never };

    pub(crate) const fn of<B: StaticSystem>(
        system @ BoundSystem { mode, plan, info, .. }: &BoundSystem,
        model: &Model,
    ) -> Self {
        if !mode.per_match || mode.has_lender {
            return Self { general: B::run::<false>, ..Self::NONE };
        }
        let mut kernels = Self::NONE;
        if !plan.tables.is_empty() {
            // Work heavy enough for threads mostly calls functions that aren't inlined, and those
            // are slower to call from wide code. A debug build would compile the copy for nothing.
            let stays_portable = info.parallel || cfg!(debug_assertions);
            kernels.dense =
                Some([portable::<B>, if stays_portable { portable::<B> } else { wide::<B> }]);
            let first = plan.tables[0] as usize;
            if !stays_portable && is_fusable(system, first, model.shapes[first].fields) {
                kernels.fusable = Some(B::run::<true>);
            }
        }
        if plan.summary.needs_general_loop {
            kernels.general = B::run::<false>;
        }
        if plan.summary.has_parts {
            kernels.parts = parts::compiled::compile::<B>(
                plan,
                &Query::new(info.parameters),
                model.tables.len(),
            );
        }
        kernels
    }
}

fn never(_: &Batch<'_>) -> SystemResult {
    unreachable!("the plan has no batch for this loop")
}

/// # Safety
///
/// The state is of the system's registry. The tables are one of the plan's or all of them, and match
/// with no stand-in. Nothing that the system reaches is borrowed.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn portable<B: StaticSystem>(
    call: &Call<'_>,
    tables: &[u16],
    start: usize,
    end: usize,
) -> SystemResult {
    let (mut batch, plan) = (Batch { start, ..call.batch(B::SYSTEM) }, &B::SYSTEM.plan);
    // Whatever the plan fixes is taken from there, so that the optimiser needs no load for it.
    let mut tables = if plan.tables.len() == 1 { plan.tables } else { tables };
    let all = call.state.tables.as_ptr();
    while let [table, rest @ ..] = tables {
        // SAFETY: promised by the caller; a plan's tables are those of its registry.
        unsafe {
            let stored = &*all.add(*table as usize);
            stored.assume_at_most(plan.summary.most_columns);
            let like = if plan.summary.same_columns { plan.tables[0] } else { *table };
            batch.binding = &*batch.bindings.as_ptr().add(like as usize);
            (batch.table, batch.columns, batch.shape) =
                (Some(stored), stored.columns(), stored.shape);
            batch.end = if end < stored.len() { end } else { stored.len() };
            B::run::<true>(&batch)?;
        }
        tables = rest;
    }
    Ok(())
}

/// The same again, for AVX2. Fused multiply-add stays off, because it rounds differently.
///
/// # Safety
///
/// As for [`portable`], and [`has_wide_vectors`] is true.
#[cfg_attr(any(target_arch = "x86", target_arch = "x86_64"), target_feature(enable = "avx2"))]
unsafe fn wide<B: StaticSystem>(
    call: &Call<'_>,
    tables: &[u16],
    start: usize,
    end: usize,
) -> SystemResult {
    // SAFETY: promised by the caller.
    unsafe { portable::<B>(call, tables, start, end) }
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
        // Elsewhere the two copies are the same.
        _ => true,
    }
}

/// Something in the `systems(..)` of `P`, which is `R` or one of its plugins.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system of `{P}`",
    label = "it needs `#[system]`, or an `impl System<{P}>`"
)]
pub trait IntoKernel<P, R, How> {
    /// Its loop.
    type Kernel: Kernel<R>;
}

/// A system that `#[system]` made.
pub struct ByMacro;

/// A system that implements [`System`].
pub struct ByHand;

#[diagnostic::do_not_recommend]
impl<S: Kernel<R>, P, R> IntoKernel<P, R, ByMacro> for S {
    type Kernel = S;
}

#[diagnostic::do_not_recommend]
impl<S: System<P>, P: Schema, R> IntoKernel<P, R, ByHand> for S {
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
        parameters: &[<Match<'_, S::Signature, P> as Parameter>::ACCESS],
        when: None,
        optional: S::OPTIONAL,
        fallible: true,
        parallel: false,
        watched: &[],
        event_vtable: None,
    };

    unsafe fn run<const DENSE: bool>(batch: &Batch<'_>) -> SystemResult {
        for index in batch.start..batch.end {
            // SAFETY: promised by the caller.
            let it = unsafe {
                if !<Match<'_, S::Signature, P> as Parameter>::admits::<DENSE>(
                    batch,
                    &Fetch::NONE,
                    index,
                ) {
                    continue;
                }
                <Match<'_, S::Signature, P> as Parameter>::get::<DENSE>(batch, &Fetch::NONE, index)
            };
            match batch.call.event.and_then(|event| event.heard_as()) {
                Some(event) => S::receive(event, it)?,
                None => S::process(it)?,
            }
        }
        Ok(())
    }
}
