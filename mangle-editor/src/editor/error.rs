//! Why the editor refused something.

use mangle_core::{FileError, ValueError};

/// Why an [`Editor`](crate::Editor) didn't do what it was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A scene can't be read or written, or wouldn't load after the edit.
    #[error(transparent)]
    File(#[from] FileError),
    /// There is no such type or field, or the value doesn't fit it.
    #[error(transparent)]
    Value(#[from] ValueError),
    /// One of the game's systems failed, or its state couldn't be kept or restored.
    #[error(transparent)]
    Game(#[from] mangle_core::Error),
    /// The scene is sound, but its `SceneInstance` refused it.
    #[error("{0}")]
    NotLoaded(String),
    /// Only fields can be edited while the game plays.
    #[error("stop the game first: while it plays, only fields can be edited")]
    Playing,
    /// The row is gone, or the game made it.
    #[error("that row is not an object of the scene")]
    NotInScene,
    /// The scene is new, so it needs [`save_as`](crate::Editor::save_as).
    #[error("the scene has no file yet")]
    Untitled,
    /// The assets are built into the program, or the path leaves their folder.
    #[error("{0}: there is no folder of assets to write this in")]
    NoFolder(String),
    /// Saving would lose someone else's edit. [`save_as`](crate::Editor::save_as) overwrites it.
    #[error("{0}: the file has changed since it was opened")]
    ChangedOnDisk(String),
}
