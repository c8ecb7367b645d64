//! Splits a table's rows over threads, with the same result as on one thread.
//!
//! Threads claim chunks of rows, and never wait for each other. Each thread keeps what its chunks
//! post and queue, and the calling thread takes it all over afterwards, in the order of the rows.
#![expect(unsafe_code, reason = "shares the registry between threads")]

use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::call::Call;
use super::lanes::STRIDE;
use super::parts::pool::CursorPool;
use super::state::State;
use super::time::Delta;
use crate::api::context::Context;
use crate::api::filter::{Live, Part, Root, Without};
use crate::api::parallel::ParallelContext;
use crate::api::parameter::{EventParam, Extra, Owner, Parameter, Reference};
use crate::api::query::Query;
use crate::api::schema::Schema;
use crate::api::signature::ReadOnly;
use crate::events::posts::worker::{self, WorkerPosts};
use crate::handle::AnyHandle;
use crate::model::identity::Identity;
use crate::storage::panics::on_drop;

/// How finely rows are divided into chunks. More chunks let the threads finish together, and fewer
/// cost less to claim.
#[derive(Clone, Copy)]
pub(super) struct Grain {
    chunks_for_each_thread: usize,
    /// A chunk has a multiple of this many rows.
    rows: usize,
}

impl Grain {
    /// For a `parallel` system, whose rows may each take long.
    pub(super) const FINE: Self = Self { chunks_for_each_thread: 64, rows: 8 };
    /// For lane loops and other cheap rows.
    pub(super) const COARSE: Self = Self { chunks_for_each_thread: 16, rows: STRIDE };
}

/// One thread's state, on cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Worker {
    is_busy: AtomicBool,
    pub(crate) cursors: CursorPool,
    pub(crate) posts: WorkerPosts,
}

/// One worker for each thread of the pool, and one for a calling thread outside the pool.
#[derive(Default)]
pub(crate) struct Workers {
    all: OnceCell<Box<[Worker]>>,
    /// Set by `hold_back` while an outer system is paused in an `emit`.
    pub(super) held_back: Cell<bool>,
}

impl Workers {
    /// No table is split until the guard is dropped.
    #[inline(always)]
    pub(crate) fn hold_back(&self) -> impl Drop {
        let outer = self.held_back.replace(true);
        on_drop(move || self.held_back.set(outer))
    }

    #[inline]
    pub(super) fn reset(&mut self) {
        self.all.get_mut().into_iter().flatten().for_each(|worker| worker.posts.reset());
    }
}

/// The chunk of rows that a thread is running.
pub(crate) struct Chunk<'a> {
    pub(crate) worker: &'a Worker,
    pub(crate) index: usize,
    pub(super) is_on_calling_thread: bool,
}

impl Chunk<'_> {
    /// Has the calling thread do `work` when all chunks are done.
    #[inline]
    pub(crate) fn defer(&self, work: impl FnOnce(&State) + Send + 'static) {
        self.worker.posts.defer(self.index, work);
    }
}

type OnChunk<'a> = &'a dyn Fn(&Call<'_>, Range<usize>);

/// The state that all threads of one `split` share.
struct Split<'a> {
    call: &'a Call<'a>,
    workers: &'a [Worker],
    rows: Range<usize>,
    chunk_rows: usize,
    next_chunk: AtomicUsize,
    run: OnChunk<'a>,
}

// SAFETY: a thread uses a worker only while it holds `is_busy`, and `split` requires that `run` can
// be called from any thread.
unsafe impl Sync for Split<'_> {}

