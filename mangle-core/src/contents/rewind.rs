//! What loading a save and restoring a snapshot have in common.

use crate::delays::Delays;
use crate::handle::RawHandle;
use crate::state::State;
use crate::time::FixedClock;
use crate::{AnyRegistry, Delta, Error, Stage};

/// Sent to all just after a save is loaded or a snapshot restored, so that whatever is transient can
/// catch up. No row hears [`Added`](crate::Added) or [`Dropped`](crate::Dropped) for it. What its
/// receivers give to `after_frame` is done before the load returns.
///
/// ```
/// # use mangle_core::{Restored, prelude::*};
/// #[derive(Mangle, Default)]
/// #[mangle(transient)]
/// struct Statistics { rewinds: u32 }
///
/// #[system]
/// fn count(#[event] _: &Restored, #[extra] rewinds: &mut u32) {
///     *rewinds += 1;
/// }
/// # #[derive(Schema)] #[mangle(systems(count), extra(Statistics))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// let snapshot = registry.snapshot()?;
/// registry.restore(&snapshot)?;
/// registry.restore(&snapshot)?;
/// assert_eq!(registry.extra().rewinds, 2);
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Restored;

/// All that is kept beside the rows, the extra data and what systems have seen of them.
#[derive(Clone)]
pub(super) struct Ledger {
    /// Children with their parents, none transient, each before its own children.
    pub(super) links: Vec<(RawHandle, RawHandle)>,
    pub(super) clock: FixedClock,
    pub(super) init_left: &'static [Stage],
    pub(super) delays: Delays,
}

impl State {
    pub(super) fn is_transient(&self, table: usize) -> bool {
        self.tables[table].stored.is_transient
    }

    /// The links that have a transient row at either end, or the others.
    fn links(&self, transient: bool) -> Vec<(RawHandle, RawHandle)> {
        let is_wanted = |&(child, parent): &(RawHandle, RawHandle)| {
            transient == (self.is_transient(child.table()) || self.is_transient(parent.table()))
        };
        self.relations.borrow().links().filter(is_wanted).collect()
    }

    /// Leaves no work queued, as tables need in order to be copied or replaced.
    pub(super) fn come_to_rest(&mut self) -> Result<(), Error> {
        self.begin_call()?;
        self.flush()
    }

    pub(super) fn ledger(&self) -> Ledger {
        let (links, delays) = (self.links(false), self.delays.borrow().clone());
        Ledger { links, clock: self.clock, init_left: self.init_left, delays }
    }
}

impl AnyRegistry {
    /// `replace` puts in the rows, the extra data and the systems' memories. An error comes before
    /// that; one from a receiver afterwards is held.
    pub(super) fn rewind(
        &mut self,
        ledger: Ledger,
        replace: impl FnOnce(&mut State),
    ) -> Result<(), Error> {
        self.state.come_to_rest()?;
        // Whatever is transient is set up by the init stages, which won't run after this.
        self.initialise(Delta::default(), ledger.init_left.len())?;
        self.state.come_to_rest()?;
        let state = &mut self.state;
        let transient_links = state.links(true);
        state.relations.get_mut().clear();
        replace(state);
        (0..state.tables.len()).for_each(|table| state.note_growth(table));
        (state.clock, state.init_left) = (ledger.clock, ledger.init_left);
        *state.delays.get_mut() = ledger.delays;

        for (child, parent) in ledger.links {
            state.set_parent(child, parent).expect("the links were checked");
        }
        for (child, parent) in transient_links {
            // Parents come first. A row that is kept mustn't go with one that is transient.
            let parent_goes = !state.knows(parent) || state.is_dropping(state.any_handle(parent));
            if parent_goes && state.is_transient(child.table()) {
                state.drop_deferred(state.any_handle(child));
            } else if !parent_goes && state.relations.get_mut().parent(child).is_none() {
                // A kept row may since have gone, or have come to be above this parent.
                _ = state.set_parent(child, parent);
            }
        }
        let earlier = state.errands.get_mut().len();
        let outcome = state.flush().and(self.emit(Restored)).and_then(|()| self.catch_up(earlier));
        self.state.hold(outcome);
        Ok(())
    }

    /// Does the work that was asked for after the `earlier`. If that rewinds again, the next waits.
    fn catch_up(&mut self, earlier: usize) -> Result<(), Error> {
        struct CatchingUp<'a>(&'a mut AnyRegistry);
        impl Drop for CatchingUp<'_> {
            fn drop(&mut self) {
                self.0.state.is_catching_up = false;
            }
        }
        match std::mem::replace(&mut self.state.is_catching_up, true) {
            true => Ok(()),
            false => CatchingUp(self).0.run_errands_from(earlier),
        }
    }
}
