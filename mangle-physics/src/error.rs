//! What a step reports.

use mangle_core::prelude::*;

use crate::check::Cause;

/// A row or a setting has a value that can't be simulated, or a struct has a field that would be
/// ignored.
///
/// `process` returns it as the source of an `Error::System`. The step has been taken without that
/// row, or without that joint, which comes back once it is put right.
///
/// ```
/// # use mangle_core::prelude::*;
/// # use mangle_physics::{PhysicsError, prelude::*};
/// #[derive(Mangle)] struct Coin { collider: Collider2d }
/// # #[derive(Schema)] #[mangle(types(Coin), plugins(Physics2dPlugin))] struct Game;
/// # let mut registry = Registry::<Game>::default();
/// let coin = registry.add(Coin { collider: Collider2d::ball(8.0).with_friction(-1.0) });
/// let Err(mangle_core::Error::System { source, .. }) = registry.process(0.1) else { panic!() };
/// assert_eq!(source.downcast_ref::<PhysicsError>().unwrap().row(), Some(coin.into()));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{subject}: {cause}")]
pub struct PhysicsError {
    row: Option<AnyHandle>,
    subject: String,
    cause: Cause,
}

impl PhysicsError {
    /// The row at fault, unless it is a setting or a struct's field.
    pub fn row(&self) -> Option<AnyHandle> {
        self.row
    }

    pub(crate) fn of_row<R: Schema>(world: &mut World<R>, row: AnyHandle, cause: Cause) -> Self {
        Self { row: Some(row), subject: name_of(world, row), cause }
    }

    pub(crate) fn of_type(subject: &str, cause: Cause) -> Self {
        Self { row: None, subject: subject.to_owned(), cause }
    }
}

#[cfg(feature = "scene")]
pub(crate) fn name_of<R: Schema>(world: &mut World<R>, row: AnyHandle) -> String {
    world.reflect().id(row)
}

#[cfg(not(feature = "scene"))]
pub(crate) fn name_of<R: Schema>(world: &mut World<R>, row: AnyHandle) -> String {
    format!("{} {row:?}", world.shape_of(row).map_or("the row", |shape| shape.name()))
}
