//! The parent-child links between rows.

use std::iter::successors;

use super::slot_set::SlotSet;
use crate::handle::RawHandle;

/// The error from giving a row an invalid parent.
///
/// ```
/// # use mangle_core::{RelationError, prelude::*};
/// #[derive(Mangle)] struct Wagon;
/// # #[derive(Schema)] #[mangle(types(Wagon))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// let (first, second) = (registry.add(Wagon), registry.add(Wagon));
/// registry.set_parent(second, first)?;
/// assert_eq!(registry.set_parent(first, second), Err(RelationError::Cycle));
///
/// registry.remove(first);
/// assert!(!registry.contains(second));
/// # Ok::<(), RelationError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RelationError {
    /// The parent is the child itself, or one of its descendants.
    #[error("a row can't be its own ancestor")]
    Cycle,
    /// The child's handle is dead.
    #[error("the row that was to get a parent is gone")]
    DeadChild,
    /// The parent's handle is dead.
    #[error("the row that was to be the parent is gone")]
    DeadParent,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// The last row in this slot to have had a link. If that row is dead, the node has no links.
    this: Option<RawHandle>,
    parent: Option<RawHandle>,
    previous: Option<RawHandle>,
    next: Option<RawHandle>,
    first_child: Option<RawHandle>,
    last_child: Option<RawHandle>,
    /// The value of `Relations::changes` just after the row got its parent.
    linked_at: u64,
}

/// A forest, with each row's children in a linked list.
#[derive(Default)]
pub(crate) struct Relations {
    /// Indexed by table, then by slot. A table's list is empty until one of its rows is linked.
    nodes: Vec<Vec<Node>>,
    /// The rows that have children. Slot order keeps iteration independent of the order of linking.
    parents: SlotSet,
    /// A counter that increases whenever a link is made or removed.
    pub(crate) changes: u64,
    /// Whether any system receives `Relinked`.
    tracks_moves: bool,
    /// The slots whose rows have changed parent since the last `Relinked`. Each slot is listed
    /// once, which bounds the list however many rows are added and dropped.
    moved: Vec<RawHandle>,
    is_moved: SlotSet,
}

impl Relations {
    pub(crate) fn new(tracks_moves: bool) -> Self {
        Self { tracks_moves, ..Self::default() }
    }

    /// Whether any row of the table may have a parent or a child.
    #[inline]
    pub(crate) fn may_have_links(&self, table: usize) -> bool {
        self.nodes.get(table).is_some_and(|nodes| !nodes.is_empty())
    }

    #[inline]
    fn node(&self, row: RawHandle) -> Option<&Node> {
        self.nodes.get(row.table())?.get(row.index()).filter(|node| node.this == Some(row))
    }

    #[inline]
    pub(crate) fn parent(&self, row: RawHandle) -> Option<RawHandle> {
        self.node(row)?.parent
    }

    pub(crate) fn first_child(&self, row: RawHandle) -> Option<RawHandle> {
        self.node(row)?.first_child
    }

    pub(crate) fn next_sibling(&self, row: RawHandle) -> Option<RawHandle> {
        self.node(row)?.next
    }

    /// The next row after `row` that has children, in slot order, or with `None` the first.
    #[inline]
    pub(crate) fn next_parent(&self, row: Option<RawHandle>) -> Option<RawHandle> {
        let (table, slot) = self.parents.next(row)?;
        self.nodes[table][slot].this
    }

    /// Whether the row has a parent, and already had it when `self.changes` was `changes`.
    pub(crate) fn was_linked_by(&self, row: RawHandle, changes: u64) -> bool {
        self.node(row).is_some_and(|node| node.parent.is_some() && node.linked_at <= changes)
    }

    /// The next row in depth-first order, with its depth, in the subtree whose root is `depth`
    /// levels above `row`.
    pub(crate) fn after(&self, row: RawHandle, depth: usize) -> Option<(RawHandle, usize)> {
        match self.node(row)?.first_child {
            Some(child) => Some((child, depth + 1)),
            None => self.after_descendants(row, depth),
        }
    }

    /// Like [`after`](Self::after), but skips the row's descendants.
    pub(crate) fn after_descendants(
        &self,
        row: RawHandle,
        mut depth: usize,
    ) -> Option<(RawHandle, usize)> {
        let mut node = self.node(row)?;
        while depth > 0 {
            match node.next {
                Some(sibling) => return Some((sibling, depth)),
                None => (node, depth) = (self.node(node.parent?)?, depth - 1),
            }
        }
        None
    }

    /// All `(child, parent)` pairs, in an order in which linking them rebuilds the same forest.
    #[cfg(feature = "scene")]
    pub(crate) fn links(&self) -> impl Iterator<Item = (RawHandle, RawHandle)> {
        successors(self.next_parent(None), |&row| self.next_parent(Some(row)))
            .filter(|&row| self.parent(row).is_none())
            .flat_map(|root| {
                successors(self.after(root, 0), |&(row, depth)| self.after(row, depth))
            })
            .filter_map(|(child, _)| Some((child, self.parent(child)?)))
    }

