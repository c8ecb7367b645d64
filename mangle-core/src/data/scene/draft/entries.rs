//! The entries of the draft's own file: which objects each stands for, and how its text grows.

use std::fmt::Display;
use std::ops::Range;

use super::SceneDraft;
use super::notation::indented;
use super::splice::Splices;
use super::syntax::{INDENT, Node};
use crate::data::scene::parse::EntryKind;
use crate::file::error::FileError;

impl SceneDraft {
    /// The object's own entry, or the include that brings it.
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

    /// An entry and its descendants.
    pub(super) fn family(&self, entry: usize) -> Range<usize> {
        let later = entry + 1..self.file().entries.len();
        entry..entry + 1 + later.take_while(|&it| self.parent_entry(it) >= Some(entry)).count()
    }

    /// The objects of an entry and of its descendants.
    pub(super) fn objects_of(&self, entry: usize) -> Range<usize> {
        let first = |entry: usize| {
            self.expanded().first_objects.get(entry).map_or(self.len(), |&it| it as usize)
        };
        first(entry)..first(self.family(entry).end)
    }

    /// Like `entry_of`, but an object inside an included file has none.
    pub(super) fn own_entry(&self, object: usize) -> Result<usize, FileError> {
        let entry = self.entry_of(object)?;
        match self
            .parent(object)
            .filter(|&parent| parent >= self.expanded().first_objects[entry] as usize)
        {
            Some(_) => Err(self.inside_prefab(object)),
            None => Ok(entry),
        }
    }

    /// The entries that some objects stand for, in order, without those that are below another.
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

    /// The entry whose `children` an object's children go in.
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
        self.error_at(
            object,
            format_args!("this object is part of {prefab}; open that to change its structure"),
        )
    }

    /// The `objects` of the file, or the `children` of an entry if it has that field.
    pub(super) fn list(&self, parent: Option<usize>) -> Option<Node<'_>> {
        match parent {
            None => Node::at(self.text(), self.file().start).field("objects"),
            Some(entry) => Some(self.node(entry)).filter(is_long)?.field("children"),
        }
    }

    /// Adds items to a field that is a list or a map, and if need be that field to the entry.
    pub(super) fn add_to_field(
        &self,
        entry: usize,
        field: &str,
        [open, close]: [&str; 2],
        added: Vec<String>,
        splices: &mut Splices,
    ) {
        let node = self.node(entry);
        if let Some(list) = Some(node).filter(is_long).and_then(|node| node.field(field)) {
            let items = list.items();
            let added: Vec<_> = added
                .into_iter()
                .map(|text| (items.len(), indented(&text, &(list.indent().to_owned() + INDENT))))
                .collect();
            return list.edit_items(
                &items,
                |_| false,
                &added,
                list.item_indent(&items, true).as_deref(),
                splices,
            );
        }
        let own =
            Some(node).filter(is_long).and_then(|node| node.item_indent(&node.items(), false));
        let indent = own.as_deref().unwrap_or(node.indent());
        let lines: String = added
            .iter()
            .map(|text| indented(&format!("\n{text},"), &(indent.to_owned() + INDENT)))
            .collect();
        let end = if added.is_empty() { String::new() } else { format!("\n{indent}") };
        add_field(node, format!("{field}: {open}{lines}{end}{close}"), false, splices);
    }
}

fn is_long(entry: &Node) -> bool {
    entry.head.word.is_empty()
}

/// An entry that is only an object gets its parentheses.
pub(super) fn add_field(entry: Node, field: String, is_first: bool, splices: &mut Splices) {
    if is_long(&entry) {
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

/// An entry that is left with only its object loses its parentheses, unless a comment would go too.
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
