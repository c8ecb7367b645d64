//! The links between rows.

use std::iter::successors;

use super::RelationError;
use super::slot_set::SlotSet;
use crate::handle::RawHandle;

/// One row's links.
#[derive(Clone, Copy, Default)]
struct Node {
    /// The row that last had this slot and a link. A row that goes leaves no link behind.
    this: Option<RawHandle>,
    parent: Option<RawHandle>,
    previous: Option<RawHandle>,
    next: Option<RawHandle>,
    first_child: Option<RawHandle>,
    last_child: Option<RawHandle>,
    /// The count of changes once it had got its parent.
    linked_at: u64,
}

/// A forest, with each row's children in a linked list.
#[derive(Default)]
pub(crate) struct Relations {
    /// By table, then by slot. A table that has had no relation has none.
    nodes: Vec<Vec<Node>>,
    /// The rows that have children, in an order that doesn't depend on how they came by them.
    parents: SlotSet,
    pub(crate) changes: u64,
}

impl Relations {
    /// Whether any row of the table may have a parent or a child.
    #[inline]
    pub(crate) fn reach(&self, table: usize) -> bool {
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

    pub(super) fn first_child(&self, row: RawHandle) -> Option<RawHandle> {
        self.node(row)?.first_child
    }

    pub(super) fn next_sibling(&self, row: RawHandle) -> Option<RawHandle> {
        self.node(row)?.next
    }

    /// The next row that has children, or the first.
    #[inline]
    pub(super) fn next_parent(&self, row: Option<RawHandle>) -> Option<RawHandle> {
        let (table, slot) = self.parents.next(row)?;
        self.nodes[table][slot].this
    }

    /// Whether the row has a parent, and had that one when there had been this many changes.
    pub(super) fn was_linked_by(&self, row: RawHandle, changes: u64) -> bool {
        self.node(row).is_some_and(|node| node.parent.is_some() && node.linked_at <= changes)
    }

    /// The row after this one, depth first, among those at most `depth` levels above it.
    pub(crate) fn after(&self, row: RawHandle, mut depth: usize) -> Option<(RawHandle, usize)> {
        let mut node = self.node(row)?;
        if let Some(child) = node.first_child {
            return Some((child, depth + 1));
        }
        while depth > 0 {
            match node.next {
                Some(sibling) => return Some((sibling, depth)),
                None => (node, depth) = (self.node(node.parent?)?, depth - 1),
            }
        }
        None
    }

    /// Each child with its parent, in an order in which linking them again gives the same forest.
    pub(crate) fn links(&self) -> impl Iterator<Item = (RawHandle, RawHandle)> {
        successors(self.next_parent(None), |&row| self.next_parent(Some(row)))
            .filter(|&row| self.parent(row).is_none())
            .flat_map(|root| {
                successors(self.after(root, 0), |&(row, depth)| self.after(row, depth))
            })
            .filter_map(|(child, _)| Some((child, self.parent(child)?)))
    }

    /// Both rows must be alive.
    pub(crate) fn link(
        &mut self,
        child: RawHandle,
        parent: RawHandle,
    ) -> Result<(), RelationError> {
        // Asking only when there are children keeps the building of a long chain linear.
        let is_above = self.first_child(child).is_some()
            && successors(Some(parent), |&row| self.parent(row)).any(|row| row == child);
        if child == parent || is_above {
            return Err(RelationError::Cycle);
        } else if self.parent(child) == Some(parent) {
            return Ok(());
        }
        self.remove_parent(child);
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
        Ok(())
    }

    pub(crate) fn remove_parent(&mut self, child: RawHandle) -> Option<RawHandle> {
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

    /// Undoes all of a row's links, and calls `orphaned` with each child that it had.
    pub(crate) fn forget(&mut self, row: RawHandle, mut orphaned: impl FnMut(RawHandle)) {
        while let Some(child) = self.first_child(row) {
            self.remove_parent(child);
            orphaned(child);
        }
        self.remove_parent(row);
    }

    pub(crate) fn clear(&mut self) {
        self.nodes.iter_mut().for_each(Vec::clear);
        self.parents.clear();
        self.changes += 1;
    }

    /// Makes the node if there is none.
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
