//! A system's inner loop, and the specialised copies of it that a registry chooses from.
#![expect(unsafe_code, reason = "systems' loops index tables and bindings unchecked")]

use std::any::{TypeId, type_name};
use std::marker::PhantomData;
use std::ops::Range;

use super::batch::{Batch, Fetch};
use super::bound_system::{BoundSystem, SystemInfo};
use super::call::Call;
use super::constants::ListedSystem;
use super::lanes::bound_loop::Block;
use super::lanes::shared::WithShared;
use super::lanes::{self, SystemLoops};
use super::parts;
use crate::api::lend::Match;
use crate::api::parameter::Parameter;
use crate::api::schema::Schema;
use crate::api::system::System;
use crate::error::SystemResult;
use crate::schema::declaration::Model;

/// A system's inner loop in a registry of `R`. `#[system]` implements this.
///
/// # Safety
///
/// `run` must access only the parameters in `INFO`, each by its own entry index, and must read only
/// events of the type in `INFO`. `with_shared` must name only entries for the event or for required
/// extra data, each with the type of its value.
pub unsafe trait Kernel<R>: 'static {
    /// The system's declaration.
    const INFO: &'static SystemInfo;

    /// Calls the system for every match of the batch that passes the parameters' filters.
    ///
    /// # Safety
    ///
    /// The batch's binding was planned for `INFO`. If `DENSE` is set, the matches are rows and no
    /// entry is bound inside an `Option`. The parameters have passed the compile-time checks, and
    /// nothing that they access is borrowed.
    unsafe fn run<const DENSE: bool>(batch: &Batch<'_>) -> SystemResult;

    /// Calls a lane loop with the types of the data that all rows share.
    ///
    /// # Safety
    ///
    /// As for [`WithShared::run`], and the loop's only member is this system.
    #[inline(always)]
    unsafe fn with_shared<L: WithShared>(block: &Block<'_>) {
        // SAFETY: promised by the caller.
        unsafe { L::run::<(), (), (), ()>(block) }
    }
}

/// A [`BoundSystem`] as a type, so that generic loops can treat its plan as a constant.
pub(crate) trait StaticSystem: 'static {
    const SYSTEM: &'static BoundSystem;
    /// The registry's schema. A constant for its model would be checked again for each system.
    type Host: Schema;

    /// # Safety
    ///
    /// As for [`Kernel::run`].
    unsafe fn run<const DENSE: bool>(batch: &Batch<'_>) -> SystemResult;

    /// # Safety
    ///
    /// As for [`Kernel::with_shared`].
    unsafe fn with_shared<L: WithShared>(block: &Block<'_>);
}

impl<K: Kernel<R>, P: Schema, R: Schema> StaticSystem for ListedSystem<K, P, R> {
    const SYSTEM: &'static BoundSystem = Self::BOUND;
    type Host = R;

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn run<const DENSE: bool>(batch: &Batch<'_>) -> SystemResult {
        // SAFETY: the caller's promise is passed on.
        unsafe { K::run::<DENSE>(batch) }
    }

    #[inline(always)]
    unsafe fn with_shared<L: WithShared>(block: &Block<'_>) {
        // SAFETY: the caller's promise is passed on.
        unsafe { K::with_shared::<L>(block) }
    }
}

/// Runs a system on the rows `start..end` of each listed table, clamped to the table's length.
pub(crate) type OnTables = unsafe fn(&Call<'_>, &[u16], usize, usize) -> SystemResult;

/// Runs a system on the parts of a range of rows in one table.
pub(crate) type OnParts = unsafe fn(&Call<'_>, usize, Range<usize>) -> SystemResult;

pub(crate) type OnBatch = unsafe fn(&Batch<'_>) -> SystemResult;

/// The compiled copies of a system's loop. The compiler emits only the copies stored here.
#[derive(Clone, Copy)]
pub(crate) struct Kernels {
    /// For rows with no entry bound inside an `Option`: the portable copy, then the AVX2 copy.
    pub(crate) dense: Option<[OnTables; 2]>,
    /// For rows of plain data, many at once.
    pub(crate) lanes: Option<SystemLoops>,
    /// The compiled walk over parts, if there is one.
    pub(crate) parts: Option<OnParts>,
    /// For every other batch.
    pub(crate) general: OnBatch,
}

impl Kernels {
    pub(crate) const NONE: Self = Self { dense: None, lanes: None, parts: None, general: never };

    pub(crate) const fn of<B: StaticSystem>(
        system @ BoundSystem { mode, plan, info, .. }: &BoundSystem,
        model: &Model,
    ) -> Self {
        if !mode.per_match {
            return Self { general: B::run::<false>, ..Self::NONE };
        }
        let mut kernels = Self::NONE;
        // A debug build compiles one loop for each system.
        let is_general_only = cfg!(debug_assertions) && plan.summary.needs_general_loop;
        if !plan.tables.is_empty() && !is_general_only {
            // Parallel systems and lenders mostly call functions that aren't inlined, and such calls
            // are slower from AVX2 code. In a debug build the copy would only cost compile time.
            let stays_portable = info.parallel || mode.has_lender || cfg!(debug_assertions);
            let has_wide = !stays_portable && cfg!(target_arch = "x86_64");
            kernels.dense = Some([portable::<B>, if has_wide { wide::<B> } else { portable::<B> }]);
            kernels.lanes = lanes::compile::<B>(system, model);
        }
        if plan.summary.needs_general_loop {
            let can_specialise = plan.summary.absent != 0 && !cfg!(debug_assertions);
            kernels.general = if can_specialise { general::<B> } else { B::run::<false> };
        }
        // A lender can change a container while its parts are visited, which only a cursor can follow.
        // A debug build takes the cursor too: a walk for each system and shape is half of its code.
        if plan.summary.has_parts && !mode.has_lender && !cfg!(debug_assertions) {
            kernels.parts = parts::compiled::compile::<B>(system, model.tables.len());
        }
        kernels
    }
}

fn never(_: &Batch<'_>) -> SystemResult {
    unreachable!("the plan has no batch for this loop")
}

/// The loop for any batch, with the absent entries as a constant.
///
/// # Safety
///
/// As for [`Kernel::run`].
unsafe fn general<B: StaticSystem>(batch: &Batch<'_>) -> SystemResult {
    // SAFETY: promised by the caller.
    unsafe { B::run::<false>(&Batch { absent: const { B::SYSTEM.plan.summary.absent }, ..*batch }) }
}

/// The dense loop, an [`OnTables`], for any processor.
///
/// # Safety
///
/// `call` belongs to the system's registry. `tables` is one of the plan's tables or all of them.
/// Their rows match, with no entry inside an `Option`. Nothing that the system accesses is
/// borrowed.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn portable<B: StaticSystem>(
    call: &Call<'_>,
    tables: &[u16],
    start: usize,
    end: usize,
) -> SystemResult {
    let host = const { B::Host::MODEL.host.ty.id };
    // SAFETY: promised by the caller, and the loop is the system's.
    unsafe { on_tables(B::SYSTEM, host, B::run::<true>, call, tables, start..end) }
}

/// The body of [`portable`]. A debug build shares one copy among all systems.
///
/// # Safety
///
/// As for [`portable`], and `run` is the system's dense loop.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn on_tables(
    system: &'static BoundSystem,
    host: TypeId,
    run: OnBatch,
    call: &Call<'_>,
    tables: &[u16],
    Range { start, end }: Range<usize>,
) -> SystemResult {
    let plan = &system.plan;
    let absent = plan.summary.absent;
    let mut batch = Batch { start, host: Some(host), absent, ..call.batch(system) };
    // Values are read from the constant plan where possible, which saves a load at run time.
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
            run(&batch)?;
        }
        tables = rest;
    }
    Ok(())
}

