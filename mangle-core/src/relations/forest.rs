//! The links between rows.

use super::RelationError;
use crate::handle::RawHandle;

/// One row's links. Those with children and no parent are siblings of each other.
#[derive(Clone, Copy, Default)]
struct Node {
    /// Absent unless the slot's row has a parent or a child.
    this: Option<RawHandle>,
    parent: Option<RawHandle>,
    previous: Option<RawHandle>,
    next: Option<RawHandle>,
    first_child: Option<RawHandle>,
    last_child: Option<RawHandle>,
}

/// A forest, as linked lists, so that any change takes constant time.
#[derive(Default)]
pub(crate) struct Relations {
    /// By table, then by slot. A table that has had no relation has none.
    nodes: Vec<Vec<Node>>,
    /// Stands above the rows with no parent.
    top: Node,
    pub(super) changes: u64,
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

    pub(super) fn first_child(&self, parent: Option<RawHandle>) -> Option<RawHandle> {
        parent.map_or(Some(&self.top), |parent| self.node(parent))?.first_child
    }

    /// The next sibling of a row, or `None` if the row isn't under that parent.
    pub(super) fn beside(
        &self,
        row: RawHandle,
        parent: Option<RawHandle>,
    ) -> Option<Option<RawHandle>> {
        Some(self.node(row).filter(|node| node.parent == parent)?.next)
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
        std::iter::successors(self.top.first_child, |&root| self.node(root)?.next)
            .flat_map(|root| {
                std::iter::successors(self.after(root, 0), |&(row, depth)| self.after(row, depth))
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
        let is_above = |this: &Self| {
            this.first_child(Some(child)).is_some()
                && std::iter::successors(Some(parent), |&row| this.parent(row))
                    .any(|row| row == child)
        };
        if child == parent || is_above(self) {
            return Err(RelationError::Cycle);
        }
        if self.parent(child) != Some(parent) {
            self.take_out(child);
            if self.node(parent).is_none() {
                self.put_under(parent, None);
            }
            self.put_under(child, Some(parent));
        }
        Ok(())
    }

    pub(crate) fn remove_parent(&mut self, child: RawHandle) -> Option<RawHandle> {
        let parent = self.parent(child)?;
        self.take_out(child);
        match self.first_child(Some(child)) {
            Some(_) => self.put_under(child, None),
            None => *self.slot(Some(child)) = Node::default(),
        }
        Some(parent)
    }

    /// Undoes all of a row's links, and calls `orphaned` with each child that it had.
    pub(crate) fn forget(&mut self, row: RawHandle, mut orphaned: impl FnMut(RawHandle)) {
        while let Some(child) = self.first_child(Some(row)) {
            self.remove_parent(child);
            orphaned(child);
        }
        self.remove_parent(row);
    }

    pub(crate) fn clear(&mut self) {
        self.nodes.iter_mut().for_each(Vec::clear);
        self.top = Node::default();
    }

    /// The node of a row that has one, or the top.
    fn slot(&mut self, row: Option<RawHandle>) -> &mut Node {
        row.map_or(&mut self.top, |row| &mut self.nodes[row.table()][row.index()])
    }

    /// Takes a row out of its siblings' list, if it is in one.
    fn take_out(&mut self, row: RawHandle) {
        let Some(&Node { parent, previous, next, .. }) = self.node(row) else { return };
        self.changes += 1;
        match previous {
            Some(_) => self.slot(previous).next = next,
            None => self.slot(parent).first_child = next,
        }
        match next {
            Some(_) => self.slot(next).previous = previous,
            None => self.slot(parent).last_child = previous,
        }
        let above = *self.slot(parent);
        if let (Some(childless), None, None) = (parent, above.parent, above.first_child) {
            self.take_out(childless);
            *self.slot(parent) = Node::default();
        }
    }

    fn put_under(&mut self, row: RawHandle, parent: Option<RawHandle>) {
        self.changes += 1;
        if self.nodes.len() <= row.table() {
            self.nodes.resize(row.table() + 1, Vec::new());
        }
        let nodes = &mut self.nodes[row.table()];
        if nodes.len() <= row.index() {
            nodes.resize(row.index() + 1, Node::default());
        }
        let this = Some(row);
        let previous = std::mem::replace(&mut self.slot(parent).last_child, this);
        match previous {
            Some(_) => self.slot(previous).next = this,
            None => self.slot(parent).first_child = this,
        }
        let node = self.slot(this);
        *node = Node { this, parent, previous, next: None, ..*node };
    }
}
