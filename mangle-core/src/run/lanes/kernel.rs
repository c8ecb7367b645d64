//! The code of a lane loop.
#![expect(unsafe_code, reason = "runs systems on copies of their fields")]

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::{ptr, slice};

use super::STRIDE;
use super::bound_loop::Block;
use super::plan::{LanePlan, MAX_COLUMNS, MAX_MEMBERS, MAX_SHARED};
use super::route::{Local, Planes, Quads, Route};
use super::shared::{SharedType, WithShared};
use crate::error::SystemResult;
use crate::run::batch::Batch;
use crate::run::bound_system::BoundSystem;
use crate::run::kernel::{OnBatch, StaticSystem};
use crate::storage::panics::on_drop;

const _: () = assert!(
    MAX_COLUMNS == 12 && MAX_SHARED == 12 && MAX_MEMBERS == 8,
    "`lane_loops!` lists them all"
);

/// A [`LanePlan`] as a type, so that a loop can treat it as a constant.
pub(super) trait StaticPlan: 'static {
    /// The members, which may be padded with `None`.
    const SYSTEMS: &'static [Option<&'static BoundSystem>];
    const PLAN: &'static LanePlan;

    /// Calls the loop with the types of up to four shared values.
    ///
    /// # Safety
    ///
    /// As for [`WithShared::run`].
    unsafe fn with_shared<L: WithShared>(block: &Block<'_>);
}

/// The index of a shared value among a block's pointers.
const fn pointer_of<P: StaticPlan, S: SharedType>() -> Option<usize> {
    match S::ENTRY {
        Some(entry) => Some(P::PLAN.bindings[0].fields[entry] as usize),
        None => None,
    }
}

/// # Safety
///
/// `batch` is `in_lanes`, with a binding for `B` from a `LanePlan`.
#[inline(always)]
pub(super) unsafe fn one_row<B: StaticSystem>(batch: &Batch<'_>) -> SystemResult {
    // The constants keep the copy that isn't inlined small.
    let batch = Batch { start: 0, end: 1, in_lanes: true, part: None, ..*batch };
    // SAFETY: promised by the caller.
    unsafe { B::run::<false>(&batch) }
}

/// A column's rows. Columns are passed as separate `&mut` arguments, because only then does the
/// optimiser assume that they don't alias.
type Rows<'a> = &'a mut [MaybeUninit<u8>];

/// Declares a column's `Planes`, and `Quads` with this name that point at them.
macro_rules! quads {
    ($name:ident) => { quads!($name: a b c d e f g h) };
    ($name:ident: $($quad:ident)*) => {
        $(let mut $quad = MaybeUninit::<Planes>::uninit();)*
        let $name: Quads = [$((&raw mut $quad).cast()),*];
    };
}

