//! What a store knows. Nothing here reads a file, or runs or drops what a game supplied: that is
//! left to [`Assets`](crate::Assets), which does it without the lock.

use std::collections::HashMap;
use std::sync::Arc;

use crate::handle::Key;
use crate::loader::{Decode, Value};
use crate::report::Reported;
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
    pub(crate) is_source_set: bool,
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
    pub(crate) reported: Reported,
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

    /// Lets a new version of a file log what the old one did. A missing file has no versions.
    pub(crate) fn forget_reported(&mut self, key: &Key) {
        if let Some(entry) = self.entries.get_mut(key).filter(|it| !is_missing(&it.error)) {
            entry.reported = Reported::default();
        }
    }

    fn job(&mut self, key: &Key) -> Option<Job> {
        let ticket = Arc::downgrade(self.pending.get(key)?);
        let entry = self.entries.get(key)?;
        let (decode, reported) = (entry.decode?, entry.reported.clone());
        let source = self.source.get_or_insert_default().clone();
        let watch = (!self.unwatched).then(|| self.watch.get_or_insert_default().clone());
        let loader = Loader::new(key.clone(), source, self.confined, watch);
        let has_default_source = !self.is_source_set;
        Some(Job { key: key.clone(), ticket, decode, loader, reported, has_default_source })
    }

    /// Takes in a load's result, unless it was cancelled. A replaced value is left in `finished`.
    pub(crate) fn apply(&mut self, finished: &mut Finished) -> Option<AssetChange> {
        let Finished { key, ticket, result, watched, .. } = finished;
        ticket.upgrade()?;
        self.pending.remove(key);
        let entry = self.entries.get_mut(key)?;
        let error = result.as_ref().err().cloned();
        // A failed load may have stopped early, so what earlier ones read still counts.
        if let (Some(watch), None) = (&self.watch, &error) {
            watch.keep_only(key, watched);
        }
        // Each folder that appears on the way to a missing file makes it be looked for again.
        if is_missing(&error) && entry.error == error {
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

impl Drop for Store {
    fn drop(&mut self) {
        if let Some(worker) = self.worker.take().filter(|_| !self.pending.is_empty()) {
            worker.finish();
        }
    }
}

fn is_missing(error: &Option<AssetError>) -> bool {
    error.as_ref().is_some_and(|error| error.kind() == AssetErrorKind::NotFound)
}
