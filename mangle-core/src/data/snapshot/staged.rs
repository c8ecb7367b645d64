//! Moves a registry's contents to and from the type-erased values that a save serializes.

use std::any::Any;
use std::collections::{HashMap, HashSet};

use super::restore::replace_caches;
use super::{Clock, Links, Tables};
use crate::api::any_registry::AnyRegistry;
use crate::data::catalogue::Catalogue;
use crate::data::state::DataState;
use crate::error::Error;
use crate::events::delays::{DelayedEvent, Timeline};
use crate::file::error::FileError;
use crate::handle::{AnyHandle, PendingPost, RawHandle};
use crate::run::changes::ValueCache;
use crate::run::stage::Stage;
use crate::run::state::State;
use crate::storage::slots::Slots;
use crate::value::erased::Item;

/// A deserialized save, which hasn't changed the registry yet. Its rows are already in tables, so
/// applying it moves no row.
pub(crate) struct StagedLoad {
    tables: Tables,
    /// Indexed like `Catalogue::extras`. `None` if the save lacks the struct: the load then resets
    /// it to its `Default`, unless it is transient or has no `Default`.
    pub(crate) extras: Vec<Option<Box<dyn Any>>>,
    links: Links,
    clock: Clock,
    pub(crate) delayed: Vec<Delayed<Box<dyn Any>>>,
    /// The values that `#[changed]` parameters last saw: for each parameter, one cache per table.
    caches: Vec<Vec<Box<dyn ValueCache>>>,
    game_version: u32,
}

/// A delayed event in a save.
pub(crate) struct Delayed<V> {
    /// An index into `Catalogue::events`.
    pub(crate) event_type: usize,
    /// The game time at which the event is due.
    pub(crate) due: f64,
    /// The event's position in the order of posting, from 1.
    pub(crate) number: u64,
    pub(crate) target: Option<AnyHandle>,
    /// If the event is already due, the receivers whose `when` conditions it waits for.
    pub(crate) held_for: Vec<String>,
    pub(crate) value: V,
}

/// Why a [`StagedLoad`] can't be applied. A number is an index into its links or delayed events.
#[derive(Debug, thiserror::Error)]
pub(crate) enum LoadError {
    #[error("this names a row that isn't in the save")]
    LinkToMissingRow(usize),
    #[error("this gives a row a second parent, or comes after its children's")]
    MisplacedLink(usize),
    #[error("a relation names a row that isn't in the save")]
    MissingOrphan,
    #[error("no game can have this clock")]
    InvalidClock,
    #[error("its time or its number is impossible")]
    InvalidDelay(usize),
    #[error(transparent)]
    Registry(#[from] Error),
}

impl StagedLoad {
    /// Starts with no rows, extra data, delayed events or cached values.
    pub(crate) fn new(state: &State, links: Links, clock: Clock, game_version: u32) -> Self {
        let caches = (state.watches.iter())
            .map(|watch| watch.caches.iter().map(|_| (watch.watched.new_cache)()).collect())
            .collect();
        let (tables, extras) =
            (Tables::empty(state), state.model.extras.iter().map(|_| None).collect());
        Self { tables, extras, links, clock, delayed: Vec::new(), caches, game_version }
    }

    /// Sets a table's slots. Returns `false` unless the three lists name each slot exactly once.
    pub(crate) fn start_table(
        &mut self,
        table: usize,
        rows: Vec<RawHandle>,
        vacant: Vec<RawHandle>,
        retired: &[u32],
    ) -> bool {
        let slots = Slots::from_saved(table, &rows, vacant, retired);
        slots.map(|slots| self.tables.0[table].restart(slots)).is_some()
    }

    /// Adds the next of the `count` rows given to `start_table`. The value has the table's type.
    pub(crate) fn push_row(&mut self, handle: RawHandle, value: Box<dyn Any>, count: usize) {
        let table = &mut self.tables.0[handle.table()];
        table.reserve(count - table.len());
        table.push_boxed(handle, value);
    }

    /// Sets the value that `#[changed]` parameter number `watch` last saw in a row. A row with no
    /// such value counts as changed.
    pub(crate) fn set_seen(&mut self, state: &State, watch: usize, row: RawHandle, old: &dyn Any) {
        let tables = state.watches[watch].system.plan.tables;
        if let Ok(index) = tables.binary_search(&(row.table() as u16))
            && self.has_row(row)
        {
            self.caches[watch][index].insert(row, old);
        }
    }

    fn has_row(&self, row: RawHandle) -> bool {
        self.tables.0.get(row.table()).is_some_and(|table| table.is_alive(row))
    }

