//! A registry's contents, value by value: what a save is made from, and turned back into.

use std::any::Any;
use std::collections::{HashMap, HashSet};

use super::Links;
use super::rewind::Ledger;
use crate::delays::{Timeline, Waiting};
use crate::handle::RawHandle;
use crate::matching::abilities::Abilities;
use crate::slots::Slots;
use crate::state::State;
use crate::time::FixedClock;
use crate::{AnyHandle, AnyRegistry, FileError, PendingPost, Stage};

/// All that a loaded game needs in order to go on as the original would.
pub(crate) struct Image<V> {
    /// One for each of `row_types`. That of a transient type is empty, and ignored.
    pub(crate) tables: Vec<TableImage<V>>,
    /// One for each of `extra_types`. One that is absent stays as it is if it is transient or has
    /// no default, and is otherwise reset.
    pub(crate) extras: Vec<Option<V>>,
    /// Any transient row that they name is, or was, in this registry.
    pub(crate) links: Links,
    pub(crate) clock: Clock,
    pub(crate) delayed: Vec<Delayed<V>>,
    /// What `#[changed]` parameters last saw. A row with no entry counts as changed, so any of
    /// these may be left out.
    pub(crate) remembered: Vec<Remembered<V>>,
}

/// The three lists name each of the table's slots once.
pub(crate) struct TableImage<V> {
    pub(crate) rows: Vec<(RawHandle, V)>,
    /// The next handle of each slot that can be used again. The last is used first.
    pub(crate) vacant: Vec<RawHandle>,
    /// The slots whose generations have run out.
    pub(crate) retired: Vec<u32>,
}

impl<V> Default for TableImage<V> {
    fn default() -> Self {
        Self { rows: Vec::new(), vacant: Vec::new(), retired: Vec::new() }
    }
}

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

pub(crate) struct Remembered<V> {
    /// Its place among `watched_types`.
    pub(crate) watch: usize,
    pub(crate) row: RawHandle,
    pub(crate) value: V,
}

/// Which value is being written, for an error to name.
#[derive(Clone, Copy)]
pub(crate) enum Piece {
    Row { table: usize, row: usize },
    Extra(usize),
    Event(usize),
    Watched(usize),
}

/// The part of an image that is at fault.
pub(crate) enum Part {
    Slots(usize),
    Link(usize),
    Clock,
    Delayed(usize),
    None,
}

/// Why an image can't be imported.
type Refusal = (Part, String);

fn writer(
    name: &str,
    abilities: &Abilities,
) -> Result<crate::matching::abilities::Write, FileError> {
    abilities.read.and(abilities.write).ok_or_else(|| {
        FileError::new(format_args!(
            "a save can't hold `{name}`: derive `Serialize` and `Deserialize` on it, or mark it `#[mangle(transient)]`"
        ))
    })
}

impl AnyRegistry {
    /// Fails if a type can be neither saved nor left out, even one with no rows.
    pub(crate) fn export<V>(
        &mut self,
        mut write: impl FnMut(Piece, &dyn erased_serde::Serialize) -> Result<V, FileError>,
    ) -> Result<Image<V>, FileError> {
        let state = &mut self.state;
        state.come_to_rest().map_err(FileError::new)?;
        let Ledger { links, clock, init_left, delays, paused } = state.ledger();
        let clock = Clock {
            fixed_step: clock.step,
            max_fixed_steps: clock.max_steps,
            owed: clock.owed,
            init_stages_left: init_left.len(),
            game_time: delays.now,
            paused,
            posted: delays.posted,
        };
        let (mut tables, mut extras, mut delayed, mut remembered) =
            (vec![], vec![], vec![], vec![]);

        for (index, (kept, table)) in state.row_types().iter().zip(&mut state.tables).enumerate() {
            if kept.is_transient {
                tables.push(TableImage::default());
                continue;
            }
            let erase = writer(&kept.name, kept.abilities)?;
            let rows = (0..table.len()).map(|row| {
                let piece = Piece::Row { table: index, row };
                Ok((table.handles()[row], table.lend_row(row, |value| write(piece, erase(value)))?))
            });
            let (rows, slots) = (rows.collect::<Result<_, FileError>>()?, table.slots.get_mut());
            tables.push(TableImage {
                rows,
                vacant: slots.vacant().into(),
                retired: slots.retired(),
            });
        }
        for (index, kept) in state.extra_types().iter().enumerate() {
            let erase =
                (!kept.is_transient).then(|| writer(&kept.name, kept.abilities)).transpose()?;
            let value =
                erase.map(|erase| write(Piece::Extra(index), erase(state.extras.whole(index))));
            extras.push(value.transpose()?);
        }
        let events = state.saved_events();
        let mut event_types = HashMap::new();
        let posts = delays.held.into_iter().chain(delays.waiting);
        for (PendingPost { due, number }, waiting) in posts {
            let Waiting { type_name, target, .. } = waiting;
            let event_type = match event_types.get(&waiting.event_type()) {
                Some(&known) => known,
                None => match state.saved_event_index(waiting.event_type(), type_name) {
                    Ok(index) => *event_types.entry(waiting.event_type()).or_insert(index),
                    Err(_) if !state.is_needed(&waiting) => continue,
                    Err(error) => return Err(FileError::new(error)),
                },
            };
            let erase = writer(type_name, events[event_type].1)?;
            let value = write(Piece::Event(event_type), erase(&*waiting.event))?;
            let (due, held_for) = (f64::from_bits(due), state.held_names(&waiting));
            delayed.push(Delayed { event_type, due, number, target, held_for, value });
        }
        for (index, watch) in state.watches.iter().enumerate() {
            let Ok(erase) = writer("", &watch.watched.abilities) else { continue };
            for memory in &watch.memories {
                for (row, value) in memory.borrow().copies() {
                    if state.knows(row) && !state.is_transient(row.table()) {
                        let value = write(Piece::Watched(index), erase(value))?;
                        remembered.push(Remembered { watch: index, row, value });
                    }
                }
            }
        }
        Ok(Image { tables, extras, links, clock, delayed, remembered })
    }