macro_rules! lane_loops {
    ($($(#[$condition:meta])* $name:ident, $transpose:ty $(, $features:literal)?;)*) => {$(
        $(#[$condition])*
        pub(super) struct $name<P>(PhantomData<P>);

        $(#[$condition])*
        lane_loop! {
            $name, $transpose $(, $features)?;
            columns: a 0 b 1 c 2 d 3 e 4 f 5 g 6 h 7 i 8 j 9 k 10 l 11;
            members: 0 1 2 3 4 5 6 7;
            shared: A w B x C y D z
        }
    )*};
}

macro_rules! lane_loop {
    (
        $name:ident, $transpose:ty $(, $features:literal)?;
        columns: $($column:ident $place:literal)*;
        members: $($member:literal)*;
        shared: $($type:ident $shared:ident)*
    ) => {
        impl<P: StaticPlan> WithShared for $name<P> {
            #[inline(always)]
            unsafe fn run<$($type: SharedType),*>(block: &Block<'_>) {
                // SAFETY: promised by the caller. The plan's columns are distinct, and a place that
                // it doesn't use has a size of 0. A required shared value isn't null.
                unsafe {
                    $(let $column = slice::from_raw_parts_mut(
                        block.pointers[$place].cast(),
                        block.rows * const { P::PLAN.columns[$place].size },
                    );)*
                    $(let $shared = &*match const { pointer_of::<P, $type>() } {
                        Some(index) => block.pointers[index].cast::<$type::Target>(),
                        None => ptr::dangling(),
                    };)*
                    Self::rows::<$($type),*>(block, $($shared,)* $($column),*);
                }
            }
        }

        impl<P: StaticPlan> $name<P> {
            const ROUTES: [Route; MAX_COLUMNS] = [$(Route::of::<$transpose>(P::PLAN.columns[$place])),*];

            /// # Safety
            ///
            /// As for [`WithShared::run`], and the references are to what the block points at.
            $(#[target_feature(enable = $features)])?
            #[inline(never)]
            #[expect(clippy::too_many_arguments, reason = "see `Rows` and `WithShared`")]
            unsafe fn rows<$($type: SharedType),*>(
                block: &Block<'_>,
                $($shared: &$type::Target,)*
                $($column: Rows<'_>),*
            ) {
                let mut pointers = block.pointers;
                $(if let Some(index) = const { pointer_of::<P, $type>() } {
                    pointers[index] = ptr::from_ref($shared).cast_mut().cast();
                })*
                $(if const { P::PLAN.member_count > 1 && $place < P::PLAN.shared_count } {
                    // SAFETY: only a required value has pieces, and its pointer isn't null.
                    unsafe { const { P::PLAN.preloads[$place] }.read(pointers[MAX_COLUMNS + $place]) };
                })*
                let batch = Batch { in_lanes: true, ..block.call.batch_of(&[], None) };
                let mut rows = [$($column.as_mut_ptr().cast::<u8>()),*];
                $(quads!($column);)*
                let planes = [$($column),*];
                $(let mut $column = MaybeUninit::<Local>::uninit();)*
                let locals = [$($column.as_mut_ptr().cast::<u8>()),*];
                $(pointers[$place] = locals[$place];)*

                for _ in 0..block.rows / STRIDE {
                    // SAFETY: each column has `STRIDE` more rows, and nothing else accesses them.
                    // The guards move every field that may have changed back, even after a panic.
                    // Each member's binding was planned with the columns that the locals now hold.
                    unsafe {
                        $(if const { Self::ROUTES[$place].through_planes } {
                            const { Self::ROUTES[$place] }.transpose::<$transpose, true>(rows[$place], planes[$place]);
                        })*
                        let join = on_drop(
                            #[inline(always)]
                            move || {$(
                                if const { Self::ROUTES[$place].through_planes && Self::ROUTES[$place].is_written } {
                                    const { Self::ROUTES[$place] }.transpose::<$transpose, false>(rows[$place], planes[$place]);
                                }
                            )*},
                        );
                        for row in 0..STRIDE {
                            $(if const { $place < P::PLAN.column_count } {
                                const { Self::ROUTES[$place] }.copy::<true>(rows[$place], planes[$place], row, locals[$place]);
                            })*
                            let _write_back = on_drop(
                                #[inline(always)]
                                move || {$(if const { Self::ROUTES[$place].is_written } {
                                    const { Self::ROUTES[$place] }.copy::<false>(rows[$place], planes[$place], row, locals[$place]);
                                })*},
                            );
                            $(if let Some(run) = const { member::<P>($member) } {
                                let binding = const { &{ P::PLAN.bindings[$member] } };
                                // A row-local system can't fail.
                                _ = run(&Batch { columns: pointers.as_ptr(), binding, ..batch });
                            })*
                        }
                        drop(join);
                        $(rows[$place] = rows[$place].add(const { STRIDE * P::PLAN.columns[$place].size });)*
                    }
                }
            }
        }
    };
}

const fn member<P: StaticPlan>(index: usize) -> Option<OnBatch> {
    match index < P::PLAN.member_count {
        true => Some(P::SYSTEMS[index].unwrap().kernels.lanes.unwrap().one_row),
        false => None,
    }
}

// Turning on AVX-512 also allows fused multiply-add, but Rust never fuses what is written apart.
lane_loops! {
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    Avx2, super::x86::Ymm, "avx2";
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    Avx512, super::x86::Zmm, "avx512f,avx512vl,avx512dq,avx512bw";
    #[cfg(not(all(target_arch = "x86_64", not(miri))))]
    Baseline, super::route::WordByWord;
}
