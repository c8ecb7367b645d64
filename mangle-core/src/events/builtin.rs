//! The `Added` and `Dropped` events, and the default limit on chains of events.

/// How much work, in bytes, a chain of posts or of appends may do before it is stopped as endless.
/// That is about five million small events or rows, each caused by the one before.
///
/// An event or a row costs its size plus 96, and 256 more if it has a destructor. A broadcast post
/// costs one more for each row that receives it. On top of the limit, a chain may spend four times
/// the cost of the registry's other rows. [`set_chain_limit`](crate::AnyRegistry::set_chain_limit)
/// changes the limit.
///
/// On Linux, a chain more than 128 deep is also stopped once the process has grown by four times
/// the limit, or by 256 MiB if that is more. This catches values that own much heap memory.
pub const DEFAULT_CHAIN_LIMIT: u64 = 1 << 29;

/// Sent to a row and its parts just after the row is added.
///
/// The event costs nothing for a type that none of its receivers matches.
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

/// Sent to a row and its parts just before the row is removed by a flush, `remove` or `clear`.
///
/// It isn't sent when the registry itself is dropped, nor to a part that is detached. See [`Added`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dropped;
