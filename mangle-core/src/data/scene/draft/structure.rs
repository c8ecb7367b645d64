//! Adds, copies, removes and moves entries.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::change::Stretch;
use super::entries::remove_field;
use super::naming::{Inventor, file_stem};
use super::notation::quoted;
use super::splice::Splices;
use super::{Editing, SceneDraft};
use crate::data::scene::Scene;
use crate::data::scene::include_path::relative;
use crate::error::BoxError;
use crate::file::error::FileError;
use crate::file::resolve;

/// What becomes of one list of entries.
#[derive(Default)]
struct Changes {
    /// Where each begins, in order.
    removed: Vec<usize>,
    /// Each goes after the entry that begins at an offset, or else at the end.
    added: Vec<(Option<usize>, Piece)>,
}

/// An entry's text, with the indentation that it has, if that may be changed.
struct Piece(String, Option<String>);

/// The changes to the list of each parent.
type Lists = BTreeMap<Option<usize>, Changes>;

impl Editing<'_> {
    /// Adds a last child that stands for this many objects.
    pub(super) fn append(
        &mut self,
        text: String,
        count: usize,
        parent: Option<usize>,
    ) -> Result<(), FileError> {
        let (parent, len) = (self.draft.parent_for(parent)?, self.draft.len());
        let at = parent.map_or(len, |parent| self.draft.objects_of(parent).end);
        self.give_children(parent)?;
        let changes =
            Changes { removed: Vec::new(), added: vec![(None, Piece(text, Some(String::new())))] };
        self.apply(self.draft.reshape(Lists::from([(parent, changes)]), Splices::default()))?;
        self.change.renumber([Stretch::Old(0..at), Stretch::New(count), Stretch::Old(at..len)]);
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
        let name = Inventor::new(&self.draft).like(file_stem(&path));
        let text =
            format!("(name: {}, include: {})", quoted(&name), quoted(&relative(&own, &path)));
        self.append(text, inner.0.objects.len(), parent)
    }

    pub(super) fn duplicate(&mut self, objects: &[usize]) -> Result<(), FileError> {
        let draft = &self.draft;
        let entries = draft.outermost(objects)?;
        let (references, mut inventor) = (self.references_to(&entries)?, Inventor::new(draft));
        let named = entries.iter().flat_map(|&entry| draft.family(entry)).filter_map(|entry| {
            Some((entry, inventor.like(&draft.file().entries[entry].name.as_ref()?.text)))
        });
        let names: HashMap<_, _> = named.collect();
        let (mut lists, mut order, mut done) = (Lists::new(), Vec::new(), 0);
        for &entry in &entries {
            let (span, mut splices) = (draft.node(entry).span(), Splices::default());
            for inner in draft.family(entry) {
                if let Some(name) = draft.name_span(inner) {
                    splices.replace(name, quoted(&names[&inner]));
                }
            }
            let later = &references[references.partition_point(|it| it.span.start < span.start)..];
            for reference in later.iter().take_while(|it| it.span.start < span.end) {
                reference.rename(&names[&reference.entry], &mut splices);
            }
            let copy = Piece(splices.apply_within(draft.text(), span.clone()).0, None);
            lists
                .entry(draft.parent_entry(entry))
                .or_default()
                .added
                .push((Some(span.start), copy));
            let objects = draft.objects_of(entry);
            order.extend([Stretch::Old(done..objects.end), Stretch::New(objects.len())]);
            done = objects.end;
        }
        let originals: Vec<_> = entries.iter().map(|&entry| draft.objects_of(entry)).collect();
        self.change.renumber(order.into_iter().chain([Stretch::Old(done..draft.len())]));
        self.apply(draft.reshape(lists, Splices::default()))?;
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
        self.change.renumber(draft.others(&entries, 0..draft.len()));
        let has_dead_handles = !splices.is_empty();
        self.apply(draft.reshape(draft.without(&entries), splices))?;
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
        self.give_children(target)?;
        let (draft, len) = (&self.draft, self.draft.len());
        let mut lists = draft.without(&entries);
        let pieces = draft.pieces(&entries).into_iter().map(|piece| (None, piece));
        lists.entry(target).or_default().added.extend(pieces);
        let at = target.map_or(len, |target| draft.objects_of(target).end);
        let moved = entries.iter().map(|&entry| Stretch::Old(draft.objects_of(entry)));
        let order = draft.others(&entries, 0..at).into_iter().chain(moved);
        self.change.renumber(order.chain(draft.others(&entries, at..len)));
        self.apply(draft.reshape(lists, Splices::default()))
    }

    /// Makes sure that an entry has a list of `children`.
    fn give_children(&mut self, parent: Option<usize>) -> Result<(), FileError> {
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
    /// A comment that ends an entry's line goes above it, where it is safe in any layout.
    fn pieces(&self, entries: &[usize]) -> Vec<Piece> {
        let mut lists = HashMap::new();
        let piece = |&entry: &usize| {
            let (node, parent) = (self.node(entry), self.parent_entry(entry));
            let (list, items) = lists.entry(parent).or_insert_with(|| {
                let list = self.list(parent).expect("the entry is in it");
                (list, list.items())
            });
            let text = match list
                .comment_of(items, items.partition_point(|it| it.start() < node.head.start))
            {
                "" => node.source().to_owned(),
                comment => format!("{comment}\n{}{}", node.indent(), node.source()),
            };
            Piece(text, node.can_be_indented().then(|| node.indent().to_owned()))
        };
        entries.iter().map(piece).collect()
    }

    fn without(&self, entries: &[usize]) -> Lists {
        let mut lists = Lists::new();
        for &entry in entries {
            let changes = lists.entry(self.parent_entry(entry)).or_default();
            changes.removed.push(self.file().entries[entry].start);
        }
        lists
    }

    /// Those of some objects that don't belong to these entries.
    fn others(&self, entries: &[usize], within: Range<usize>) -> Vec<Stretch> {
        let (mut stretches, mut done) = (Vec::new(), within.start);
        for objects in
            entries.iter().map(|&it| self.objects_of(it)).filter(|it| within.contains(&it.start))
        {
            stretches.push(Stretch::Old(done..objects.start));
            done = objects.end;
        }
        stretches.push(Stretch::Old(done..within.end));
        stretches
    }

    fn reshape(&self, lists: Lists, mut splices: Splices) -> Splices {
        for (parent, Changes { removed, added }) in lists {
            let list = self.list(parent).expect("the entry has children");
            let items = list.items();
            let is_emptied = added.is_empty() && removed.len() == items.len();
            if let Some(parent) = parent.filter(|_| is_emptied && !list.has_loose_comment(&items)) {
                remove_field(self.node(parent), "children", &mut splices);
                continue;
            }
            let indent = list.item_indent(&items, true);
            let place = |(after, Piece(text, old)): (Option<usize>, Piece)| {
                let place = after
                    .map_or(items.len(), |start| items.partition_point(|it| it.start() <= start));
                match old.zip(indent.as_ref()) {
                    Some((old, new)) => {
                        (place, text.replace(&format!("\n{old}"), &format!("\n{new}")))
                    }
                    // Or the comment would end the line of the entry before.
                    None if indent.is_none() && text.starts_with("//") => {
                        (place, format!("\n{text}"))
                    }
                    None => (place, text),
                }
            };
            let added: Vec<_> = added.into_iter().map(place).collect();
            let is_removed = |index: usize| removed.binary_search(&items[index].start()).is_ok();
            list.edit_items(&items, is_removed, &added, indent.as_deref(), &mut splices);
        }
        splices
    }
}
