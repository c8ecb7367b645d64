//! Adds, copies, removes and moves entries.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::change::ObjectRange::{self, New, Old};
use super::entries::remove_field;
use super::naming::{NameGenerator, file_stem};
use super::notation::quoted;
use super::splice::Splices;
use super::{PendingEdit, SceneDraft};
use crate::data::scene::Scene;
use crate::data::scene::include_path::relative;
use crate::error::BoxError;
use crate::file::error::FileError;
use crate::file::resolve;

/// The changes to one list of sibling objects. An entry is one object's text in the scene file, and
/// offsets are byte positions in that file.
#[derive(Default)]
struct ListChanges {
    /// The start offsets of the entries to remove, sorted.
    removed: Vec<usize>,
    /// New entries. Each goes after the entry that starts at its offset, or last if that is `None`.
    added: Vec<(Option<usize>, EntryText)>,
}

/// An entry's text, and its current indentation if it may be reindented.
struct EntryText(String, Option<String>);

/// Changes by parent entry. `None` is the file's top-level list.
type Lists = BTreeMap<Option<usize>, ListChanges>;

impl PendingEdit<'_> {
    /// Appends an entry to a parent's children. The entry expands to `count` objects.
    pub(super) fn append(
        &mut self,
        text: String,
        count: usize,
        parent: Option<usize>,
    ) -> Result<(), FileError> {
        let (parent, len) = (self.draft.parent_for(parent)?, self.draft.len());
        let at = parent.map_or(len, |parent| self.draft.objects_of(parent).end);
        self.ensure_children(parent)?;
        let added = vec![(None, EntryText(text, Some(String::new())))];
        let lists = Lists::from([(parent, ListChanges { removed: Vec::new(), added })]);
        self.apply(self.draft.edit_lists(lists, Splices::default()))?;
        self.change.renumber([Old(0..at), New(count), Old(at..len)]);
        self.note_added(at..at + count);
        Ok(())
    }

    pub(super) fn include(
        &mut self,
        path: &str,
        parent: Option<usize>,
        reader: &mut dyn FnMut(&str) -> Result<Vec<u8>, BoxError>,
    ) -> Result<(), FileError> {
        let (path, own) = (resolve("", path), resolve("", &self.draft.path));
        let included = &mut self.draft.included;
        let inner = Scene::read_with(&path, |path| match included.get(path) {
            _ if path == own => Err("a scene can't include itself".into()),
            Some(known) => Ok(known.to_vec()),
            None => reader(path)
                .inspect(|it| _ = included.insert(path.to_owned(), it.as_slice().into())),
        })?;
        self.registry.check_scene(&inner)?;
        let name = NameGenerator::new(&self.draft).unique(file_stem(&path));
        let text =
            format!("(name: {}, include: {})", quoted(&name), quoted(&relative(&own, &path)));
        self.append(text, inner.0.objects.len(), parent)
    }

    pub(super) fn duplicate(&mut self, objects: &[usize]) -> Result<(), FileError> {
        let draft = &self.draft;
        let entries = draft.outermost(objects)?;
        let (references, mut generator) =
            (self.references_to(&entries)?, NameGenerator::new(draft));
        let named = entries.iter().flat_map(|&entry| draft.subtree(entry)).filter_map(|entry| {
            Some((entry, generator.unique(&draft.file().entries[entry].name.as_ref()?.text)))
        });
        let names: HashMap<_, _> = named.collect();
        let (mut lists, mut order, mut done) = (Lists::new(), Vec::new(), 0);
        for &entry in &entries {
            let (span, mut splices) = (draft.node(entry).span(), Splices::default());
            for inner in draft.subtree(entry) {
                if let Some(name) = draft.name_span(inner) {
                    splices.replace(name, quoted(&names[&inner]));
                }
            }
            let later = &references[references.partition_point(|it| it.span.start < span.start)..];
            for reference in later.iter().take_while(|it| it.span.start < span.end) {
                reference.rename(&names[&reference.entry], &mut splices);
            }
            let copy = EntryText(splices.apply_within(draft.text(), span.clone()).0, None);
            let siblings = lists.entry(draft.parent_entry(entry)).or_default();
            siblings.added.push((Some(span.start), copy));
            let objects = draft.objects_of(entry);
            order.extend([Old(done..objects.end), New(objects.len())]);
            done = objects.end;
        }
        let originals: Vec<_> = entries.iter().map(|&entry| draft.objects_of(entry)).collect();
        self.change.renumber(order.into_iter().chain([Old(done..draft.len())]));
        self.apply(draft.edit_lists(lists, Splices::default()))?;
        let mut shift = 0;
        for objects in originals {
            shift += objects.len();
            self.note_added(objects.start + shift..objects.end + shift);
        }
        Ok(())
    }

    pub(super) fn remove(&mut self, objects: &[usize]) -> Result<(), FileError> {
        let (draft, mut splices) = (&self.draft, Splices::default());
        let entries = draft.outermost(objects)?;
        let spans: Vec<_> = entries.iter().map(|&entry| draft.node(entry).span()).collect();
        for reference in self.references_to(&entries)? {
            let around = spans.get(spans.partition_point(|span| span.end <= reference.span.start));
            if around.is_none_or(|span| span.start > reference.span.start) {
                splices.replace(reference.span, quoted(""));
            }
        }
        self.change.renumber(draft.objects_outside(&entries, 0..draft.len()));
        let has_dead_handles = !splices.is_empty();
        self.apply(draft.edit_lists(draft.removals(&entries), splices))?;
        if has_dead_handles { self.registry.check_scene(&self.draft.scene) } else { Ok(()) }
    }

    pub(super) fn reparent(
        &mut self,
        objects: &[usize],
        parent: Option<usize>,
    ) -> Result<(), FileError> {
        let (mut entries, target) =
            (self.draft.outermost(objects)?, self.draft.parent_for(parent)?);
        entries.retain(|&entry| self.draft.parent_entry(entry) != target);
        if let Some(parent) = parent
            && entries.iter().any(|&entry| self.draft.objects_of(entry).contains(&parent))
        {
            return Err(self.draft.error_at(parent, "an object can't be its own descendant"));
        } else if entries.is_empty() {
            return Ok(());
        }
        self.ensure_children(target)?;
        let (draft, len) = (&self.draft, self.draft.len());
        let mut lists = draft.removals(&entries);
        let texts = draft.moved_texts(&entries).into_iter().map(|text| (None, text));
        lists.entry(target).or_default().added.extend(texts);
        let at = target.map_or(len, |target| draft.objects_of(target).end);
        let moved = entries.iter().map(|&entry| Old(draft.objects_of(entry)));
        let order = draft.objects_outside(&entries, 0..at).into_iter().chain(moved);
        self.change.renumber(order.chain(draft.objects_outside(&entries, at..len)));
        self.apply(draft.edit_lists(lists, Splices::default()))
    }

    /// Makes sure that an entry has a list of `children`.
    fn ensure_children(&mut self, parent: Option<usize>) -> Result<(), FileError> {
        let mut splices = Splices::default();
        if let Some(entry) = parent.filter(|_| self.draft.list(parent).is_none()) {
            self.draft.add_to_field(entry, "children", ["[", "]"], Vec::new(), &mut splices);
        }
        self.apply(splices)
    }

    fn note_added(&mut self, objects: Range<usize>) {
        let is_top = |&object: &usize| self.draft.parent(object) < Some(objects.start);
        self.change.added.extend(objects.clone().filter(is_top));
    }
}

