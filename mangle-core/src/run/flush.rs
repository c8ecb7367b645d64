//! The flush: applies queued appends and drops, and delivers the events that waited for them.

use std::any::type_name;

use super::dispatch::Dispatcher;
use super::state::State;
use crate::error::Error;
use crate::events::budget::{ChainCost, SHORT_CHAIN_DEPTH};
use crate::events::builtin::{Added, Dropped};
use crate::events::held::HeldPost;
use crate::events::posts::AnyEvent;
use crate::handle::{AnyHandle, MAX_TABLES, RawHandle};
use crate::storage::queue::Command;

/// Detects a flush that never ends because its receivers keep queueing work. Generation 0 is the
/// work queued before the flush, and each later generation was queued by the one before it.
struct Chain {
    cost: ChainCost,
    generation: u8,
    /// Bit set of the tables that have gained a row since generation 0.
    grown: [u64; MAX_TABLES / 64],
}

impl Chain {
    fn note_growth(&mut self, table: usize) {
        self.grown[table / 64] |= 1 << (table % 64);
    }

    /// Whether the table is in `grown`. Drops from other tables must end, so they aren't charged.
    fn has_grown(&self, table: usize) -> bool {
        self.grown[table / 64] & 1 << (table % 64) != 0
    }

    /// Adds the cost of what an event's receivers just did. Aborts the chain if they appended a row
    /// and the chain is over budget.
    fn charge(&mut self, state: &mut State, event: &'static str) -> Result<(), Error> {
        if self.generation < SHORT_CHAIN_DEPTH {
            self.cost.skip_work(state);
        }
        match self.cost.update(state) {
            Some(table) if self.cost.is_exhausted(state, self.generation) => {
                state.abort_chain()?;
                Err(Error::EndlessAppends { event, appended: state.tables[table].shape.name() })
            }
            _ => Ok(()),
        }
    }
}

impl State {
    /// Applies the queued work in order, including any work that receivers queue meanwhile.
    #[inline]
    pub(crate) fn flush(&mut self) -> Result<(), Error> {
        if self.queue.len() == 0 && self.events.posts.held.get_mut().is_empty() {
            return Ok(());
        }
        self.flush_queued()
    }

    pub(crate) fn flush_deferring_error(&mut self) {
        let outcome = self.flush();
        self.leftovers.defer_error(outcome);
    }

    /// Flushes and emits `Relinked`, so that both are done before the next stage.
    #[inline(always)]
    pub(crate) fn end_stage(&mut self) -> Result<(), Error> {
        if self.leftovers.may_exist() { self.flush_stage() } else { Ok(()) }
    }

    #[inline(never)]
    fn flush_stage(&mut self) -> Result<(), Error> {
        self.flush()?;
        self.emit_relinked()
    }

    fn flush_queued(&mut self) -> Result<(), Error> {
        self.flush_generation(None)?;
        if self.queue.len() > 0 {
            self.flush_chain()?;
        }
        self.queue.clear();
        Ok(())
    }

    #[inline(never)]
    fn flush_chain(&mut self) -> Result<(), Error> {
        let mut chain = Chain { cost: ChainCost::start(self), generation: 0, grown: [0; _] };
        while self.queue.len() > 0 {
            chain.generation = chain.generation.saturating_add(1);
            self.flush_generation(Some(&mut chain))?;
        }
        Ok(())
    }

    /// Aborts an endless chain, leaving nothing that would restart it in the next flush. Appends
    /// and held posts are cancelled. Drops are applied, but appends by their receivers are
    /// cancelled.
    #[cold]
    fn abort_chain(&mut self) -> Result<(), Error> {
        let (mut first_new, mut appended) = (self.queue.start(), Vec::new());
        loop {
            self.events.posts.held.get_mut().clear();
            self.queue.each_append_from(first_new, |row| appended.push(row));
            appended.drain(..).for_each(|row| self.drop_children_deferred(row));
            self.queue.cancel_appends(&mut self.tables);
            first_new = self.queue.end();
            let Some(Command { handle, .. }) = self.queue.front() else { break };
            self.prepare_drop(handle, None)?;
            self.queue.apply(&mut self.tables, 1);
        }
        self.queue.clear();
        Ok(())
    }

