//! The events that a registry sends by itself.

/// How many events may be in delivery at once, each sent by a receiver of the one before. One more
/// is an [`Error::EventDepth`](crate::Error::EventDepth).
pub const MAX_EVENT_DEPTH: usize = 128;

/// Sent to a row, and what it owns, just after the row arrives.
///
/// It costs nothing for a type on which no receiver of it matches.
///
/// ```
/// # use mangle_core::prelude::*;
/// #[derive(Mangle)] struct Bat { wings: u8 }
/// #[derive(Mangle, Default)] struct Census { wings: u32 }
///
/// #[system]
/// fn arrive(#[event] _: &Added, wings: &u8, #[extra] total: &mut u32) {
///     *total += u32::from(*wings);
/// }
///
/// #[system]
/// fn leave(#[event] _: &Dropped, wings: &u8, #[extra] total: &mut u32) {
///     *total -= u32::from(*wings);
/// }
/// # #[derive(Schema)] #[mangle(types(Bat), systems(arrive, leave), extra(Census))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// let bat = registry.add(Bat { wings: 2 });
/// assert_eq!(registry.extra().wings, 2);
/// registry.remove(bat);
/// assert_eq!(registry.extra().wings, 0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Added;

/// Sent to a row, and what it owns, just before the row goes: in a flush, by `remove`, or by `clear`.
///
/// It isn't sent when the registry itself is dropped, nor to a part that is detached. See [`Added`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dropped;
