//! What the editor knows and does, apart from how it looks.
//!
//! The scene's text is the truth. An edit to a field changes the row at once, and the text when the
//! gesture ends (`fields`). Any other edit changes the text, which is loaded again (`structure`).

mod blanks;
mod error;
mod fields;
mod files;
mod handover;
mod history;
mod maps;
mod messages;
mod objects;
mod placing;
mod playing;
mod previews;
mod rescue;
mod selection;
mod stamps;
mod structure;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use mangle_core::Reflect;
use mangle_core::prelude::*;
use mangle_core::tools::SceneDraft;
use mangle_render::{Assets, Restarted};

pub(crate) use self::blanks::make_visible;
pub use self::error::Error;
pub(crate) use self::fields::holds;
pub(crate) use self::handover::SceneHandover;
pub(crate) use self::messages::{Notice, Request};
pub use self::objects::Origin;
pub use self::playing::{Mode, PlayStarted};
pub(crate) use self::rescue::{forget_rescue, rescue};
use crate::EditorPlugin;

/// The editor of a registry that has the [`EditorPlugin`]. Its panels do all their work through
/// this, so a tool or a test can do the same.
///
/// Handles to the scene's objects die whenever one is added, removed, renamed or given another
/// parent, and at [`play`](Self::play). Ask for them again with [`object`](Self::object).
///
/// ```
/// # use mangle_core::{Value, prelude::*};
/// # use mangle_editor::{Editor, EditorPlugin};
/// #[derive(Mangle, Clone, serde::Deserialize)] struct Coin { worth: u32 }
/// #[derive(Schema)] #[mangle(types(Coin), plugins(EditorPlugin))] struct Game;
///
/// let mut registry = Registry::<Game>::default();
/// let mut editor = Editor::of(&mut registry).unwrap();
/// let coin = editor.create("Coin", None)?;
/// editor.set_field(coin, "worth", &Value::from(5))?;
/// editor.commit_edit()?;
/// assert!(editor.text().contains("Coin(worth: 5)"));
/// editor.undo()?;
/// assert_eq!(editor.field(coin, "worth")?.as_i64(), Some(0));
/// # Ok::<(), mangle_editor::Error>(())
/// ```
pub struct Editor<'a> {
    registry: &'a mut AnyRegistry,
    state: State,
}

/// Where the state is kept while no [`Editor`] has it.
#[derive(Mangle, Default)]
#[mangle(leaf, transient)]
pub struct EditorSession {
    state: Option<Box<State>>,
    pub(crate) is_dismissed: bool,
    /// What the last build left, until the end of the first frame.
    pub(crate) restarted: Option<Restarted>,
}

impl Drop for EditorSession {
    fn drop(&mut self) {
        self.state.iter().for_each(|state| _ = state.rescue());
    }
}

impl EditorSession {
    pub(crate) fn is_playing(&self) -> bool {
        self.state.as_ref().is_some_and(|state| state.play.is_some())
    }
}

struct State {
    draft: SceneDraft,
    file: files::File,
    objects: objects::Objects,
    gesture: fields::Gesture,
    history: history::History,
    selection: selection::Selection,
    play: Option<playing::Play>,
    messages: messages::Messages,
    spawn_point: Vec3,
    map_places: maps::MapPlaces,
    /// Made when it is first needed.
    creatable_types: Option<Arc<[String]>>,
    /// Where unsaved edits go if the program ends unasked.
    rescue_file: Option<PathBuf>,
    revision: u64,
}

impl Default for State {
    fn default() -> Self {
        Self {
            draft: SceneDraft::new(files::UNTITLED),
            file: Default::default(),
            objects: Default::default(),
            gesture: Default::default(),
            history: Default::default(),
            selection: Default::default(),
            play: None,
            messages: Default::default(),
            spawn_point: Vec3::ZERO,
            map_places: Default::default(),
            creatable_types: None,
            rescue_file: None,
            revision: 0,
        }
    }
}

impl<'a> Editor<'a> {
    /// The registry's editor, unless it lacks the plugin or the editor has been
    /// [dismissed](Self::dismiss).
    pub fn of(registry: &'a mut AnyRegistry) -> Option<Self> {
        let session = registry.extra_of_mut::<EditorSession>().filter(|it| !it.is_dismissed)?;
        let state = session.state.take().map_or_else(State::default, |state| *state);
        let mut editor = Self { registry, state };
        editor.follow_game();
        Some(editor)
    }

    /// The game.
    pub fn registry(&self) -> &AnyRegistry {
        self.registry
    }

    /// What is changed through this is neither undone nor saved.
    pub(crate) fn registry_mut(&mut self) -> &mut AnyRegistry {
        self.registry
    }

    /// As for [`registry_mut`](Self::registry_mut). An error of the game's becomes a notice.
    pub(crate) fn world<T>(&mut self, work: impl FnOnce(&mut World<EditorPlugin>) -> T) -> T {
        let (mut work, mut outcome) = (Some(work), None);
        // An error that the game had left waiting fails the first try before the work begins.
        while outcome.is_none() {
            let lent = self.registry.with_world(|mut world| {
                outcome = work.take().map(|work| work(&mut world));
            });
            self.report(lent);
        }
        outcome.expect("the loop ends with it")
    }

    pub(crate) fn reflect<T>(&mut self, work: impl FnOnce(&mut Reflect) -> T) -> T {
        self.world(|world| work(&mut world.reflect()))
    }

    pub(crate) fn assets(&self) -> &Assets {
        self.extra()
    }

    pub(crate) fn extra<T: 'static>(&self) -> &T {
        self.registry.extra_of().expect("a plugin brings it")
    }

    pub(crate) fn extra_mut<T: 'static>(&mut self) -> &mut T {
        self.registry.extra_of_mut().expect("a plugin brings it")
    }

    /// Grows with each edit, undo, load, and frame that is played.
    pub(crate) fn revision(&self) -> u64 {
        self.state.revision
    }

    pub(crate) fn begin_frame(&mut self) {
        self.attach();
        self.follow_play();
        self.follow_files();
        self.prepare_rescue();
    }

    pub(crate) fn session(&mut self) -> &mut EditorSession {
        self.registry.extra_of_mut().expect("`of` found it")
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        self.session().state = Some(Box::new(std::mem::take(&mut self.state)));
    }
}

impl fmt::Debug for Editor<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut editor = formatter.debug_struct("Editor");
        editor.field("path", &self.path()).field("mode", &self.mode()).finish_non_exhaustive()
    }
}
