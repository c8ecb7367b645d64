//! The events that a registry sends by itself.

/// How many calls of `emit` may be under way at once, each made by a receiver of the one before.
/// They nest on the call stack, so one more is an [`Error::EventDepth`](crate::Error::EventDepth).
/// Posts don't nest: a chain of them is bounded by [`DEFAULT_CHAIN_LIMIT`].
pub const MAX_EVENT_DEPTH: usize = 128;

/// How much work, in bytes, a chain of posts or of appends may do before it is stopped as endless.
/// That is about five million small events or rows, each caused by the one before.
///
/// An event or a row costs its size plus 96, and 256 more if it has a destructor. A post to all
/// costs one more for each row that hears it. On top of the limit, a chain may spend four times the
/// cost of the registry's other rows. [`set_chain_limit`](crate::AnyRegistry::set_chain_limit)
/// changes it.
///
/// On Linux, a chain of more than 128 links is also stopped once the process has grown by four
/// times the limit, or by 256 MiB if that is more. This catches values that own much heap memory.
pub const DEFAULT_CHAIN_LIMIT: u64 = 1 << 29;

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

/// Sent to all just before a save or a snapshot copies the rows and extra data. A plugin can note
/// in saved extra data what it will need after a load, such as where a transient parent was.
///
/// It is sent only to receivers that name it, and isn't logged. A receiver's error fails the save.
///
/// ```
/// # use mangle_core::{Saving, prelude::*};
/// #[derive(Mangle, Clone, Default)] struct Statistics { saves: u32 }
///
/// #[system]
/// fn count(#[event] _: &Saving, #[extra] saves: &mut u32) {
///     *saves += 1;
/// }
/// # #[derive(Schema)] #[mangle(systems(count), extra(Statistics))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// let snapshot = registry.snapshot()?;
/// registry.restore(&snapshot)?;
/// assert_eq!(registry.extra().saves, 1);
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[cfg(feature = "scene")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Saving;
