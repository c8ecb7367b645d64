//! What a store knows. Nothing here reads a file, or runs or drops what a game supplied: that is
//! left to [`Assets`](crate::Assets), which does it without the lock.

use std::collections::HashMap;
use std::sync::Arc;

use crate::handle::Key;
use crate::loader::{Decode, Value};
use crate::watch::Watch;
use crate::worker::{Finished, Job, Ticket, Worker};
use crate::{AssetChange, AssetError, AssetErrorKind, AssetEvent, AssetState, Loader, Source};

#[derive(Default)]
pub(crate) struct Store {
    pub(crate) entries: HashMap<Key, Entry>,
    /// The loads that have been asked for and not yet applied.
    pub(crate) pending: HashMap<Key, Ticket>,
    pub(crate) events: Vec<AssetEvent>,
    pub(crate) source: Option<Arc<Source>>,
    pub(crate) confined: bool,
    pub(crate) worker: Option<Worker>,
    /// Made by the first load, unless `unwatched`.
    pub(crate) watch: Option<Arc<Watch>>,
    pub(crate) unwatched: bool,
    pub(crate) blocking: bool,
}

#[derive(Default)]
pub(crate) struct Entry {
    pub(crate) value: Option<Value>,
    /// Why the latest load failed.
    pub(crate) error: Option<AssetError>,
    /// `None` for a value made in code.
    pub(crate) decode: Option<Decode>,
}

impl Entry {
    pub(crate) fn state(&self) -> AssetState {
        match (&self.value, &self.error) {
            (Some(_), _) => AssetState::Loaded,
            (None, Some(error)) => AssetState::Failed(error.clone()),
            (None, None) => AssetState::Loading,
        }
    }
}

impl Store {
    /// Starts the asset's first load, if it needs one. Returns the job if the caller must run it.
    pub(crate) fn request(&mut self, key: &Key, decode: Decode, waits: bool) -> Option<Job> {
        if !self.entries.contains_key(key) {
            self.entries.insert(key.clone(), Entry { decode: Some(decode), ..Entry::default() });
            if !waits {
                return self.restart(key);
            }
            self.pending.insert(key.clone(), Ticket::default());
        }
        // Whoever ends first wins, so a blocked caller never waits behind other loads.
        if waits || self.blocking { self.job(key) } else { None }
    }

    /// Starts a load, in place of any under way. Returns the job if the caller must run it.
    pub(crate) fn restart(&mut self, key: &Key) -> Option<Job> {
        self.entries.get(key)?.decode?;
        self.pending.insert(key.clone(), Ticket::default());
        let job = self.job(key)?;
        if self.worker.is_none() && !self.blocking {
            self.worker = Worker::start();
        }
        match &self.worker {
            Some(worker) if !self.blocking => worker.jobs.send(job).err().map(|unsent| unsent.0),
            _ => Some(job),
        }
    }

    fn job(&mut self, key: &Key) -> Option<Job> {
        let ticket = Arc::downgrade(self.pending.get(key)?);
        let decode = self.entries.get(key)?.decode?;
        let source = self.source.get_or_insert_default().clone();
        let watch = (!self.unwatched).then(|| self.watch.get_or_insert_default().clone());
        let loader = Loader::new(key.clone(), source, self.confined, watch);
        Some(Job { key: key.clone(), ticket, decode, loader })
    }

    /// Takes in a load's result, unless it was cancelled. A replaced value is left in `finished`.
    pub(crate) fn apply(&mut self, finished: &mut Finished) -> Option<AssetChange> {
        let Finished { key, ticket, result, watched } = finished;
        ticket.upgrade()?;
        self.pending.remove(key);
        let entry = self.entries.get_mut(key)?;
        let error = result.as_ref().err().cloned();
        // A failed load may have stopped early, so what earlier ones read still counts.
        if let (Some(watch), None) = (&self.watch, &error) {
            watch.keep_only(key, watched);
        }
        // Each folder that appears on the way to a missing file makes it be looked for again.
        let missing = error.as_ref().is_some_and(|error| error.kind() == AssetErrorKind::NotFound);
        if missing && entry.error == error {
            return None;
        }
        let change = match (result, &mut entry.value) {
            (Err(error), _) => AssetChange::Failed(error.clone()),
            (Ok(new), Some(old)) => {
                std::mem::swap(new, old);
                AssetChange::Reloaded
            }
            (Ok(new), empty) => {
                *empty = Some(new.clone());
                AssetChange::Loaded
            }
        };
        entry.error = error;
        self.events.push(AssetEvent { key: key.clone(), change: change.clone() });
        Some(change)
    }

    /// Forgets an asset, and cancels its load.
    pub(crate) fn remove(&mut self, key: &Key) -> Option<Entry> {
        if let Some(watch) = &self.watch {
            watch.keep_only(key, &[]);
        }
        self.pending.remove(key);
        self.entries.remove(key)
    }
}
