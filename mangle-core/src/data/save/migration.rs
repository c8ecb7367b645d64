//! Looking into a save, and changing it to suit a game that has changed.

use std::sync::Arc;

use super::sections::{DELAYED, EVENT, EXTRA, RELATIONS, ROWS, TYPES};
use super::{Save, moved};
use crate::handle::AnyHandle;
use crate::value::{Node, Stored, Value};

/// The parts of the contents that go by the names of types.
const BY_TYPE: [&str; 3] = [TYPES, EXTRA, DELAYED];

impl Save {
    /// The names of its types of rows.
    pub fn types(&self) -> impl Iterator<Item = &str> {
        self.contents.get(TYPES).into_iter().flat_map(Stored::fields).map(|(name, _)| &**name)
    }

    /// The rows of a type, in order. There are none if it has no such type.
    pub fn rows(&self, type_name: &str) -> impl Iterator<Item = &Value> + use<'_> {
        let rows =
            self.entry(TYPES, type_name).and_then(|table| self.tree(table.get(ROWS)?)?.as_list());
        rows.into_iter().flatten().filter_map(|pair| pair.as_list()?.last())
    }

    /// The rows of a type, to change them. Only the types that are asked for become [`Value`]s, which
    /// take many times the memory of the rows.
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
        let rows = self.tree_mut(&[TYPES, type_name, ROWS]).and_then(Value::as_list_mut);
        rows.into_iter().flatten().filter_map(|pair| pair.as_list_mut()?.last_mut())
    }

    /// A struct of extra data.
    pub fn extra(&self, type_name: &str) -> Option<&Value> {
        self.tree(self.entry(EXTRA, type_name)?)
    }

    /// A struct of extra data, to change it.
    pub fn extra_mut(&mut self, type_name: &str) -> Option<&mut Value> {
        self.tree_mut(&[EXTRA, type_name])
    }

    /// Adds a struct of extra data, or replaces one.
    pub fn set_extra(&mut self, type_name: &str, value: Value) {
        let Some(extra) = self.section_mut(EXTRA) else { return };
        match extra.iter_mut().find(|(name, _)| name == type_name) {
            Some((_, old)) => *old = value.into(),
            None => extra.push((type_name.into(), value.into())),
        }
    }

    /// The delayed events of a type, to change them.
    pub fn delayed_mut(&mut self, type_name: &str) -> impl Iterator<Item = &mut Value> + use<'_> {
        let posts = self.tree_mut(&[DELAYED, type_name]).and_then(Value::as_list_mut);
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
            if let Some(entries) = self.section_mut(section)
                && let Some((name, _)) = entries.iter_mut().find(|(name, _)| name == from)
            {
                *name = to.into();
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
        let was_there = BY_TYPE.iter().any(|section| self.entry(section, type_name).is_some());
        for section in BY_TYPE {
            self.section_mut(section).into_iter().for_each(|it| it.retain(|it| it.0 != type_name));
        }
        if !self.tables.iter().any(|name| name.as_deref() == Some(type_name)) {
            return was_there;
        }
        self.rename_table(type_name, None);
        let tables = self.live_tables();
        self.contents.each_tree(&mut |tree| tree.map_handles(|handle| moved(handle, &tables)));

        let is_dead = |end: &Value| *end == Value::Handle(AnyHandle::default());
        if let Some(Value::List(relations)) = self.tree_mut(&[RELATIONS]) {
            relations.retain(|ends| !ends.as_list().into_iter().flatten().any(is_dead));
        }
        was_there
    }

    fn rename_table(&mut self, from: &str, to: Option<&str>) {
        if let Some(name) = self.tables.iter_mut().find(|name| name.as_deref() == Some(from)) {
            *name = to.map(String::from);
        }
    }

    fn live_tables(&self) -> Vec<Option<usize>> {
        (0..).zip(&self.tables).map(|(at, name)| name.as_ref().map(|_| at)).collect()
    }

    fn entry(&self, section: &str, type_name: &str) -> Option<&Stored> {
        self.contents.get(section)?.get(type_name)
    }

    fn tree<'a>(&'a self, part: &'a Stored) -> Option<&'a Value> {
        part.tree(&self.store, |node| unpack(node, &self.live_tables()))
    }

    /// Must come before any change to the contents.
    fn begin_edit(&mut self) {
        if self.unedited.is_none() {
            self.unedited = Some(Arc::new(Self {
                contents: self.contents.without_trees(),
                source: None,
                store: self.store.clone(),
                tables: self.tables.clone(),
                unedited: None,
                ..*self
            }));
        }
    }

    fn section_mut(&mut self, section: &str) -> Option<&mut Vec<(String, Stored)>> {
        self.begin_edit();
        self.contents.get_mut(section)?.fields_mut()
    }

    fn tree_mut(&mut self, path: &[&str]) -> Option<&mut Value> {
        self.begin_edit();
        let tables = self.live_tables();
        let part = path.iter().try_fold(&mut self.contents, |part, name| part.get_mut(name))?;
        part.tree_mut(&self.store, |node| unpack(node, &tables))
    }
}

/// Handles of a type that has been removed become dead.
fn unpack(node: Node<'_>, tables: &[Option<usize>]) -> Value {
    let mut value = node.to_value();
    if tables.contains(&None) {
        value.map_handles(|handle| moved(handle, tables));
    }
    value
}
