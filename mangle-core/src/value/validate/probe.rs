//! Tests whether a type reads a value of its input, by replacing that value with a poison value
//! that no ordinary type accepts. A `focus` is the path to a value, as indices into `children`.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::reaction::{POISON, Reaction, observe};
use super::recording::{Recording, Visit};
use super::replay::{Replay, Settings};
use crate::value::erased::{Build, Source};

/// A validation may replay this many values, plus [`BUDGET_PER_VALUE`] for each value in its input.
/// The rest of the input is then accepted unchecked. Without a limit the cost could be quadratic,
/// since a probe replays all of the input if `Settings::prunes` can't shorten it, or if the type
/// rejects the shortened input.
const BUDGET: usize = 4_000_000;
const BUDGET_PER_VALUE: usize = 256;

pub(super) struct Prober<'a> {
    root: &'a Recording,
    build: Build<'static>,
    poison: Recording,
    /// How many more values may be replayed.
    budget: Cell<usize>,
}

impl<'a> Prober<'a> {
    pub(super) fn new(root: &'a Recording, build: Build<'static>) -> Self {
        let poison = Recording::scalar(Visit::Bytes(POISON.to_vec()));
        let budget = Cell::new(root.size.saturating_mul(BUDGET_PER_VALUE).saturating_add(BUDGET));
        Self { root, build, poison, budget }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.budget.get() == 0
    }

    /// Replays the input with the value at `focus` poisoned.
    pub(super) fn value(&self, focus: &[usize]) -> Reaction {
        self.probe(focus, &[&self.poison])
    }

    /// Whether the type would read an entry called `name`, in place of the entry whose key is at
    /// `focus`.
    pub(super) fn reads(&self, focus: &[usize], name: &str) -> bool {
        let (key, poison) = (&Recording::scalar(Visit::Str(name.to_owned())), &self.poison);
        // The second probe is for types that accept a poisoned value. It repeats the entry, which a
        // struct rejects as a duplicate field, and adds a poisoned key, which a map rejects.
        self.probe(focus, &[key, poison]).was_read
            || self.probe(focus, &[key, poison, key, poison, poison, poison]).was_read
    }

    /// Whether the input deserializes without the value at `focus` being read. Replays all of the
    /// input, since shortened input can make an untagged enum pick another variant.
    pub(super) fn ignores(&self, focus: &[usize]) -> bool {
        let (is_accepted, reaction) = self.replay(focus, &[&self.poison], false);
        is_accepted && !reaction.was_read
    }

    /// Replays with `replacement` at `focus`: first with large collections shortened, and in full
    /// if that fails for another reason. An unclear result counts as read, so that valid input
    /// passes.
    fn probe(&self, focus: &[usize], replacement: &[&Recording]) -> Reaction {
        if self.is_spent() {
            return Reaction { was_read: true, wants_f32: None };
        }
        let (is_accepted, reaction) = self.replay(focus, replacement, true);
        if is_accepted || reaction.was_read {
            return reaction;
        }
        let (is_accepted, reaction) = self.replay(focus, replacement, false);
        Reaction { was_read: reaction.was_read || !is_accepted, ..reaction }
    }

    /// Returns whether the type accepted the input, and its reaction to the poison.
    fn replay(
        &self,
        focus: &[usize],
        replacement: &[&Recording],
        prunes: bool,
    ) -> (bool, Reaction) {
        let settings = &Settings { replacement, prunes, ..Settings::default() };
        let recording = if focus.is_empty() { replacement[0] } else { self.root };
        let read = || (self.build)(Source(&mut Replay { recording, focus, settings })).is_ok();
        let outcome = observe(|| catch_unwind(AssertUnwindSafe(read)).unwrap_or(false));
        self.budget.update(|left| left.saturating_sub(settings.cost.get()));
        outcome
    }
}
