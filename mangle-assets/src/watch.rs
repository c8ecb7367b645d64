//! Noticing that files have changed.
//!
//! Folders are watched, never files: an editor that saves by renaming makes a new file each time. A
//! watch is set before the file is read, so no save falls between the two. When a watched folder
//! goes or is replaced, the assets in it reload, and that sets their watches afresh.

mod ledger;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use mangle_core::log;
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;

use self::ledger::Ledger;
use crate::handle::Key;

/// Whether one watch of a whole tree is cheap. These systems also limit or punish many watches.
const WHOLE_TREES: bool = cfg!(any(windows, target_os = "macos"));

#[derive(Default)]
pub(crate) struct Watch {
    /// The watcher's thread locks this, so it is never held while calling the watcher.
    ledger: Arc<Mutex<Ledger>>,
    system: Mutex<System>,
}

#[derive(Default)]
struct System {
    watcher: Option<notify::Result<RecommendedWatcher>>,
    warned: bool,
}

impl Watch {
    /// Makes a change to `file`, which need not exist, reload an asset. Returns the places noted.
    pub(crate) fn track(&self, key: &Key, root: &Path, file: &Path) -> Vec<PathBuf> {
        let root = real(root);
        // A link can be pointed elsewhere, and its target can be edited.
        let mut places = vec![real_but_for_name(file), real(file)];
        places.dedup();
        for place in &places {
            self.ledger.lock().add_reader(key, place);
            self.watch_way_to(place, &root);
        }
        places
    }

    /// Stops all but the given places from reloading an asset.
    pub(crate) fn keep_only(&self, key: &Key, places: &[PathBuf]) {
        self.ledger.lock().keep_only(key, places);
    }

    /// The assets whose files have changed, and have since been left alone for a moment.
    pub(crate) fn take_changed(&self) -> Vec<Key> {
        self.ledger.lock().take_settled(Instant::now)
    }

    /// Goes downwards, so that a folder which appears meanwhile is seen from the one above.
    fn watch_way_to(&self, file: &Path, root: &Path) {
        let Some(parent) = file.parent() else { return };
        let inside = parent.starts_with(root);
        let home = if inside { root } else { parent };
        let top = home.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(home);
        let way: Vec<_> = parent.ancestors().take_while(|folder| folder.starts_with(top)).collect();
        for folder in way.into_iter().rev().take_while(|folder| folder.is_dir()) {
            let whole_tree = WHOLE_TREES && inside && folder == root;
            self.watch_folder(folder, whole_tree);
            if whole_tree {
                break;
            }
        }
    }

    fn watch_folder(&self, folder: &Path, whole_tree: bool) {
        let System { watcher, warned } = &mut *self.system.lock();
        if !self.ledger.lock().add_folder(folder, whole_tree) {
            return;
        }
        let mode = if whole_tree { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        let failure = match watcher.get_or_insert_with(|| self.start()) {
            Ok(watcher) => {
                // An old watch may have followed a folder that was moved away.
                let _ = watcher.unwatch(folder);
                watcher.watch(folder, mode).err().map(|error| error.to_string())
            }
            Err(error) => Some(error.to_string()),
        };
        if let Some(cause) = failure {
            self.ledger.lock().forget_folders(folder);
            if folder.is_dir() && !std::mem::replace(warned, true) {
                log::warn!("hot reload can't watch {}: {cause}", folder.display());
            }
        }
    }

    fn start(&self) -> notify::Result<RecommendedWatcher> {
        let ledger = self.ledger.clone();
        let hear = move |event| match event {
            Ok(event) => ledger.lock().hear(&event, Instant::now()),
            Err(error) => log::warn!("hot reload may have missed a change: {error}"),
        };
        RecommendedWatcher::new(hear, Config::default().with_event_kinds(EventKindMask::CORE))
    }
}

/// The path without links or `..`, as far as it exists, so that each folder has one name.
fn real(path: &Path) -> PathBuf {
    let resolve = |start: &Path| {
        let mut real = start.canonicalize().ok()?;
        real.extend(path.strip_prefix(start).ok()?);
        Some(real)
    };
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.to_owned())
}

fn real_but_for_name(path: &Path) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => real(parent).join(name),
        _ => real(path),
    }
}
