//! Saves and restores relations, including those between saved rows and transient rows.

use std::collections::{HashMap, HashSet};

use crate::handle::RawHandle;
use crate::run::state::State;

/// A child and its parent.
type Link = (RawHandle, RawHandle);

/// The relations that a save or a snapshot holds.
#[derive(Clone, Default)]
pub(crate) struct Links {
    /// A row's link to its parent comes before the links of its children.
    pub(crate) pairs: Vec<Link>,
    /// The original links of the children whose parent [`without`](Self::without) left out.
    pub(crate) orphans: Vec<Link>,
    /// Save format 1 has no links to transient parents. A row with no parent in `pairs` then keeps
    /// the transient parent that it has before the load.
    pub(crate) lacks_transient_parents: bool,
}

impl Links {
    /// The links to save: those of all saved children, and those of a saved row's transient
    /// ancestors and earlier siblings, which fix its position in the tree.
    pub(crate) fn to_save(state: &State) -> Self {
        let mut pairs: Vec<_> = state.relations.borrow().links().collect();
        if pairs.iter().any(|&(child, _)| state.is_transient_row(child)) {
            let mut parents = HashSet::new();
            // Backwards, so that descendants and later siblings come first.
            pairs.reverse();
            pairs.retain(|&(child, parent)| {
                let is_needed = !state.is_transient_row(child)
                    || parents.contains(&child)
                    || parents.contains(&parent);
                parents.extend(is_needed.then_some(parent));
                is_needed
            });
            pairs.reverse();
        }
        Self { pairs, ..Self::default() }
    }

    /// Leaves rows out, and attaches their children to the nearest remaining ancestor.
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

    /// Rebuilds the relations after a restore. Saved rows get their saved parents, and transient
    /// rows keep theirs. `before` has the links from before the restore that involve a transient
    /// row.
    ///
    /// Returns the saved rows whose saved parent no longer exists.
    pub(super) fn restore(self, state: &State, before: &[Link]) -> Vec<RawHandle> {
        let is_transient = |row| state.is_transient_row(row);
        let is_gone = |row| !state.is_alive(row) || state.is_dropping(state.any_handle(row));
        for &(child, parent) in before {
            if is_transient(child) && is_gone(parent) {
                state.drop_deferred(state.any_handle(child));
            }
        }
        let parents_before: HashMap<_, _> = before.iter().copied().collect();
        let remaining = Self::without(self.pairs, |row| is_transient(row) && is_gone(row));
        for (child, parent) in remaining.pairs {
            if !is_transient(child) || parents_before.get(&child) == Some(&parent) {
                state.set_parent(child, parent).expect("the links were checked");
            }
        }
        // These orphans' saved parents were transient rows of another registry. The same init
        // stages give the same slots here, so an orphan keeps a parent from `before` with that
        // slot.
        let slot = |row: RawHandle| (row.index(), row.generation());
        for &(child, parent) in &self.orphans {
            if let Some(&counterpart) = parents_before.get(&child)
                && slot(counterpart) == slot(parent)
                && !is_gone(counterpart)
            {
                _ = state.set_parent(child, counterpart);
            }
        }
        for &(child, parent) in before {
            if is_transient(child) && !is_gone(child) {
                // This fails only if the parent was saved as a descendant of the child.
                _ = state.set_parent(child, parent);
            } else if self.lacks_transient_parents
                && !is_transient(child)
                && !is_gone(parent)
                && state.relations.borrow().parent(child).is_none()
            {
                // This fails if the child isn't in the save.
                _ = state.set_parent(child, parent);
            }
        }
        let orphans = self.orphans.into_iter().chain(remaining.orphans).map(|(child, _)| child);
        orphans.filter(|&child| !is_transient(child)).collect()
    }
}
