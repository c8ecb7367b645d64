//! Splits a table's rows over threads, with the outcome of one thread.
//!
//! Threads claim chunks of rows in order. Whatever depends on the order, such as the next handle,
//! waits until all earlier chunks are finished; from then on that chunk has the queues to itself.
#![expect(unsafe_code, reason = "fields are reached through pointers that plans give")]

use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

use super::batch::{Batch, Fetch};
use super::parts::pool::CursorPool;
use super::time::Delta;
use crate::api::context::Context;
use crate::api::filter::{Live, Root, Without};
use crate::api::lend::MatchRef;
use crate::api::parallel::ParallelContext;
use crate::api::parameter::{EventParam, Extra, Owner, Parameter, Reference};
use crate::api::schema::Schema;
use crate::events::posts::{PostBuffer, WorkerPosts};
use crate::handle::AnyHandle;
use crate::model::identity::Identity;
use crate::plan::query::{ParamAccess, Role};

/// Tables with fewer rows stay on one thread.
pub(crate) const MIN_ROWS: usize = 256;

/// Enough chunks that the threads end together, and that waiting for one is short.
const CHUNKS_FOR_EACH_THREAD: usize = 64;
const MIN_CHUNK_ROWS: usize = 8;

const IDLE: usize = usize::MAX;

/// What one thread works with. On a cache line of its own, because others watch `chunk`.
#[repr(align(128))]
pub(crate) struct Worker {
    /// The chunk that it is on, or a smaller number while it claims the next.
    chunk: AtomicUsize,
    busy: AtomicBool,
    pub(crate) cursors: CursorPool,
    pub(crate) posts: WorkerPosts,
}

/// One worker for each thread of the pool, and one for a caller from outside it.
#[derive(Default)]
pub(crate) struct Workers(OnceCell<Box<[Worker]>>, Cell<bool>);

impl Workers {
    pub(crate) fn are_held_back(&self) -> bool {
        self.1.get()
    }

    /// No table is split until the guard is dropped.
    #[inline(always)]
    pub(crate) fn hold_back(&self) -> impl Drop {
        struct Hold<'a>(&'a Cell<bool>, bool);
        impl Drop for Hold<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                self.0.set(self.1);
            }
        }
        Hold(&self.1, self.1.replace(true))
    }
}

/// One chunk's place in the order.
pub(crate) struct Chunk<'a> {
    pub(crate) worker: &'a Worker,
    all: &'a [Worker],
    chunk: usize,
    arrived: Cell<bool>,
}

impl Chunk<'_> {
    /// Returns once every earlier chunk is finished. No later one gets past here before this ends.
    pub(crate) fn wait(&self) {
        if !self.arrived.replace(true) {
            while self.all.iter().any(|worker| worker.chunk.load(SeqCst) < self.chunk) {
                std::thread::yield_now();
            }
        }
    }
}

/// Lets threads join a job only before its first chunk starts.
///
/// A system may use rayon itself. A thread that joined later could be in the middle of such work for
/// an earlier chunk, and would then wait for its turn for ever.
#[derive(Default)]
struct Door {
    inside: AtomicUsize,
    shut: AtomicBool,
}

impl Door {
    /// Threads that are busy with something else for longer than this are done without.
    const PATIENCE: Duration = Duration::from_micros(200);

    fn enter(&self) -> bool {
        let entered = !self.shut.load(SeqCst);
        self.inside.fetch_add(1, SeqCst);
        while !self.shut.load(SeqCst) {
            std::thread::yield_now();
        }
        entered
    }

    fn shut_behind(&self, helpers: usize) {
        let opened = Instant::now();
        while self.inside.load(SeqCst) < helpers && opened.elapsed() < Self::PATIENCE {
            std::thread::yield_now();
        }
        self.shut.store(true, SeqCst);
    }
}

/// The part of a job that all threads see.
struct Job<'a, F> {
    workers: &'a [Worker],
    rows: Range<usize>,
    chunk_rows: usize,
    next_chunk: AtomicUsize,
    /// Present if chunks may wait for their turn.
    door: Option<Door>,
    run: F,
}

// SAFETY: of another thread's worker only the atomics are used, and `Workers::split` requires that
// `run` may be called from any thread.
unsafe impl<F> Sync for Job<'_, F> {}

