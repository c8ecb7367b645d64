//! The events that a registry sends around saves, snapshots and loads.

/// Broadcast just before a save or a snapshot copies the rows and extra data. A plugin can record
/// in saved extra data what it will need after a load, such as where a transient parent was.
///
/// `AnyEvent` receivers don't get this event, and it isn't logged. A receiver's error fails the
/// save.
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Saving;

/// Broadcast just after a save is loaded or a snapshot is restored, so that transient data can be
/// brought up to date. Loading sends no [`Added`](crate::Added) or [`Dropped`](crate::Dropped). The
/// receivers' `after_frame` callbacks run before the load returns.
///
/// ```
/// # use mangle_core::{Restored, prelude::*};
/// #[derive(Mangle, Default)]
/// #[mangle(transient)]
/// struct Statistics { rewinds: u32 }
///
/// #[system]
/// fn count(#[event] _: &Restored, #[extra] rewinds: &mut u32) {
///     *rewinds += 1;
/// }
/// # #[derive(Schema)] #[mangle(systems(count), extra(Statistics))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// let snapshot = registry.snapshot()?;
/// registry.restore(&snapshot)?;
/// registry.restore(&snapshot)?;
/// assert_eq!(registry.extra().rewinds, 2);
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Restored;

/// Broadcast just before a load or a restore replaces the saved rows and extra data, once the input
/// has been validated. A plugin that keeps transient values in saved extra data can move them out
/// here, and put them back on [`Restored`].
///
/// The event is sent only if some receiver takes this exact type. A receiver's error fails the
/// load.
///
/// ```
/// # use mangle_core::{Restoring, prelude::*};
/// #[derive(Mangle, Clone)] struct Coin { value: u32 }
/// #[derive(Mangle, Default)] #[mangle(transient)] struct Statistics { given_up: u32 }
///
/// #[system]
/// fn count(#[event] _: &Restoring, value: &u32, #[extra] given_up: &mut u32) {
///     *given_up += value;
/// }
/// # #[derive(Schema)] #[mangle(types(Coin), systems(count), extra(Statistics))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// let empty = registry.snapshot()?;
/// registry.add(Coin { value: 5 });
/// registry.restore(&empty)?;
/// assert_eq!(registry.extra().given_up, 5);
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Restoring;

/// Sent to a saved row when a load or a restore replaces or removes its transient parent, because
/// that parent is gone or has been recreated. The row already has its new parent, if any. A
/// receiver can update values that were relative to the old parent, as the transform plugins do to
/// keep the row in place.
///
/// ```
/// # use mangle_core::{Reparented, prelude::*};
/// #[derive(Mangle, Clone)] struct Hero { is_riding: bool }
/// #[derive(Mangle)] #[mangle(transient)] struct Lift;
///
/// #[system]
/// fn dismount(#[event] _: &Reparented, is_riding: &mut bool) {
///     *is_riding = false;
/// }
/// # #[derive(Schema)] #[mangle(types(Hero, Lift), systems(dismount))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// let (hero, lift) = (registry.add(Hero { is_riding: true }), registry.add(Lift));
/// registry.set_parent(hero, lift).unwrap();
/// let snapshot = registry.snapshot()?;
/// registry.remove(lift);
/// registry.restore(&snapshot)?;
/// assert_eq!((registry.parent(hero), registry.peek::<&bool>(hero)), (None, Some(&false)));
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reparented;
