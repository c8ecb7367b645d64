//! Serde forms for the types that scenes and saves don't write field by field.
//!
//! Two rules hold for every type. Any value that a game can construct round-trips bit for bit, so
//! deserializing refuses only input that serializing can't produce. And every public field is
//! written, so that a save never depends on a default.

pub(crate) mod angle;
mod color;
mod image;
mod markers;

pub(crate) fn one() -> f32 {
    1.0
}

/// Skips private state that hand-written scenes don't have.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
