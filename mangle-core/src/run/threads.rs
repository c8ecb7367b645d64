//! Splits a table's rows over threads, with the same result as on one thread.
//!
//! Threads claim chunks of rows in order. An operation that depends on order, such as allocating a
//! handle, waits until all earlier chunks are finished. From then on its chunk has exclusive use of
//! the queues.
#![expect(unsafe_code, reason = "shares the registry between threads")]

use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use super::parts::pool::CursorPool;
use super::time::Delta;
use crate::api::context::Context;
use crate::api::filter::{Live, Part, Root, Without};
use crate::api::parallel::ParallelContext;
use crate::api::parameter::{EventParam, Extra, Owner, Parameter, Reference};
use crate::api::schema::Schema;
use crate::events::posts::{PostBuffer, WorkerPosts};
use crate::handle::AnyHandle;
use crate::host::Instant;
use crate::model::identity::Identity;
use crate::storage::panics::on_drop;

/// Tables with fewer rows stay on one thread.
pub(super) const MIN_ROWS: usize = 256;

/// Enough chunks that the threads finish together, and that waiting for a chunk is short.
const CHUNKS_FOR_EACH_THREAD: usize = 64;
const MIN_CHUNK_ROWS: usize = 8;

/// `Worker::chunk` of an idle thread. It is above every index, so no chunk waits for that thread.
const IDLE: usize = usize::MAX;

/// One thread's state. It has its own cache line, because other threads poll `chunk`.
#[repr(align(128))]
pub(crate) struct Worker {
    /// The index of the current chunk, a smaller number while claiming the next, or `IDLE`.
    chunk: AtomicUsize,
    busy: AtomicBool,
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
}

/// The chunk of rows that a thread is running.
pub(crate) struct Chunk<'a> {
    pub(crate) worker: &'a Worker,
    all: &'a [Worker],
    pub(crate) index: usize,
    has_waited: Cell<bool>,
}

impl Chunk<'_> {
    /// Blocks until all earlier chunks are finished. Later chunks block here until this one ends.
    pub(crate) fn wait_for_earlier(&self) {
        if !self.has_waited.replace(true) {
            while self.all.iter().any(|worker| worker.chunk.load(SeqCst) < self.index) {
                std::thread::yield_now();
            }
        }
    }
}

/// Lets threads join a job only before its first chunk starts.
///
/// A system may use rayon itself. A thread that joined later could be in the middle of such work
/// for an earlier chunk, and waiting for that chunk would then deadlock.
#[derive(Default)]
struct JoinBarrier {
    arrived: AtomicUsize,
    is_closed: AtomicBool,
}

impl JoinBarrier {
    /// The job starts without the threads that haven't arrived within this time.
    const TIMEOUT: Duration = Duration::from_micros(200);

    /// Blocks until the barrier closes. Returns whether the thread arrived in time to join.
    fn enter(&self) -> bool {
        let in_time = !self.is_closed.load(SeqCst);
        self.arrived.fetch_add(1, SeqCst);
        while !self.is_closed.load(SeqCst) {
            std::thread::yield_now();
        }
        in_time
    }

    fn close_after(&self, helpers: usize) {
        let opened = Instant::now();
        while self.arrived.load(SeqCst) < helpers && opened.elapsed() < Self::TIMEOUT {
            std::thread::yield_now();
        }
        self.is_closed.store(true, SeqCst);
    }
}

/// The state that all threads of a job share.
struct Job<'a, F> {
    workers: &'a [Worker],
    rows: Range<usize>,
    chunk_rows: usize,
    next_chunk: AtomicUsize,
    /// `Some` if chunks may wait for earlier chunks.
    barrier: Option<JoinBarrier>,
    run: F,
}

// SAFETY: a thread touches only the atomics of other threads' workers, and `Workers::split`
// requires that `run` can be called from any thread.
unsafe impl<F> Sync for Job<'_, F> {}

