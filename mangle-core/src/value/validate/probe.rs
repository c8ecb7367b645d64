//! Tests whether a type reads a value of its input, by replacing that value with a poison value
//! that no ordinary type accepts. A `focus` is the path to a value, as indices into `children`.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::de::{self, Expected, Unexpected};

use super::ReplayFn;
use super::recording::{Recording, Visit};
use super::replay::{Replay, Settings};

/// Not UTF-8, so even a `String` rejects it.
const POISON: &[u8] = b"\xffmangle";

/// A validation may replay this many values, plus [`BUDGET_PER_VALUE`] for each value in its input.
/// The rest of the input is then accepted unchecked. Without a limit the cost could be quadratic,
/// since a probe replays all of the input if `Settings::prunes` can't shorten it, or if the type
/// rejects the shortened input.
const BUDGET: usize = 4_000_000;
const BUDGET_PER_VALUE: usize = 256;

/// How a type reacted to the poison value.
#[derive(Clone, Copy, Default)]
pub(super) struct Reaction {
    pub(super) was_read: bool,
    /// `Some(true)` if the first float type that was expected there is `f32`.
    pub(super) wants_f32: Option<bool>,
}

thread_local! {
    /// The reaction during the current `Prober::replay`. It is a thread-local because an untagged
    /// enum discards its variants' errors, and serde passes no context to an error's constructor.
    static REACTION: Cell<Reaction> = Cell::default();
}

/// The error of a [`Replay`].
#[derive(Debug, thiserror::Error)]
#[error("the value was refused")]
pub struct Rejection;

impl de::Error for Rejection {
    fn custom<T: Display>(_: T) -> Self {
        Self
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        if found == Unexpected::Bytes(POISON) {
            let expected = expected.to_string();
            let is_f32 = matches!(&*expected, "f32" | "f64").then_some(expected == "f32");
            REACTION
                .set(Reaction { was_read: true, wants_f32: REACTION.get().wants_f32.or(is_f32) });
        }
        Self
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn duplicate_field(_: &'static str) -> Self {
        REACTION.set(Reaction { was_read: true, ..REACTION.get() });
        Self
    }
}

pub(super) struct Prober<'a> {
    root: &'a Recording,
    replay_fn: ReplayFn,
    poison: Recording,
    /// How many more values may be replayed.
    budget: Cell<usize>,
}

impl<'a> Prober<'a> {
    pub(super) fn new(root: &'a Recording, replay_fn: ReplayFn) -> Self {
        let poison = Recording::scalar(Visit::Bytes(POISON.to_vec()));
        let budget = Cell::new(root.size.saturating_mul(BUDGET_PER_VALUE).saturating_add(BUDGET));
        Self { root, replay_fn, poison, budget }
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
        let outer = REACTION.take();
        let read = || (self.replay_fn)(Replay { recording, focus, settings });
        let is_accepted = catch_unwind(AssertUnwindSafe(read)).unwrap_or(false);
        self.budget.update(|left| left.saturating_sub(settings.cost.get()));
        (is_accepted, REACTION.replace(outer))
    }
}
