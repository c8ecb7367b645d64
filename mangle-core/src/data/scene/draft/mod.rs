//! Edits a scene's text, changing as little of it as possible.
//!
//! An edit is a set of text replacements (`splice`), after which the scene is parsed again. An
//! *entry* is one item of a file's `objects` or `children`: an object, or an include of a file.

mod adding;
mod change;
mod entries;
mod fields;
mod group;
mod naming;
pub(super) mod notation;
mod rewrite;
mod row;
mod splice;
mod structure;
mod syntax;

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::sync::Arc;

pub use self::change::{FieldEdit, SceneChange, SceneEdit};
use self::splice::Splices;
use super::Scene;
use super::expand::Expanded;
use super::files::File;
use super::include_path::relative;
use super::parse::EntryKind;
use super::row_reader::RowReader;
use crate::api::any_registry::AnyRegistry;
use crate::data::catalogue::Catalogue;
use crate::file::error::FileError;
use crate::file::{TextEncoding, replace, resolve};
use crate::handle::AnyHandle;

const EMPTY: &str = "(\n    version: 1,\n    objects: [],\n)\n";

/// A scene file that is being edited. Comments, layout, names and includes stay as they were, and
/// an edit to an object of an included file becomes an override.
///
/// An object is identified by its index in [`LoadedScene::rows`](crate::LoadedScene::rows).
///
/// ```
/// # use mangle_core::prelude::*;
/// use mangle_core::tools::{FieldEdit, SceneDraft, SceneEdit};
///
/// #[derive(Mangle, serde::Deserialize)] struct Door { width: f32, is_open: bool }
/// # #[derive(Schema)] #[mangle(types(Door))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// let text = "(version: 1, objects: [Door(width: 2 /* metres */, is_open: false)])";
/// let mut draft = SceneDraft::read_with("hall.ron", |_| Ok::<_, &str>(text))?;
/// let loaded = registry.load_scene(&draft.scene())?;
///
/// let wider = FieldEdit { object: 0, field: "width", old: &2.into(), new: &3.5.into() };
/// let change = draft.edit(&registry, loaded.rows(), SceneEdit::Set(&[wider]))?;
/// assert_eq!(draft.text(), text.replace('2', "3.5"));
/// draft.undo(&change)?;
/// assert_eq!(draft.text(), text);
/// # Ok::<(), mangle_core::FileError>(())
/// ```
#[derive(Clone)]
pub struct SceneDraft {
    path: String,
    scene: Scene,
    encoding: TextEncoding,
    /// Every file that the draft has ever included, since an undo may need one again.
    included: HashMap<String, Arc<[u8]>>,
}

/// An edit in progress, made on a copy of the draft.
struct PendingEdit<'a> {
    draft: SceneDraft,
    change: SceneChange,
    registry: &'a AnyRegistry,
    /// The row of each object, as numbered before the edit.
    rows: &'a [AnyHandle],
    /// `rows` as a set.
    known_rows: OnceCell<HashSet<AnyHandle>>,
}

impl SceneDraft {
    /// A scene with no objects.
    pub fn new(path: &str) -> Self {
        Self::read_with(path, |_| Ok::<_, &str>(EMPTY)).expect("the empty scene is valid")
    }

    /// Reads a file as [`Scene::read_with`] does.
    pub fn read_with<B: Into<Vec<u8>>, E: fmt::Display>(
        path: &str,
        mut reader: impl FnMut(&str) -> Result<B, E>,
    ) -> Result<Self, FileError> {
        let mut included = HashMap::<_, Arc<[u8]>>::new();
        let scene = Scene::read_with(path, |path| {
            let bytes = reader(path)?.into();
            included.insert(path.to_owned(), bytes.as_slice().into());
            Ok::<_, E>(bytes)
        })?;
        let encoding =
            included.remove(path).map(|bytes| TextEncoding::of(&bytes)).unwrap_or_default();
        Ok(Self { path: path.to_owned(), scene, encoding, included })
    }

    /// The scene in its current state, ready to load.
    pub fn scene(&self) -> Scene {
        self.scene.clone()
    }

    /// The scene's text, with `\n` line endings.
    pub fn text(&self) -> &str {
        &self.file().text
    }

