//! The code of a lane loop, and the call into it.
#![expect(unsafe_code, reason = "copies fields as untyped words")]

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::{ptr, slice};

use super::plan::{
    Column, LanePlan, MAX_COLUMNS, MAX_FIELD_ALIGN, MAX_FIELD_SIZE, MAX_MEMBERS, MAX_SHARED,
    SharedValue,
};
use crate::error::SystemResult;
use crate::run::batch::Batch;
use crate::run::bound_system::BoundSystem;
use crate::run::call::Call;
use crate::run::kernel::StaticSystem;
use crate::run::reason::Reason;
use crate::run::tuning::Supported;
use crate::storage::panics::on_drop;
use crate::storage::table::Table;

/// The rows that are transposed at a time. A lane loop takes only a multiple of this.
pub(crate) const STRIDE: usize = 32;

/// Four bytes of a field, which may be padding or part of a pointer.
pub(super) type Word = MaybeUninit<u32>;

/// One word of `STRIDE` rows.
pub(super) type Plane = [Word; STRIDE];

/// The planes of up to four words. Each `Planes` is a local of its own, so that the optimiser can
/// remove the ones that no system reads, together with the work of filling them.
#[repr(C, align(64))]
struct Planes([Plane; 4]);

/// The `Planes` of one column.
type Quads = [*mut Plane; MAX_FIELD_SIZE / 16];

/// Room for one field.
#[repr(C, align(64))]
struct Local([Word; MAX_FIELD_SIZE / 4]);

const _: () = assert!(
    align_of::<Local>() == MAX_FIELD_ALIGN
        && MAX_COLUMNS == 12
        && MAX_SHARED == 12
        && MAX_MEMBERS == 8
);

/// The arguments of a lane loop.
pub struct Block<'a> {
    call: Call<'a>,
    /// A multiple of `STRIDE`.
    rows: usize,
    /// The first row's field in each of the plan's columns, and then each shared value.
    pointers: [*mut u8; MAX_COLUMNS + MAX_SHARED],
}