impl<F: Fn(Range<usize>, &Chunk<'_>)> Job<'_, F> {
    fn work(&self) {
        /// Also after a panic, so that no thread waits for this one for ever.
        struct Leave<'a>(&'a Worker);
        impl Drop for Leave<'_> {
            fn drop(&mut self) {
                self.0.chunk.store(IDLE, SeqCst);
                self.0.busy.store(false, SeqCst);
            }
        }

        // A thread that waits for rayon inside a chunk may be handed this job again.
        let thread = rayon_core::current_thread_index().map_or(0, |index| index + 1);
        let worker = &self.workers[thread % self.workers.len()];
        if worker.busy.swap(true, SeqCst) {
            return;
        }
        let _leave = Leave(worker);
        worker.chunk.store(0, SeqCst);
        loop {
            let chunk = self.next_chunk.fetch_add(1, SeqCst);
            let start = self.rows.start + chunk * self.chunk_rows;
            if start >= self.rows.end {
                return;
            }
            worker.chunk.store(chunk, SeqCst);
            let turn = Chunk { worker, all: self.workers, chunk, arrived: Cell::new(false) };
            (self.run)(start..self.rows.end.min(start + self.chunk_rows), &turn);
        }
    }
}

impl Workers {
    /// Calls `run` for every chunk of the rows, and then moves what was posted to `frame`.
    ///
    /// # Safety
    ///
    /// `run` may be called from several threads at once, for different rows. The workers are reset
    /// only together with the frame.
    pub(crate) unsafe fn split(
        &self,
        rows: Range<usize>,
        frame: &PostBuffer,
        takes_turns: bool,
        run: impl Fn(Range<usize>, &Chunk<'_>),
    ) {
        let threads = rayon_core::current_num_threads();
        let workers = self.0.get_or_init(|| (0..=threads).map(|_| Worker::new()).collect());
        // A panic may have left some.
        workers.iter().for_each(|worker| worker.posts.discard());
        let chunk_rows =
            (rows.len() / (threads * CHUNKS_FOR_EACH_THREAD)).next_multiple_of(MIN_CHUNK_ROWS);
        let job = Job {
            workers,
            rows,
            chunk_rows: chunk_rows.max(MIN_CHUNK_ROWS),
            next_chunk: AtomicUsize::new(0),
            door: takes_turns.then(Door::default),
            run,
        };
        let job = &job;
        rayon_core::in_place_scope(|scope| {
            let help = move |_: &rayon_core::Scope<'_>| {
                if job.door.as_ref().is_none_or(Door::enter) {
                    job.work();
                }
            };
            (1..threads).for_each(|_| scope.spawn(help));
            job.door.iter().for_each(|door| door.shut_behind(threads - 1));
            job.work();
        });
        // SAFETY: promised by the caller.
        unsafe { frame.adopt(workers.iter().map(|worker| &worker.posts)) };
    }

    #[inline]
    pub(crate) fn reset(&mut self) {
        self.0.get_mut().into_iter().flatten().for_each(|worker| worker.posts.reset());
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
/// What it reaches must be `Send` or `Sync` as needed, and it may change the registry's state only
/// after [`Chunk::wait`].
#[diagnostic::on_unimplemented(
    message = "a parallel system can't take `{Self}`",
    label = "what it writes must be `Send`, and what it reads `Sync`",
    note = "it can't write extra data, or take a `World` or a `Match`"
)]
pub unsafe trait Threaded: Parameter {}

macro_rules! threaded {
    ($([$($generics:tt)*] $type:ty),* $(,)?) => {
        // SAFETY: each has the bound that its kind of access needs. `Live` reads what a context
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
    [] crate::api::filter::Part,
    [] Live,
    [] AnyHandle,
    [] Delta,
}

/// Gives `true`, if it compiles.
pub const fn threaded<P: Threaded>() -> bool {
    true
}

/// What a context becomes in a parallel system.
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

// SAFETY: it touches no field.
unsafe impl<R: Schema> Parameter for ParallelContext<'_, R> {
    type Item<'a> = ParallelContext<'a, R>;
    const ACCESS: ParamAccess = ParamAccess::of(Role::Context, R::DECLARATION.ty);

    #[inline(always)]
    unsafe fn get<'a, const DENSE: bool>(
        batch: &'a Batch<'a>,
        _: &Fetch,
        index: usize,
    ) -> Self::Item<'a> {
        ParallelContext::new(SharedMatchRef(MatchRef::new(batch, index)))
    }
}

/// A match that may be on any thread. It gives out only what is safe there.
pub(crate) struct SharedMatchRef<'a>(MatchRef<'a>);

impl<'a> SharedMatchRef<'a> {
    #[inline]
    pub(crate) fn handle(&self) -> AnyHandle {
        self.0.handle()
    }

    pub(crate) fn shape(&self) -> &'static crate::model::shape::Shape {
        self.0.batch.shape
    }

    /// The caller must hand it only values that are `Send`.
    #[inline]
    pub(crate) fn in_turn<R: Schema>(&self) -> Context<'a, R> {
        self.0.batch.call.turn.inspect(|turn| turn.wait());
        Context::new(self.0)
    }

    #[inline]
    pub(crate) fn post<E: Send + 'static>(&self, event: E, target: Option<AnyHandle>) {
        match self.0.batch.call.turn {
            Some(turn) => turn.worker.posts.post(turn.chunk, event, target),
            None => self.0.batch.call.state.events.posts.post(event, target),
        }
    }
}
