//! What a step reports.

use mangle_core::prelude::*;

use crate::check::LARGEST_NUMBER;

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
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{subject}: {cause}")]
pub struct PhysicsError {
    row: Option<AnyHandle>,
    subject: String,
    cause: Cause,
}

// The only floats in a `Cause` are bounds, which are never NaN.
impl Eq for PhysicsError {}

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

const WRAP_SPARE: &str = "wrap a spare one in a type that derives `Alias`";

/// What is wrong with a row, a setting or a struct. The message follows the subject's name.
///
/// `what` names a quantity. `value` is its `Debug` text, as it may be a number, vector or rotation.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Cause {
    #[error("its {what} is {value}, and must be from {least:?} to {most:?}")]
    OutOfRange { what: &'static str, value: String, least: f32, most: f32 },
    #[error("its {what} is {value}, and must be a number within ±{LARGEST_NUMBER:e}")]
    BadNumber { what: &'static str, value: String },
    #[cfg(feature = "3d")]
    #[error("its {what} is {value}, which has no length")]
    ZeroRotation { what: &'static str, value: String },
    #[error("its {joint}'s axis is {value}, which is no direction")]
    BadAxis { joint: &'static str, value: String },
    #[error("its joint has a motor, which only a hinge or a slider can")]
    MisplacedMotor,
    #[error("its motion has overflowed")]
    Overflow,
    #[error("it has a body, and so needs a `{transform}`")]
    NoTransform { transform: &'static str },
    #[error("a part of it has a body, which only a row can: `compose` that part")]
    BodyInPart,
    #[error("it is a character, and so needs a `{transform}`")]
    UnplacedCharacter { transform: &'static str },
    #[error("it is a character, so it must have a kinematic body or none")]
    CharacterWithBody,
    #[error("a part of it is a character, which only a row can be: `compose` that part")]
    CharacterInPart,

    #[error("its collider is scaled to nothing")]
    ZeroScale,
    #[error("its hull of {points} points is flat")]
    FlatHull { points: usize },
    #[error("its mesh uses vertex {index}, and has only {count}")]
    MissingVertex { index: u32, count: usize },
    #[error("its mesh has no triangle that isn't flat")]
    FlatMesh,
    /// Holds rapier's message, because its 2D and 3D error types differ.
    #[error("its mesh is bad: {0}")]
    BadMesh(String),
    #[cfg(feature = "2d")]
    #[error("its heightfield needs two heights or more")]
    TooFewHeights,
    #[cfg(feature = "3d")]
    #[error(
        "its heightfield has {count} heights in {columns} columns, and needs a whole grid of 2 by 2 or more"
    )]
    BadGrid { count: usize, columns: usize },
    #[cfg(feature = "terrain")]
    #[error("its collider's shape is `Terrain`, but it has no terrain")]
    NoTerrain,
    #[cfg(feature = "models")]
    #[error("its collider's shape is `Model`, but it has no mesh and no model that loads")]
    NoModel,

    #[error(
        "`{first}` and `{second}` are each a {what}, and only one would be used: {fix}, or {WRAP_SPARE}"
    )]
    DuplicateField {
        first: &'static str,
        second: &'static str,
        what: &'static str,
        fix: &'static str,
    },
    #[error("the container in `{field}` hides what it holds from physics: {fix}, or {WRAP_SPARE}")]
    HiddenField { field: &'static str, fix: &'static str },
    #[error("`{collider}` needs a `{needed}` to place it, but `{field}` is a `{found}`")]
    WrongDimension {
        collider: &'static str,
        needed: &'static str,
        field: &'static str,
        found: &'static str,
    },
}

#[cfg(feature = "scene")]
pub(crate) fn name_of<R: Schema>(world: &mut World<R>, row: AnyHandle) -> String {
    world.reflect().id(row)
}

#[cfg(not(feature = "scene"))]
pub(crate) fn name_of<R: Schema>(world: &mut World<R>, row: AnyHandle) -> String {
    format!("{} {row:?}", world.shape_of(row).map_or("the row", |shape| shape.name()))
}
