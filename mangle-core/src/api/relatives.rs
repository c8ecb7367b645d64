//! The iterator over related rows.

use std::fmt;
use std::iter::FusedIterator;

use crate::handle::{AnyHandle, RawHandle};
use crate::run::state::State;

/// An iterator over the children, ancestors or descendants of a row, or over all parents.
///
/// The iterator doesn't borrow the context that it came from, so a system can act on each row while
/// iterating.
///
/// ```
/// # use mangle_core::prelude::*;
/// #[derive(Mangle)] struct Hive;
/// #[derive(Mangle)] struct Bee;
///
/// #[system]
/// fn swarm(_: &Hive, mut cx: Context<Game>) {
///     for bee in cx.children(cx.handle()) {
///         cx.remove_parent(bee);
///     }
/// }
/// # #[derive(Schema)] #[mangle(types(Hive, Bee), systems(swarm))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// let (hive, bee) = (registry.add(Hive), registry.add(Bee));
/// registry.set_parent(bee, hive).unwrap();
/// registry.process(0.1).unwrap();
/// assert_eq!(registry.parent(bee), None);
/// ```
///
/// Children linked during the iteration are skipped, as are parents that have only such children.
///
/// # Panics
///
/// If a change of relations invalidates the iterator's position. While iterating over children, it
/// is safe to relink the row that was just returned. While iterating over descendants, no relation
/// may change. To change more, collect the rows first.
#[must_use = "an iterator does nothing until it is used"]
#[derive(Clone)]
pub struct Relatives<'a> {
    state: &'a State,
    next: Option<RawHandle>,
    order: Order,
    /// The count of changes to relations when the iterator was created.
    changes_at_start: u64,
}

#[derive(Clone, Copy)]
pub(super) enum Order {
    Children,
    Parents,
    Ancestors,
    Descendants { depth: usize },
}

impl<'a> Relatives<'a> {
    /// Iterates over the relatives of the row `of`, which `Order::Parents` ignores.
    #[inline]
    pub(super) fn new(state: &'a State, order: Order, of: AnyHandle) -> Self {
        let relations = state.relations.borrow();
        let next = match order {
            Order::Children | Order::Descendants { .. } => relations.first_child(of.raw),
            Order::Parents => relations.next_parent(None),
            Order::Ancestors => relations.parent(of.raw),
        };
        Self { state, next, order, changes_at_start: relations.changes }
    }
}

impl Iterator for Relatives<'_> {
    type Item = AnyHandle;

    fn next(&mut self) -> Option<AnyHandle> {
        const CHANGED: &str = "relations changed during a walk over them: collect the rows first";
        let (mut row, relations) = (self.next?, self.state.relations.borrow());
        // Newer links are skipped, or a loop that links a row in each step would never end.
        let is_old = |child: &RawHandle| relations.was_linked_by(*child, self.changes_at_start);
        self.next = match &mut self.order {
            Order::Children => {
                assert!(is_old(&row), "{CHANGED}");
                relations.next_sibling(row).filter(is_old)
            }
            Order::Parents => {
                while relations.first_child(row).filter(is_old).is_none() {
                    self.next = relations.next_parent(Some(row));
                    row = self.next?;
                }
                relations.next_parent(Some(row))
            }
            Order::Ancestors => relations.parent(row),
            Order::Descendants { depth } => {
                assert!(self.changes_at_start == relations.changes, "{CHANGED}");
                relations.after(row, *depth).map(|(next, deeper)| {
                    *depth = deeper;
                    next
                })
            }
        };
        Some(self.state.any_handle(row))
    }
}

impl FusedIterator for Relatives<'_> {}

impl fmt::Debug for Relatives<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.clone()).finish()
    }
}
