//! Logs each of an asset's warnings and errors once.

use std::collections::HashSet;
use std::sync::Arc;

use mangle_core::log;
use parking_lot::Mutex;

use crate::AssetError;

/// What the latest load of an asset has logged. Clones share it.
///
/// One version of a file can be loaded twice: by the worker and by a caller that can't wait for the
/// worker, or again when the source is set.
#[derive(Clone, Default)]
pub(crate) struct Reported(Arc<Mutex<HashSet<String>>>);

impl Reported {
    /// Logs the messages that the previous load didn't have.
    pub(crate) fn log(&self, warnings: &[String], error: Option<&AssetError>) {
        // Locked until all is written, so the slower thread can't end the program before that.
        let mut latest = self.0.lock();
        let previous = std::mem::take(&mut *latest);
        let mut is_new =
            |message: &String| latest.insert(message.clone()) && !previous.contains(message);
        for warning in warnings.iter().filter(|warning| is_new(warning)) {
            log::warn!("{warning}");
        }
        if let Some(error) = error.map(ToString::to_string).filter(is_new) {
            log::error!("{error}");
        }
    }
}
