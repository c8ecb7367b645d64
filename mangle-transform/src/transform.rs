//! The field that gives a struct a place.

use mangle_core::prelude::*;

use crate::Placement2d;

/// A place in the plane, where x grows to the right and y upwards.
///
/// In a row it is relative to the world, and in an owned part to the nearest owner that has one.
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
#[cfg_attr(feature = "scene", serde(from = "crate::form::Form", into = "crate::form::Form"))]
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
    /// Apart from `owner`, where it costs no room. It spares rows the multiplication.
    pub(crate) is_part: bool,
    pub(crate) owner: Placement2d,
}

/// What a part takes from its owner's transform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum Inherit {
    /// It moves, turns and grows with it.
    #[default]
    All,
    /// It takes only its position and depth, as a health bar or a following camera should.
    Position,
}

impl Transform2d {
    /// At the origin, upright and unscaled.
    pub const IDENTITY: Self = Self::at(Vec2::ZERO);

    /// Upright and unscaled, at depth 0.
    #[inline]
    pub const fn at(position: Vec2) -> Self {
        Self {
            position,
            rotation: 0.0,
            scale: Vec2::ONE,
            depth: 0.0,
            inherits: Inherit::All,
            is_part: false,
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
    pub const fn inheriting(self, inherits: Inherit) -> Self {
        Self { inherits, ..self }
    }

    /// Its own fields multiplied out, without its owners'.
    #[inline]
    pub fn local(&self) -> Placement2d {
        let turn = if self.rotation == 0.0 { Vec2::X } else { Vec2::from_angle(self.rotation) };
        Placement2d {
            x_axis: turn * self.scale.x,
            y_axis: turn.perp() * self.scale.y,
            position: self.position,
            depth: self.depth,
        }
    }

    /// Where it is in the world: its own fields as they are now, inside its
    /// [`owner`](Self::owner).
    #[inline]
    pub fn world(&self) -> Placement2d {
        let local = self.local();
        if self.is_part { self.owner() * local } else { local }
    }

    /// Where its origin is in the world.
    #[inline]
    pub fn world_position(&self) -> Vec2 {
        self.owner().point(self.position)
    }

    /// Where its x axis points in the world, one unit long.
    #[inline]
    pub fn forward(&self) -> Vec2 {
        let local = Vec2::from_angle(self.rotation) * self.scale.x.signum();
        if self.is_part { self.owner().vector(local).normalize_or(local) } else { local }
    }

    /// Turns it so that its x axis points at a place in the world. If it is at that place, it stays
    /// as it is.
    pub fn look_at(&mut self, target: Vec2) {
        let (owner, way) = (self.owner(), target - self.world_position());
        let handedness = owner.x_axis.perp_dot(owner.y_axis).signum() * self.scale.x.signum();
        let local = vec2(way.perp_dot(owner.y_axis), owner.x_axis.perp_dot(way)) * handedness;
        if local.is_finite() && local != Vec2::ZERO {
            self.rotation = local.to_angle();
        }
    }

    /// Where its owner was when [`TransformPlugin`](crate::TransformPlugin) last looked. For a row,
    /// that is the identity. It holds only what the part [`inherits`](Self::inherits).
    #[inline]
    pub fn owner(&self) -> Placement2d {
        match (self.is_part, self.inherits) {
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
        (self.is_part, self.owner) = (true, owner);
    }

    /// A transform for a row that is to start where this part is, such as a shot that leaves a
    /// turret. Any skew is lost.
    #[must_use]
    pub fn detached(&self) -> Self {
        let world = self.world();
        let mirror = world.x_axis.perp_dot(world.y_axis).signum();
        Self::at(world.position)
            .with_rotation(world.rotation())
            .with_scale(vec2(world.x_axis.length(), world.y_axis.length() * mirror))
            .with_depth(world.depth)
    }
}

impl Default for Transform2d {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// Compares the public fields.
impl PartialEq for Transform2d {
    fn eq(&self, other: &Self) -> bool {
        let own = |it: &Self| (it.position, it.rotation, it.scale, it.depth, it.inherits);
        own(self) == own(other)
    }
}
