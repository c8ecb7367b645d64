//! Which colliders a query sees.

use mangle_core::prelude::*;

use crate::BodyKind;

/// Which colliders a ray or an area query sees. The default is all but sensors.
///
/// ```
/// # use mangle_core::prelude::*;
/// # use mangle_physics::prelude::*;
/// # let player = AnyHandle::default();
/// const WALLS: u32 = 1 << 3;
/// let line_of_sight = QueryFilter::default().with_layers(WALLS).excluding(player);
/// assert!(!line_of_sight.sensors);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct QueryFilter {
    /// It sees those that are on any of these layers, one for each bit.
    pub layers: u32,
    /// If set, it sees only those of bodies of this kind.
    pub kind: Option<BodyKind>,
    /// A row whose colliders it doesn't see.
    pub excluded: Option<AnyHandle>,
    /// Whether it sees those that are marked as sensors.
    pub sensors: bool,
    /// Whether it sees only what a camera avoids: fixed and kinematic bodies, but no characters.
    pub(crate) only_scenery: bool,
}

impl QueryFilter {
    setters! {
        with_layers => layers: u32,
        with_kind => kind: BodyKind as Some,
        with_sensors => sensors: bool,
    }

    /// Sets the [`excluded`](Self::excluded) row.
    #[must_use]
    pub fn excluding(self, row: impl Into<AnyHandle>) -> Self {
        Self { excluded: Some(row.into()), ..self }
    }
}

impl Default for QueryFilter {
    fn default() -> Self {
        Self { layers: u32::MAX, kind: None, excluded: None, sensors: false, only_scenery: false }
    }
}
