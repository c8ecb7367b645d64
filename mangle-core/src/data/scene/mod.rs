//! Scenes: files of objects that people write by hand.
//!
//! Reading needs no schema. It finds each file's entries (`parse`), follows includes (`files`), and
//! flattens the objects into a list with their overrides applied (`expand`). Loading then
//! deserializes each object (`de`), and adds the rows only if all succeed (`load`).

mod batch;
mod de;
mod draft;
mod error;
mod expand;
mod files;
mod include_path;
mod limits;
mod load;
mod loaded;
mod merge;
mod names;
mod parse;
mod row_reader;
mod transient;
mod type_names;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub use self::batch::{RowBatch, RowDraft, RowField};
pub use self::draft::{FieldEdit, SceneChange, SceneDraft, SceneEdit};
use self::expand::Expanded;
use self::files::read_files;
pub use self::loaded::LoadedScene;
use crate::file::error::FileError;
use crate::file::read_up_to;

/// A scene file with all that it includes, ready to be loaded any number of times.
///
/// Reading checks everything that doesn't depend on the game's types;
/// [`load_scene`](crate::AnyRegistry::load_scene) checks the rest. A clone shares the text.
///
/// ```
/// # use mangle_core::prelude::*;
/// use mangle_core::Scene;
///
/// #[derive(Mangle, serde::Deserialize)] struct Door { open: bool }
/// #[derive(Mangle, serde::Deserialize)] struct Lever { opens: Handle<Door> }
/// #[derive(Schema)] #[mangle(types(Door, Lever))] struct Game;
///
/// let scene = Scene::parse("hall.ron", r#"(
///     version: 1,
///     objects: [
///         Lever(opens: "gate"),
///         (name: "gate", object: Door(open: false)),
///     ],
/// )"#)?;
/// let mut registry = Registry::<Game>::default();
/// let hall = registry.load_scene(&scene)?;
/// assert!(registry.iter::<&Handle<Door>>().all(|&door| door == hall.get("gate").unwrap()));
/// # Ok::<(), mangle_core::FileError>(())
/// ```
///
/// An object is written as its type is declared, and that type must be in the schema's `types(..)`.
///
/// | For | Write |
/// | --- | --- |
/// | children | `(object: Cart(), children: [Wheel(), Wheel()])` |
/// | a prefab, which is another scene file | `(name: "left", include: "prefabs/tower.ron")` |
/// | changes to its objects, by name | beside `include`, `overrides: { "gun": (range: 9) }` |
/// | a handle to one of them | `"left/gun"` |
#[derive(Clone)]
pub struct Scene(Arc<Expanded>);

impl Scene {
    /// Reads a file and its includes from the disk.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        let bytes = read_up_to(path, limits::FILE_BYTES)
            .map_err(|cause| FileError::of_io(cause).in_file(path.display()))?;
        let folder = path.parent().unwrap_or(path);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let reader = |included: &str| include_path::read_include(folder, included);
        Self::new(read_files(folder, &name, &bytes, reader)?)
    }

    /// Parses a scene that has no includes. Errors show `name` as its file name.
    pub fn parse(name: &str, text: &str) -> Result<Self, FileError> {
        let reader = |_: &str| Err("`Scene::parse` reads no files; use `read` or `read_with`");
        Self::new(read_files(Path::new(""), name, text.as_bytes(), reader)?)
    }

    /// Reads a file and its includes by calling `reader`.
    ///
    /// `reader` is called with `path` unchanged, and then once for each included file. An included
    /// path is joined to the including file's folder, has `/` between its names, and has `.` and
    /// `..` resolved.
    ///
    /// ```
    /// let scene = mangle_core::Scene::read_with("levels/1.ron", |path| match path {
    ///     "levels/1.ron" => Ok(r#"(version: 1, objects: [(include: "../tree.ron")])"#),
    ///     "tree.ron" => Ok("(version: 1, objects: [Tree(height: 3)])"),
    ///     _ => Err("there is no such file"),
    /// });
    /// assert!(scene.is_ok());
    /// ```
    pub fn read_with<B: Into<Vec<u8>>, E: fmt::Display>(
        path: &str,
        mut reader: impl FnMut(&str) -> Result<B, E>,
    ) -> Result<Self, FileError> {
        let mut reader = |path: &str| reader(path).map(B::into);
        let bytes = reader(path).map_err(|cause| FileError::new(cause).in_file(path))?;
        Self::new(read_files(Path::new(""), path, &bytes, reader)?)
    }

    fn new(files: Vec<files::File>) -> Result<Self, FileError> {
        Ok(Self(Arc::new(Expanded::new(files)?)))
    }

    /// The name of the root file.
    fn name(&self) -> &str {
        self.0.files.last().map_or("", |file| &file.name)
    }
}

/// Scenes are equal if their files have the same names and texts.
impl PartialEq for Scene {
    fn eq(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|scene| &*scene.0.files);
        ours.len() == theirs.len()
            && ours.iter().zip(theirs).all(|(a, b)| a.name == b.name && a.text == b.text)
    }
}

impl Eq for Scene {}

impl fmt::Debug for Scene {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut scene = formatter.debug_struct("Scene");
        scene.field("file", &self.name()).field("objects", &self.0.objects.len()).finish()
    }
}
