//! The names in folders, kept for a moment, so that finding many files by another case doesn't read
//! their folder once for each.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};
use std::{fmt, fs, io};

use crate::path::{fold, only_lookalike};

/// The coarsest step of a file system's clock. A folder that has changed this lately may change
/// again under the same time stamp. It is also how long a listing is kept.
const CLOCK_STEP: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(crate) struct Listings(Mutex<HashMap<PathBuf, Listing>>);

impl fmt::Debug for Listings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Listings").finish_non_exhaustive()
    }
}

struct Listing {
    made: SystemTime,
    folder_modified: SystemTime,
    /// By their folded form.
    names: HashMap<String, Vec<String>>,
}

impl Listings {
    /// The name in `folder` that differs from `name` only in case. Several are an error.
    pub(crate) fn lookalike(&self, folder: &Path, name: &str) -> io::Result<Option<String>> {
        let Ok(metadata) = folder.metadata() else { return Ok(None) };
        let now = SystemTime::now();
        let modified = metadata.modified().unwrap_or(now);
        let mut listings = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !listings.get(folder).is_some_and(|listing| listing.holds(modified, now)) {
            listings.insert(folder.to_owned(), Listing::of(folder, modified, now));
        }
        only_lookalike(name, listings[folder].names.get(&fold(name)).into_iter().flatten().cloned())
    }
}

impl Listing {
    fn of(folder: &Path, folder_modified: SystemTime, made: SystemTime) -> Self {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut names = HashMap::<_, Vec<_>>::new();
        for name in entries.filter_map(|entry| entry.file_name().into_string().ok()) {
            names.entry(fold(&name)).or_default().push(name);
        }
        Self { made, folder_modified, names }
    }

    fn holds(&self, folder_modified: SystemTime, now: SystemTime) -> bool {
        folder_modified == self.folder_modified
            && self.made.duration_since(folder_modified).is_ok_and(|age| age > CLOCK_STEP)
            && now.duration_since(self.made).is_ok_and(|age| age < CLOCK_STEP)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listing_is_reused_only_while_a_change_to_its_folder_would_show() {
        let at = |seconds| SystemTime::UNIX_EPOCH + Duration::from_secs(seconds);
        let holds = |[modified, made, modified_now, now]: [u64; 4]| {
            let listing =
                Listing { made: at(made), folder_modified: at(modified), names: [].into() };
            listing.holds(at(modified_now), at(now))
        };
        assert!(holds([0, 10, 0, 11]));
        for stale in [[0, 10, 11, 11], [9, 10, 9, 11], [0, 10, 0, 13], [20, 10, 20, 11]] {
            assert!(!holds(stale), "{stale:?}");
        }
    }
}
