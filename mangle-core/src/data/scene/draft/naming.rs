//! Names objects, and updates the handles that refer to objects by name.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use super::entries::{add_field, remove_field};
use super::notation::quoted;
use super::splice::Splices;
use super::syntax::Node;
use super::{PendingEdit, SceneDraft};
use crate::data::scanner::token::Span;
use crate::data::scene::parse::EntryKind;
use crate::file::error::FileError;
use crate::handle::RawHandle;
use crate::value::Value;

/// An edit must refer to an object by name, and the object can't be given one.
#[derive(Debug, thiserror::Error)]
pub(super) enum NameError {
    #[error("a handle refers to a row that is not in the scene")]
    NotInScene,
    #[error("a handle refers to an object that has no name in {prefab}")]
    UnnamedTarget { prefab: String },
    #[error("this object has no name in {prefab}, so no override can reach it")]
    UnnamedOverride { prefab: String },
}

/// A handle that is written in the draft's own file.
pub(super) struct Reference {
    pub(super) span: Span,
    /// The entry that the first segment of the handle's name refers to.
    pub(super) entry: usize,
    /// The remaining segments, such as `/gun`.
    rest: String,
}

impl Reference {
    pub(super) fn rename(&self, name: &str, splices: &mut Splices) {
        splices.replace(self.span.clone(), quoted(&[name, &self.rest].concat()));
    }
}

/// Generates names that are unused in the file.
pub(super) struct NameGenerator {
    taken: HashSet<String>,
    /// For each stem, such as the `gate` of `gate 2`, the number to try next.
    next: HashMap<String, u64>,
}

impl NameGenerator {
    pub(super) fn new(draft: &SceneDraft) -> Self {
        let names = draft.file().entries.iter().filter_map(|entry| entry.name.as_ref());
        Self { taken: names.map(|name| name.text.to_string()).collect(), next: HashMap::new() }
    }

    /// `gate` if that is free, and otherwise `gate 2` and so on.
    pub(super) fn unique(&mut self, name: &str) -> String {
        let stem =
            name.rsplit_once(' ').filter(|it| it.1.parse::<u64>().is_ok()).map_or(name, |it| it.0);
        let stem = &stem[..stem.floor_char_boundary(MAX_STEM_BYTES)];
        let (mut name, next) = (name.to_owned(), self.next.entry(stem.to_owned()).or_insert(2));
        while !self.taken.insert(name.clone()) {
            (name, *next) = (format!("{stem} {next}"), *next + 1);
        }
        name
    }
}

/// Leaves room for a number within the limit on a name's length.
const MAX_STEM_BYTES: usize = crate::data::scene::limits::NAME_BYTES - 10;

/// `outpost` for `prefabs/outpost.ron`.
pub(super) fn file_stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.split('.').find(|part| !part.is_empty()).unwrap_or("prefab")
}

impl SceneDraft {
    /// The name to write for a handle. `numbers` maps handles to object indices.
    pub(super) fn handle_name(
        &self,
        numbers: &HashMap<RawHandle, usize>,
        handle: RawHandle,
    ) -> Result<String, NameError> {
        if handle == RawHandle::DEAD {
            return Ok(String::new());
        }
        let object = *numbers.get(&handle).ok_or(NameError::NotInScene)?;
        let name = self.expanded().full_name(&self.expanded().objects[object]);
        name.filter(|name| !name.starts_with('/'))
            .ok_or_else(|| NameError::UnnamedTarget { prefab: self.prefab_name(object) })
    }

    pub(super) fn prefab_name(&self, object: usize) -> String {
        self.prefab(object).unwrap_or_default().to_owned()
    }

    /// Where an entry's name is written.
    pub(super) fn name_span(&self, entry: usize) -> Option<Span> {
        Some(Node::at(self.text(), self.file().entries[entry].name.as_ref()?.offset).span())
    }
}

