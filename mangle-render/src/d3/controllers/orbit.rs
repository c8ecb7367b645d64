//! A camera controller that orbits a point under mouse control.

use std::f32::consts::{FRAC_PI_2, PI};

use mangle_core::prelude::*;
use mangle_transform::Transform3d;

use crate::base::Rect;
use crate::canvas::Canvas;
use crate::d2::drawables::Hidden;
use crate::d3::bounds::Bounds3d;
use crate::d3::camera::{Camera3d, Projection};
use crate::input::{Mouse, MouseButton};

/// Keeps the [`Camera3d`] and `Transform3d` beside it looking at a point from a distance.
///
/// Within the camera's viewport, a left drag orbits, a right or middle drag pans the target, and
/// the wheel zooms. The transform is set in `PreRender`, so this works in a frozen game too. In a
/// paused game, the mouse is left to the menus.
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
    /// The point to look at, in the same space as the transform's position.
    pub target: Vec3,
    /// The distance from the target. Defaults to 10.
    pub distance: f32,
    /// The angle turned left from looking along −z, in radians.
    #[cfg_attr(feature = "scene", serde(with = "crate::base::serialization::angle"))]
    pub yaw: f32,
    /// The angle upwards, in radians, limited to ±90°. By default the camera looks slightly down.
    #[cfg_attr(feature = "scene", serde(with = "crate::base::serialization::angle"))]
    pub pitch: f32,
    /// The minimum distance that the wheel can zoom to.
    pub min_distance: f32,
    /// The maximum distance that the wheel can zoom to.
    pub max_distance: f32,
    /// Whether the mouse controls the camera. Defaults to true.
    pub uses_mouse: bool,
    /// The bounds to fit into view at the next update.
    #[cfg_attr(feature = "scene", serde(skip_serializing_if = "Option::is_none"))]
    framing: Option<Bounds3d>,
    /// Whether the last mouse press was inside the viewport.
    #[cfg_attr(
        feature = "scene",
        serde(skip_serializing_if = "crate::base::serialization::is_default")
    )]
    is_held: bool,
}

impl OrbitCamera {
    /// A controller that looks at `target` from `distance`.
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

    /// Aims at the centre of a box, from far enough away to see the whole box at any angle.
    ///
    /// This takes effect at the next update, which also adjusts the camera's `near` and `far` if
    /// they don't suit a box of that size.
    pub const fn frame(&mut self, bounds: Bounds3d) {
        self.framing = Some(bounds);
    }

    /// The builder form of [`frame`](Self::frame).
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

    fn apply_mouse(&mut self, mouse: &Mouse, camera: &mut Camera3d, area: Rect, is_hovered: bool) {
        /// The factor by which one notch of the wheel multiplies the distance.
        const ZOOM: f32 = 0.88;
        use MouseButton::{Left, Middle, Right};
        // Ignore motion in the frame of a press, since it may have happened before the press.
        if [Left, Middle, Right].into_iter().any(|button| mouse.just_pressed(button)) {
            self.is_held = is_hovered;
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
        if is_hovered && mouse.wheel().y != 0.0 {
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
pub(crate) fn orbit_cameras<R: Schema>(
    controller: &mut OrbitCamera,
    camera: &mut Camera3d,
    transform: &mut Transform3d,
    _: Without<Hidden>,
    #[extra] mouse: &Mouse,
    #[extra] canvas: &Canvas,
    cx: Context<R>,
) {
    let (area, cursor) = (camera.area(canvas.screen()), mouse.position());
    if area.min.cmplt(area.max).all() {
        if let Some(bounds) = controller.framing.take() {
            controller.fit(bounds, camera, area);
        }
        if cx.is_paused() && !cx.is_frozen() {
            // A drag that began before the pause must not go on after it.
            controller.is_held = false;
        } else if controller.uses_mouse && canvas.frame_3d.free_camera.is_none() {
            let mut above =
                canvas.frame_3d.views.iter().filter(|it| it.camera.order > camera.order);
            let is_hovered = area.contains(cursor) && !above.any(|it| it.area.contains(cursor));
            controller.apply_mouse(mouse, camera, area, is_hovered);
        }
    }
    transform.rotation = controller.rotation();
    transform.position = controller.target + transform.rotation * Vec3::Z * controller.distance;
}
