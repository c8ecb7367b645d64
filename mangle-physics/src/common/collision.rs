//! The event that a row hears when it touches another.

use mangle_core::prelude::*;

use super::dimension::Vector;
use crate::CollisionPhase;

named! {
    /// Sent to a row, and what it owns, after each step in which it touches or has left another.
    ///
    /// All of a row's colliders that have one tag count as one, though sensors count apart from
    /// solid ones. The other row hears a collision of its own.
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// # use mangle_physics::prelude::*;
    /// #[derive(Alias)] struct Dents(u32);
    ///
    /// #[system]
    #[doc = either!(
        "fn dent(#[event] collision: &Collision2d, dents: &mut Dents) {",
        "fn dent(#[event] collision: &Collision3d, dents: &mut Dents) {",
    )]
    ///     let is_hard = collision.contact.is_some_and(|contact| contact.impulse > 50.0);
    ///     *dents += u32::from(collision.phase == CollisionPhase::Enter && is_hard);
    /// }
    /// ```
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    #[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
    pub struct Collision2d or Collision3d as Collision {
        /// How far it has come.
        pub phase: CollisionPhase,
        /// The other row. On exit it may be gone.
        pub other: AnyHandle,
        /// The tag of this row's collider.
        #[cfg_attr(feature = "scene", serde(default))]
        pub tag: u32,
        /// The tag of the other's.
        #[cfg_attr(feature = "scene", serde(default))]
        pub other_tag: u32,
        /// Whether they only overlap, because either is a sensor or has no body.
        #[cfg_attr(feature = "scene", serde(default))]
        pub is_overlap: bool,
        /// Where they meet. An overlap and an exit have none.
        pub contact: Option<Contact>,
    }
}

named! {
    /// Where two solid colliders meet, and how hard.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    #[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
    pub struct Contact2d or Contact3d as Contact {
        /// The middle of it, in the world.
        pub point: Vector,
        /// The way that the other pushes the row that hears of it: up, for one on the ground.
        pub normal: Vector,
        /// How hard it pushed in this step, in kilograms times units a second.
        pub impulse: f32,
    }
}
