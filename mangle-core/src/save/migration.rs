//! Looking into a save, and changing it to suit a game that has changed.

use std::borrow::Cow;

use super::layout::{DELAYED, EVENT, EXTRA, RELATIONS, ROWS, TYPES};
use super::{Save, moved};
use crate::{AnyHandle, Value};

/// The parts of the contents that go by the names of types.
const BY_TYPE: [&str; 3] = [TYPES, EXTRA, DELAYED];

impl Save {
    /// The names of its types of rows.
    pub fn types(&self) -> impl Iterator<Item = &str> {
        let types = match self.contents.get(TYPES) {
            Some(Value::Struct(types)) => &types[..],
            _ => &[],
        };
        types.iter().map(|(name, _)| &**name)
    }

    /// The rows of a type, in order. There are none if it has no such type.
    pub fn rows(&self, type_name: &str) -> impl Iterator<Item = &Value> + use<'_> {
        let rows = self.entry(TYPES, type_name).and_then(|table| table.get(ROWS)?.as_list());
        rows.into_iter().flatten().filter_map(|pair| pair.as_list()?.last())
    }

    /// The rows of a type, to change them.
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
    /// A handle in a save can be moved about in that save, but means nothing outside it.
    pub fn rows_mut(&mut self, type_name: &str) -> impl Iterator<Item = &mut Value> + use<'_> {
        let rows = self.entry_mut(TYPES, type_name).and_then(|it| it.get_mut(ROWS)?.as_list_mut());
        rows.into_iter().flatten().filter_map(|pair| pair.as_list_mut()?.last_mut())
    }

    /// A struct of extra data.
    pub fn extra(&self, type_name: &str) -> Option<&Value> {
        self.entry(EXTRA, type_name)
    }

    /// A struct of extra data, to change it.
    pub fn extra_mut(&mut self, type_name: &str) -> Option<&mut Value> {
        self.entry_mut(EXTRA, type_name)
    }

    /// Adds a struct of extra data, or replaces one.
    pub fn set_extra(&mut self, type_name: &str, value: Value) {
        if let Some(extra) = self.contents.get_mut(EXTRA) {
            extra.insert(type_name, value);
        }
    }

    /// The delayed events of a type, to change them.
    pub fn delayed_mut(&mut self, type_name: &str) -> impl Iterator<Item = &mut Value> + use<'_> {
        let posts = self.entry_mut(DELAYED, type_name).and_then(Value::as_list_mut);
        posts.into_iter().flatten().filter_map(|post| post.get_mut(EVENT))
    }

    /// Renames a type of rows, of extra data or of delayed events. Handles follow.
    ///
    /// Returns `false`, and does nothing, if there is no such type or the new name is taken.
    pub fn rename_type(&mut self, from: &str, to: &str) -> bool {
        let has = |name| BY_TYPE.iter().any(|section| self.entry(section, name).is_some());
        if !has(from) || has(to) {
            return false;
        }
        for section in BY_TYPE {
            if let Some(Value::Struct(entries)) = self.contents.get_mut(section)
                && let Some((name, _)) = entries.iter_mut().find(|(name, _)| name == from)
            {
                *name = Cow::Owned(to.into());
            }
        }
        self.rename_table(from, Some(to));
        if let Some(source) = &mut self.source {
            source.renamed.push((from.into(), to.into()));
        }
        true
    }

    /// Removes a type of rows, of extra data or of delayed events. Handles to its rows are dead
    /// from then on, and their children stay, with no parent. Returns whether it was there.
    pub fn remove_type(&mut self, type_name: &str) -> bool {
        let removed = BY_TYPE.map(|section| self.contents.get_mut(section)?.remove(type_name));
        self.rename_table(type_name, None);
        let tables: Vec<_> =
            (0..).zip(&self.tables).map(|(at, it)| it.as_ref().map(|_| at)).collect();
        self.contents.map_handles(|handle| moved(handle, &tables));

        let is_dead = |end: &Value| *end == Value::Handle(AnyHandle::default());
        if let Some(Value::List(relations)) = self.contents.get_mut(RELATIONS) {
            relations.retain(|ends| !ends.as_list().into_iter().flatten().any(is_dead));
        }
        removed.iter().any(Option::is_some)
    }

    fn rename_table(&mut self, from: &str, to: Option<&str>) {
        if let Some(name) = self.tables.iter_mut().find(|name| name.as_deref() == Some(from)) {
            *name = to.map(String::from);
        }
    }

    fn entry(&self, section: &str, type_name: &str) -> Option<&Value> {
        self.contents.get(section)?.get(type_name)
    }

    fn entry_mut(&mut self, section: &str, type_name: &str) -> Option<&mut Value> {
        self.contents.get_mut(section)?.get_mut(type_name)
    }
}