    /// Checks an image, and only then puts it in the place of the contents. Each value must have
    /// been made by the abilities of its own type.
    pub(crate) fn import(&mut self, mut image: Image<Box<dyn Any>>) -> Result<(), Refusal> {
        let slots = self.state.rebuilt_slots(&image.tables)?;
        self.state.check_links(&image.links, &slots)?;
        let ledger = self.state.ledger_of(image.links, &image.clock, image.delayed)?;
        let replace = |state: &mut State| {
            for ((table, slots), new) in state.tables.iter_mut().zip(slots).zip(&mut image.tables) {
                if !table.stored.is_transient {
                    table.restart(slots);
                    table.reserve(new.rows.len());
                    new.rows.drain(..).for_each(|(handle, value)| table.push_boxed(handle, value));
                }
            }
            for (index, (value, declared)) in
                image.extras.into_iter().zip(state.declared_extras()).enumerate()
            {
                if !declared.is_transient
                    && let Some(value) = value.or_else(|| declared.default.map(|make| make()))
                {
                    state.extras.replace(index, value);
                }
            }
            state.replace_memories(&image.remembered);
        };
        self.rewind(ledger, replace).map_err(|error| (Part::None, error.to_string()))
    }
}

impl State {
    fn rebuilt_slots<V>(&self, images: &[TableImage<V>]) -> Result<Vec<Slots>, Refusal> {
        assert_eq!(images.len(), self.tables.len());
        let each = images.iter().zip(&self.tables).map(|(image, table)| {
            let rows: Vec<_> = image.rows.iter().map(|&(handle, _)| handle).collect();
            Slots::rebuilt(table.index(), &rows, image.vacant.clone(), &image.retired).ok_or_else(
                || {
                    (
                        Part::Slots(table.index()),
                        "its handles repeat a slot, or leave one out".into(),
                    )
                },
            )
        });
        each.collect()
    }

    /// A child that is new to the forest can close no cycle.
    fn check_links(&self, links: &Links, slots: &[Slots]) -> Result<(), Refusal> {
        let is_saved = |row: RawHandle| {
            slots.get(row.table()).is_some_and(|slots| slots.is_queued(row))
                || self.is_transient_row(row)
        };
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

        let events = self.saved_events();
        let mut delays =
            Timeline { now: clock.game_time, posted: clock.posted, ..Timeline::default() };
        for (index, Delayed { event_type, due, number, target, held_for, value }) in
            delayed.into_iter().enumerate()
        {
            let abilities = events[event_type].1;
            let event = abilities.share.expect("only shared events are listed")(value);
            let mut waiting = Waiting::new(event, (abilities.type_name)(), target);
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

    fn replace_memories(&self, remembered: &[Remembered<Box<dyn Any>>]) {
        for watch in &self.watches {
            for (&table, memory) in watch.record.plan.tables.iter().zip(&watch.memories) {
                if !self.is_transient(table.into()) {
                    memory.replace((watch.watched.new_memory)());
                }
            }
        }
        for Remembered { watch, row, value } in remembered {
            if let Some(memory) = self.watches[*watch].memory(row.table())
                && self.knows(*row)
                && !self.is_transient(row.table())
            {
                memory.borrow_mut().insert(*row, &**value);
            }
        }
    }
}