impl<F: Fn(Range<usize>, &Chunk<'_>)> Job<'_, F> {
    fn work(&self) {
        // A thread that waits for rayon inside a chunk may be handed this job again. `busy` makes
        // that nested call return at once.
        let thread = rayon_core::current_thread_index().map_or(0, |index| index + 1);
        let worker = &self.workers[thread % self.workers.len()];
        if worker.busy.swap(true, SeqCst) {
            return;
        }
        // Marks the worker idle even after a panic, so that other threads don't wait for ever.
        let _becomes_idle = on_drop(|| {
            worker.chunk.store(IDLE, SeqCst);
            worker.busy.store(false, SeqCst);
        });
        worker.chunk.store(0, SeqCst);
        loop {
            let chunk = self.next_chunk.fetch_add(1, SeqCst);
            let start = self.rows.start + chunk * self.chunk_rows;
            if start >= self.rows.end {
                return;
            }
            worker.chunk.store(chunk, SeqCst);
            let chunk =
                Chunk { worker, all: self.workers, index: chunk, has_waited: Cell::new(false) };
            (self.run)(start..self.rows.end.min(start + self.chunk_rows), &chunk);
        }
    }
}

impl Workers {
    /// Calls `run` for every chunk of the rows, and then moves the workers' posts to `posts`.
    /// `is_ordered` must be set if `run` may call `Chunk::wait_for_earlier`.
    ///
    /// # Safety
    ///
    /// `run` must be safe to call from several threads at once, for different rows. The workers
    /// must be reset only together with `posts`.
    pub(super) unsafe fn split(
        &self,
        rows: Range<usize>,
        posts: &PostBuffer,
        is_ordered: bool,
        run: impl Fn(Range<usize>, &Chunk<'_>),
    ) {
        let threads = rayon_core::current_num_threads();
        let workers = self.all.get_or_init(|| (0..=threads).map(|_| Worker::new()).collect());
        // An earlier panic may have left posts behind.
        workers.iter().for_each(|worker| worker.posts.discard());
        let chunk_rows =
            (rows.len() / (threads * CHUNKS_FOR_EACH_THREAD)).next_multiple_of(MIN_CHUNK_ROWS);
        let job = Job {
            workers,
            rows,
            chunk_rows: chunk_rows.max(MIN_CHUNK_ROWS),
            next_chunk: AtomicUsize::new(0),
            barrier: is_ordered.then(JoinBarrier::default),
            run,
        };
        let job = &job;
        rayon_core::in_place_scope(|scope| {
            let help = move |_: &rayon_core::Scope<'_>| {
                if job.barrier.as_ref().is_none_or(JoinBarrier::enter) {
                    job.work();
                }
            };
            (1..threads).for_each(|_| scope.spawn(help));
            job.barrier.iter().for_each(|barrier| barrier.close_after(threads - 1));
            job.work();
        });
        // SAFETY: promised by the caller.
        unsafe { posts.adopt(workers.iter().map(|worker| &worker.posts)) };
    }

    #[inline]
    pub(super) fn reset(&mut self) {
        self.all.get_mut().into_iter().flatten().for_each(|worker| worker.posts.reset());
    }
}

impl Worker {
    fn new() -> Self {
        let (chunk, busy) = (AtomicUsize::new(IDLE), AtomicBool::new(false));
        Self { chunk, busy, cursors: CursorPool::default(), posts: WorkerPosts::default() }
    }
}

/// A parameter that several threads can have at once, each for its own rows.
///
/// # Safety
///
/// The data that the parameter accesses must be `Send` if written and `Sync` if read. The parameter
/// may change the registry's state only after `Chunk::wait_for_earlier`.
#[diagnostic::on_unimplemented(
    message = "a parallel system can't take `{Self}`",
    label = "what it writes must be `Send`, and what it reads `Sync`",
    note = "it can't write extra data, or take a `World` or a `Match`"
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
