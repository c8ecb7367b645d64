//! A camera that the mouse swings around a point.

use std::f32::consts::{FRAC_PI_2, PI};

use mangle_core::prelude::*;
use mangle_transform::Transform3d;

use crate::base::geometry::Rect;
use crate::canvas::Canvas;
use crate::d2::drawables::Hidden;
use crate::d3::bounds::Bounds3d;
use crate::d3::camera::{Camera3d, Projection};
use crate::input::{Mouse, MouseButton};

/// Beside a [`Camera3d`] and a `Transform3d`, keeps the camera looking at a point from a distance.
///
/// Within the camera's viewport, a drag with the left button swings it around, a drag with the
/// right or middle button moves the point, and the wheel zooms. It sets the transform in
/// `PreRender`, and so works in a frozen game too.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[derive(Mangle)]
/// struct Eye(Transform3d, Camera3d, OrbitCamera);
///
/// let orbit = OrbitCamera::new(Vec3::Y, 12.0).with_pitch(-0.5).with_max_distance(40.0);
/// let eye = Eye(Transform3d::IDENTITY, Camera3d::default(), orbit);
/// ```
#[derive(Mangle, Clone, Copy, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct OrbitCamera {
    /// The point that it looks at, in the same space as the transform's position.
    pub target: Vec3,
    /// How far from that it is; 10 at first.
    pub distance: f32,
    /// How far it has turned left from looking along −z, in radians.
    #[cfg_attr(feature = "scene", serde(with = "crate::base::serialization::angle"))]
    pub yaw: f32,
    /// How far it looks up, in radians, within a quarter turn. At first it looks a little down.
    #[cfg_attr(feature = "scene", serde(with = "crate::base::serialization::angle"))]
    pub pitch: f32,
    /// The least distance that the wheel goes to.
    pub min_distance: f32,
    /// The greatest distance that the wheel goes to.
    pub max_distance: f32,
    /// Whether the mouse moves it, as it does at first.
    pub uses_mouse: bool,
    /// What it is yet to frame.
    #[cfg_attr(feature = "scene", serde(skip_serializing_if = "Option::is_none"))]
    framing: Option<Bounds3d>,
    /// Whether the last press was within its viewport.
    #[cfg_attr(
        feature = "scene",
        serde(skip_serializing_if = "crate::base::serialization::is_default")
    )]
    is_held: bool,
}

impl OrbitCamera {
    /// Looking at a point from a distance.
    pub const fn new(target: Vec3, distance: f32) -> Self {
        Self {
            target,
            distance,
            yaw: 0.0,
            pitch: -0.35,
            min_distance: 1e-4,
            max_distance: 1e7,
            uses_mouse: true,
            framing: None,
            is_held: false,
        }
    }

    setters! {
        with_target => target: Vec3,
        with_distance => distance: f32,
        with_yaw => yaw: f32,
        with_pitch => pitch: f32,
        with_min_distance => min_distance: f32,
        with_max_distance => max_distance: f32,
        with_uses_mouse => uses_mouse: bool,
    }

    /// Makes it look at the middle of a box, from where all of that shows at any angle.
    ///
    /// This happens when it next moves the camera, whose `near` and `far` it also changes if they
    /// don't suit a box of that size.
    pub const fn frame(&mut self, bounds: Bounds3d) {
        self.framing = Some(bounds);
    }

    /// Does what [`frame`](Self::frame) does.
    #[must_use]
    pub const fn framing(mut self, bounds: Bounds3d) -> Self {
        self.frame(bounds);
        self
    }

    fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch.clamp(-FRAC_PI_2, FRAC_PI_2), 0.0)
    }

    fn fit(&mut self, bounds: Bounds3d, camera: &mut Camera3d, area: Rect) {
        let radius = bounds.size().length() / 2.0;
        if bounds.center().is_finite() {
            self.target = bounds.center();
        }
        if !radius.is_normal() {
            return;
        }
        let narrowness = (area.size().x / area.size().y).min(1.0);
        self.distance = match &mut camera.projection {
            Projection::Perspective { fov } => {
                radius / ((*fov / 2.0).tan() * narrowness).atan().sin()
            }
            Projection::Orthographic { height } => {
                *height = 2.0 * radius / narrowness;
                2.0 * radius
            }
        };
        camera.near = camera.near.max(radius / 1000.0).min(radius / 20.0);
        camera.far = camera.far.max(10.0 * (self.distance + radius));
    }

    fn obey(&mut self, mouse: &Mouse, camera: &mut Camera3d, area: Rect, is_pointed_at: bool) {
        /// What a notch of the wheel multiplies the distance by.
        const ZOOM: f32 = 0.88;
        use MouseButton::{Left, Middle, Right};
        // The motion of a press's frame may have come before it.
        if [Left, Middle, Right].into_iter().any(|button| mouse.just_pressed(button)) {
            self.is_held = is_pointed_at;
        } else if self.is_held {
            let drag = mouse.motion() / area.size().y;
            if mouse.is_held(Left) {
                self.yaw -= drag.x * PI;
                self.pitch = (self.pitch + drag.y * PI).clamp(-FRAC_PI_2, FRAC_PI_2);
            } else if mouse.is_held(Right) || mouse.is_held(Middle) {
                let across = drag * 2.0 * camera.half_height(self.distance);
                self.target -= self.rotation() * across.extend(0.0);
            } else {
                self.is_held = false;
            }
        }
        if is_pointed_at && mouse.wheel().y != 0.0 {
            let zoomed = match &mut camera.projection {
                Projection::Perspective { .. } => &mut self.distance,
                Projection::Orthographic { height } => height,
            };
            let wanted = *zoomed * ZOOM.powf(mouse.wheel().y);
            *zoomed = wanted.min(self.max_distance).max(self.min_distance);
        }
    }
}

impl Default for OrbitCamera {
    fn default() -> Self {
        Self::new(Vec3::ZERO, 10.0)
    }
}

#[system(optional, stage = PreRender)]
pub(super) fn swing(
    controller: &mut OrbitCamera,
    camera: &mut Camera3d,
    transform: &mut Transform3d,
    _: Without<Hidden>,
    #[extra] mouse: &Mouse,
    #[extra] canvas: &Canvas,
) {
    let (area, cursor) = (camera.area(canvas.screen()), mouse.position());
    if area.min.cmplt(area.max).all() {
        if let Some(bounds) = controller.framing.take() {
            controller.fit(bounds, camera, area);
        }
        if controller.uses_mouse && canvas.space.free_camera.is_none() {
            let mut above = canvas.space.views.iter().filter(|it| it.camera.order > camera.order);
            let is_pointed_at = area.contains(cursor) && !above.any(|it| it.area.contains(cursor));
            controller.obey(mouse, camera, area, is_pointed_at);
        }
    }
    transform.rotation = controller.rotation();
    transform.position = controller.target + transform.rotation * Vec3::Z * controller.distance;
}
