//! The scene, the selection and the play, in a form that the game's next build can take over.

use std::path::PathBuf;

use mangle_core::prelude::*;
use mangle_core::tools::load_after_rebuild;
use serde::{Deserialize, Serialize};

use super::rescue::forget_rescue;
use super::stamps::Stamps;
use super::{Editor, Error, Mode};

#[derive(Serialize, Deserialize)]
pub(crate) struct SceneHandover {
    path: String,
    /// As it would be saved.
    text: String,
    is_modified: bool,
    /// Has the unsaved edits, in case the next build never opens them.
    rescued: Option<PathBuf>,
    stamps: Stamps,
    is_overtaken: bool,
    had_history: bool,
    selection: Vec<Selected>,
    play: Option<Play>,
}

/// A handle is valid only in its own build.
#[derive(Serialize, Deserialize)]
enum Selected {
    Object(usize),
    /// The name of the row's type, and the row's index among the rows of that type.
    Row(String, usize),
}

#[derive(Serialize, Deserialize)]
struct Play {
    is_paused: bool,
    /// What Stop goes back to.
    before: Save,
}

impl Editor<'_> {
    /// This stops the play, so the game must have been saved first.
    pub(crate) fn hand_over(&mut self) -> SceneHandover {
        self.attempt(Self::commit_edit);
        let selection = self.selection().iter().filter_map(|&row| self.describe(row)).collect();
        let mode = self.mode();
        self.attempt(Self::stop);
        let before = (mode != Mode::Editing).then(|| self.registry.save().ok()).flatten();
        self.prepare_rescue();
        SceneHandover {
            path: self.file_name().to_owned(),
            text: String::from_utf8_lossy(&self.state.draft.to_bytes()).into_owned(),
            is_modified: self.is_modified(),
            rescued: self.state.rescue(),
            stamps: self.state.file.own.clone(),
            is_overtaken: self.state.file.is_overtaken,
            had_history: self.can_undo() || self.can_redo(),
            selection,
            play: before.map(|before| Play { is_paused: mode == Mode::Paused, before }),
        }
    }

    /// If `has_loaded`, the registry holds the game as the last build had it, in play or not.
    pub(crate) fn take_over(&mut self, old: SceneHandover, has_loaded: bool) -> Result<(), Error> {
        let play = old.play.filter(|_| has_loaded);
        let in_play = play.as_ref().map(|_| self.registry.save()).transpose()?;
        if let Some(play) = &play {
            load_after_rebuild(self.registry, &play.before)?;
        }
        // `main` may have opened a scene, in a row that the load has replaced.
        self.state.objects.holder = None;
        self.open_with(&old.path, Some(old.text.as_bytes()))?;
        // With the old stamps, a change to the file since it was read is still noticed.
        let file = &mut self.state.file;
        (file.own, file.is_overtaken) = (old.stamps, old.is_overtaken);
        file.saved.take_if(|_| old.is_modified);
        self.prepare_rescue();
        old.rescued.inspect(|file| forget_rescue(file, old.text.as_bytes()));
        if old.had_history {
            self.notice("The game has been rebuilt. Earlier edits can't be undone.");
        }
        if let Some((play, in_play)) = play.zip(in_play) {
            self.select_described(&old.selection);
            self.keep_for_stop()?;
            self.registry.load(&in_play)?;
            self.registry.set_frozen(play.is_paused);
            self.follow_game();
        }
        self.select_described(&old.selection);
        Ok(())
    }

    fn describe(&self, row: AnyHandle) -> Option<Selected> {
        self.state.objects.number(row).map(Selected::Object).or_else(|| {
            let type_name = self.type_name(row);
            let index = self.rows_of(&type_name).position(|other| other == row)?;
            Some(Selected::Row(type_name, index))
        })
    }

    fn select_described(&mut self, selection: &[Selected]) {
        let rows = Vec::from_iter(selection.iter().filter_map(|selected| match selected {
            Selected::Object(number) => self.objects().get(*number).copied(),
            Selected::Row(type_name, index) => self.rows_of(type_name).nth(*index),
        }));
        self.select(rows);
    }

    fn rows_of(&self, type_name: &str) -> impl Iterator<Item = AnyHandle> {
        self.registry.rows().filter(move |&row| self.type_name(row) == type_name)
    }
}
