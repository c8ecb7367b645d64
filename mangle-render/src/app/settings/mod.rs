//! Keeps the player's settings between runs.

mod document;
mod fields;
mod keeper;

use std::any::type_name;
use std::path::PathBuf;

use mangle_core::prelude::*;
use mangle_core::{Identity, file};
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::fields::Problems;
pub(super) use self::keeper::Keep;
use super::App;

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/settings.md")]
struct Manual;

/// Where an [`App`] keeps the player's [settings](App::settings), and which struct of the game's own
/// goes with them. A string converts to one, as by [`new`](Self::new).
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::{App, SettingsFile};
///
/// #[derive(Mangle, Default, serde::Serialize, serde::Deserialize)]
/// #[mangle(transient)]
/// struct Preferences { subtitles: bool }
///
/// let app = App::new("Caves").settings(SettingsFile::new("studio/caves").with::<Preferences>());
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct SettingsFile {
    path: PathBuf,
    /// Whether this is the player's real file, which tests and the editor leave alone.
    is_players: bool,
    own: Option<OwnStruct>,
}

/// Turns the game's struct into RON, and back.
#[derive(Clone, Copy, Debug)]
struct OwnStruct {
    write: fn(&AnyRegistry) -> Result<String, String>,
    read: for<'t> fn(&mut AnyRegistry, &'t str, &mut Problems<'t>),
}

impl SettingsFile {
    /// The file `settings.ron` in the game's [`user_folder`](file::user_folder). A headless run and
    /// the editor neither read nor write it.
    pub fn new(game: &str) -> Self {
        Self { path: file::user_folder(game).join("settings.ron"), is_players: true, own: None }
    }

    /// Exactly this file, in every kind of run.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), is_players: false, own: None }
    }

    /// Also keeps the struct `T` of the game's extra data, in place of any earlier one. It must be
    /// `#[mangle(transient)]`, so that loading a save leaves it alone:
    ///
    /// ```compile_fail,E0080
    /// # use mangle_core::prelude::*;
    /// #[derive(Mangle, serde::Serialize, serde::Deserialize)]
    /// struct Saved { subtitles: bool }
    ///
    /// let file = mangle_render::SettingsFile::new("caves").with::<Saved>();
    /// ```
    pub fn with<T: Identity + Serialize + DeserializeOwned + 'static>(self) -> Self {
        const {
            assert!(
                T::IS_TRANSIENT,
                "mark the settings' struct `#[mangle(transient)]`, or loading a save would undo them"
            );
        }
        Self { own: Some(OwnStruct { write: write_own::<T>, read: read_own::<T> }), ..self }
    }
}

impl From<&str> for SettingsFile {
    fn from(game: &str) -> Self {
        Self::new(game)
    }
}

/// The file, and the function that opens it. Only [`App::settings`] names that function, so a game
/// with no settings doesn't link their code.
pub(super) type Opener = (SettingsFile, fn(&App, &SettingsFile, &mut AnyRegistry) -> Kept);
pub(super) type Kept = Option<Box<dyn Keep>>;

impl App {
    /// Keeps the volumes, fullscreen and the [bindings](crate::Bindings) between runs. They are read
    /// before the first frame, and written about a second after a change, and at the end.
    ///
    /// `"studio/game"` names the game's [`user_folder`](file::user_folder). A [`SettingsFile`] can
    /// add a struct of the game's own, or name another file.
    pub fn settings(self, file: impl Into<SettingsFile>) -> Self {
        Self { settings_file: Some((file.into(), keeper::open)), ..self }
    }
}

fn write_own<T: Serialize + 'static>(game: &AnyRegistry) -> Result<String, String> {
    let name = type_name::<T>();
    let value = game.extra_of::<T>().ok_or_else(|| format!("no schema has `extra({name})`"))?;
    let layout = ron::ser::PrettyConfig::new().new_line("\n    ").compact_arrays(true);
    fields::ron().to_string_pretty(value, layout).map_err(|cause| format!("`{name}`: {cause}"))
}

fn read_own<'t, T: Serialize + DeserializeOwned + 'static>(
    game: &mut AnyRegistry,
    text: &'t str,
    problems: &mut Problems<'t>,
) {
    let Ok(current) = write_own::<T>(game) else { return };
    let parse = |text: &str| fields::ron().from_str::<T>(text).map_err(|it| it.code.to_string());
    let merged = fields::merge(&current, text, &|text| parse(text).map(drop), problems);
    if let Some((value, loaded)) = game.extra_of_mut().zip(parse(&merged).ok()) {
        *value = loaded;
    }
}
