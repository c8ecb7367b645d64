//! Parents and children across a load, where saved and transient rows meet.

use std::collections::{HashMap, HashSet};

use crate::handle::RawHandle;
use crate::run::state::State;

/// A child and its parent.
type Link = (RawHandle, RawHandle);

/// The relations that a save or a snapshot holds.
#[derive(Clone, Default)]
pub(crate) struct Links {
    /// Each child comes before its own children.
    pub(crate) pairs: Vec<Link>,
    /// Each row whose parent has been left out, with that parent.
    pub(crate) orphans: Vec<Link>,
    /// Format 1 of saves left out the links to transient parents, so a row that has no parent in
    /// `pairs` keeps a transient one that it has at the load.
    pub(crate) lacks_transient_parents: bool,
}

impl Links {
    /// Leaves rows out. Their children pass to the nearest ancestor that is left.
    pub(crate) fn without(pairs: Vec<Link>, is_left_out: impl Fn(RawHandle) -> bool) -> Self {
        let (mut links, mut ancestors) = (Self::default(), HashMap::new());
        for (child, parent) in pairs {
            let ancestor = match is_left_out(parent) {
                true => ancestors.get(&parent).copied().flatten(),
                false => Some(parent),
            };
            if is_left_out(child) {
                ancestors.insert(child, ancestor);
                continue;
            }
            links.pairs.extend(ancestor.map(|ancestor| (child, ancestor)));
            links.orphans.extend((ancestor != Some(parent)).then_some((child, parent)));
        }
        links
    }
}

impl State {
    /// The links of saved children, and those of transient ones that a saved row's place depends on:
    /// its ancestors and its earlier siblings.
    pub(super) fn links_to_save(&self) -> Links {
        let mut pairs: Vec<_> = self.relations.borrow().links().collect();
        if pairs.iter().any(|&(child, _)| self.is_transient_row(child)) {
            let mut parents = HashSet::new();
            // Backwards, so that descendants and later siblings come first.
            pairs.reverse();
            pairs.retain(|&(child, parent)| {
                let is_needed = !self.is_transient_row(child)
                    || parents.contains(&child)
                    || parents.contains(&parent);
                parents.extend(is_needed.then_some(parent));
                is_needed
            });
            pairs.reverse();
        }
        Links { pairs, ..Links::default() }
    }

    /// The links that have a transient row at either end, parents first.
    pub(super) fn transient_links(&self) -> Vec<Link> {
        let is_transient =
            |&(child, parent): &Link| self.is_transient_row(child) || self.is_transient_row(parent);
        self.relations.borrow().links().filter(is_transient).collect()
    }

    /// Builds the forest again once the saved rows are in. Saved rows get the parents that they had
    /// in `saved`, and transient rows keep those that they had `before` the load.
    ///
    /// Returns the saved rows whose parent is another one, or none, because theirs is gone.
    pub(super) fn relink(&self, saved: Links, before: &[Link]) -> Vec<RawHandle> {
        let is_gone = |row| !self.is_alive(row) || self.is_dropping(self.any_handle(row));
        for &(child, parent) in before {
            if self.is_transient_row(child) && is_gone(parent) {
                self.drop_deferred(self.any_handle(child));
            }
        }
        let parents_before: HashMap<_, _> = before.iter().copied().collect();
        let left = Links::without(saved.pairs, |row| self.is_transient_row(row) && is_gone(row));
        for (child, parent) in left.pairs {
            if !self.is_transient_row(child) || parents_before.get(&child) == Some(&parent) {
                self.set_parent(child, parent).expect("the links were checked");
            }
        }
        // The parent was in another registry. If this one has given the row a transient parent in
        // the same slot, as the same init stages do, that is the parent's counterpart.
        let slot = |row: RawHandle| (row.index(), row.generation());
        for &(child, parent) in &saved.orphans {
            if let Some(&counterpart) = parents_before.get(&child)
                && slot(counterpart) == slot(parent)
                && !is_gone(counterpart)
            {
                _ = self.set_parent(child, counterpart);
            }
        }
        for &(child, parent) in before {
            if self.is_transient_row(child) && !is_gone(child) {
                // This fails only if the parent was saved as a descendant of the child.
                _ = self.set_parent(child, parent);
            } else if saved.lacks_transient_parents
                && !self.is_transient_row(child)
                && !is_gone(parent)
                && self.relations.borrow().parent(child).is_none()
            {
                // This fails if the child isn't in the save.
                _ = self.set_parent(child, parent);
            }
        }
        let orphans = saved.orphans.into_iter().chain(left.orphans).map(|(child, _)| child);
        orphans.filter(|&child| !self.is_transient_row(child)).collect()
    }
}
