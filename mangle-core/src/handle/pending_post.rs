//! The handle of a delayed event.

/// The id of a delayed event, with which it can be cancelled. The default id refers to no event.
///
/// ```
/// # use mangle_core::prelude::*;
/// #[derive(Mangle, Default)] struct Clock { chimes: u32 }
/// struct Chime;
///
/// #[system]
/// fn chime(#[event] _: &Chime, #[extra] chimes: &mut u32) {
///     *chimes += 1;
/// }
/// # #[derive(Schema)] #[mangle(systems(chime), extra(Clock))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// registry.post_after(1.0, Chime);
/// let second = registry.post_after(2.0, Chime);
/// registry.process(1.5)?;
/// assert!(registry.cancel_post(second));
/// registry.process(1.5)?;
/// assert_eq!(registry.extra().chimes, 1);
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub struct PendingPost {
    /// The bits of the due time, a non-negative `f64`, which sort in the same order as the time.
    pub(crate) due: u64,
    /// The sequence number, from 1. The top bit marks an event for a transient row.
    pub(crate) number: u64,
}
