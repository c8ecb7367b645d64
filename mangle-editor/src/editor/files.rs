//! Opening and saving scenes.

use std::sync::Arc;
use std::time::Duration;

use mangle_core::host::Instant;
use mangle_core::prelude::*;
use mangle_core::tools::SceneDraft;
use mangle_render::assets::SceneInstance;

use super::history::History;
use super::objects::Renumbering;
use super::stamps::{Stamps, file_of};
use super::{Editor, Error, Request, State};

/// The asset that a scene with no file stands in for.
pub(super) const UNTITLED: &str = "untitled scene";

const FRAMES_BETWEEN_LOOKS: u32 = 20;
const LIFE_OF_A_LISTING: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct File {
    pub(super) own: Stamps,
    pub(super) prefabs: Stamps,
    /// The history's version that the file holds, if it has one that can be reached.
    pub(super) saved: Option<u64>,
    /// Whether someone else has written the file since.
    pub(super) is_overtaken: bool,
    /// Whether the user has chosen to lose the edits.
    pub(super) is_abandoned: bool,
    frames: u32,
    /// The assets' files, and when they were listed.
    listing: Option<(Instant, Arc<[String]>)>,
}

impl Editor<'_> {
    /// The scene's path among the assets, unless it is new.
    pub fn path(&self) -> Option<&str> {
        Some(self.state.draft.path()).filter(|path| *path != UNTITLED)
    }

    /// The scene as it would be saved, but for the file's encoding and line ends.
    pub fn text(&self) -> &str {
        self.state.draft.text()
    }

    /// Whether the scene has edits that aren't saved.
    pub fn is_modified(&self) -> bool {
        self.state.is_modified()
    }

    /// Whether closing it would lose anything, if only because its file has gone.
    pub(crate) fn has_unsaved_work(&self) -> bool {
        self.is_modified() || !self.objects().is_empty() && self.is_missing(self.file_name())
    }

    fn is_missing(&self, path: &str) -> bool {
        file_of(self.assets(), path).is_some_and(|file| !file.exists())
    }

    /// Its path, or what stands for one.
    pub(crate) fn file_name(&self) -> &str {
        self.state.draft.path()
    }

    /// The paths of all the assets' files.
    pub(crate) fn files(&mut self) -> Arc<[String]> {
        let assets = self.assets().clone();
        let listing = &mut self.state.file.listing;
        listing.take_if(|(listed, _)| listed.elapsed() > LIFE_OF_A_LISTING);
        listing.get_or_insert_with(|| (Instant::now(), assets.list().into())).1.clone()
    }

    /// Starts an empty scene. Unsaved edits are lost.
    ///
    /// # Errors
    ///
    /// As for [`stop`](Self::stop).
    pub fn new_scene(&mut self) -> Result<(), Error> {
        self.replace_draft(SceneDraft::new(UNTITLED), File::default())
    }

    /// Opens the scene at a path among the assets. Unsaved edits are lost.
    ///
    /// # Errors
    ///
    /// It can't be read, or doesn't fit the game. The present scene then stays.
    pub fn open(&mut self, path: &str) -> Result<(), Error> {
        self.open_with(path, None)?;
        self.mention_rescue(path);
        Ok(())
    }

    /// Opens a scene, with `text` in place of the contents of its own file.
    pub(super) fn open_with(&mut self, path: &str, text: Option<&[u8]>) -> Result<(), Error> {
        let mut file = File::default();
        let draft = SceneDraft::read_with(path, |asked| {
            if let Some(text) = text.filter(|_| asked == path) {
                return Ok(text.to_vec());
            }
            let stamps = if asked == path { &mut file.own } else { &mut file.prefabs };
            stamps.read(self.assets(), asked).map_err(|error| error.get_ref().to_string())
        })?;
        // First, because replacing the draft wipes the history.
        self.registry.check_scene(&draft.scene())?;
        self.replace_draft(draft, file)
    }

    /// Writes the scene to its file. Comments and layout stay as they were.
    ///
    /// # Errors
    ///
    /// It has no file, someone else has changed that, or as for [`save_as`](Self::save_as).
    pub fn save(&mut self) -> Result<(), Error> {
        let (path, assets) =
            (self.path().ok_or(Error::Untitled)?.to_owned(), self.assets().clone());
        let file = &mut self.state.file;
        file.is_overtaken |= file.own.have_changed(&assets, false);
        if file.is_overtaken { Err(Error::ChangedOnDisk(path)) } else { self.save_as(&path) }
    }

    /// Writes the scene to a path among the assets, over whatever is there, and goes on editing
    /// that. In another folder the includes' paths change, and earlier edits can't be undone.
    ///
    /// # Errors
    ///
    /// The file can't be written, and is then as it was. Or as for [`commit_edit`](Self::commit_edit).
    pub fn save_as(&mut self, path: &str) -> Result<(), Error> {
        self.attach();
        self.commit_edit()?;
        let assets = self.assets().clone();
        let place = file_of(&assets, path).ok_or_else(|| Error::NoFolder(path.to_owned()))?;
        if self.path() == Some(path) {
            self.state.draft.write(place)?;
        } else {
            self.stop()?;
            let mut moved = self.state.draft.clone();
            moved.set_path(path)?;
            moved.write(place)?;
            let folder = |path: &str| path.rsplit_once(['/', '\\']).map(|it| it.0.to_owned());
            if folder(path) != folder(self.file_name()) {
                self.state.history = History::default();
            }
            self.swap_draft(moved, Renumbering::Same)?;
        }
        let mut own = Stamps::default();
        _ = own.read(&assets, path);
        let (saved, file) = (Some(self.state.scenes_history().version()), &mut self.state.file);
        (file.own, file.saved, file.is_overtaken) = (own, saved, false);
        file.listing = None;
        Ok(())
    }

    /// Takes the game's scene, or else starts one, unless that has been done.
    pub(super) fn attach(&mut self) {
        if self.holder().is_some() {
            return;
        }
        let path = self.game_instance().map(|(_, path)| path);
        let opened = path.map(|path| match self.is_missing(&path) {
            true => self.replace_draft(SceneDraft::new(&path), File::default()),
            false => self.open(&path),
        });
        if opened.and_then(|opened| self.report(opened)).is_none() {
            let started = self.new_scene();
            self.report(started);
        }
    }

    /// Whether this is one of the frames in which files are checked for changes.
    pub(crate) fn is_looking_at_files(&self) -> bool {
        self.state.file.frames == 0
    }

    /// Follows edits that are made in another program.
    pub(super) fn follow_files(&mut self) {
        let file = &mut self.state.file;
        file.frames = (file.frames + 1) % FRAMES_BETWEEN_LOOKS;
        if !self.is_looking_at_files() || self.state.play.is_some() || self.is_in_gesture() {
            return;
        }
        let (assets, path) = (self.assets().clone(), self.state.draft.path().to_owned());
        let outcome = if self.state.file.own.have_changed(&assets, true) {
            self.state.file.is_overtaken = true;
            if self.is_modified() {
                return self.request(Request::ResolveConflict);
            }
            let again = format!("Loaded {path} again, since it has changed");
            self.open(&path).map(|()| self.notice(again))
        } else if self.state.file.prefabs.have_changed(&assets, true) {
            self.reread_prefabs(&path)
        } else {
            return;
        };
        if self.report(outcome).is_some() {
            self.take_focus_request();
        }
    }

    /// Unsaved edits stay, but the objects may have other numbers, so they can't be undone.
    fn reread_prefabs(&mut self, path: &str) -> Result<(), Error> {
        let (assets, bytes) = (self.assets().clone(), self.state.draft.to_bytes());
        let draft = SceneDraft::read_with(path, |asked| match asked == path {
            true => Ok(bytes.clone()),
            false => {
                self.state.file.prefabs.read(&assets, asked).map_err(|it| it.get_ref().to_string())
            }
        })?;
        if draft.scene() == self.state.draft.scene() {
            // It is no longer included, or never was.
            return Ok(());
        }
        self.registry.check_scene(&draft.scene())?;
        self.notice(format_args!("Loaded {path} again, since a prefab has changed"));
        self.state.file.saved = (!self.is_modified()).then_some(0);
        self.state.history = History::default();
        self.swap_draft(draft, Renumbering::Unrelated)
    }

    fn replace_draft(&mut self, draft: SceneDraft, file: File) -> Result<(), Error> {
        self.stop()?;
        self.cancel_edit();
        self.state.objects.holder = self.holder().or_else(|| Some(self.game_instance()?.0));
        self.state.history = History::default();
        self.state.file = File { saved: Some(0), ..file };
        self.select([]);
        self.request_focus();
        self.swap_draft(draft, Renumbering::Unrelated)
    }

    fn swap_draft(&mut self, draft: SceneDraft, renumbering: Renumbering) -> Result<(), Error> {
        // Whoever asks for the old scene next gets its file, and not what was made of it here.
        if draft.path() != self.state.draft.path() {
            self.assets().unload(&self.asset());
        }
        self.state.draft = draft;
        self.publish(renumbering)
    }

    /// The first row with a scene that isn't below another.
    fn game_instance(&mut self) -> Option<(AnyHandle, String)> {
        self.world(|world| {
            let has_scene = |row| world.peek::<&SceneInstance>(row).is_some();
            let mut instances = world.iter::<(&SceneInstance, AnyHandle, Root)>();
            let (instance, row, _) = instances.find(|it| !world.ancestors(it.1).any(has_scene))?;
            Some((row, instance.scene.path().to_owned()))
        })
    }
}

impl State {
    pub(super) fn is_modified(&self) -> bool {
        self.objects.holder.is_some() && self.file.saved != Some(self.scenes_history().version())
    }

    /// Even while the game plays.
    fn scenes_history(&self) -> &History {
        self.play.as_ref().map_or(&self.history, |play| &play.history)
    }
}
