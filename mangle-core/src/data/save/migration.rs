//! Migration: the game version of a save, and the methods that read and edit its contents.

use std::sync::Arc;

use super::sections::{DELAYED, EVENT, EXTRA, RELATIONS, ROWS, TYPES};
use super::source::Source;
use super::{Save, remap_table};
use crate::file::error::FileError;
use crate::handle::AnyHandle;
use crate::value::{Node, Stored, Value};

/// The sections whose keys are type names.
const BY_TYPE: [&str; 3] = [TYPES, EXTRA, DELAYED];

impl Save {
    /// The version of the game that the save is for. Migrations test this number.
    ///
    /// A new save gets the number in the schema's `#[mangle(version = ..)]`. If the schema has
    /// none, it gets the version of the save that the registry loaded last, or else 0.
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

    /// Refuses a save from a newer game, or a save that may have been migrated twice.
    /// `loads_unchanged` tests whether a save would load with no migration and no defaulted field.
    pub(super) fn check_version(
        &self,
        declared: Option<u32>,
        loads_unchanged: impl Fn(&Self) -> bool,
    ) -> Result<(), FileError> {
        // A game that declares no version is taken to have the version that its migration set.
        let (game, save) =
            (declared.unwrap_or(self.game_version), self.game_version.max(self.original_version));
        let cause = if save > game {
            format!(
                "this save is from version {save} of the game, which is newer than version {game}"
            )
        } else if declared.is_none() && self.may_be_migrated_twice(loads_unchanged) {
            format!(
                "this save was migrated to version {game}, but it already fitted the game, which may \
                 have written it with no version; give the schema `#[mangle(version = {game})]`"
            )
        } else {
            return Ok(());
        };
        Err(self.source.error_in_file(cause))
    }

    /// Whether a migration has changed a version 0 save that already fitted the game. A game that
    /// declares no version writes version 0, so its migration mistakes a current save for an old
    /// one. Format 1 is exempt, since those saves must always open.
    fn may_be_migrated_twice(&self, loads_unchanged: impl Fn(&Self) -> bool) -> bool {
        self.unedited.as_deref().is_some_and(|unedited| {
            (self.format >= 2 && unedited.game_version == 0 && self.game_version > 0)
                && !self.has_contents_of(unedited)
                && loads_unchanged(unedited)
        })
    }

    /// The names of the save's row types.
    pub fn types(&self) -> impl Iterator<Item = &str> {
        self.contents.get(TYPES).into_iter().flat_map(Stored::fields).map(|(name, _)| &**name)
    }

