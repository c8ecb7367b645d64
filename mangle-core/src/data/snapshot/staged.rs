//! A registry's contents, value by value: what a save is made from, and turned back into.

use std::any::Any;
use std::collections::{HashMap, HashSet};

use super::Links;
use super::restore::Ledger;
use super::snapshot::Tables;
use crate::api::any_registry::AnyRegistry;
use crate::data::state::DataState;
use crate::events::delays::{DelayedEvent, Timeline};
use crate::file::error::FileError;
use crate::handle::{AnyHandle, PendingPost, RawHandle};
use crate::run::changes::ValueCache;
use crate::run::stage::Stage;
use crate::run::state::State;
use crate::run::time::FixedClock;
use crate::storage::slots::Slots;
use crate::storage::table::Table;

/// All that a loaded game needs in order to go on as the original would. It is built beside the
/// registry's own contents, in the same form, so that importing it moves no row.
pub(crate) struct Image {
    /// That of a transient type stays empty, and is ignored.
    tables: Tables,
    /// One for each of `extra_types`. One that is absent stays as it is if it is transient or has
    /// no default, and is otherwise reset.
    pub(crate) extras: Vec<Option<Box<dyn Any>>>,
    /// Any transient row that they name is, or was, in this registry.
    links: Links,
    clock: Clock,
    pub(crate) delayed: Vec<Delayed<Box<dyn Any>>>,
    /// What `#[changed]` parameters last saw: for each watch, for each of its tables.
    caches: Vec<Vec<Box<dyn ValueCache>>>,
    game_version: u32,
}

/// The names and order of these fields are part of the save format.
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Clock {
    pub(crate) fixed_step: f32,
    pub(crate) max_fixed_steps: u32,
    /// Time that has passed and is not yet stepped through.
    pub(crate) owed: f64,
    /// How many of the three init stages have yet to begin.
    pub(crate) init_stages_left: usize,
    pub(crate) game_time: f64,
    pub(crate) paused: bool,
    /// How many delayed events have ever been posted.
    pub(crate) posted: u64,
}

pub(crate) struct Delayed<V> {
    /// Its place among `event_types`.
    pub(crate) event_type: usize,
    pub(crate) due: f64,
    pub(crate) number: u64,
    pub(crate) target: Option<AnyHandle>,
    /// If it is due already, the receivers that `when` has held back.
    pub(crate) held_for: Vec<String>,
    pub(crate) value: V,
}

/// The part of an image that is at fault.
pub(crate) enum Part {
    Link(usize),
    Clock,
    Delayed(usize),
    None,
}

/// Why an image can't be imported.
type Refusal = (Part, String);

impl Image {
    /// One with no rows, extra data, delayed events or memories yet.
    pub(crate) fn new(state: &State, links: Links, clock: Clock, game_version: u32) -> Self {
        let tables = state.tables.iter().map(|it| Table::new(it.index(), it.shape, it.row_type));
        let caches = (state.watches.iter())
            .map(|watch| watch.caches.iter().map(|_| (watch.watched.new_cache)()).collect());
        Self {
            tables: Tables(tables.collect()),
            extras: state.model.declared_extras().iter().map(|_| None).collect(),
            links,
            clock,
            delayed: Vec::new(),
            caches: caches.collect(),
            game_version,
        }
    }

    /// Gives a table its slots. Returns `false` unless the three lists name each slot once.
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

    /// Adds the next of the `count` rows that its table was started with. The value must have been
    /// made by the vtable of the table's type.
    pub(crate) fn push_row(&mut self, handle: RawHandle, value: Box<dyn Any>, count: usize) {
        let table = &mut self.tables.0[handle.table()];
        table.reserve(count - table.len());
        table.push_boxed(handle, value);
    }

    /// Notes what a `#[changed]` parameter last saw. A row with no entry counts as changed.
    pub(crate) fn remember(
        &mut self,
        state: &State,
        watch: usize,
        row: RawHandle,
        value: &dyn Any,
    ) {
        let tables = state.watches[watch].system.plan.tables;
        if let Ok(index) = tables.binary_search(&(row.table() as u16))
            && self.has_row(row)
        {
            self.caches[watch][index].insert(row, value);
        }
    }

    fn has_row(&self, row: RawHandle) -> bool {
        self.tables.0.get(row.table()).is_some_and(|table| table.is_alive(row))
    }
}

impl AnyRegistry {
    /// Checks an image, and only then puts it in the place of the contents.
    pub(crate) fn import(&mut self, image: Image) -> Result<(), Refusal> {
        self.state.check_links(&image)?;
        let Image { mut tables, extras, links, clock, delayed, caches, game_version } = image;
        let ledger = self.state.ledger_of(links, &clock, delayed)?;
        let replace = move |state: &mut State| {
            for (table, new) in state.tables.iter_mut().zip(&mut tables.0) {
                if !table.row_type.is_transient {
                    table.swap_rows(new);
                }
            }
            // These are now the old rows.
            drop(tables);
            for (index, (value, declared)) in
                extras.into_iter().zip(state.model.declared_extras()).enumerate()
            {
                if !declared.is_transient
                    && let Some(value) = value.or_else(|| declared.default.map(|make| make()))
                {
                    state.extras.replace(index, value);
                }
            }
            state.replace_caches(caches);
            DataState::of(state).loaded_version.set(game_version);
        };
        self.rewind(ledger, replace).map_err(|error| (Part::None, error.to_string()))
    }
}

