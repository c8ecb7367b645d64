//! The shared store, as a game sees it.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use mangle_core::{Mangle, log};
use parking_lot::{Mutex, MutexGuard};

use crate::handle::Key;
use crate::loader::decode;
use crate::store::{Entry, Store};
use crate::worker::{Finished, Job};
use crate::{Asset, AssetChange, AssetError, AssetEvent, AssetKind, Source};

/// How far an asset has got.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AssetState {
    /// Nobody has asked for it, or it has been unloaded.
    Unloaded,
    /// Its first load is under way.
    Loading,
    /// It has a value. That stays so during a reload, and after one that fails.
    Loaded,
    /// It has no value, for this reason.
    Failed(AssetError),
}

/// A store of assets. Clones share it, and its threads end when the last clone is dropped. That
/// waits up to half a second for loads under way, so that their errors are logged.
///
/// An asset is known by its path and its kind together, and stays until it is unloaded.
///
/// ```
/// use mangle_assets::{AssetState, Assets};
///
/// let assets = Assets::default();
/// let heights = assets.insert("heights", vec![3_u8, 1, 4]);
/// assert_eq!(assets.get(&heights).unwrap().len(), 3);
/// assets.unload(&heights);
/// assert_eq!(assets.state(&heights), AssetState::Unloaded);
/// ```
#[derive(Mangle, Clone, Default)]
#[mangle(leaf, transient)]
pub struct Assets {
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    store: Mutex<Store>,
    revision: AtomicU64,
}

impl Assets {
    /// The value, if it is there. Starts loading an asset that nobody has asked for.
    pub fn get<T: AssetKind>(&self, asset: &Asset<T>) -> Option<Arc<T>> {
        self.load(asset);
        self.peek(asset)
    }

