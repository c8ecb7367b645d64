//! The tree as a list of lines, which is made again only when something has changed.

use std::collections::HashSet;

use mangle_core::Shape;
use mangle_core::inspect::StructureReport;
use mangle_core::prelude::AnyHandle;

use crate::hash::hash;
use crate::{Editor, Mode, Origin};

/// While the game plays, a list has a frame's rest for each so many lines.
const LINES_PER_FRAME: usize = 2000;
const MOST_PARTS: usize = 1000;

#[derive(Clone)]
pub(super) struct Line {
    pub(super) item: Item,
    pub(super) key: u64,
    pub(super) depth: usize,
    pub(super) is_open: bool,
}

#[derive(Clone)]
pub(super) enum Item {
    Row(AnyHandle),
    Part {
        row: AnyHandle,
        path: String,
        label: String,
        shape: &'static Shape,
    },
    /// The rows of one type that the game has made, and that have no parent.
    Kind {
        shape: &'static Shape,
        count: usize,
    },
}

impl Line {
    pub(super) fn is_branch(&self, editor: &Editor) -> bool {
        let has_parts =
            |it: Option<StructureReport>| it.is_some_and(|it| it.parts().next().is_some());
        let registry = editor.registry();
        match &self.item {
            Item::Row(row) => {
                registry.children(*row).next().is_some() || has_parts(registry.inspect(*row))
            }
            Item::Part { row, path, .. } => has_parts(registry.inspect_part(*row, path)),
            Item::Kind { .. } => true,
        }
    }

    fn row(&self) -> Option<AnyHandle> {
        if let Item::Row(row) = self.item { Some(row) } else { None }
    }
}

#[derive(Default)]
pub(super) struct Lines {
    pub(super) all: Vec<Line>,
    /// The keys of those that aren't as open as they are at first.
    toggled: HashSet<u64>,
    /// The search, the stamp of the rows, and the revision that the lines are for.
    made_for: Option<(String, u64, u64)>,
    rest: usize,
}

impl Lines {
    pub(super) fn toggle(&mut self, key: u64) {
        if !self.toggled.remove(&key) {
            self.toggled.insert(key);
        }
        self.made_for = None;
    }

    pub(super) fn open_above(&mut self, row: AnyHandle, editor: &Editor) {
        let above: Vec<_> = editor.registry().ancestors(row).collect();
        for &ancestor in above.iter().filter(|&&it| !self.is_open(it, editor)).collect::<Vec<_>>() {
            self.toggle(editor.key(ancestor));
        }
        let top = above.last().copied().unwrap_or(row);
        if let Some(shape) = editor.shape_of(top).filter(|_| editor.holder() != Some(top))
            && self.toggled.insert(kind_key(shape))
        {
            self.made_for = None;
        }
    }

    pub(super) fn position(&self, row: AnyHandle) -> Option<usize> {
        self.all.iter().position(|line| line.row() == Some(row))
    }

    /// The rows from one to another, in that order.
    pub(super) fn between(&self, from: AnyHandle, to: AnyHandle) -> Vec<AnyHandle> {
        let Some((first, last)) = self.position(from).zip(self.position(to)) else {
            return vec![to];
        };
        let rows = self.all[first.min(last)..=first.max(last)].iter().filter_map(Line::row);
        if first > last { rows.rev().collect() } else { rows.collect() }
    }

    pub(super) fn refresh(&mut self, editor: &mut Editor, search: &str) {
        // Parts come and go with any edit, and are only in lines that have been opened.
        let revision =
            if self.toggled.is_empty() || editor.is_in_gesture() { 0 } else { editor.revision() };
        let now = (search.to_owned(), mangle_core::tools::rows_stamp(editor.registry()), revision);
        self.rest = if editor.mode() == Mode::Playing { self.rest.saturating_sub(1) } else { 0 };
        if self.made_for.as_ref().is_some_and(|old| *old == now || old.0 == search && self.rest > 0)
        {
            return;
        }
        self.made_for = Some(now);
        self.all.clear();
        if search.trim().is_empty() {
            self.list(editor)
        } else {
            self.find(editor, search)
        }
        self.rest =
            editor.registry().row_counts().map(|(_, count)| count).sum::<usize>() / LINES_PER_FRAME;
    }

    fn find(&mut self, editor: &Editor, search: &str) {
        let (registry, search) = (editor.registry(), search.trim().to_lowercase());
        let mut rows = registry.rows();
        for (shape, count) in registry.row_counts() {
            let is_type = shape.to_string().to_lowercase().contains(&search);
            let is_found = |&row: &_| {
                is_type || editor.name(row).is_some_and(|it| it.to_lowercase().contains(&search))
            };
            let line =
                |row| Line { item: Item::Row(row), key: editor.key(row), depth: 0, is_open: false };
            self.all.extend(rows.by_ref().take(count).filter(is_found).map(line));
        }
    }

    fn list(&mut self, editor: &Editor) {
        editor.holder().into_iter().for_each(|holder| self.add_family(holder, 0, editor));
        let registry = editor.registry();
        let mut rows = registry.rows();
        for (shape, count) in registry.row_counts() {
            let is_loose =
                |&row: &AnyHandle| registry.parent(row).is_none() && editor.holder() != Some(row);
            let loose: Vec<_> = rows.by_ref().take(count).filter(is_loose).collect();
            let (key, count) = (kind_key(shape), loose.len());
            let is_open = self.toggled.contains(&key);
            self.all.extend((count > 0).then_some(Line {
                item: Item::Kind { shape, count },
                key,
                depth: 0,
                is_open,
            }));
            loose.into_iter().filter(|_| is_open).for_each(|row| self.add_family(row, 1, editor));
        }
    }

    fn add_family(&mut self, row: AnyHandle, depth: usize, editor: &Editor) {
        let (registry, mut waiting) = (editor.registry(), vec![(row, depth)]);
        while let Some((row, depth)) = waiting.pop() {
            let (key, is_open) = (editor.key(row), self.is_open(row, editor));
            self.all.push(Line { item: Item::Row(row), key, depth, is_open });
            if is_open {
                registry
                    .inspect(row)
                    .into_iter()
                    .for_each(|it| self.add_parts(&it, key, depth + 1));
                let first = waiting.len();
                waiting.extend(registry.children(row).map(|child| (child, depth + 1)));
                waiting[first..].reverse();
            }
        }
    }

    fn add_parts(&mut self, owner: &StructureReport, row_key: u64, depth: usize) {
        for part in owner.parts().take(MOST_PARTS) {
            let (row, path, shape) = (part.row(), part.path(), part.shape());
            let (key, label) = (
                hash((row_key, &path)),
                path[owner.path().len()..].trim_start_matches('.').to_owned(),
            );
            let is_open = self.toggled.contains(&key);
            self.all.push(Line {
                item: Item::Part { row, path, label, shape },
                key,
                depth,
                is_open,
            });
            if is_open {
                self.add_parts(&part, row_key, depth + 1);
            }
        }
    }

    /// At first the scene and its own objects that have children are.
    fn is_open(&self, row: AnyHandle, editor: &Editor) -> bool {
        let is_parent = || editor.registry().children(row).next().is_some();
        let at_first =
            editor.holder() == Some(row) || is_parent() && editor.origin(row) == Origin::Scene;
        at_first != (!self.toggled.is_empty() && self.toggled.contains(&editor.key(row)))
    }
}

fn kind_key(shape: &'static Shape) -> u64 {
    hash(std::ptr::from_ref(shape))
}
