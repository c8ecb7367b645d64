//! The game's own version, which says what migrations a save needs.

use super::Save;
use crate::file::error::FileError;

impl Save {
    /// The version of the game that the save suits. Migrations go by it.
    ///
    /// A new save gets the number in the schema's `#[mangle(version = ..)]`. If the schema has none,
    /// it gets that of the save that the registry loaded last, or else 0.
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// #[derive(Schema)] #[mangle(version = 3)] struct Game;
    /// assert_eq!(Registry::<Game>::default().save()?.game_version(), 3);
    /// # Ok::<(), mangle_core::FileError>(())
    /// ```
    pub fn game_version(&self) -> u32 {
        self.game_version
    }

    /// Sets the [`game_version`](Self::game_version), as a migration does when it is done. Lowering
    /// it doesn't make a newer game's save load.
    pub fn set_game_version(&mut self, version: u32) {
        self.game_version = version;
    }

    /// `fits_as_it_is` tells whether a save would load with no migration and no field filled in.
    pub(super) fn check_version(
        &self,
        declared: Option<u32>,
        fits_as_it_is: impl Fn(&Self) -> bool,
    ) -> Result<(), FileError> {
        // A game that declares no version has that which its migration gave the save.
        let (game, save) =
            (declared.unwrap_or(self.game_version), self.game_version.max(self.first_version));
        let cause = if save > game {
            format!(
                "this save is from version {save} of the game, which is newer than version {game}"
            )
        } else if declared.is_none() && self.may_be_migrated_twice(fits_as_it_is) {
            format!(
                "this save was migrated to version {game}, but it already fitted the game, which may \
                 have written it with no version; give the schema `#[mangle(version = {game})]`"
            )
        } else {
            return Ok(());
        };
        Err(match &self.source {
            Some(source) => source.error_in_file(cause),
            None => FileError::new(cause),
        })
    }

    /// A new game that declares no version writes version 0, which its own migration takes for old.
    /// Format 1 is exempt, since those saves must always open.
    fn may_be_migrated_twice(&self, fits_as_it_is: impl Fn(&Self) -> bool) -> bool {
        self.unedited.as_deref().is_some_and(|unedited| {
            (self.format >= 2 && unedited.game_version == 0 && self.game_version > 0)
                && !self.has_contents_of(unedited)
                && fits_as_it_is(unedited)
        })
    }
}