    /// The value, if it is there. Never starts a load, nor waits for one.
    pub fn peek<T: Send + Sync + 'static>(&self, asset: &Asset<T>) -> Option<Arc<T>> {
        self.store().entries.get(&Key::of(asset))?.value.clone()?.downcast().ok()
    }

    /// Starts loading an asset ahead of its use. Does nothing for one that has loaded or failed.
    pub fn load<T: AssetKind>(&self, asset: &Asset<T>) {
        self.request(asset, false);
    }

    /// Like [`get`](Self::get), but finishes the asset's load there and then, as if
    /// [blocking](Self::set_blocking) were on. So it gives `None` only if the load has failed.
    pub fn wait<T: AssetKind>(&self, asset: &Asset<T>) -> Option<Arc<T>> {
        self.request(asset, true);
        self.peek(asset)
    }

    /// Reads an asset's file again. Does nothing for one that is unloaded, or was inserted.
    pub fn reload<T: AssetKind>(&self, asset: &Asset<T>) {
        self.reread(vec![Key::of(asset)]);
    }

    /// How far the asset has got. Never starts a load.
    pub fn state<T: 'static>(&self, asset: &Asset<T>) -> AssetState {
        self.store().entries.get(&Key::of(asset)).map_or(AssetState::Unloaded, Entry::state)
    }

    /// Why the asset's latest load failed, even if an older value is still there.
    pub fn error<T: 'static>(&self, asset: &Asset<T>) -> Option<AssetError> {
        self.store().entries.get(&Key::of(asset))?.error.clone()
    }

    /// How many loads and reloads are under way.
    pub fn pending(&self) -> usize {
        self.store().pending.len()
    }

    /// Whether any load or reload is under way.
    pub fn is_loading(&self) -> bool {
        self.pending() > 0
    }

    /// Stores a value made in code, at once, in place of whatever had that name. No file replaces
    /// it until it is unloaded, and no event is sent.
    pub fn insert<T: Send + Sync + 'static>(
        &self,
        name: impl Into<Asset<T>>,
        value: T,
    ) -> Asset<T> {
        let asset = name.into();
        let key = Key::of(&asset);
        let mut store = self.store();
        let old = store.remove(&key);
        store.entries.insert(key, Entry { value: Some(Arc::new(value)), ..Entry::default() });
        self.revise(store);
        drop(old);
        asset
    }

    /// Whether the asset's value was [made in code](Self::insert), so that no file has it.
    pub fn is_inserted<T: 'static>(&self, asset: &Asset<T>) -> bool {
        self.store().entries.get(&Key::of(asset)).is_some_and(|entry| entry.decode.is_none())
    }

    /// Forgets an asset, and cancels its load. The value lives on in any `Arc` that was handed out,
    /// and the next [`get`](Self::get) loads the file afresh.
    pub fn unload<T: 'static>(&self, asset: &Asset<T>) {
        let mut store = self.store();
        if let Some(_old) = store.remove(&Key::of(asset)) {
            self.revise(store);
        }
    }

    /// A number that grows with each finished load, failure, reload, insert and unload. While it
    /// stays the same, so does every answer of [`peek`](Self::peek).
    #[inline]
    pub fn revision(&self) -> u64 {
        self.shared.revision.load(Ordering::Acquire)
    }

    /// With blocking on, whoever asks for a load does it there and then, so that tests and headless
    /// runs repeat exactly. It is off at first.
    pub fn set_blocking(&self, blocking: bool) {
        self.store().blocking = blocking;
    }

    /// Says where files come from. Assets that have been asked for are reloaded from there.
    pub fn set_source(&self, source: Source) {
        let mut store = self.store();
        (store.source, store.is_source_set) = (Some(Arc::new(source)), true);
        store.watch = None;
        self.restart_all(store);
    }

    /// While it is confined, a load is refused if its path leaves the source's folders, by `..` or
    /// by being absolute. Links inside them are still followed. It is not confined at first.
    pub fn set_confined(&self, confined: bool) {
        self.store().confined = confined;
    }

    /// Turns hot reload on or off. It is on at first, and needs the `hot-reload` feature.
    ///
    /// Turning it back on reloads every asset, because any file may have changed meanwhile.
    pub fn set_hot_reload(&self, on: bool) {
        let mut store = self.store();
        let was_on = !std::mem::replace(&mut store.unwatched, !on);
        if !on {
            store.watch = None;
        } else if !was_on {
            self.restart_all(store);
        }
    }

    /// Takes in the loads that have ended, starts those for files that have changed, and returns
    /// the events since the last call.
    ///
    /// [`AssetPlugin`](crate::AssetPlugin) calls it each frame. Call it only on a store of your own.
    pub fn update(&self) -> Vec<AssetEvent> {
        let next = || self.store().worker.as_ref()?.finished.try_recv().ok();
        std::iter::from_fn(next).for_each(|finished| self.apply(finished));
        let changed = self.store().watch.as_ref().map(|watch| watch.take_changed());
        self.reread(changed.unwrap_or_default());
        std::mem::take(&mut self.store().events)
    }

    pub(crate) fn store(&self) -> MutexGuard<'_, Store> {
        self.shared.store.lock()
    }

    /// Counts a change before it unlocks, so that nobody sees a new value under an old revision.
    fn revise(&self, _store: MutexGuard<'_, Store>) {
        self.shared.revision.fetch_add(1, Ordering::Release);
    }

    fn request<T: AssetKind>(&self, asset: &Asset<T>, waits: bool) {
        let key = Key::of(asset);
        // It repeats only if another thread has cancelled the load meanwhile.
        let next = || self.store().request(&key, decode::<T>, waits);
        std::iter::from_fn(next).for_each(|job| self.run(job));
    }

    fn restart(&self, key: &Key) {
        let job = self.store().restart(key);
        job.into_iter().for_each(|job| self.run(job));
    }

    fn restart_all(&self, store: MutexGuard<'_, Store>) {
        let keys = store.entries.keys().cloned().collect();
        drop(store);
        self.restart_in_order(keys);
    }

    /// Loads files again that have changed.
    fn reread(&self, keys: Vec<Key>) {
        keys.iter().for_each(|key| self.store().forget_reported(key));
        self.restart_in_order(keys);
    }

    fn restart_in_order(&self, keys: Vec<Key>) {
        // A heap sorts with far less code than `sort`, and this is in every game's download.
        std::collections::BinaryHeap::from(keys)
            .into_sorted_vec()
            .iter()
            .for_each(|key| self.restart(key));
    }

    fn run(&self, job: Job) {
        if let Some(finished) = job.run() {
            self.apply(finished);
        }
    }

    fn apply(&self, mut finished: Finished) {
        let mut store = self.store();
        let Some(change) = store.apply(&mut finished) else { return };
        self.revise(store);
        finished.report();
        match change {
            AssetChange::Loaded => log::debug!("loaded `{}`", finished.key.path()),
            AssetChange::Reloaded => log::info!("reloaded `{}`", finished.key.path()),
            AssetChange::Failed(_) => {}
        }
    }
}

impl fmt::Debug for Assets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let store = self.store();
        f.debug_struct("Assets")
            .field("source", &store.source)
            .field("known", &store.entries.len())
            .field("pending", &store.pending.len())
            .finish_non_exhaustive()
    }
}
