//! How a type reacts to the poison value, as seen from the errors that it makes.

use std::cell::Cell;

use serde::de::{Expected, Unexpected};

/// Not UTF-8, so even a `String` rejects it.
pub(super) const POISON: &[u8] = b"\xffmangle";

#[derive(Clone, Copy, Default)]
pub(super) struct Reaction {
    pub(super) was_read: bool,
    /// `Some(true)` if the first float type that was expected there is `f32`.
    pub(super) wants_f32: Option<bool>,
}

thread_local! {
    /// The reaction during the current [`observe`]. It is a thread-local because an untagged enum
    /// discards its variants' errors, and serde passes no context to an error's constructor.
    static REACTION: Cell<Reaction> = Cell::default();
}

/// Runs `read`, which mustn't panic, and returns its result with the reaction in it.
pub(super) fn observe<T>(read: impl FnOnce() -> T) -> (T, Reaction) {
    let outer = REACTION.take();
    (read(), REACTION.replace(outer))
}

pub(in crate::value) fn note_refusal(found: Unexpected<'_>, expected: &dyn Expected) {
    if found == Unexpected::Bytes(POISON) {
        let expected = expected.to_string();
        let is_f32 = matches!(&*expected, "f32" | "f64").then_some(expected == "f32");
        REACTION.set(Reaction { was_read: true, wants_f32: REACTION.get().wants_f32.or(is_f32) });
    }
}

pub(in crate::value) fn note_duplicate() {
    REACTION.set(Reaction { was_read: true, ..REACTION.get() });
}
