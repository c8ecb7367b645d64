//! One camera's view for this frame.

use std::ops::Range;

use mangle_core::glam::camera::rh::proj::opengl;
use mangle_core::prelude::*;
use mangle_transform::Placement3d;

use crate::base::Rect;
use crate::canvas::atlas::AtlasSlot;
use crate::d3::camera::{Camera3d, Projection};
use crate::d3::picking::Ray3d;
use crate::shaders::frame::Passes;

#[derive(Clone, Debug)]
pub(crate) struct View3d {
    /// The viewport in screen units, clipped to the screen.
    pub(crate) area: Rect,
    /// A rotation and translation, with no scale.
    pub(crate) world_to_view: Mat4,
    /// The projection to OpenGL's clip space, from −1 to 1.
    pub(crate) view_to_clip: Mat4,
    pub(crate) eye: Vec3,
    pub(crate) rotation: Quat,
    pub(crate) camera: Camera3d,
    /// A range of the frame's draw calls.
    pub(crate) opaque: Range<u32>,
    /// A range of the frame's draw calls, sorted back to front.
    pub(crate) transparent: Range<u32>,
    /// A range of the frame's shadow passes, ordered by light and then near to far.
    pub(crate) shadows: Range<u32>,
    /// A range of the frame's lamp passes, ordered by light.
    pub(crate) lamp_shadows: Range<u32>,
    /// A range of `Lighting::points`.
    pub(crate) point_lights: Range<u32>,
    /// An index in the frame's reflections.
    pub(crate) reflection: Option<usize>,
    /// Whether this is a camera's view mirrored in water, in which no water is drawn.
    pub(crate) is_reflection: bool,
    /// The rank of the camera's row, which breaks ties between cameras of equal order.
    pub(crate) rank: u64,
    /// The game's passes over the finished picture.
    pub(crate) passes: Passes,
    /// The image that stands for the screen, if the camera has a `CameraTarget`.
    pub(crate) image: Option<AtlasSlot>,
}

impl View3d {
    /// Returns `None` for a camera with an empty viewport, an empty depth range or a NaN.
    pub(crate) fn of(camera: &Camera3d, at: Placement3d, rank: u64, screen: Rect) -> Option<Self> {
        let area = camera.area(screen);
        // Clamp an infinite far plane, since `f32` precision runs out by this distance anyway.
        let camera = camera.with_far(if camera.far > 1e9 { 1e9 } else { camera.far });
        let (near, far, aspect) = (camera.near, camera.far, area.size().x / area.size().y);
        if !(area.min.cmplt(area.max).all() && near < far && at.to_affine().is_finite()) {
            return None;
        }
        let view_to_clip = match camera.projection {
            Projection::Perspective { fov }
                if near > 0.0 && fov > 0.0 && fov < std::f32::consts::PI =>
            {
                opengl::perspective(fov, aspect, near, far)
            }
            Projection::Orthographic { height } if height > 0.0 => {
                let half = vec2(aspect, 1.0) * height / 2.0;
                opengl::orthographic(-half.x, half.x, -half.y, half.y, near, far)
            }
            _ => return None,
        };
        let (eye, rotation) = (at.position, at.rotation());
        let world_to_view = Mat4::from_quat(rotation.inverse()) * Mat4::from_translation(-eye);
        (view_to_clip * world_to_view).is_finite().then_some(Self {
            area,
            world_to_view,
            view_to_clip,
            eye,
            rotation,
            camera,
            opaque: 0..0,
            transparent: 0..0,
            shadows: 0..0,
            lamp_shadows: 0..0,
            point_lights: 0..0,
            reflection: None,
            is_reflection: false,
            rank,
            passes: Passes::default(),
            image: None,
        })
    }

    pub(crate) fn world_to_clip(&self) -> Mat4 {
        self.view_to_clip * self.world_to_view
    }

    pub(crate) fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// Half the view's width and height at a distance of `depth` in front of the camera.
    pub(crate) fn half_size(&self, depth: f32) -> Vec2 {
        self.area.size() / self.area.size().y * self.camera.half_height(depth)
    }

    /// The ray from the near plane through a screen point.
    pub(crate) fn ray(&self, point: Vec2) -> Ray3d {
        let across = (point - self.area.center()) / self.area.size() * 2.0;
        let at = |depth: f32| self.rotation * (across * self.half_size(depth)).extend(-depth);
        Ray3d::new(self.eye + at(self.camera.near), at(1.0) - at(0.0))
    }

    /// Projects a world point to the screen. Returns `None` if it isn't in front of the camera.
    pub(crate) fn to_screen(&self, point: Vec3) -> Option<Vec2> {
        let seen = self.world_to_view.transform_point3(point);
        let across = seen.xy() / self.half_size(-seen.z);
        let point = self.area.center() + across * self.area.size() / 2.0;
        (-seen.z > self.camera.near.min(0.0) && point.is_finite()).then_some(point)
    }
}