impl PendingEdit<'_> {
    /// Names each unnamed entry that a handle in these values refers to. Returns the object index
    /// of each such handle, named before or not, for `handle_name`.
    pub(super) fn name_targets<'t>(
        &mut self,
        notations: impl Iterator<Item = &'t Value>,
    ) -> Result<HashMap<RawHandle, usize>, FileError> {
        let mut wanted = HashSet::new();
        for value in notations {
            value.clone().map_handles(|handle| {
                wanted.insert(handle.raw);
                handle
            });
        }
        let all = self.rows.iter().map(|row| row.raw).zip(0..);
        let numbers: HashMap<_, _> = all.filter(|(handle, _)| wanted.contains(handle)).collect();
        let (draft, mut unnamed) = (&self.draft, BTreeSet::new());
        for &object in numbers.values() {
            let entry = draft.entry_of(object)?;
            unnamed.extend(draft.file().entries[entry].name.is_none().then_some(entry));
        }
        if unnamed.is_empty() {
            return Ok(numbers);
        }
        let (mut generator, mut splices) = (NameGenerator::new(draft), Splices::default());
        for entry in unnamed {
            let name = match &draft.file().entries[entry].kind {
                EntryKind::Include(include) => generator.unique(file_stem(&include.path.text)),
                _ => {
                    let table = self.rows[draft.objects_of(entry).start].raw.table();
                    generator.unique(&self.registry.state.tables[table].shape.name().to_lowercase())
                }
            };
            add_field(draft.node(entry), format!("name: {}", quoted(&name)), true, &mut splices);
        }
        self.apply(splices).map(|()| numbers)
    }

    /// Finds the handles in the draft's own file that refer to objects of these entries or of their
    /// descendants, in the file's order.
    pub(super) fn references_to(&self, entries: &[usize]) -> Result<Vec<Reference>, FileError> {
        let draft = &self.draft;
        let subtrees = entries.iter().flat_map(|&entry| draft.subtree(entry));
        let named: HashSet<_> =
            subtrees.filter(|&it| draft.file().entries[it].name.is_some()).collect();
        let (reader, found) = (self.row_reader(), RefCell::new(BTreeSet::new()));
        // Handles are written as strings, so finding them takes deserializing each object that has
        // a string.
        let may_have_one = |&object: &usize| {
            draft.expanded().text(&draft.expanded().objects[object]).contains('"')
        };
        for object in (0..draft.len()).filter(|_| !named.is_empty()).filter(may_have_one) {
            reader.read(object, |origin, target| {
                if origin.instance == 0 {
                    found.borrow_mut().insert((origin.offset, target));
                }
            })?;
        }
        let reference = |(offset, target): (usize, usize)| {
            let entry = draft.entry_of(target).ok().filter(|entry| named.contains(entry))?;
            let name = draft.name(target)?;
            let rest = name.find('/').map_or("", |slash| &name[slash..]).to_owned();
            Some(Reference { span: Node::at(draft.text(), offset).span(), entry, rest })
        };
        Ok(found.into_inner().into_iter().filter_map(reference).collect())
    }

    pub(super) fn rename(&mut self, object: usize, name: &str) -> Result<(), FileError> {
        let (draft, mut splices) = (&self.draft, Splices::default());
        let entry = draft.own_entry(object)?;
        let mut references = self.references_to(&[entry])?;
        references.retain(|reference| reference.entry == entry);
        match (draft.name_span(entry), name) {
            (None, "") => {}
            (Some(_), "") if references.is_empty() => {
                remove_field(draft.node(entry), "name", &mut splices)
            }
            (Some(_), "") => {
                return Err(draft.error_at(object, "a handle refers to it, so it needs a name"));
            }
            (None, _) => {
                add_field(draft.node(entry), format!("name: {}", quoted(name)), true, &mut splices)
            }
            (Some(span), _) => splices.replace(span, quoted(name)),
        }
        references.iter().for_each(|reference| reference.rename(name, &mut splices));
        self.apply(splices)
    }
}