/// [`portable`] compiled for AVX2. Fused multiply-add stays off, because it rounds differently.
///
/// # Safety
///
/// As for [`portable`], and the processor has AVX2.
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
unsafe fn wide<B: StaticSystem>(
    call: &Call<'_>,
    tables: &[u16],
    start: usize,
    end: usize,
) -> SystemResult {
    // SAFETY: promised by the caller.
    unsafe { portable::<B>(call, tables, start, end) }
}

/// An item in the `systems(..)` of `P`, where `P` is `R` or one of its plugins. `How` keeps the two
/// blanket impls from overlapping.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system of `{P}`",
    label = "a plugin goes in `plugins(..)` and a row's type in `types(..)`; any other type needs an \
             `impl System<{P}>`"
)]
pub trait IntoKernel<P, R, How> {
    /// The system's inner loop.
    type Kernel: Kernel<R>;
}

/// Marks a system made by `#[system]`.
pub struct ByMacro;

/// Marks a system that implements [`System`].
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

// SAFETY: `run` uses only the declared `Match`, and checks the event's type itself.
unsafe impl<S: System<P>, P: Schema, R> Kernel<R> for HandWritten<S, P> {
    const INFO: &'static SystemInfo = &SystemInfo {
        type_name: Some(type_name::<S>),
        stage: S::STAGE,
        event: Some(TypeId::of::<S::Event>()),
        parameters: &[Match::<S::Signature, P>::ACCESS],
        optional: S::OPTIONAL,
        fallible: true,
        ..SystemInfo::BLANK
    };

    unsafe fn run<const DENSE: bool>(batch: &Batch<'_>) -> SystemResult {
        for index in batch.start..batch.end {
            // SAFETY: promised by the caller.
            let it = unsafe {
                if !Match::<S::Signature, P>::admits::<DENSE>(batch, &Fetch::NONE, index) {
                    continue;
                }
                <Match<'_, S::Signature, P> as Parameter>::get::<DENSE>(batch, &Fetch::NONE, index)
            };
            match batch.call.event.and_then(|event| event.as_parameter()) {
                Some(event) => S::receive(event, it)?,
                None => S::process(it)?,
            }
        }
        Ok(())
    }
}
