//! Walks over the links.

use std::fmt;
use std::iter::FusedIterator;

use crate::AnyHandle;
use crate::handle::RawHandle;
use crate::state::State;

/// The children, ancestors or descendants of a row, or all parents.
///
/// One that comes from a context doesn't borrow it, so a system can act on each row as it goes.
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
/// # Panics
///
/// If a change of relations makes it lose its way. Among children and ancestors, the row that it
/// has just given may be moved. Among descendants none may. For more, collect it first.
#[must_use = "an iterator does nothing until it is used"]
#[derive(Clone)]
pub struct Relatives<'a> {
    state: &'a State,
    next: Option<RawHandle>,
    order: Order,
}

#[derive(Clone, Copy)]
enum Order {
    Children { of: RawHandle },
    Parents,
    Ancestors,
    Descendants { depth: usize, changes: u64 },
}

impl<'a> Relatives<'a> {
    pub(crate) fn children(state: &'a State, of: RawHandle) -> Self {
        Self {
            state,
            next: state.relations.borrow().first_child(of),
            order: Order::Children { of },
        }
    }

    #[inline]
    pub(crate) fn parents(state: &'a State) -> Self {
        Self { state, next: state.relations.borrow().next_parent(None), order: Order::Parents }
    }

    pub(crate) fn ancestors(state: &'a State, of: RawHandle) -> Self {
        Self { state, next: state.relations.borrow().parent(of), order: Order::Ancestors }
    }

    pub(crate) fn descendants(state: &'a State, of: RawHandle) -> Self {
        let order = Order::Descendants { depth: 1, changes: state.relations.borrow().changes };
        Self { order, ..Self::children(state, of) }
    }
}

impl Iterator for Relatives<'_> {
    type Item = AnyHandle;

    fn next(&mut self) -> Option<AnyHandle> {
        const LOST: &str = "relations changed during a walk over them: collect the rows first";
        let (row, relations) = (self.next?, self.state.relations.borrow());
        self.next = match &mut self.order {
            Order::Children { of } => {
                assert!(relations.parent(row) == Some(*of), "{LOST}");
                relations.next_sibling(row)
            }
            Order::Parents => relations.next_parent(Some(row)),
            Order::Ancestors => relations.parent(row),
            Order::Descendants { depth, changes } => {
                assert!(*changes == relations.changes, "{LOST}");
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