    /// The file's bytes: UTF-8, with the line ends that it was read with.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.encoding.encode(self.text())
    }

    /// Writes the file atomically with [`replace`], so an error leaves the old file intact.
    pub fn write(&self, file: impl AsRef<Path>) -> Result<(), FileError> {
        let file = file.as_ref();
        replace(file, &self.to_bytes()).map_err(|it| FileError::new(it).in_file(file.display()))
    }

    /// The scene's path, which includes are relative to.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Changes the scene's path, and rewrites its includes so that they refer to the same files.
    ///
    /// # Errors
    ///
    /// The scene would include itself, or an included file can't be reached from the new path.
    pub fn set_path(&mut self, path: &str) -> Result<(), FileError> {
        let mut splices = Splices::default();
        for entry in &self.file().entries {
            let EntryKind::Include(include) = &entry.kind else { continue };
            let target = resolve(&self.path, &include.path.text);
            if target != resolve(path, &include.path.text) {
                let written = notation::quoted(&relative(&resolve("", path), &target));
                splices.replace(entry.span.clone(), written);
            }
        }
        let mut moved = Self { path: path.to_owned(), ..self.clone() };
        moved.set_text(&splices.apply(self.text()).0).map(|()| *self = moved)
    }

    /// The number of objects, including those of included files.
    pub fn len(&self) -> usize {
        self.expanded().objects.len()
    }

    /// Whether the scene has no objects.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// An object's name, such as `left/gun`. Inside an include that has no name, it is the name
    /// that an override would use.
    pub fn name(&self, object: usize) -> Option<String> {
        let name = self.expanded().full_name(self.expanded().objects.get(object)?)?;
        Some(if name.starts_with('/') { name.splitn(3, '/').last()?.to_owned() } else { name })
    }

    /// The index of an object's parent.
    pub fn parent(&self, object: usize) -> Option<usize> {
        Some(self.expanded().objects.get(object)?.parent? as usize)
    }

    /// The path of the included file that defines an object, or `None` if the draft's own file
    /// does.
    pub fn prefab(&self, object: usize) -> Option<&str> {
        let (file, _) = self.expanded().entry(self.expanded().objects.get(object)?);
        (!std::ptr::eq(file, self.file())).then_some(&file.name)
    }

    /// Applies an edit. `rows` are the rows that the scene loaded as before the edit. The registry
    /// isn't changed.
    ///
    /// # Errors
    ///
    /// The edit can't be expressed in a scene, or the scene would fail to load. The draft is then
    /// unchanged.
    pub fn edit(
        &mut self,
        registry: &AnyRegistry,
        rows: &[AnyHandle],
        edit: SceneEdit<'_>,
    ) -> Result<SceneChange, FileError> {
        let is_foreign = |row: &AnyHandle| row.raw.table() >= registry.state.tables.len();
        if rows.len() != self.len() || rows.iter().any(is_foreign) {
            return Err(self.error("these are not the rows that the scene was loaded as"));
        }
        let (change, known_rows) = Default::default();
        let mut pending = PendingEdit { draft: self.clone(), change, registry, rows, known_rows };
        match edit {
            SceneEdit::Set(changes) => pending.set(changes),
            SceneEdit::Add { type_name, value, parent } => pending.add(type_name, value, parent),
            SceneEdit::Include { path, parent, reader } => pending.include(path, parent, reader),
            SceneEdit::Duplicate(objects) => pending.duplicate(objects),
            SceneEdit::Remove(objects) => pending.remove(objects),
            SceneEdit::Reparent { objects, parent } => pending.reparent(objects, parent),
            SceneEdit::Rename { object, name } => pending.rename(object, name),
        }?;
        pending.change.text_hashes = [self.text_hash(), pending.draft.text_hash()];
        *self = pending.draft;
        Ok(pending.change)
    }

    /// Reverts `change`, which must be the latest edit that hasn't been undone.
    ///
    /// # Errors
    ///
    /// The text differs from the text just after that edit.
    pub fn undo(&mut self, change: &SceneChange) -> Result<(), FileError> {
        self.replay(change.text_hashes[1], change.patches.iter().rev().map(|patch| patch.inverse()))
    }

    /// Reapplies `change`, which must be the edit last [undone](Self::undo).
    ///
    /// # Errors
    ///
    /// The text differs from the text just before that edit.
    pub fn redo(&mut self, change: &SceneChange) -> Result<(), FileError> {
        self.replay(change.text_hashes[0], change.patches.iter().cloned())
    }

    fn replay(
        &mut self,
        text_hash: u64,
        mut patches: impl Iterator<Item = splice::Patch>,
    ) -> Result<(), FileError> {
        let own = (text_hash == self.text_hash()).then(|| self.text().to_owned());
        let text = own.and_then(|own| patches.try_fold(own, |text, patch| patch.apply(&text)));
        self.set_text(&text.ok_or_else(|| self.error("this edit was made to another text"))?)
    }

    fn set_text(&mut self, text: &str) -> Result<(), FileError> {
        let mut own = Some(text);
        self.scene = Scene::read_with(&self.path, |path| match own.take() {
            Some(text) => Ok(text.as_bytes()),
            None => self.included.get(path).map(|bytes| &**bytes).ok_or("it hasn't been read"),
        })?;
        Ok(())
    }

    fn text_hash(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(self.text())
    }

    fn expanded(&self) -> &Expanded {
        &self.scene.0
    }

    fn file(&self) -> &File {
        self.expanded().files.last().expect("a scene has a file")
    }

    fn error(&self, cause: impl fmt::Display) -> FileError {
        FileError::new(cause).in_file(&self.path)
    }
}

impl PendingEdit<'_> {
    fn row_reader(&self) -> RowReader<'_> {
        let types = &Catalogue::of(&self.registry.state).rows;
        RowReader { scene: self.draft.expanded(), types, handles: self.rows }
    }

    fn apply(&mut self, splices: Splices) -> Result<(), FileError> {
        let (text, patch) = splices.apply(self.draft.text());
        if text != self.draft.text() {
            self.draft.set_text(&text)?;
            self.change.patches.push(patch);
        }
        Ok(())
    }
}

impl fmt::Debug for SceneDraft {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut draft = formatter.debug_struct("SceneDraft");
        draft.field("path", &self.path).field("objects", &self.len()).finish_non_exhaustive()
    }
}
