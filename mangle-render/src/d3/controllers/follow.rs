//! A camera controller that follows a row.

use mangle_core::prelude::*;
use mangle_transform::{Placement3d, Transform3d, follow_owner_3d, follow_parents_3d};

use crate::canvas::Canvas;

/// Moves the `Transform3d` beside it to trail another row and look at it.
///
/// It updates at the start of `Render`, and so follows a physics body's interpolated position. If
/// the target is gone, the camera stays where it is.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[derive(Mangle)] struct Kart(Transform3d);
/// #[derive(Mangle)] struct Eye(Transform3d, Camera3d, FollowCamera);
/// #[derive(Schema)] #[mangle(types(Kart, Eye), plugins(Render3dPlugin))] struct Game;
///
/// let mut registry = Registry::<Game>::default();
/// let kart = registry.add(Kart(Transform3d::at(Vec3::X)));
/// let follow = FollowCamera::new(kart).with_offset(vec3(0.0, 2.0, 6.0));
/// let eye = registry.add(Eye(Transform3d::IDENTITY, Camera3d::default(), follow));
/// registry.process(0.0)?;
/// assert_eq!(registry.peek::<&Transform3d>(eye).unwrap().position, vec3(1.0, 2.0, 6.0));
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[derive(Mangle, Clone, Copy, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct FollowCamera {
    /// The row to follow, which must have a `Transform3d`.
    pub target: AnyHandle,
    /// The camera's desired position relative to the target. Defaults to 3 above and 8 behind.
    pub offset: Vec3,
    /// The point to look at, relative to the target.
    pub look_offset: Vec3,
    /// Whether both offsets rotate with the target's yaw, so that the camera stays behind it.
    /// Defaults to false, which suits a target that rolls or tumbles.
    pub turns_with_target: bool,
    /// How many seconds the camera lags, at any frame rate. 0 is rigid. Defaults to 0.2.
    pub lag: f32,
    /// The desired position in the previous frame.
    #[cfg_attr(feature = "scene", serde(skip_serializing_if = "Option::is_none"))]
    goal: Option<Vec3>,
}

impl FollowCamera {
    /// A controller that starts at its offset behind `target`, without gliding there.
    pub fn new(target: impl Into<AnyHandle>) -> Self {
        Self {
            target: target.into(),
            offset: vec3(0.0, 3.0, 8.0),
            look_offset: Vec3::ZERO,
            turns_with_target: false,
            lag: 0.2,
            goal: None,
        }
    }

    setters! {
        with_offset => offset: Vec3,
        with_look_offset => look_offset: Vec3,
        with_turns_with_target => turns_with_target: bool,
        with_lag => lag: f32,
    }

    /// Makes the camera jump to its desired position instead of gliding, as after a teleport.
    pub const fn snap(&mut self) {
        self.goal = None;
    }

    fn follow(&mut self, transform: &mut Transform3d, target: Placement3d, seconds: f32) {
        // Take the yaw from the right axis, which unlike forward stays level in a dive or a climb.
        let right = target.rotation() * Vec3::X;
        let yaw = if self.turns_with_target { (-right.z).atan2(right.x) } else { 0.0 };
        let from_target = |offset| target.position + Quat::from_rotation_y(yaw) * offset;
        let goal = from_target(self.offset);
        let position = match self.goal {
            Some(last) if self.lag > 0.0 => {
                // Exponential smoothing, exact for a goal that moved linearly during the frame.
                let lags = seconds / self.lag;
                let trail = if lags > 0.0 { -(-lags).exp_m1() / lags } else { 1.0 };
                goal + (transform.world_position() - last) * (-lags).exp() - (goal - last) * trail
            }
            _ => goal,
        };
        let position = if position.is_finite() { position } else { goal };
        let local = transform.owner().to_affine().inverse().transform_point3(position);
        if local.is_finite() {
            (self.goal, transform.position) = (Some(goal), local);
            transform.look_at(from_target(self.look_offset), Vec3::Y);
        }
    }
}

impl Default for FollowCamera {
    fn default() -> Self {
        Self::new(AnyHandle::default())
    }
}

#[derive(Signature)]
pub(crate) struct Follower<'a> {
    controller: &'a mut FollowCamera,
    transform: &'a mut Transform3d,
}

#[system(optional, stage = Render)]
pub(crate) fn follow_targets<R: Schema>(mut it: Match<Follower, R>, delta: Delta) {
    let target = it.fields().map(|own| own.controller.target).unwrap_or_default();
    let Some(target) = it.peek::<&Transform3d>(target).map(Transform3d::world) else { return };
    let Some(own) = it.fields() else { return };
    own.controller.follow(own.transform, target, delta.seconds());
    if let Some(canvas) = it.extra_of_mut::<Canvas>() {
        canvas.frame_3d.has_followed = true;
    }
}

/// If a camera has moved, the world transforms of its children and parts must be recomputed.
pub(crate) fn has_followed(canvas: &Canvas) -> bool {
    canvas.frame_3d.has_followed
}

#[system(stage = Render)]
pub(crate) fn place_children<R: Schema>(world: World<R>) {
    follow_parents_3d(world);
}

#[system(optional, stage = Render)]
pub(crate) fn place_parts(transform: &mut Transform3d, #[owner] owner: &Transform3d) {
    follow_owner_3d(transform, owner);
}
