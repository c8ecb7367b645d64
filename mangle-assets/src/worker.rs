//! The thread that loads.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use mangle_core::log;

use crate::handle::Key;
use crate::loader::{Decode, Value};
use crate::report::Reported;
use crate::{AssetError, AssetErrorKind, Loader};

/// As much as a main thread usually has, so that a file loads with blocking on or off.
const STACK_SIZE: usize = 8 << 20;

/// How long a store that is dropped waits for its loads, so that their errors are logged.
const LAST_WAIT: Duration = Duration::from_millis(500);

/// Stands for one load. The store holds the only strong reference, and cancels by dropping it.
pub(crate) type Ticket = Arc<()>;

pub(crate) struct Job {
    pub(crate) key: Key,
    pub(crate) ticket: Weak<()>,
    pub(crate) decode: Decode,
    pub(crate) loader: Loader,
    pub(crate) reported: Reported,
    /// Whether the game has set no source. It may be about to, so a missing file is no error yet.
    pub(crate) has_default_source: bool,
}

pub(crate) struct Finished {
    pub(crate) key: Key,
    pub(crate) ticket: Weak<()>,
    pub(crate) result: Result<Value, AssetError>,
    pub(crate) watched: Vec<PathBuf>,
    warnings: Vec<String>,
    reported: Reported,
}

impl Finished {
    /// Logs the load's warnings and its error, unless that has been done.
    pub(crate) fn report(&self) {
        self.reported.log(&self.warnings, self.result.as_ref().err());
    }

    fn is_cancelled(&self) -> bool {
        self.ticket.strong_count() == 0
    }
}

impl Job {
    /// Loads, unless the job has been cancelled.
    pub(crate) fn run(self) -> Option<Finished> {
        let Self { key, ticket, decode, mut loader, reported, has_default_source } = self;
        let result = (ticket.strong_count() > 0).then(|| loader.run(decode))?;
        let is_missing = result.as_ref().is_err_and(|it| it.kind() == AssetErrorKind::NotFound);
        let (watched, warnings) = (loader.watched, loader.warnings);
        let finished = Finished { key, ticket, result, watched, warnings, reported };
        // The program may end before the store takes the result in.
        if !(finished.is_cancelled() || is_missing && has_default_source) {
            finished.report();
        }
        Some(finished)
    }
}

/// The way to the thread and back. The thread ends when this is dropped.
pub(crate) struct Worker {
    pub(crate) jobs: Sender<Job>,
    pub(crate) finished: Receiver<Finished>,
}

impl Worker {
    /// Returns `None` if there are no threads, as in a browser. Loads then block.
    pub(crate) fn start() -> Option<Self> {
        if cfg!(target_family = "wasm") {
            return None;
        }
        let (jobs, queue) = mpsc::channel::<Job>();
        let (results, finished) = mpsc::channel();
        thread::Builder::new()
            .name("mangle-assets".into())
            .stack_size(STACK_SIZE)
            .spawn(move || {
                queue.iter().filter_map(Job::run).try_for_each(|job| results.send(job).ok())
            })
            .inspect_err(|error| log::warn!("assets can't load in the background: {error}"))
            .ok()?;
        Some(Self { jobs, finished })
    }

    /// Gives the queued loads a moment to end, and reports them.
    pub(crate) fn finish(self) {
        drop(self.jobs);
        let deadline = Instant::now() + LAST_WAIT;
        let left = || deadline.checked_duration_since(Instant::now());
        let ended = std::iter::from_fn(|| self.finished.recv_timeout(left()?).ok());
        ended.filter(|it| !it.is_cancelled()).for_each(|it| it.report());
    }
}