    /// Validates the links, clock and delayed events, and then replaces the registry's contents.
    pub(crate) fn apply(self, registry: &mut AnyRegistry) -> Result<(), LoadError> {
        self.check_links(&registry.state)?;
        let Self { mut tables, extras, links, clock, delayed, caches, game_version } = self;
        let delays = timeline(&registry.state, clock, delayed)?;
        let drop_rows = registry.state.prepare_states_for(&extras);
        let replace = move |state: &mut State| {
            for (table, new) in state.tables.iter_mut().zip(&mut tables.0) {
                if !table.row_type.is_transient {
                    table.swap_rows(new);
                }
            }
            // After the swap, this drops the old rows.
            drop(tables);
            let extras = extras.into_iter().zip(state.model.declared_extras());
            for (index, (value, declared)) in extras.enumerate() {
                if !declared.is_transient
                    && let Some(value) = value.or_else(|| declared.default.map(|make| make()))
                {
                    state.extras.replace(index, value);
                }
            }
            replace_caches(state, caches, |cache| cache);
            DataState::of(state).loaded_version.set(game_version);
        };
        Ok(registry.restore_with(links, clock, delays, drop_rows, replace)?)
    }

    /// Checks that linked rows exist, and that no child appears in an earlier link. That rules out
    /// cycles and second parents.
    fn check_links(&self, state: &State) -> Result<(), LoadError> {
        let exists = |row| self.has_row(row) || state.is_transient_row(row);
        let mut linked = HashSet::new();
        for (index, &(child, parent)) in self.links.pairs.iter().enumerate() {
            linked.insert(parent);
            if !exists(child) || !exists(parent) {
                return Err(LoadError::LinkToMissingRow(index));
            } else if !linked.insert(child) {
                return Err(LoadError::MisplacedLink(index));
            }
        }
        let orphans_exist = self.links.orphans.iter().all(|&(child, _)| exists(child));
        if orphans_exist { Ok(()) } else { Err(LoadError::MissingOrphan) }
    }
}

/// Validates a saved clock, and rebuilds the timeline of delayed events.
fn timeline(
    state: &State,
    clock: Clock,
    delayed: Vec<Delayed<Box<dyn Any>>>,
) -> Result<Timeline, LoadError> {
    let is_time = |seconds: f64| seconds.is_sign_positive() && !seconds.is_nan();
    let step = f64::from(clock.fixed_step);
    // `owed` may exceed the step, because the game may have shortened the step before saving.
    let is_valid = step > 0.0
        && [step, clock.owed, clock.game_time].iter().all(|it| it.is_finite())
        && is_time(clock.game_time)
        && clock.posted < u64::MAX / 2
        && clock.init_stages_left <= Stage::INIT.len();
    if !is_valid {
        return Err(LoadError::InvalidClock);
    }
    let mut delays = Timeline { now: clock.game_time, posted: clock.posted, ..Timeline::default() };
    for (index, post) in delayed.into_iter().enumerate() {
        let Delayed { event_type, due, number, target, held_for, value } = post;
        let vtable = Catalogue::of(state).events[event_type].vtable;
        let shared = vtable.share.expect("only `Send` and `Sync` events are listed").apply(value);
        let mut event = DelayedEvent::new(shared.into(), (vtable.type_name)(), target);
        if !held_for.is_empty() {
            event.held_for = state.held_indices(&event, &held_for);
        }
        // If no receiver of the event has a `when` condition in this build, it is simply due.
        let queue = if event.held_for.is_empty() { &mut delays.waiting } else { &mut delays.held };
        if !is_time(due)
            || !(1..=clock.posted).contains(&number)
            || queue.insert(PendingPost { due: due.to_bits(), number }, event).is_some()
        {
            return Err(LoadError::InvalidDelay(index));
        }
    }
    Ok(delays)
}

impl<V> Delayed<V> {
    /// The delayed events to save. `write` serializes one, given its index in `Catalogue::events`.
    pub(crate) fn to_save(
        state: &State,
        mut write: impl FnMut(usize, Item<'_>) -> Result<V, FileError>,
    ) -> Result<Vec<Self>, FileError> {
        let (delays, types) = (&state.events.delays.borrow().saved, &Catalogue::of(state).events);
        let (mut delayed, mut indices) = (Vec::new(), HashMap::new());
        for (&PendingPost { due, number }, event) in delays.held.iter().chain(&delays.waiting) {
            let event_type = match indices.get(&event.event_type()) {
                Some(&known) => known,
                None => match state.saved_event_index(event.event_type(), event.type_name) {
                    Ok(index) => *indices.entry(event.event_type()).or_insert(index),
                    Err(_) if !state.is_needed(event) => continue,
                    Err(error) => return Err(FileError::new(error)),
                },
            };
            let value = write(event_type, types[event_type].writer()?.item(&*event.event))?;
            let (due, held_for) = (f64::from_bits(due), state.held_names(event));
            delayed.push(Self { event_type, due, number, target: event.target, held_for, value });
        }
        Ok(delayed)
    }
}

/// Calls `visit` with the value that a `#[changed]` parameter last saw in each saved row.
pub(crate) fn each_seen(state: &State, watch: usize, mut visit: impl FnMut(RawHandle, &dyn Any)) {
    for cache in &state.watches[watch].caches {
        for (row, value) in cache.borrow().copies() {
            if state.is_alive(row) && !state.is_transient_row(row) {
                visit(row, value);
            }
        }
    }
}