impl State {
    /// Must come before any part of the contents is exported.
    pub(crate) fn prepare_export(&mut self) -> Result<(), FileError> {
        self.come_to_rest().map_err(FileError::new)
    }

    /// `write` gets each delayed event, and the place of its type among `event_types`.
    pub(crate) fn export_ledger<V>(
        &self,
        mut write: impl FnMut(usize, &dyn erased_serde::Serialize) -> Result<V, FileError>,
    ) -> Result<(Links, Clock, Vec<Delayed<V>>), FileError> {
        let Ledger { links, clock, init_left, delays, paused } = self.ledger();
        let clock = Clock {
            fixed_step: clock.step,
            max_fixed_steps: clock.max_steps,
            owed: clock.owed,
            init_stages_left: init_left.len(),
            game_time: delays.now,
            paused,
            posted: delays.posted,
        };
        let (events, mut delayed) = (self.event_types(), Vec::new());
        let mut event_types = HashMap::new();
        let posts = delays.held.into_iter().chain(delays.waiting);
        for (PendingPost { due, number }, waiting) in posts {
            let DelayedEvent { type_name, target, .. } = waiting;
            let event_type = match event_types.get(&waiting.event_type()) {
                Some(&known) => known,
                None => match self.saved_event_index(waiting.event_type(), type_name) {
                    Ok(index) => *event_types.entry(waiting.event_type()).or_insert(index),
                    Err(_) if !self.is_needed(&waiting) => continue,
                    Err(error) => return Err(FileError::new(error)),
                },
            };
            let value = write(event_type, events[event_type].writer()?(&*waiting.event))?;
            let (due, held_for) = (f64::from_bits(due), self.held_names(&waiting));
            delayed.push(Delayed { event_type, due, number, target, held_for, value });
        }
        Ok((links, clock, delayed))
    }

    /// Calls `visit` with what a `#[changed]` parameter last saw of each saved row.
    pub(crate) fn each_remembered(&self, watch: usize, mut visit: impl FnMut(RawHandle, &dyn Any)) {
        for cache in &self.watches[watch].caches {
            for (row, value) in cache.borrow().copies() {
                if self.is_alive(row) && !self.is_transient(row.table()) {
                    visit(row, value);
                }
            }
        }
    }

    /// A child that is new to the forest can close no cycle.
    fn check_links(&self, image @ Image { links, .. }: &Image) -> Result<(), Refusal> {
        let is_saved = |row| image.has_row(row) || self.is_transient_row(row);
        let mut linked = HashSet::new();
        for (index, &(child, parent)) in links.pairs.iter().enumerate() {
            linked.insert(parent);
            let fault = match () {
                () if !is_saved(child) || !is_saved(parent) => "names a row that isn't in the save",
                () if !linked.insert(child) => {
                    "gives a row a second parent, or comes after its children's"
                }
                () => continue,
            };
            return Err((Part::Link(index), format!("this {fault}")));
        }
        match links.orphans.iter().all(|&(child, _)| is_saved(child)) {
            true => Ok(()),
            false => Err((Part::None, "a relation names a row that isn't in the save".into())),
        }
    }

    fn ledger_of(
        &self,
        links: Links,
        clock: &Clock,
        delayed: Vec<Delayed<Box<dyn Any>>>,
    ) -> Result<Ledger, Refusal> {
        let is_time = |seconds: f64| seconds.is_sign_positive() && !seconds.is_nan();
        let step = f64::from(clock.fixed_step);
        // What is owed stays under one step, but the step may have been shortened since.
        let is_sound = step > 0.0
            && [step, clock.owed, clock.game_time].iter().all(|it| it.is_finite())
            && is_time(clock.game_time)
            && clock.posted < u64::MAX / 2;
        let begun = Stage::INIT.len().checked_sub(clock.init_stages_left).filter(|_| is_sound);
        let begun = begun.ok_or_else(|| (Part::Clock, "no game can have this clock".into()))?;

        let events = self.schedule.saved_events();
        let mut delays =
            Timeline { now: clock.game_time, posted: clock.posted, ..Timeline::default() };
        for (index, Delayed { event_type, due, number, target, held_for, value }) in
            delayed.into_iter().enumerate()
        {
            let vtable = events[event_type].1;
            let event = vtable.share.expect("only shared events are listed")(value);
            let mut waiting = DelayedEvent::new(event, (vtable.type_name)(), target);
            if !held_for.is_empty() {
                waiting.held_for = self.held_indices(&waiting, &held_for);
            }
            // If no receiver has a condition any longer, the event is simply due.
            let queue =
                if waiting.held_for.is_empty() { &mut delays.waiting } else { &mut delays.held };
            if !is_time(due)
                || !(1..=clock.posted).contains(&number)
                || queue.insert(PendingPost { due: due.to_bits(), number }, waiting).is_some()
            {
                return Err((Part::Delayed(index), "its time or its number is impossible".into()));
            }
        }
        Ok(Ledger {
            links,
            clock: FixedClock {
                step: clock.fixed_step,
                max_steps: clock.max_fixed_steps,
                owed: clock.owed,
            },
            init_left: &Stage::INIT[begun..],
            delays,
            paused: clock.paused,
        })
    }

    fn replace_caches(&self, caches: Vec<Vec<Box<dyn ValueCache>>>) {
        for (watch, caches) in self.watches.iter().zip(caches) {
            let places = watch.system.plan.tables.iter().zip(&watch.caches);
            for ((&table, cache), new) in places.zip(caches) {
                if !self.is_transient(table.into()) {
                    cache.replace(new);
                }
            }
        }
    }
}
