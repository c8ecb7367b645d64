//! The field that gives a struct a place.

use mangle_core::prelude::*;

use super::placement::turn_to;
use crate::transform::Link;
use crate::{Inherit, Placement3d};

/// A place in right-handed space, as in glTF: x grows to the right, y upwards, and forward is −z.
///
/// It is relative to its owner or its row's ancestor, just as a
/// [`Transform2d`](crate::Transform2d) is. The two kinds take no notice of each other. Scale
/// applies first, then rotation, then position.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_transform::Transform3d;
///
/// let mut camera = Transform3d::at(vec3(0.0, 3.0, 4.0)).looking_at(Vec3::ZERO, Vec3::Y);
/// camera.position += camera.forward() * 5.0;
/// assert!(camera.world_position().length() < 1e-5);
/// ```
///
/// In a scene, `rotation` is one of these:
///
/// | Written | Meaning |
/// | --- | --- |
/// | `Degrees(yaw: 90, pitch: -30, roll: 0)` | It turns left, then looks up, then leans left. Any may be left out. |
/// | `Radians(yaw: 1.57)` | The same in radians. |
/// | `Facing(1, 0, 0)` | Forward is that way, and it is upright. |
/// | `Quat(0, 0, 0, 1)` | x, y, z and w, kept bit for bit. Saves use this. |
#[derive(Mangle, Clone, Copy, Debug)]
#[mangle(leaf)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(from = "super::form::Form", into = "super::form::Form"))]
pub struct Transform3d {
    /// Where its origin is.
    pub position: Vec3,
    /// How it is turned. Its length is ignored, so rounding never stretches anything.
    pub rotation: Quat,
    /// How much it is stretched along its own axes. A negative part mirrors it.
    pub scale: Vec3,
    /// What a part takes from its owner.
    pub inherits: Inherit,
    pub(crate) link: Link,
    pub(crate) owner: Placement3d,
}

impl Transform3d {
    /// At the origin, facing −z and unscaled.
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    /// Facing −z, and unscaled.
    #[inline]
    #[doc(alias("new", "from_translation"))]
    pub const fn at(position: Vec3) -> Self {
        Self {
            position,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
            inherits: Inherit::All,
            link: Link::FREE,
            owner: Placement3d::IDENTITY,
        }
    }

    /// Sets the [`position`](Self::position).
    #[must_use]
    pub const fn with_position(self, position: Vec3) -> Self {
        Self { position, ..self }
    }

    /// Sets the [`rotation`](Self::rotation).
    #[must_use]
    pub const fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Sets the [`scale`](Self::scale).
    #[must_use]
    pub const fn with_scale(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }

    /// Sets what it [`inherits`](Self::inherits).
    #[must_use]
    pub const fn with_inherits(self, inherits: Inherit) -> Self {
        Self { inherits, ..self }
    }

    /// Turns it as [`look_at`](Self::look_at) does.
    #[must_use]
    pub fn looking_at(mut self, target: Vec3, up: Vec3) -> Self {
        self.look_at(target, up);
        self
    }

    /// Its own fields multiplied out, without its owners'.
    #[inline]
    pub fn local(&self) -> Placement3d {
        self.local_affine().into()
    }

    /// [`local`](Self::local) as glam's type, which is quicker than converting that.
    #[inline]
    pub fn local_affine(&self) -> Affine3A {
        let ([x, y, z], scale) = (self.turned_axes().map(Vec3A::from_vec4), self.scale);
        Affine3A::from_cols(x * scale.x, y * scale.y, z * scale.z, self.position.into())
    }

    #[inline]
    fn turn(&self) -> Mat3 {
        let [x, y, z] = self.turned_axes().map(Vec4::truncate);
        Mat3::from_cols(x, y, z)
    }

