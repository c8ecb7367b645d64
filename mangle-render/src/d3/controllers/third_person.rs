//! A camera controller that the player turns around a row, and that keeps out of walls.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use mangle_core::prelude::*;
use mangle_transform::Transform3d;
use mangle_transform::obstacles::{Obstacles, Sweep};

use crate::canvas::Canvas;
use crate::d2::drawables::Hidden;
use crate::d2::follow::Followed;
use crate::d3::camera::Camera3d;
use crate::input::{Gamepads, Mouse};
use crate::window::Window;

/// Keeps the [`Camera3d`] and `Transform3d` beside it behind a row, at an angle that the player turns
/// with the mouse or the right stick.
///
/// In a game with 3D physics, the camera comes forward at once where a fixed or a kinematic body
/// would hide the row, and eases back out. It is placed at the start of `Render`, and so follows a
/// body's interpolated position. If the target is gone, the camera stays where it is.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[derive(Mangle, Default)] struct Hero(Transform3d, Followed);
/// #[derive(Mangle, Default)] struct Eye(Transform3d, Camera3d, ThirdPersonCamera);
/// #[derive(Schema)] #[mangle(types(Hero, Eye), plugins(Render3dPlugin))] struct Game;
///
/// let mut registry = Registry::<Game>::default();
/// registry.add(Hero::default());
/// let eye = registry.add(Eye::default());
/// registry.process(0.0)?;
/// assert!(registry.peek::<&Transform3d>(eye).unwrap().position.z > 4.0);
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[derive(Mangle, Clone, Copy, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct ThirdPersonCamera {
    /// The row to follow. By default, it is the first row or part with a [`Followed`].
    pub target: AnyHandle,
    /// The point to look at, relative to the target. It turns with the yaw, so an x above zero looks
    /// over the right shoulder. Defaults to 1.2 above.
    pub offset: Vec3,
    /// The distance from that point while nothing is in the way. Defaults to 5.
    pub distance: f32,
    /// The angle turned left from looking along −z, in radians.
    #[cfg_attr(feature = "scene", serde(with = "crate::base::serialization::angle"))]
    pub yaw: f32,
    /// The angle upwards, in radians. By default the camera looks slightly down.
    #[cfg_attr(feature = "scene", serde(with = "crate::base::serialization::angle"))]
    pub pitch: f32,
    /// Radians for each unit of the captured mouse's motion, along x and y. Defaults to 0.0025. Zero
    /// ignores the mouse, and a negative y inverts it.
    pub mouse_speed: Vec2,
    /// Radians a second for a full push of any gamepad's right stick. Defaults to (3, 2).
    pub stick_speed: Vec2,
    /// Whether the cursor is captured while the game is neither paused nor frozen. Defaults to true.
    pub captures_cursor: bool,
    /// How many seconds the camera lags when the target rises or falls, which smooths stairs. It
    /// eases out from an obstacle in three times as long. Defaults to 0.1.
    pub lag: f32,
    /// The room that the camera keeps around itself. Defaults to 0.25, and must be greater than the
    /// distance to the corners of the near plane.
    pub radius: f32,
    /// The layers of the colliders that are obstacles, one for each bit. Defaults to all.
    pub obstacles: u32,
    #[cfg_attr(feature = "scene", serde(skip_serializing_if = "Option::is_none"))]
    eased: Option<Eased>,
}

/// What the last frame left.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
struct Eased {
    /// The target's height, after the lag.
    height: f32,
    distance: f32,
}

impl ThirdPersonCamera {
    setters! {
        with_offset => offset: Vec3,
        with_distance => distance: f32,
        with_yaw => yaw: f32,
        with_pitch => pitch: f32,
        with_captures_cursor => captures_cursor: bool,
    }

    /// Turns right by `angles.x` and up by `angles.y`, as a game does that binds its own action.
    /// The pitch stays between 75° down and 60° up.
    pub fn turn(&mut self, angles: Vec2) {
        if angles.is_finite() && angles != Vec2::ZERO {
            self.yaw = (self.yaw - angles.x + PI).rem_euclid(TAU) - PI;
            self.pitch = (self.pitch + angles.y).clamp(-75_f32.to_radians(), 60_f32.to_radians());
        }
    }

    /// The level direction in the world that a stick's push means: up is away from the camera.
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// # use mangle_render::prelude::*;
    /// assert_eq!(ThirdPersonCamera::default().heading(Vec2::Y), Vec3::NEG_Z);
    /// ```
    pub fn heading(&self, push: Vec2) -> Vec3 {
        Quat::from_rotation_y(self.yaw) * vec3(push.x, 0.0, -push.y)
    }

    /// The distance in the last frame, which an obstacle may have shortened.
    pub fn current_distance(&self) -> f32 {
        self.eased.map_or(self.distance, |it| it.distance)
    }

    /// Skips the easing in the next frame, as after a teleport.
    pub const fn snap(&mut self) {
        self.eased = None;
    }

    /// Gives the camera's position and rotation in the world.
    fn place(
        &mut self,
        row: AnyHandle,
        target: Vec3,
        seconds: f32,
        sweep: &dyn Fn(Sweep) -> Option<f32>,
    ) -> (Vec3, Quat) {
        /// In metres. With any more, a fall would leave the view.
        const MAX_TRAIL: f32 = 0.75;
        let left = |lag: f32| if lag > 0.0 { (-seconds / lag).exp() } else { 0.0 };
        let last = self.eased.unwrap_or(Eased { height: target.y, distance: self.distance });
        let trail = ((last.height - target.y) * left(self.lag)).clamp(-MAX_TRAIL, MAX_TRAIL);
        let cast = |from, direction, reach, radius| {
            sweep(Sweep { from, direction, reach, radius, layers: self.obstacles, excluded: row })
        };

        // The point to look at may be in a low ceiling. The target's origin may be on the floor.
        let start = target + Vec3::Y * 0.1 * self.offset.y;
        let mut pivot = target + Quat::from_rotation_y(self.yaw) * self.offset;
        pivot.y = (pivot.y + trail).max(pivot.y.min(start.y));
        let (up, length) = (pivot - start).normalize_and_length();
        // With only the radius, the ball below would start on the ceiling and have no way up.
        let headroom = 1.4 * self.radius;
        if let Some(room) = cast(start, up, length + headroom, 0.0) {
            pivot = start + up * (room - headroom).max(0.0);
        }

        let pitch = self.pitch.clamp(-FRAC_PI_2, FRAC_PI_2);
        let rotation = Quat::from_euler(EulerRot::YXZ, self.yaw, pitch, 0.0);
        let back = rotation * Vec3::Z;
        let eased = self.distance + (last.distance - self.distance) * left(3.0 * self.lag);
        // A ball that starts in a wall beside the target can't move, but a smaller ball may.
        let room = |share: f32| cast(pivot, back, eased, share * self.radius).unwrap_or(eased);
        let distance = [1.0, 0.7, 0.3].into_iter().map(room).find(|&it| it > 0.0).unwrap_or(0.0);
        let now = Eased { height: target.y + trail, distance };
        self.eased = (now.height + now.distance).is_finite().then_some(now);
        (pivot + back * distance, rotation)
    }
}

impl Default for ThirdPersonCamera {
    fn default() -> Self {
        Self {
            target: AnyHandle::default(),
            offset: Vec3::Y * 1.2,
            distance: 5.0,
            yaw: 0.0,
            pitch: -0.3,
            mouse_speed: Vec2::splat(0.0025),
            stick_speed: vec2(3.0, 2.0),
            captures_cursor: true,
            lag: 0.1,
            radius: 0.25,
            obstacles: u32::MAX,
            eased: None,
        }
    }
}

/// Runs before the fixed steps, so that they steer by this frame's yaw.
#[system(optional, stage = PreUpdate)]
pub(crate) fn turn_third_persons(
    controller: &mut ThirdPersonCamera,
    _: Without<Hidden>,
    #[extra] mouse: &Mouse,
    #[extra] gamepads: &Gamepads,
    #[extra] window: &Window,
    delta: Delta,
) {
    let motion = if window.is_cursor_captured() { mouse.motion() } else { Vec2::ZERO };
    let push: Vec2 = gamepads.iter().map(|it| it.right_stick()).sum();
    controller
        .turn(motion * controller.mouse_speed + push * controller.stick_speed * delta.seconds());
}

#[derive(Signature)]
pub(crate) struct Chaser<'a> {
    controller: &'a mut ThirdPersonCamera,
    transform: &'a mut Transform3d,
    _camera: &'a Camera3d,
    hidden: Option<&'a Hidden>,
}

#[system(optional, stage = Render)]
pub(crate) fn place_third_persons<R: Schema>(mut it: Match<Chaser, R>, delta: Delta) {
    let Some((mut controller, is_hidden)) =
        it.fields().map(|it| (*it.controller, it.hidden.is_some()))
    else {
        return;
    };
    let target = match controller.target == AnyHandle::default() {
        true => it.iter::<(AnyHandle, &Transform3d, &Followed)>().next().map(|it| (it.0, it.1)),
        false => it.peek::<(AnyHandle, &Transform3d)>(controller.target),
    };
    let target = target.map(|(row, transform)| (row, transform.world_position()));
    if let Some(canvas) = it.extra_of_mut::<Canvas>() {
        canvas.frame_3d.has_followed = true;
        canvas.frame_3d.wants_cursor |= controller.captures_cursor && !is_hidden;
    }
    let Some((row, target)) = target else { return };
    let world = it.world();
    let (position, rotation) =
        controller.place(row, target, delta.seconds(), &|it| Obstacles::sweep(&world, it));
    let Some(own) = it.fields() else { return };
    let owner = own.transform.owner();
    let position = owner.to_affine().inverse().transform_point3(position);
    if position.is_finite() && rotation.is_finite() {
        (*own.controller, own.transform.position) = (controller, position);
        own.transform.rotation = owner.rotation().inverse() * rotation;
    }
}

/// Acts only on a change, so that a game may still free the cursor itself.
#[system(stage = Last)]
pub(crate) fn capture_cursor<R: Schema>(
    #[extra] canvas: &mut Canvas,
    #[extra] window: &mut Window,
    cx: Context<R>,
) {
    let frame = &mut canvas.frame_3d;
    let is_playing = !cx.is_paused() && !cx.is_frozen() && frame.free_camera.is_none();
    let wants = std::mem::take(&mut frame.wants_cursor) && is_playing;
    if std::mem::replace(&mut frame.has_cursor, wants) != wants {
        window.set_cursor_captured(wants);
    }
}