impl Split<'_> {
    fn work(&self, is_on_calling_thread: bool) {
        // A thread that waits for rayon inside a chunk may be handed this work again. `is_busy`
        // makes that nested call return at once.
        let thread = rayon_core::current_thread_index().map_or(0, |index| index + 1);
        let worker = &self.workers[thread % self.workers.len()];
        if worker.is_busy.swap(true, Acquire) {
            return;
        }
        let _becomes_idle = on_drop(|| worker.is_busy.store(false, Release));
        loop {
            let index = self.next_chunk.fetch_add(1, Relaxed);
            let start = self.rows.start + index * self.chunk_rows;
            if start >= self.rows.end {
                return;
            }
            let chunk = Some(&Chunk { worker, index, is_on_calling_thread });
            (self.run)(
                &Call { chunk, ..*self.call },
                start..self.rows.end.min(start + self.chunk_rows),
            );
        }
    }
}

/// Calls `run` for every chunk of the rows. Then takes over what the chunks posted and queued, even
/// after a panic.
///
/// # Safety
///
/// `run` must be safe to call from several threads at once, for different rows.
pub(super) unsafe fn split(call: &Call<'_>, rows: Range<usize>, grain: Grain, run: OnChunk<'_>) {
    let (state, threads) = (call.state, rayon_core::current_num_threads());
    let workers =
        state.workers.all.get_or_init(|| (0..=threads).map(|_| Worker::default()).collect());
    let chunk_rows = rows.len().div_ceil(threads * grain.chunks_for_each_thread);
    let chunk_rows = chunk_rows.max(1).next_multiple_of(grain.rows);
    let split = &Split { call, workers, rows, chunk_rows, next_chunk: AtomicUsize::new(0), run };
    // SAFETY: `State::reset_scratch` resets the workers together with the post buffer.
    let _takes_over =
        on_drop(|| unsafe { worker::take_over(state, workers.iter().map(|it| &it.posts)) });
    rayon_core::in_place_scope(|scope| {
        (1..threads).for_each(|_| scope.spawn(move |_| split.work(false)));
        split.work(true);
    });
}

/// A parameter that several threads can have at once, each for its own rows.
///
/// # Safety
///
/// The data that the parameter accesses must be `Send` if written and `Sync` if read. The parameter
/// may change the registry's state only through its chunk's worker.
#[diagnostic::on_unimplemented(
    message = "a parallel system can't take `{Self}`",
    label = "what it writes must be `Send`, and what it reads `Sync`",
    note = "it can't write extra data or through a `Query`, or take a `Provided`, a `World` or a `Match`"
)]
pub unsafe trait Threaded: Parameter {}

macro_rules! threaded {
    ($([$($generics:tt)*] $type:ty),* $(,)?) => {
        // SAFETY: each impl has the bound that its access needs. `Live` reads what a context
        // changes, so `RunMode` keeps a system with both on one thread.
        $(unsafe impl<$($generics)*> Threaded for $type {})*
    };
}

threaded! {
    [T: Identity<Value: Sync>] &T,
    [T: Identity<Value: Sync>] Option<&T>,
    [T: Identity<Value: Send>] &mut T,
    [T: Identity<Value: Send>] Option<&mut T>,
    [T: Identity<Value: Sync>] Extra<&T>,
    [T: Identity<Value: Sync>] Extra<Option<&T>>,
    [X: Reference + Threaded] Owner<X>,
    [E: Sync + 'static] EventParam<E>,
    [T: Identity] Without<T>,
    [R: Schema] ParallelContext<'_, R>,
    [] Root,
    [] Part,
    [] Live,
    [] AnyHandle,
    [] Delta,
}

// SAFETY: the query only reads, and a shared reference is `Send` only if its target is `Sync`. Its
// walks use the chunk's cursors, and `RunMode` counts its `Live` entries too.
unsafe impl<S: ReadOnly> Threaded for Query<'_, S> where for<'a> S::Fields<'a>: Send {}

/// Compiles only if `P` is `Threaded`. Always returns `true`.
pub const fn threaded<P: Threaded>() -> bool {
    true
}

/// Maps a context parameter to its type in a parallel system.
pub trait InParallel {
    /// The context that the function gets.
    type Context;
}

impl<'a, R> InParallel for Context<'a, R> {
    type Context = ParallelContext<'a, R>;
}

impl<R> InParallel for ParallelContext<'_, R> {
    type Context = Self;
}
