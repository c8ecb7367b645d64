//! Which assets depend on which files, and which of those have changed.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{Event, EventKind};

use crate::handle::Key;
use crate::path::fold;

/// How long a file must be left alone before it is read. A save is often several steps.
const QUIET: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct Ledger {
    /// By folded path. In this order, what a folder holds comes straight after it.
    readers: BTreeMap<PathBuf, HashSet<Key>>,
    /// The reverse of `readers`.
    reads: HashMap<Key, HashSet<PathBuf>>,
    /// The folders that are watched, and whether with all that is in them. Ordered as `readers` is.
    folders: BTreeMap<PathBuf, bool>,
    /// When each asset's files last changed.
    changed: HashMap<Key, Instant>,
}

impl Ledger {
    pub(super) fn add_reader(&mut self, key: &Key, place: &Path) {
        self.readers.entry(folded(place)).or_default().insert(key.clone());
        self.reads.entry(key.clone()).or_default().insert(folded(place));
    }

    pub(super) fn keep_only(&mut self, key: &Key, places: &[PathBuf]) {
        let kept: HashSet<_> = places.iter().map(|place| folded(place)).collect();
        let Some(reads) = self.reads.get_mut(key) else { return };
        for place in reads.extract_if(|place| !kept.contains(place)) {
            let Some(readers) = self.readers.get_mut(&place) else { continue };
            readers.remove(key);
            if readers.is_empty() {
                self.readers.remove(&place);
            }
        }
        if reads.is_empty() {
            self.reads.remove(key);
            self.changed.remove(key);
        }
    }

    /// Returns whether the folder still needs this watch.
    pub(super) fn add_folder(&mut self, folder: &Path, whole_tree: bool) -> bool {
        let needed = self.folders.get(folder).is_none_or(|&is_whole| whole_tree && !is_whole);
        if needed {
            self.folders.insert(folder.to_owned(), whole_tree);
        }
        needed
    }

    /// Counts `top`, and every folder in it, as no longer watched.
    pub(super) fn forget_folders(&mut self, top: &Path) {
        let following = self.folders.range(top.to_owned()..).map(|(folder, _)| folder);
        let inside: Vec<_> = following.take_while(|it| it.starts_with(top)).cloned().collect();
        for folder in inside {
            self.folders.remove(&folder);
        }
    }

    pub(super) fn hear(&mut self, event: &Event, now: Instant) {
        if event.need_rescan() {
            self.folders.clear();
            self.changed.extend(self.reads.keys().map(|key| (key.clone(), now)));
        }
        // Some systems call a folder modified whenever a file in it is.
        let replaced = match event.kind {
            EventKind::Access(_) => return,
            EventKind::Modify(how) => matches!(how, ModifyKind::Name(_)),
            _ => true,
        };
        for path in &event.paths {
            if replaced {
                self.forget_folders(path);
            }
            let path = folded(path);
            let concerned = |place: &Path| place == path || replaced && place.starts_with(&path);
            let readers =
                self.readers.range(path.clone()..).take_while(|(place, _)| concerned(place));
            self.changed.extend(readers.flat_map(|(_, keys)| keys).map(|key| (key.clone(), now)));
        }
    }

    /// Most frames have no change, and don't read the clock.
    pub(super) fn take_settled(&mut self, now: impl Fn() -> Instant) -> Vec<Key> {
        self.changed.extract_if(|_, last| now() >= *last + QUIET).map(|(key, _)| key).collect()
    }
}

fn folded(path: &Path) -> PathBuf {
    fold(&path.to_string_lossy()).into()
}

#[cfg(test)]
mod tests {
    use notify::event::Flag;

    use super::*;
    use crate::Asset;

    fn ledger_of(file: &'static str) -> (Ledger, Key) {
        let (mut ledger, key) = (Ledger::default(), Key::of(&Asset::<String>::new(file)));
        ledger.add_reader(&key, file.as_ref());
        (ledger, key)
    }

    fn write_to(path: &str) -> Event {
        Event::new(EventKind::Modify(ModifyKind::Any)).add_path(path.into())
    }

    #[test]
    fn a_file_is_read_once_after_its_last_write() {
        let ((mut ledger, key), start) = (ledger_of("/game/a.txt"), Instant::now());
        ledger.hear(&write_to("/game/a.txt"), start);
        ledger.hear(&write_to("/game/a.txt"), start + QUIET / 2);
        assert_eq!(ledger.take_settled(|| start + QUIET), []);
        assert_eq!(ledger.take_settled(|| start + QUIET * 2), [key]);
        assert_eq!(ledger.take_settled(|| start + QUIET * 3), []);
    }

    #[test]
    fn a_replaced_folder_ends_only_its_own_watches_however_many_there_are() {
        let mut ledger = Ledger::default();
        let folder = |number: u32| PathBuf::from(format!("/game/{number}"));
        for number in 0..50_000 {
            ledger.add_folder(&folder(number).join("inner"), false);
        }
        (0..50_000).step_by(2).for_each(|number| ledger.forget_folders(&folder(number)));
        for number in 0..50_000 {
            assert_eq!(ledger.add_folder(&folder(number).join("inner"), false), number % 2 == 0);
        }
    }

    #[test]
    fn a_modified_folder_reloads_nothing_and_lost_events_reload_all() {
        let ((mut ledger, key), start) = (ledger_of("/game/a.txt"), Instant::now());
        ledger.hear(&write_to("/game"), start);
        assert_eq!(ledger.take_settled(|| start + QUIET), []);
        ledger.hear(&Event::new(EventKind::Other).set_flag(Flag::Rescan), start);
        assert_eq!(ledger.take_settled(|| start + QUIET), [key]);
    }
}
