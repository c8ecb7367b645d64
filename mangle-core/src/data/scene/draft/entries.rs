//! Maps objects to the entries of the draft's own file, and adds and removes an entry's fields. An
//! entry is one item of `objects` or `children`: an object, or an include that expands to objects.

use std::fmt::Display;
use std::ops::Range;

use super::SceneDraft;
use super::notation::indented;
use super::splice::Splices;
use super::syntax::{INDENT, Node};
use crate::data::scene::parse::EntryKind;
use crate::file::error::FileError;

impl SceneDraft {
    /// The entry that defines an object, or the include that the object comes from.
    pub(super) fn entry_of(&self, object: usize) -> Result<usize, FileError> {
        if object >= self.len() {
            return Err(self.error(format_args!("the scene has no object number {object}")));
        }
        Ok(self.expanded().first_objects.partition_point(|&first| first as usize <= object) - 1)
    }

    pub(super) fn error_at(&self, object: usize, cause: impl Display) -> FileError {
        match self.entry_of(object) {
            Ok(entry) => self.file().error(self.file().entries[entry].start, cause),
            Err(error) => error,
        }
    }

    pub(super) fn node(&self, entry: usize) -> Node<'_> {
        Node::at(self.text(), self.file().entries[entry].start)
    }

    pub(super) fn parent_entry(&self, entry: usize) -> Option<usize> {
        self.file().entries[entry].parent.map(|parent| parent as usize)
    }

    /// The indices of an entry and its descendants, which follow it directly.
    pub(super) fn subtree(&self, entry: usize) -> Range<usize> {
        let later = entry + 1..self.file().entries.len();
        entry..entry + 1 + later.take_while(|&it| self.parent_entry(it) >= Some(entry)).count()
    }

    /// The objects of an entry and of its descendants.
    pub(super) fn objects_of(&self, entry: usize) -> Range<usize> {
        let firsts = &self.expanded().first_objects;
        let first = |entry: usize| firsts.get(entry).map_or(self.len(), |&it| it as usize);
        first(entry)..first(self.subtree(entry).end)
    }

    /// Like `entry_of`, but fails for an object below the top level of an included file.
    pub(super) fn own_entry(&self, object: usize) -> Result<usize, FileError> {
        let entry = self.entry_of(object)?;
        let first = self.expanded().first_objects[entry] as usize;
        if self.parent(object) >= Some(first) { Err(self.inside_prefab(object)) } else { Ok(entry) }
    }

    /// The entries of these objects, in order, leaving out any that descends from another.
    pub(super) fn outermost(&self, objects: &[usize]) -> Result<Vec<usize>, FileError> {
        let (mut objects, mut entries, mut covered) = (objects.to_vec(), Vec::new(), 0);
        objects.sort_unstable();
        for object in objects {
            if object >= covered {
                covered = self.objects_of(*entries.push_mut(self.own_entry(object)?)).end;
            }
        }
        Ok(entries)
    }

    /// The entry to add an object's children to. Fails for an included object.
    pub(super) fn parent_for(&self, object: Option<usize>) -> Result<Option<usize>, FileError> {
        let Some(object) = object else { return Ok(None) };
        let entry = self.entry_of(object)?;
        match self.file().entries[entry].kind {
            EntryKind::Include(_) => Err(self.inside_prefab(object)),
            _ => Ok(Some(entry)),
        }
    }

    fn inside_prefab(&self, object: usize) -> FileError {
        let prefab = self.prefab_name(object);
        let cause =
            format_args!("this object is part of {prefab}; open that to change its structure");
        self.error_at(object, cause)
    }

    /// The `objects` of the file, or the `children` of an entry if it has that field.
    pub(super) fn list(&self, parent: Option<usize>) -> Option<Node<'_>> {
        match parent {
            None => Node::at(self.text(), self.file().start).field("objects"),
            Some(entry) => Some(self.node(entry)).filter(is_long_form)?.field("children"),
        }
    }

    /// Appends items to an entry's list or map field, and creates the field if it is missing.
    pub(super) fn add_to_field(
        &self,
        entry: usize,
        field: &str,
        [open, close]: [&str; 2],
        added: Vec<String>,
        splices: &mut Splices,
    ) {
        let node = self.node(entry);
        let long_form = Some(node).filter(is_long_form);
        if let Some(list) = long_form.and_then(|node| node.field(field)) {
            let (items, inner) = (list.items(), list.indent().to_owned() + INDENT);
            let added = Vec::from_iter(added.iter().map(|it| (items.len(), indented(it, &inner))));
            let indent = list.item_indent(&items, true);
            return list.edit_items(&items, |_| false, &added, indent.as_deref(), splices);
        }
        let own = long_form.and_then(|node| node.item_indent(&node.items(), false));
        let indent = own.as_deref().unwrap_or(node.indent());
        let lines = String::from_iter(added.iter().map(|text| format!("\n{text},")));
        let lines = indented(&lines, &(indent.to_owned() + INDENT));
        let end = if added.is_empty() { String::new() } else { format!("\n{indent}") };
        add_field(node, format!("{field}: {open}{lines}{end}{close}"), false, splices);
    }
}

/// Whether an entry has the long form `(object: Door(..), ..)`, and not the short form `Door(..)`.
fn is_long_form(entry: &Node) -> bool {
    entry.head.word.is_empty()
}

/// Adds a field to an entry, converting the entry to the long form if necessary.
pub(super) fn add_field(entry: Node, field: String, is_first: bool, splices: &mut Splices) {
    if is_long_form(&entry) {
        let items = entry.items();
        let (place, indent) =
            (if is_first { 0 } else { items.len() }, entry.item_indent(&items, false));
        return entry.edit_items(&items, |_| false, &[(place, field)], indent.as_deref(), splices);
    }
    let (before, after) = match is_first {
        true => (format!("({field}, object: "), ")".to_owned()),
        false => ("(object: ".to_owned(), format!(", {field})")),
    };
    splices.insert(entry.head.start, before);
    splices.insert(entry.end, after);
}

/// Removes a field. An entry left with only `object` returns to the short form, unless that would
/// lose a comment.
pub(super) fn remove_field(entry: Node, field: &str, splices: &mut Splices) {
    let items = entry.items();
    let start = entry.head.start;
    if let (2, Some(object)) = (items.len(), entry.field("object"))
        && !entry.source()[..object.head.start - start].contains('/')
        && !entry.source()[object.end - start..].split('"').step_by(2).any(|it| it.contains('/'))
    {
        splices.replace(start..object.head.start, "");
        return splices.replace(object.end..entry.end, "");
    }
    let (is_removed, indent) =
        (|index: usize| items[index].name() == Some(field), entry.item_indent(&items, false));
    entry.edit_items(&items, is_removed, &[], indent.as_deref(), splices);
}
