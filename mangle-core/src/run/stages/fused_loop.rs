//! Loop fusion: compiles several systems into one loop, so that shared fields stay in registers.
#![expect(unsafe_code, reason = "turns column pointers into slices")]

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::{ptr, slice};

use super::fusion_plan::{self, Fusion, MAX_COLUMNS, MAX_FUSIONS};
use crate::api::schema::Schema;
use crate::model::shape::{Field, MAX_FIELDS};
use crate::run::batch::Batch;
use crate::run::call::Call;
use crate::run::constants::Compiled;
use crate::run::stage::Stage;

/// The compiled loop of a [`Fusion`], where `group`, `table` and `set` are described.
#[derive(Clone, Copy)]
pub(super) struct Fused {
    pub(crate) group: usize,
    pub(crate) table: usize,
    pub(crate) set: u64,
    /// Runs the systems on a range of rows.
    pub(crate) run: unsafe fn(&Call<'_>, usize, usize),
}

/// The fused loops of one stage, padded with `None`.
pub(super) type StageLoops = [Option<Fused>; MAX_FUSIONS];

/// For each stage of `R`, a function that returns its fused loops. Debug builds have none, because
/// the loops would only cost compile time.
pub(super) const fn stages<R: Schema>() -> [fn() -> &'static StageLoops; Stage::COUNT] {
    macro_rules! each {
        ($($stage:literal)*) => {
            [$(match <R::Compiled>::SCHEDULE.list($stage).len() {
                2.. if !cfg!(debug_assertions) => Planned::<R, $stage>::loops,
                _ => || &[None; MAX_FUSIONS],
            }),*]
        };
    }
    each!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16)
}

struct Planned<R, const STAGE: usize>(PhantomData<R>);

impl<R: Schema, const STAGE: usize> Planned<R, STAGE> {
    const FUSIONS: &'static [Option<Fusion>; MAX_FUSIONS] =
        &fusion_plan::of_stage(<R::Compiled>::SCHEDULE.list(STAGE), R::MODEL);

    fn loops() -> &'static StageLoops {
        macro_rules! each {
            ($($index:literal)*) => {
                [$(match Self::FUSIONS[$index] {
                    Some(Fusion { group, table, set, .. }) => {
                        Some(Fused { group, table, set, run: FusedLoop::<R, STAGE, $index>::run })
                    }
                    None => None,
                }),*]
            };
        }
        const { &each!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15) }
    }
}

struct FusedLoop<R, const STAGE: usize, const INDEX: usize>(PhantomData<R>);

/// A column, up to the last row to run on. Columns are passed as separate `&mut` arguments, because
/// only then does the optimiser assume that they don't alias.
type Column<'a> = &'a mut [MaybeUninit<u8>];

macro_rules! fused_loop {
    (columns: $($column:ident $place:literal)*; members: $($member:literal)*) => {
        /// # Safety
        ///
        /// `call` belongs to a registry of `R`, `Tuning::uses_avx2` is true, the table has the rows
        /// `start..end`, and nothing that the systems access is borrowed.
        unsafe fn run(call: &Call<'_>, start: usize, end: usize) {
            let columns = call.state.tables[Self::FUSION.table].columns();
            // SAFETY: promised by the caller, and the columns are distinct.
            unsafe {
                let borrow = |place: usize| match Self::FUSION.columns[place].map(usize::from) {
                    Some(column) => slice::from_raw_parts_mut(
                        columns.add(column).read().cast(),
                        end * Self::FIELDS[column].layout.size(),
                    ),
                    None => &mut [],
                };
                Self::rows(call, start, end, $(borrow($place)),*);
            }
        }

        /// # Safety
        ///
        /// The conditions of [`run`](Self::run) hold, and the slices are `FUSION.columns`.
        #[cfg_attr(any(target_arch = "x86", target_arch = "x86_64"), target_feature(enable = "avx2"))]
        #[inline(never)]
        #[expect(clippy::too_many_arguments, reason = "see `Column`")]
        unsafe fn rows(call: &Call<'_>, start: usize, end: usize, $($column: Column<'_>),*) {
            let table = &call.state.tables[Self::FUSION.table];
            let mut columns = [ptr::null_mut::<u8>(); MAX_FIELDS];
            $(if let Some(column) = const { Self::FUSION.columns[$place] } {
                columns[usize::from(column)] = $column.as_mut_ptr().cast();
            })*
            for row in start..end {
                $(if let Some((system, binding, run)) = const {
                    match Self::FUSION.members[$member] {
                        Some(system) => {
                            let binding = &system.plan.bindings[Self::FUSION.table];
                            Some((system, binding, system.kernels.fusable.unwrap()))
                        }
                        None => None,
                    }
                } {
                    let batch = Batch {
                        start: row,
                        end: row + 1,
                        table: Some(table),
                        columns: columns.as_ptr(),
                        shape: table.shape,
                        binding,
                        ..call.batch(system)
                    };
                    // SAFETY: the batch is one row, with no entry inside an `Option`, and has every
                    // column that the system binds. A fusable system uses no others, and can't
                    // fail.
                    _ = unsafe { run(&batch) };
                })*
            }
        }
    };
}

impl<R: Schema, const STAGE: usize, const INDEX: usize> FusedLoop<R, STAGE, INDEX> {
    const FUSION: &'static Fusion = Planned::<R, STAGE>::FUSIONS[INDEX].as_ref().unwrap();
    const FIELDS: &'static [Field] = R::MODEL.shapes[Self::FUSION.table].fields;

    fused_loop! {
        columns: a 0 b 1 c 2 d 3 e 4 f 5 g 6 h 7 i 8 j 9 k 10 l 11;
        members: 0 1 2 3 4 5 6 7
    }
}

const _: () =
    assert!(MAX_COLUMNS == 12 && fusion_plan::MAX_MEMBERS == 8, "`fused_loop!` lists them all");