type OnBlock = unsafe fn(&Block<'_>);

/// A compiled lane loop.
#[derive(Clone, Copy)]
pub(crate) struct LaneLoop {
    /// The table that the loop was planned for.
    pub(crate) table: u16,
    /// For each of the `Vectors`.
    copies: [Option<OnBlock>; 3],
}

impl LaneLoop {
    pub(super) const fn of<P: StaticPlan>(table: u16) -> Self {
        let copies: [Option<OnBlock>; _] = cfg_select! {
            all(target_arch = "x86_64", not(miri)) => {
                [None, Some(P::with_shared::<Avx2<P>>), Some(P::with_shared::<Avx512<P>>)]
            }
            _ => [Some(P::with_shared::<Baseline<P>>), None, None],
        };
        Self { table, copies }
    }

    /// The loop's copy for this processor, on the table that `plan` is for.
    pub(crate) fn bind(&self, plan: LanePlan, tuning: &Supported) -> Result<BoundLoop, Reason> {
        let run = self.copies[tuning.vectors as usize].ok_or(Reason::NoVectors)?;
        Ok(BoundLoop { run, plan })
    }
}

/// A lane loop that is ready to run on one table.
pub(crate) struct BoundLoop {
    run: OnBlock,
    plan: LanePlan,
}

impl BoundLoop {
    /// Whether the loop leaves all the rows if any is queued for dropping.
    pub(crate) fn needs_live_rows(&self) -> bool {
        self.plan.needs_live_rows
    }

    /// Runs the members on as many of the rows as it can, and returns the first row that is left.
    /// `may_be_dropping` is `false` if no row is queued for dropping.
    ///
    /// # Safety
    ///
    /// The plan is for this table of the call's registry, and `is_like` the plan that the loop was
    /// compiled for. The rows exist, and nothing that the members access is borrowed.
    pub(crate) unsafe fn run(
        &self,
        call: &Call<'_>,
        table: &Table,
        rows: Range<usize>,
        may_be_dropping: bool,
    ) -> usize {
        let (plan, count) = (&self.plan, rows.len() / STRIDE * STRIDE);
        let is_dropping = |&row| table.is_dropping(row);
        if count == 0
            || plan.needs_live_rows
                && may_be_dropping
                && table.rows[rows.clone()].iter().any(is_dropping)
        {
            return rows.start;
        }
        let mut block = Block { call: *call, rows: count, pointers: [ptr::dangling_mut(); _] };
        let (columns, shared) = block.pointers.split_at_mut(MAX_COLUMNS);
        // SAFETY: promised by the caller. `bind` picked a copy that the processor can run.
        unsafe {
            for (pointer, column) in columns.iter_mut().zip(&plan.columns[..plan.column_count]) {
                *pointer =
                    table.columns().add(column.index.into()).read().add(rows.start * column.size);
            }
            for (pointer, value) in shared.iter_mut().zip(&plan.shared[..plan.shared_count]) {
                *pointer = match *value {
                    SharedValue::Event(event) => call.event_as(event),
                    SharedValue::Extra { place, is_required } => {
                        match call.state.extras.value_at(place) {
                            missing if is_required && missing.is_null() => return rows.start,
                            value => value,
                        }
                    }
                };
            }
            (self.run)(&block);
        }
        rows.start + count
    }
}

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

/// A lane loop that has yet to be given the types of its shared values.
///
/// Only through a typed reference does the optimiser know that it may read a value ahead of time. A
/// read that the system makes under an `if` would otherwise keep the loop from vectorising.
pub trait WithShared {
    /// Runs the loop.
    ///
    /// # Safety
    ///
    /// `BoundLoop::run` made the block for this loop, and the types are those of the first member.
    unsafe fn run<A: SharedType, B: SharedType, C: SharedType, D: SharedType>(block: &Block<'_>);
}

/// Says that the parameter at index `ENTRY` is a `&T` that all rows share.
pub struct Shared<T, const ENTRY: usize>(PhantomData<T>);

/// A [`Shared`], or `()` for none.
pub trait SharedType {
    /// The type of the value.
    type Target;
    /// The parameter's index.
    const ENTRY: Option<usize>;
}

impl<T, const ENTRY: usize> SharedType for Shared<T, ENTRY> {
    type Target = T;
    const ENTRY: Option<usize> = Some(ENTRY);
}

impl SharedType for () {
    type Target = ();
    const ENTRY: Option<usize> = None;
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

/// Moves words of `STRIDE` rows between a column and planes. A row has `words` words, and the
/// functions move the first four from `rows` on, or all of a shorter row.
pub(super) trait Transpose {
    /// If `false`, the functions aren't used, and the words are read straight from the columns.
    const HAS_PLANES: bool = true;

    /// # Safety
    ///
    /// The processor has the instructions, `words` is at least 2, `rows` is valid for the words that
    /// are moved, and `planes` points at a `Planes`.
    unsafe fn split(rows: *const Word, planes: *mut Plane, words: usize);

    /// # Safety
    ///
    /// As for [`split`](Self::split).
    unsafe fn join(planes: *const Plane, rows: *mut Word, words: usize);
}

/// How one column's words get to and from a local.
#[derive(Clone, Copy)]
struct Route {
    /// The bytes that are copied at a time: 1, 2, 4 or 8.
    word: usize,
    words: usize,
    through_planes: bool,
    is_written: bool,
}

impl Route {
    const fn of<T: Transpose>(Column { size, align, is_written, .. }: Column) -> Self {
        let word = match size {
            8 if align == 8 => 8,
            _ if size % 4 == 0 => 4,
            _ if size % 2 == 0 => 2,
            _ => 1,
        };
        let words = size / word;
        Self { word, words, through_planes: T::HAS_PLANES && word == 4 && words > 1, is_written }
    }

    /// The first word in a quad's planes. The last quad ends with the row, and so may overlap the
    /// one before. The earlier quad has the current value of a word that is in both.
    #[inline(always)]
    fn start_of(self, quad: usize) -> usize {
        (quad * 4).min(self.words.saturating_sub(4))
    }

    /// Fills a column's planes, or if `SPLITS` is `false` writes them back.
    ///
    /// # Safety
    ///
    /// The route goes through planes, `rows` has `STRIDE` rows of this column, and the processor
    /// has the instructions of `T`.
    #[inline(always)]
    unsafe fn transpose<T: Transpose, const SPLITS: bool>(self, rows: *mut u8, planes: Quads) {
        // Backwards, so that the earlier of two overlapping quads is written last.
        let mut quad = self.words.div_ceil(4);
        while quad > 0 {
            quad -= 1;
            // SAFETY: promised by the caller, and the quad is within a row.
            unsafe {
                let rows = rows.cast::<Word>().add(self.start_of(quad));
                match SPLITS {
                    true => T::split(rows, planes[quad], self.words),
                    false => T::join(planes[quad], rows, self.words),
                }
            }
        }
    }

    /// Copies one row's field to a local, or back if `TO_LOCAL` is `false`. A copy of the whole
    /// value would hide from the optimiser that each word is a lane of its own.
    ///
    /// # Safety
    ///
    /// `rows`, or `planes` if the route goes through them, has `STRIDE` rows of this column.
    #[inline(always)]
    unsafe fn copy<const TO_LOCAL: bool>(
        self,
        rows: *mut u8,
        planes: Quads,
        row: usize,
        local: *mut u8,
    ) {
        // SAFETY: promised by the caller, and a local has room for any field.
        unsafe {
            let mut index = 0;
            while index < self.words {
                let stored = match self.through_planes {
                    true => planes[index / 4]
                        .add(index - self.start_of(index / 4))
                        .cast::<u8>()
                        .add(row * 4),
                    false => rows.add((row * self.words + index) * self.word),
                };
                let local = local.add(index * self.word);
                let (from, to) = if TO_LOCAL { (stored, local) } else { (local, stored) };
                match self.word {
                    1 => copy_word::<u8>(from, to),
                    2 => copy_word::<u16>(from, to),
                    4 => copy_word::<u32>(from, to),
                    _ => copy_word::<u64>(from, to),
                }
                index += 1;
            }
        }
    }
}

/// # Safety
///
/// Both pointers are valid for the size of `T`.
#[inline(always)]
unsafe fn copy_word<T>(from: *const u8, to: *mut u8) {
    // SAFETY: promised by the caller, and any bytes are a valid `MaybeUninit`.
    unsafe {
        to.cast::<MaybeUninit<T>>().write_unaligned(from.cast::<MaybeUninit<T>>().read_unaligned())
    }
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
        struct $name<P>(PhantomData<P>);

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

const fn member<P: StaticPlan>(index: usize) -> Option<crate::run::kernel::OnBatch> {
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
    Baseline, WordByWord;
}

/// NEON loads interleaved words by itself, so planes are used only to let Miri check the loop.
#[cfg(not(all(target_arch = "x86_64", not(miri))))]
struct WordByWord;

#[cfg(not(all(target_arch = "x86_64", not(miri))))]
impl Transpose for WordByWord {
    const HAS_PLANES: bool = cfg!(miri);

    unsafe fn split(rows: *const Word, planes: *mut Plane, words: usize) {
        for (row, word) in (0..STRIDE * words.min(4)).map(|index| (index % STRIDE, index / STRIDE))
        {
            // SAFETY: promised by the caller.
            unsafe { (*planes.add(word))[row] = rows.add(row * words + word).read_unaligned() };
        }
    }

    unsafe fn join(planes: *const Plane, rows: *mut Word, words: usize) {
        for (row, word) in (0..STRIDE * words.min(4)).map(|index| (index % STRIDE, index / STRIDE))
        {
            // SAFETY: promised by the caller.
            unsafe { rows.add(row * words + word).write_unaligned((*planes.add(word))[row]) };
        }
    }
}