    /// Four parts at a time, and with no square root: every mesh needs this in every frame.
    #[inline(always)]
    fn turned_axes(&self) -> [Vec4; 3] {
        let q = Vec4::from(self.rotation);
        let square = q.length_squared();
        let twice = if square < f32::MIN_POSITIVE { 0.0 } else { 2.0 / square };
        let signs = |x, y, z| vec4(x, y, z, 0.0);
        let x = q.yyyy() * q.yxww() * signs(-1.0, 1.0, -1.0)
            + q.zzzz() * q.zwxx() * signs(-1.0, 1.0, 1.0);
        let y = q.xxxx() * q.yxww() * signs(1.0, -1.0, 1.0)
            + q.zzzz() * q.wzyy() * signs(-1.0, -1.0, 1.0);
        let z = q.xxxx() * q.zwxx() * signs(1.0, -1.0, -1.0)
            + q.yyyy() * q.wzyy() * signs(1.0, 1.0, -1.0);
        [Vec4::X + x * twice, Vec4::Y + y * twice, Vec4::Z + z * twice]
    }

    /// Where it is in the world: its own fields as they are now, inside its
    /// [`owner`](Self::owner).
    #[inline]
    pub fn world(&self) -> Placement3d {
        let local = self.local();
        if self.link.is_part { self.owner() * local } else { local }
    }

    /// Where its origin is in the world.
    #[inline]
    pub fn world_position(&self) -> Vec3 {
        self.owner().point(self.position)
    }

    /// Where its −z axis points in the world, one unit long.
    #[inline]
    pub fn forward(&self) -> Vec3 {
        self.direction(Vec3::NEG_Z)
    }

    /// Where its x axis points in the world, one unit long.
    #[inline]
    pub fn right(&self) -> Vec3 {
        self.direction(Vec3::X)
    }

    /// Where its y axis points in the world, one unit long.
    #[inline]
    pub fn up(&self) -> Vec3 {
        self.direction(Vec3::Y)
    }

    #[inline]
    fn direction(&self, axis: Vec3) -> Vec3 {
        let local = self.turn() * (axis * self.scale.signum());
        if self.link.is_part { self.owner().vector(local).normalize_or(local) } else { local }
    }

    /// Turns it so that [`forward`](Self::forward) points at a place in the world, with its top
    /// towards `up`. Looking along `up`, it keeps its right where it was. If it is at that place,
    /// or its owner is flat, it stays as it is.
    pub fn look_at(&mut self, target: Vec3, up: Vec3) {
        let (undo, sign) = (self.owner().axes().inverse(), self.scale.signum());
        if let Some(back) = (undo * (self.world_position() - target) * sign.z).try_normalize() {
            self.rotation = turn_to(back, undo * up * sign.y, self.turn().x_axis);
        }
    }

    /// Where its owner was when [`Transform3dPlugin`](crate::Transform3dPlugin) last looked. With
    /// none, that is the identity. It holds only what the part [`inherits`](Self::inherits).
    #[inline]
    pub fn owner(&self) -> Placement3d {
        match (self.link.is_part, self.inherits) {
            (false, _) => Placement3d::IDENTITY,
            (true, Inherit::All) => self.owner,
            (true, Inherit::Position) => self.owner.position.into(),
        }
    }

    /// Says where its owner is, until the plugin looks again. This is for plugins that place parts
    /// by a rule of their own.
    #[inline]
    pub fn set_owner(&mut self, owner: Placement3d) {
        (self.link.is_part, self.owner) = (true, owner);
    }

    /// Sets its own fields so that it is at a place in the world, unless its owner is flat. Any
    /// skew is lost.
    pub fn set_world(&mut self, world: Placement3d) {
        let undo = self.owner().to_affine().inverse();
        if undo.is_finite() {
            let local = Placement3d::from(undo) * world;
            (self.position, self.rotation, self.scale) =
                (local.position, local.rotation(), local.scale());
        }
    }

    /// A transform for a row that is to start where this part is, such as a shot that leaves a
    /// turret. Any skew is lost.
    #[must_use]
    pub fn detached(&self) -> Self {
        let mut detached = Self::IDENTITY;
        detached.set_world(self.world());
        detached
    }
}

/// Compares the public fields.
impl PartialEq for Transform3d {
    fn eq(&self, other: &Self) -> bool {
        let own = |it: &Self| (it.position, it.rotation, it.scale, it.inherits);
        own(self) == own(other)
    }
}
