//! The field that gives a struct a place.

use mangle_core::prelude::*;

use super::angle::{angle_of, axes, direction};
use crate::transform::Link;
use crate::{Inherit, Placement2d};

/// A place in the plane, where x grows to the right and y upwards.
///
/// In an owned part it is relative to the nearest owner that has one. Otherwise it is relative to
/// the nearest ancestor of its row that has one, which then counts as its owner, or to the world.
/// Scale applies first, then rotation, then position.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_transform::Transform2d;
///
/// let mut transform = Transform2d::at(vec2(3.0, 0.0)).with_depth(2.0);
/// transform.position.y += 4.0;
/// assert_eq!(transform.world().position.length(), 5.0);
/// ```
#[derive(Mangle, Clone, Copy, Debug)]
#[mangle(leaf)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(from = "super::form::Form", into = "super::form::Form"))]
pub struct Transform2d {
    /// Where its origin is.
    pub position: Vec2,
    /// Radians anticlockwise.
    pub rotation: f32,
    /// How much it is stretched along its own axes. A negative part mirrors it.
    pub scale: Vec2,
    /// Greater depths are drawn over lesser ones. A part's adds to its owner's.
    pub depth: f32,
    /// What a part takes from its owner.
    pub inherits: Inherit,
    pub(crate) link: Link,
    pub(crate) owner: Placement2d,
}

impl Transform2d {
    /// At the origin, upright and unscaled.
    pub const IDENTITY: Self = Self::at(Vec2::ZERO);

    /// Upright and unscaled, at depth 0.
    #[inline]
    #[doc(alias("new", "from_translation"))]
    pub const fn at(position: Vec2) -> Self {
        Self {
            position,
            rotation: 0.0,
            scale: Vec2::ONE,
            depth: 0.0,
            inherits: Inherit::All,
            link: Link::FREE,
            owner: Placement2d::IDENTITY,
        }
    }

    /// Sets the [`position`](Self::position).
    #[must_use]
    pub const fn with_position(self, position: Vec2) -> Self {
        Self { position, ..self }
    }

    /// Sets the [`rotation`](Self::rotation).
    #[must_use]
    pub const fn with_rotation(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// Sets the [`scale`](Self::scale).
    #[must_use]
    pub const fn with_scale(self, scale: Vec2) -> Self {
        Self { scale, ..self }
    }

    /// Sets the [`depth`](Self::depth).
    #[must_use]
    pub const fn with_depth(self, depth: f32) -> Self {
        Self { depth, ..self }
    }

    /// Sets what it [`inherits`](Self::inherits).
    #[must_use]
    pub const fn with_inherits(self, inherits: Inherit) -> Self {
        Self { inherits, ..self }
    }

    /// Its own fields multiplied out, without its owners'.
    #[inline]
    pub fn local(&self) -> Placement2d {
        let Self { position, rotation, scale, depth, .. } = *self;
        let axes = match rotation {
            0.0 => vec4(1.0, 0.0, 0.0, 1.0) * scale.xxyy(),
            _ => axes(rotation, scale),
        };
        Placement2d { x_axis: axes.xy(), y_axis: axes.zw(), position, depth }
    }

    /// Where it is in the world: its own fields as they are now, inside its
    /// [`owner`](Self::owner).
    #[inline]
    pub fn world(&self) -> Placement2d {
        let local = self.local();
        if self.link.is_part { self.owner() * local } else { local }
    }

    /// Where its origin is in the world.
    #[inline]
    pub fn world_position(&self) -> Vec2 {
        self.owner().point(self.position)
    }

    /// Where its x axis points in the world, one unit long.
    #[inline]
    pub fn forward(&self) -> Vec2 {
        let local = direction(self.rotation) * self.scale.x.signum();
        if self.link.is_part { self.owner().vector(local).normalize_or(local) } else { local }
    }

    /// Turns it so that its x axis points at a place in the world. If it is at that place, it stays
    /// as it is.
    #[inline]
    pub fn look_at(&mut self, target: Vec2) {
        let (owner, way) = (self.owner(), target - self.world_position());
        let handedness = owner.x_axis.perp_dot(owner.y_axis).signum() * self.scale.x.signum();
        let local = vec2(way.perp_dot(owner.y_axis), owner.x_axis.perp_dot(way)) * handedness;
        if local.is_finite() && local != Vec2::ZERO {
            self.rotation = angle_of(local);
        }
    }

    /// Where its owner was when [`Transform2dPlugin`](crate::Transform2dPlugin) last looked. With
    /// none, that is the identity. It holds only what the part [`inherits`](Self::inherits).
    #[inline]
    pub fn owner(&self) -> Placement2d {
        match (self.link.is_part, self.inherits) {
            (false, _) => Placement2d::IDENTITY,
            (true, Inherit::All) => self.owner,
            (true, Inherit::Position) => {
                Placement2d { x_axis: Vec2::X, y_axis: Vec2::Y, ..self.owner }
            }
        }
    }

    /// Says where its owner is, until the plugin looks again. This is for plugins that place parts
    /// by a rule of their own.
    #[inline]
    pub fn set_owner(&mut self, owner: Placement2d) {
        (self.link.is_part, self.owner) = (true, owner);
    }

    /// Sets its own fields so that it is at a place in the world, unless its owner is flat. Any
    /// skew is lost.
    pub fn set_world(&mut self, world: Placement2d) {
        let owner = self.owner();
        let undo = Mat2::from_cols(owner.x_axis, owner.y_axis).inverse();
        let [x_axis, y_axis, position] =
            [world.x_axis, world.y_axis, world.position - owner.position].map(|it| undo * it);
        if undo.is_finite() {
            self.set_local(Placement2d {
                x_axis,
                y_axis,
                position,
                depth: world.depth - owner.depth,
            });
        }
    }

    fn set_local(&mut self, local: Placement2d) {
        self.scale = local.scale();
        (self.position, self.rotation, self.depth) =
            (local.position, local.rotation(), local.depth);
    }

    /// A transform for a row that is to start where this part is, such as a shot that leaves a
    /// turret. Any skew is lost.
    #[must_use]
    pub fn detached(&self) -> Self {
        let mut detached = Self::IDENTITY;
        detached.set_local(self.world());
        detached
    }
}

/// Compares the public fields.
impl PartialEq for Transform2d {
    fn eq(&self, other: &Self) -> bool {
        let own = |it: &Self| (it.position, it.rotation, it.scale, it.depth, it.inherits);
        own(self) == own(other)
    }
}