impl SceneDraft {
    /// The text of entries that are being moved. A trailing comment is put above its entry, which
    /// is valid in any layout.
    fn moved_texts(&self, entries: &[usize]) -> Vec<EntryText> {
        let mut lists = HashMap::new();
        let text_of = |&entry: &usize| {
            let (node, parent) = (self.node(entry), self.parent_entry(entry));
            let (list, items) = lists.entry(parent).or_insert_with(|| {
                let list = self.list(parent).expect("the entry is in it");
                (list, list.items())
            });
            let index = items.partition_point(|it| it.start() < node.head.start);
            let text = match list.comment_of(items, index) {
                "" => node.source().to_owned(),
                comment => format!("{comment}\n{}{}", node.indent(), node.source()),
            };
            EntryText(text, node.can_be_indented().then(|| node.indent().to_owned()))
        };
        entries.iter().map(text_of).collect()
    }

    fn removals(&self, entries: &[usize]) -> Lists {
        let mut lists = Lists::new();
        for &entry in entries {
            let changes = lists.entry(self.parent_entry(entry)).or_default();
            changes.removed.push(self.file().entries[entry].start);
        }
        lists
    }

    /// The ranges of objects in `within` that don't belong to these entries.
    fn objects_outside(&self, entries: &[usize], within: Range<usize>) -> Vec<ObjectRange> {
        let (mut ranges, mut done) = (Vec::new(), within.start);
        let excluded = entries.iter().map(|&entry| self.objects_of(entry));
        for objects in excluded.filter(|it| within.contains(&it.start)) {
            ranges.push(Old(done..objects.start));
            done = objects.end;
        }
        ranges.push(Old(done..within.end));
        ranges
    }

    fn edit_lists(&self, lists: Lists, mut splices: Splices) -> Splices {
        for (parent, ListChanges { removed, added }) in lists {
            let list = self.list(parent).expect("the entry has children");
            let items = list.items();
            let is_emptied = added.is_empty() && removed.len() == items.len();
            if let Some(parent) = parent.filter(|_| is_emptied && !list.has_loose_comment(&items)) {
                remove_field(self.node(parent), "children", &mut splices);
                continue;
            }
            let indent = list.item_indent(&items, true);
            let place = |(after, EntryText(text, old)): (Option<usize>, EntryText)| {
                let place = after
                    .map_or(items.len(), |start| items.partition_point(|it| it.start() <= start));
                let text = match old.zip(indent.as_ref()) {
                    Some((old, new)) => text.replace(&format!("\n{old}"), &format!("\n{new}")),
                    // Start a new line, or the comment would seem to belong to the previous entry.
                    None if indent.is_none() && text.starts_with("//") => format!("\n{text}"),
                    None => text,
                };
                (place, text)
            };
            let added: Vec<_> = added.into_iter().map(place).collect();
            let is_removed = |index: usize| removed.binary_search(&items[index].start()).is_ok();
            list.edit_items(&items, is_removed, &added, indent.as_deref(), &mut splices);
        }
        splices
    }
}
