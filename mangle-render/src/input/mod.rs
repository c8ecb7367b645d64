//! The keyboard, as state and as events.

mod key;
mod keys;

pub use key::Key;
pub(crate) use keys::KeyChange;
pub use keys::{KeyPressed, KeyReleased, Keys};
