//! Measures how small the cameras show a thing.

use mangle_core::prelude::*;
use mangle_transform::Placement3d;

use crate::canvas::Canvas;
use crate::d2::drawables::Layers;
use crate::d3::bounds::Bounds3d;

/// The distance from which a full-screen camera of 45° would show a thing as large as the cameras
/// do. It trails the true value, so that a camera that hovers at a boundary causes no flicker.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Remoteness(Option<f32>);

impl Remoteness {
    /// The height of that camera's view, for each metre of distance.
    const VIEW_HEIGHT: f32 = 0.828_427;
    /// The factor by which the true value may differ before this one follows.
    const SLACK: f32 = 1.05;

    pub(crate) fn is_new(self) -> bool {
        self.0.is_none()
    }

    pub(crate) fn get(self) -> f32 {
        self.0.unwrap_or(0.0)
    }

    /// The length, in the thing's own space, that would fill the screen's height.
    pub(crate) fn view_height(self) -> f32 {
        self.get() * Self::VIEW_HEIGHT
    }

    /// Follows the camera that shows a box largest, and returns the new value. `bounds` is in the
    /// space of `at`. One value serves every camera, so that shadows and picking agree with all.
    pub(crate) fn update(
        &mut self,
        bounds: Bounds3d,
        at: Placement3d,
        layers: Layers,
        canvas: &Canvas,
    ) -> f32 {
        let axes = [at.x_axis, at.y_axis, at.z_axis];
        let scale = Vec3::from(axes.map(Vec3::length_squared)).max_element().sqrt();
        let (bounds, screen_height) = (bounds.placed(at), canvas.screen().size().y);
        let views = canvas.frame_3d.all_views().filter(|view| view.camera.layers.meets(layers));
        let heights = views.map(|view| {
            let gap = (bounds.min - view.eye).max(view.eye - bounds.max).max(Vec3::ZERO);
            2.0 * view.camera.half_height(gap.length()) * screen_height / view.area.size().y
        });
        let now = heights.fold(f32::INFINITY, f32::min) / (Self::VIEW_HEIGHT * scale);
        let trailing = self.0.unwrap_or(now).max(now / Self::SLACK).min(now * Self::SLACK);
        *self.0.insert(trailing)
    }
}
