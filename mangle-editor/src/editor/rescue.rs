//! Keeps unsaved edits when the program ends unasked, as when a system of the game fails or panics.

use std::path::{Path, PathBuf};

use mangle_core::{file, log};

use super::stamps::file_of;
use super::{Editor, State};

impl Editor<'_> {
    pub(super) fn prepare_rescue(&mut self) {
        let is_due = self.is_modified() && !self.state.file.is_abandoned;
        self.state.rescue_file = is_due.then(|| self.rescue_file(self.file_name())).flatten();
    }

    /// Where unsaved edits to an asset go.
    pub(crate) fn rescue_file(&self, path: &str) -> Option<PathBuf> {
        file_of(self.assets(), &format!("{path}.unsaved"))
    }

    pub(crate) fn mention_rescue(&mut self, path: &str) {
        if self.rescue_file(path).is_some_and(|file| file.exists()) {
            self.notice(format_args!(
                "{path}.unsaved has edits that were never saved. Rename it, or delete it."
            ));
        }
    }

    /// Ends the program, whatever is unsaved.
    pub(crate) fn quit(&mut self) {
        self.attempt(Editor::stop);
        (self.state.file.is_abandoned, self.state.rescue_file) = (true, None);
        self.world(|world| world.exit());
    }
}

impl State {
    pub(super) fn rescue(&self) -> Option<PathBuf> {
        rescue(self.rescue_file.as_ref().filter(|_| self.is_modified())?, &self.draft.to_bytes())
    }
}

/// The file of an earlier rescue may hold other edits, so this one then gets a number.
/// Returns the file that was written.
pub(crate) fn rescue(file: &Path, bytes: &[u8]) -> Option<PathBuf> {
    let numbered = (2..).map(|number: u32| file.with_extension(format!("{number}.unsaved")));
    let mut names = std::iter::once(file.to_owned()).chain(numbered);
    let file = names.find(|name| !name.exists()).unwrap_or_else(|| file.to_owned());
    let written = file::replace(&file, bytes);
    match &written {
        Ok(()) => log::warn!("unsaved edits are in {}", file.display()),
        Err(cause) => log::error!("unsaved edits are lost: {}: {cause}", file.display()),
    }
    written.ok().map(|()| file)
}

/// Deletes a rescue's file once its edits are open again, unless it holds anything else by now.
pub(crate) fn forget_rescue(file: &Path, bytes: &[u8]) {
    if file::read(file).is_ok_and(|stored| stored == bytes) && file::remove(file).is_ok() {
        log::warn!("the edits in {} are open again, so that file is deleted", file.display());
    }
}
