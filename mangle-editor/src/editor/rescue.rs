//! Keeps unsaved edits when the program ends unasked, as when a system of the game fails or panics.

use super::{Editor, State};

impl Editor<'_> {
    pub(super) fn prepare_rescue(&mut self) {
        let is_due = self.is_modified() && !self.state.file.is_abandoned;
        let file = || self.assets().file(&format!("{}.unsaved", self.file_name()));
        self.state.rescue_file = is_due.then(file).flatten();
    }

    /// Ends the program, whatever is unsaved.
    pub(crate) fn quit(&mut self) {
        self.attempt(Editor::stop);
        (self.state.file.is_abandoned, self.state.rescue_file) = (true, None);
        self.world(|world| world.exit());
    }
}

impl State {
    pub(super) fn rescue(&self) {
        let Some(file) = self.rescue_file.as_ref().filter(|_| self.is_modified()) else { return };
        match self.draft.write(file) {
            Ok(()) => log::warn!("the scene's unsaved edits are in {}", file.display()),
            Err(error) => log::error!("the scene's unsaved edits are lost: {error}"),
        }
    }
}