    /// Applies the work that is queued now, and only then delivers the posts that were held for new
    /// rows. So a receiver sees all the rows that were appended together with its target.
    #[inline(always)]
    fn flush_generation(&mut self, mut chain: Option<&mut Chain>) -> Result<(), Error> {
        let mut left = self.queue.len();
        while left > 0
            && let Some(command) = self.queue.front()
        {
            let (handle, value) = (command.handle, command.value());
            let (index, table) = (handle.table(), &self.tables[handle.table()]);
            let one_by_one = table.hears_added
                || table.hears_dropped
                || self.relations.get_mut().may_have_links(index)
                || !self.events.posts.held.get_mut().is_empty();
            if one_by_one && value.is_none() {
                self.prepare_drop(handle, chain.as_deref_mut())?;
            }
            let applied = self.queue.apply(&mut self.tables, if one_by_one { 1 } else { left });
            left -= applied.all;
            if let Some(chain) = chain.as_deref_mut().filter(|_| applied.appends > 0) {
                chain.note_growth(index);
            }
            if one_by_one && value.is_some() {
                self.emit_added(handle)?;
                if let Some(chain) = chain.as_deref_mut() {
                    chain.charge(self, type_name::<Added>())?;
                }
            }
        }
        while let Some(row) = self.events.posts.held.get_mut().next_row()
            && !self.is_pending(row)
            && let Some(held_post) = self.events.posts.held.get_mut().take_for(row)
        {
            self.deliver_held(held_post, chain.as_deref_mut())?;
        }
        Ok(())
    }

    /// Delivers a row's held posts and `Dropped`, and queues its children for dropping. The row's
    /// own drop stays queued meanwhile, so it still happens if a receiver fails.
    fn prepare_drop(&mut self, row: RawHandle, mut chain: Option<&mut Chain>) -> Result<(), Error> {
        while let Some(held_post) = self.events.posts.held.get_mut().take_for(row) {
            self.deliver_held(held_post, chain.as_deref_mut())?;
        }
        self.emit_dropped(row)?;
        match chain {
            Some(chain) if chain.has_grown(row.table()) => {
                chain.charge(self, type_name::<Dropped>())?;
            }
            Some(chain) => chain.cost.skip_all(self),
            None => {}
        }
        if self.relations.get_mut().may_have_links(row.table()) {
            self.drop_children_deferred(row);
        }
        Ok(())
    }

    #[inline(never)]
    fn deliver_held(
        &mut self,
        held_post: HeldPost,
        chain: Option<&mut Chain>,
    ) -> Result<(), Error> {
        let event = held_post.post.event().type_name();
        Dispatcher::new(self).deliver_held(held_post)?;
        chain.map_or(Ok(()), |chain| chain.charge(self, event))
    }

    /// Queues the row for dropping and emits `Dropped`. Being queued, the row is still removed if a
    /// receiver panics.
    pub(crate) fn begin_drop(&mut self, handle: AnyHandle) {
        self.leftovers.mark();
        self.drop_deferred(handle);
        let outcome = self.emit_dropped(handle.raw);
        self.leftovers.defer_error(outcome);
    }

    #[inline]
    pub(crate) fn emit_added(&mut self, handle: RawHandle) -> Result<(), Error> {
        if self.tables[handle.table()].hears_added {
            self.emit_to_row(Added, handle)
        } else {
            Ok(())
        }
    }

    /// Emits `Dropped` at most once for a row, however often its removal is attempted.
    #[inline]
    fn emit_dropped(&mut self, handle: RawHandle) -> Result<(), Error> {
        let table = &mut self.tables[handle.table()];
        let first = table.hears_dropped && table.slots.get_mut().mark_dropped_emitted(handle);
        if first { self.emit_to_row(Dropped, handle) } else { Ok(()) }
    }

    pub(crate) fn emit_to_row<E: 'static>(
        &mut self,
        event: E,
        handle: RawHandle,
    ) -> Result<(), Error> {
        let target = self.any_handle(handle);
        AnyEvent::with(&event, Some(target), |event| Dispatcher::new(self).deliver(event))
    }
}
