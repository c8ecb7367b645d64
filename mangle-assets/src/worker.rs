//! The thread that loads.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::thread;

use crate::handle::Key;
use crate::loader::{Decode, Value};
use crate::{AssetError, Loader};

/// As much as a main thread usually has, so that a file loads with blocking on or off.
const STACK_SIZE: usize = 8 << 20;

/// Stands for one load. The store holds the only strong reference, and cancels by dropping it.
pub(crate) type Ticket = Arc<()>;

pub(crate) struct Job {
    pub(crate) key: Key,
    pub(crate) ticket: Weak<()>,
    pub(crate) decode: Decode,
    pub(crate) loader: Loader,
}

pub(crate) struct Finished {
    pub(crate) key: Key,
    pub(crate) ticket: Weak<()>,
    pub(crate) result: Result<Value, AssetError>,
    pub(crate) watched: Vec<PathBuf>,
}

impl Job {
    /// Loads, unless the job has been cancelled.
    pub(crate) fn run(self) -> Option<Finished> {
        let Self { key, ticket, decode, mut loader } = self;
        let result = (ticket.strong_count() > 0).then(|| loader.run(decode))?;
        Some(Finished { key, ticket, result, watched: loader.watched })
    }
}

/// The way to the thread and back. The thread ends when this is dropped.
pub(crate) struct Worker {
    pub(crate) jobs: Sender<Job>,
    pub(crate) finished: Receiver<Finished>,
}

impl Worker {
    pub(crate) fn start() -> Option<Self> {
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
}
