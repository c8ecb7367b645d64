//! A scene that a program edits as a person would: in its text, and no more of it than need be.
//!
//! Each edit is some splices (`splice`), after which the text is read again like any other scene.

mod adding;
mod change;
mod entries;
mod fields;
mod group;
mod naming;
mod notation;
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
use crate::api::any_registry::AnyRegistry;
use crate::file::error::FileError;
use crate::file::{TextEncoding, replace, resolve};
use crate::handle::AnyHandle;

const EMPTY: &str = "(\n    version: 1,\n    objects: [],\n)\n";

/// A scene file that is being edited. Comments, layout, names and includes stay as they were, and
/// an edit to an object of an included file becomes an override.
///
/// Objects go by their numbers in [`LoadedScene::rows`](crate::LoadedScene::rows).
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
    /// Every file that it has ever included, since an undo may need it again.
    included: HashMap<String, Arc<[u8]>>,
}

/// A draft in the middle of an edit, and the game that it is for.
struct Editing<'a> {
    draft: SceneDraft,
    change: SceneChange,
    registry: &'a AnyRegistry,
    /// One for each object that there was before the edit.
    rows: &'a [AnyHandle],
    known_rows: OnceCell<HashSet<AnyHandle>>,
}

impl SceneDraft {
    /// A scene with no objects.
    pub fn new(path: &str) -> Self {
        Self::read_with(path, |_| Ok::<_, &str>(EMPTY)).expect("the empty scene is sound")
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

    /// The scene as it now is, to be loaded.
    pub fn scene(&self) -> Scene {
        self.scene.clone()
    }

    /// Its text, with `\n` for every line's end.
    pub fn text(&self) -> &str {
        &self.file().text
    }

    /// Its file, with the encoding and the line ends that it was read in.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.encoding.encode(self.text())
    }

    /// Writes its file as [`replace`] does, so after an error the old one is whole.
    pub fn write(&self, file: impl AsRef<Path>) -> Result<(), FileError> {
        let file = file.as_ref();
        replace(file, &self.to_bytes()).map_err(|it| FileError::new(it).in_file(file.display()))
    }

    /// The path that its includes are relative to.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Gives it another path, and changes its includes so that they mean the same files.
    ///
    /// # Errors
    ///
    /// It would include itself, or those files can't be reached from there.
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

    /// How many objects it has, those of its includes too.
    pub fn len(&self) -> usize {
        self.expanded().objects.len()
    }

    /// Whether it has no object.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// An object's name, such as `left/gun`. Inside an include that has no name, it is the name
    /// that an override would use.
    pub fn name(&self, object: usize) -> Option<String> {
        let name = self.expanded().full_name(self.expanded().objects.get(object)?)?;
        Some(if name.starts_with('/') { name.splitn(3, '/').last()?.to_owned() } else { name })
    }

    /// The number of an object's parent.
    pub fn parent(&self, object: usize) -> Option<usize> {
        Some(self.expanded().objects.get(object)?.parent? as usize)
    }

    /// The path of the included file that an object is written in, if it is in one.
    pub fn prefab(&self, object: usize) -> Option<&str> {
        let (file, _) = self.expanded().entry(self.expanded().objects.get(object)?);
        (!std::ptr::eq(file, self.file())).then_some(&file.name)
    }

    /// Makes an edit. `rows` are those that the scene, as it is before the edit, was loaded as.
    /// The registry isn't changed.
    ///
    /// # Errors
    ///
    /// No scene can say it, or the scene would no longer load. The draft is then as it was.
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
        let mut editing = Editing { draft: self.clone(), change, registry, rows, known_rows };
        match edit {
            SceneEdit::Set(changes) => editing.set(changes),
            SceneEdit::Add { type_name, value, parent } => editing.add(type_name, value, parent),
            SceneEdit::Include { path, parent, reader } => editing.include(path, parent, reader),
            SceneEdit::Duplicate(objects) => editing.duplicate(objects),
            SceneEdit::Remove(objects) => editing.remove(objects),
            SceneEdit::Reparent { objects, parent } => editing.reparent(objects, parent),
            SceneEdit::Rename { object, name } => editing.rename(object, name),
        }?;
        editing.change.digests = [self.digest(), editing.draft.digest()];
        *self = editing.draft;
        Ok(editing.change)
    }

    /// Takes back the last edit that has been made and not yet taken back.
    ///
    /// # Errors
    ///
    /// The text isn't as that edit left it.
    pub fn undo(&mut self, change: &SceneChange) -> Result<(), FileError> {
        self.replay(change.digests[1], change.steps.iter().rev().map(|step| step.inverse()))
    }

    /// Makes again the edit that was last [undone](Self::undo).
    ///
    /// # Errors
    ///
    /// The text isn't as that edit found it.
    pub fn redo(&mut self, change: &SceneChange) -> Result<(), FileError> {
        self.replay(change.digests[0], change.steps.iter().cloned())
    }

    fn replay(
        &mut self,
        digest: u64,
        mut steps: impl Iterator<Item = splice::Step>,
    ) -> Result<(), FileError> {
        let own = (digest == self.digest()).then(|| self.text().to_owned());
        let text = own.and_then(|own| steps.try_fold(own, |text, step| step.apply(&text)));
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

    fn digest(&self) -> u64 {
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

impl Editing<'_> {
    fn apply(&mut self, splices: Splices) -> Result<(), FileError> {
        let (text, step) = splices.apply(self.draft.text());
        if text != self.draft.text() {
            self.draft.set_text(&text)?;
            self.change.steps.push(step);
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