    /// Makes `child` the last child of `parent`, unless it is a child already. Both must be alive.
    pub(crate) fn link(
        &mut self,
        child: RawHandle,
        parent: RawHandle,
    ) -> Result<(), RelationError> {
        if self.parent(child) == Some(parent) {
            return Ok(());
        } else if self.is_within(parent, child) {
            return Err(RelationError::Cycle);
        }
        self.unlink(child);
        self.changes += 1;
        let previous = self.node_mut(parent).last_child.replace(child);
        match previous {
            Some(previous) => self.node_mut(previous).next = Some(child),
            None => {
                self.node_mut(parent).first_child = Some(child);
                self.parents.insert(parent);
            }
        }
        let (now, node) = (self.changes, self.node_mut(child));
        (node.parent, node.previous, node.linked_at) = (Some(parent), previous, now);
        self.note_move(child);
        Ok(())
    }

    /// Whether `row` is `top` or a descendant of it. The climb from `row` stops after as many steps
    /// as `top` has descendants, since no path down from `top` is longer. So attaching many small
    /// trees to a deep tree takes linear time.
    fn is_within(&self, row: RawHandle, top: RawHandle) -> bool {
        let below = successors(Some((top, 0)), |&(row, depth)| self.after(row, depth));
        successors(Some(row), |&row| self.parent(row)).zip(below).any(|(row, _)| row == top)
    }

    pub(crate) fn remove_parent(&mut self, child: RawHandle) -> Option<RawHandle> {
        self.unlink(child).inspect(|_| self.note_move(child))
    }

    fn unlink(&mut self, child: RawHandle) -> Option<RawHandle> {
        let parent = self.parent(child)?;
        self.changes += 1;
        let node = self.node_mut(child);
        node.parent = None;
        let (previous, next) = (node.previous.take(), node.next.take());
        match previous {
            Some(previous) => self.node_mut(previous).next = next,
            None => self.node_mut(parent).first_child = next,
        }
        match next {
            Some(next) => self.node_mut(next).previous = previous,
            None => self.node_mut(parent).last_child = previous,
        }
        if previous.or(next).is_none() {
            self.parents.remove(parent);
        }
        Some(parent)
    }

    /// Removes all of a row's links, and calls `orphaned` with each of its children.
    pub(crate) fn forget(&mut self, row: RawHandle, mut orphaned: impl FnMut(RawHandle)) {
        while let Some(child) = self.first_child(row) {
            self.unlink(child);
            orphaned(child);
        }
        self.unlink(row);
    }

    fn note_move(&mut self, row: RawHandle) {
        if self.tracks_moves && !self.is_moved.contains(row) {
            self.is_moved.insert(row);
            self.moved.push(row);
        }
    }

    #[inline(always)]
    pub(crate) fn has_moved_rows(&self) -> bool {
        !self.moved.is_empty()
    }

    /// Calls `visit` once for each moved row and each descendant of one. Some rows may be dead.
    pub(crate) fn take_moved_rows(&mut self, mut visit: impl FnMut(RawHandle)) {
        // `moved` doubles as the breadth-first queue. A descendant that moved is already in it.
        let (moved, mut next) = (self.moved.len(), 0);
        while let Some(&slot) = self.moved.get(next) {
            next += 1;
            let Node { this, first_child: mut child, .. } = self.nodes[slot.table()][slot.index()];
            this.into_iter().for_each(&mut visit);
            while let Some(row) = child {
                self.moved.extend(Some(row).filter(|&row| !self.is_moved.contains(row)));
                child = self.next_sibling(row);
            }
        }
        self.moved.drain(..).take(moved).for_each(|row| self.is_moved.remove(row));
    }

    /// Replaces the list of moved rows.
    #[cfg(feature = "scene")]
    pub(crate) fn set_moved_rows(&mut self, rows: &[RawHandle]) {
        self.moved.drain(..).for_each(|row| self.is_moved.remove(row));
        for &row in rows {
            self.node_mut(row);
            self.note_move(row);
        }
    }

    pub(crate) fn clear(&mut self) {
        self.nodes.iter_mut().for_each(Vec::clear);
        self.parents.clear();
        self.moved.clear();
        self.is_moved.clear();
        self.changes += 1;
    }

    /// The row's node, which is created if it is missing.
    fn node_mut(&mut self, row: RawHandle) -> &mut Node {
        if self.nodes.len() <= row.table() {
            self.nodes.resize(row.table() + 1, Vec::new());
        }
        let nodes = &mut self.nodes[row.table()];
        if nodes.len() <= row.index() {
            nodes.resize(row.index() + 1, Node::default());
        }
        nodes[row.index()].this = Some(row);
        &mut nodes[row.index()]
    }
}