    /// The rows of a type, in order. Empty if the save has no such type.
    pub fn rows(&self, type_name: &str) -> impl Iterator<Item = &Value> + use<'_> {
        let rows = self
            .entry(TYPES, type_name)
            .and_then(|table| self.unpacked(table.get(ROWS)?)?.as_list());
        rows.into_iter().flatten().filter_map(|pair| pair.as_list()?.last())
    }

    /// The rows of a type, mutably. Only the requested types are unpacked into [`Value`]s, which
    /// take many times the memory of packed rows.
    ///
    /// ```
    /// # use mangle_core::Save;
    /// fn migrate(save: &mut Save) {
    ///     if save.game_version() < 2 {
    ///         save.rename_type("Boat", "Ship");
    ///         for ship in save.rows_mut("Ship") {
    ///             ship.rename("hp", "health");
    ///         }
    ///     }
    ///     save.set_game_version(2);
    /// }
    /// ```
    ///
    /// A handle in a save can be copied within that save, but means nothing outside it.
    pub fn rows_mut(&mut self, type_name: &str) -> impl Iterator<Item = &mut Value> + use<'_> {
        let rows = self.unpacked_mut(&[TYPES, type_name, ROWS]).and_then(Value::as_list_mut);
        rows.into_iter().flatten().filter_map(|pair| pair.as_list_mut()?.last_mut())
    }

    /// A struct of extra data.
    pub fn extra(&self, type_name: &str) -> Option<&Value> {
        self.unpacked(self.entry(EXTRA, type_name)?)
    }

    /// A struct of extra data, mutably.
    pub fn extra_mut(&mut self, type_name: &str) -> Option<&mut Value> {
        self.unpacked_mut(&[EXTRA, type_name])
    }

    /// Adds a struct of extra data, or replaces one.
    pub fn set_extra(&mut self, type_name: &str, value: Value) {
        let Some(extra) = self.section_mut(EXTRA) else { return };
        match extra.iter_mut().find(|(name, _)| name == type_name) {
            Some((_, old)) => *old = value.into(),
            None => extra.push((type_name.into(), value.into())),
        }
    }

    /// The delayed events of a type, mutably.
    pub fn delayed_mut(&mut self, type_name: &str) -> impl Iterator<Item = &mut Value> + use<'_> {
        let posts = self.unpacked_mut(&[DELAYED, type_name]).and_then(Value::as_list_mut);
        posts.into_iter().flatten().filter_map(|post| post.get_mut(EVENT))
    }

    /// Renames a type of rows, of extra data or of delayed events. Handles to its rows stay valid.
    ///
    /// Returns `false`, and does nothing, if there is no such type or the new name is taken.
    pub fn rename_type(&mut self, from: &str, to: &str) -> bool {
        let has = |name| BY_TYPE.iter().any(|section| self.entry(section, name).is_some());
        if !has(from) || has(to) {
            return false;
        }
        for section in BY_TYPE {
            if let Some(entries) = self.section_mut(section)
                && let Some((name, _)) = entries.iter_mut().find(|(name, _)| name == from)
            {
                *name = to.into();
            }
        }
        self.rename_table(from, Some(to));
        self.source.renamed.push((from.into(), to.into()));
        true
    }

    /// Removes a type of rows, of extra data or of delayed events. Handles to its rows become dead,
    /// and their children lose their parent. Returns whether the save had the type.
    pub fn remove_type(&mut self, type_name: &str) -> bool {
        let was_there = BY_TYPE.iter().any(|section| self.entry(section, type_name).is_some());
        for section in BY_TYPE {
            if let Some(entries) = self.section_mut(section) {
                entries.retain(|(name, _)| name != type_name);
            }
        }
        if !self.tables.iter().any(|name| name.as_deref() == Some(type_name)) {
            return was_there;
        }
        self.rename_table(type_name, None);
        let tables = self.live_tables();
        self.contents
            .each_tree(&mut |value| value.map_handles(|handle| remap_table(handle, &tables)));

        let is_dead = |end: &Value| *end == Value::Handle(AnyHandle::default());
        if let Some(Value::List(relations)) = self.unpacked_mut(&[RELATIONS]) {
            relations.retain(|ends| !ends.as_list().into_iter().flatten().any(is_dead));
        }
        was_there
    }

    fn rename_table(&mut self, from: &str, to: Option<&str>) {
        if let Some(name) = self.tables.iter_mut().find(|name| name.as_deref() == Some(from)) {
            *name = to.map(String::from);
        }
    }

    /// Maps each table index to itself, or to `None` if its type has been removed.
    fn live_tables(&self) -> Vec<Option<usize>> {
        (0..).zip(&self.tables).map(|(at, name)| name.as_ref().map(|_| at)).collect()
    }

    fn entry(&self, section: &str, type_name: &str) -> Option<&Stored> {
        self.contents.get(section)?.get(type_name)
    }

    fn unpacked<'a>(&'a self, part: &'a Stored) -> Option<&'a Value> {
        part.tree(&self.store, |node| unpack(node, &self.live_tables()))
    }

    /// Keeps a copy of the unedited save. Must be called before any change to the contents.
    fn begin_edit(&mut self) {
        if self.unedited.is_none() {
            self.unedited = Some(Arc::new(Self {
                contents: self.contents.without_trees(),
                source: Source::default(),
                store: self.store.clone(),
                tables: self.tables.clone(),
                unedited: None,
                ..*self
            }));
        }
    }

    pub(super) fn section_mut(&mut self, section: &str) -> Option<&mut Vec<(String, Stored)>> {
        self.begin_edit();
        self.contents.get_mut(section)?.fields_mut()
    }

    pub(super) fn unpacked_mut(&mut self, path: &[&str]) -> Option<&mut Value> {
        self.begin_edit();
        let tables = self.live_tables();
        let part = path.iter().try_fold(&mut self.contents, |part, name| part.get_mut(name))?;
        part.tree_mut(&self.store, |node| unpack(node, &tables))
    }
}

/// Unpacks a value, and makes dead any handle whose type has been removed.
fn unpack(node: Node<'_>, tables: &[Option<usize>]) -> Value {
    let mut value = node.to_value();
    if tables.contains(&None) {
        value.map_handles(|handle| remap_table(handle, tables));
    }
    value
}
