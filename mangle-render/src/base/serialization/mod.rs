//! How types are written in scenes and saves, where that isn't simply their fields.
//!
//! Two rules hold for every type. Whatever a game can make in code is read back bit for bit, so a
//! value is refused only if it can't have been written. And no public field is left out, so that a
//! save never depends on a default.

#[cfg(feature = "3d")]
pub(crate) mod angle;
mod color;
mod image;
mod markers;

pub(crate) fn one() -> f32 {
    1.0
}

/// For state that a hand-written scene never has.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
