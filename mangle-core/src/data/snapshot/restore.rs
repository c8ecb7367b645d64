//! What loading a save and restoring a snapshot have in common.

use std::any::TypeId;

use super::Links;
use crate::api::after_frame::Phase;
use crate::api::any_registry::AnyRegistry;
use crate::error::Error;
use crate::events::delays::Timeline;
use crate::events::posts::AnyEvent;
use crate::events::saving::{Reparented, Restored, Restoring, Saving};
use crate::run::dispatch::Dispatcher;
use crate::run::stage::Stage;
use crate::run::state::State;
use crate::run::time::{Delta, FixedClock};

/// All that is kept beside the rows, the extra data and what systems have seen of them.
#[derive(Clone)]
pub(super) struct Ledger {
    /// Any transient row that they name is, or was, in the registry that is to be rewound.
    pub(super) links: Links,
    pub(super) clock: FixedClock,
    pub(super) init_left: &'static [Stage],
    pub(super) delays: Timeline,
    pub(super) paused: bool,
}

impl State {
    pub(super) fn is_transient(&self, table: usize) -> bool {
        self.tables[table].row_type.is_transient
    }

    /// Gets ready for a save or a snapshot.
    pub(super) fn come_to_rest(&mut self) -> Result<(), Error> {
        self.finish_work()?;
        AnyEvent::with(&Saving, None, |event| Dispatcher::new(self).notify(event, None))?;
        self.finish_work()
    }

    /// Leaves no work queued, as tables need in order to be copied or replaced.
    fn finish_work(&mut self) -> Result<(), Error> {
        self.begin_call()?;
        self.flush()?;
        self.emit_relinked()
    }

    pub(super) fn ledger(&self) -> Ledger {
        let (links, delays) = (self.links_to_save(), self.events.delays.borrow());
        let (delays, paused) = (delays.saved.clone(), delays.paused);
        Ledger {
            links,
            clock: self.time.clock,
            init_left: self.lifecycle.init_left,
            delays,
            paused,
        }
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
        self.state.finish_work()?;
        // Whatever is transient is set up by the init stages, which won't run after this.
        self.initialise(Delta::default(), ledger.init_left.len())?;
        self.state.finish_work()?;
        let restoring = Some(TypeId::of::<Restoring>());
        if self.state.schedule.receivers().iter().any(|step| step.event == restoring) {
            self.send(Restoring, None)?;
        }
        let state = &mut self.state;
        let transient_links = state.transient_links();
        state.relations.get_mut().clear();
        replace(state);
        (0..state.tables.len()).for_each(|table| state.note_growth(table));
        (state.time.clock, state.lifecycle.init_left) = (ledger.clock, ledger.init_left);
        state.events.delays.get_mut().rewind(ledger.delays, ledger.paused);

        let earlier = state.after_frame.len();
        let orphans = state.relink(ledger.links, &transient_links);
        state.relations.get_mut().set_moved_rows(&orphans);
        let outcome = orphans.into_iter().try_for_each(|row| state.emit_to_row(Reparented, row));
        let outcome = outcome.and(state.flush()).and(state.emit_relinked());
        let outcome = outcome.and(self.send(Restored, None));
        let outcome = outcome.and_then(|()| self.catch_up(earlier));
        self.state.leftovers.defer_error(outcome);
        Ok(())
    }

    /// Does the work that was asked for after the `earlier`. If that rewinds again, the next waits.
    fn catch_up(&mut self, earlier: usize) -> Result<(), Error> {
        match self.state.after_frame.phase() {
            Phase::AfterRestore => Ok(()),
            _ => self.run_callbacks(earlier, Phase::AfterRestore),
        }
    }
}
